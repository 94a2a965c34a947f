"""A bank is a folder of topics. The engine knows their shape and nothing of their content."""

from mlkata.bank.bank import Bank, builtin_root
from mlkata.bank.manifest import Exercise
from mlkata.bank.topic import Topic

__all__ = ["Bank", "Exercise", "Topic", "builtin_root"]
