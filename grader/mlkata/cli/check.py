"""mlkata check"""

from pathlib import Path

from mlkata import practice
from mlkata.bank import Bank
from mlkata.judge import Launcher
from mlkata.render.json import to_json
from mlkata.render.terminal import console, print_result


def check(
    *paths: Path, topic: str | None = None, exercise: str | None = None, seed: int = 0, json: bool = False
) -> int:
    """Check modules, notebooks or folders."""
    with Launcher("if possible") as launcher:
        bank = Bank.with_builtin()
        submission, topics = practice.read_paths(bank, paths or [Path()], topic)
        selection = bank.select(f"{name}.{exercise}" if exercise else name for name in topics)
        result = practice.check(bank, launcher, submission, selection, seed)
    if json:
        print(to_json(result))
    else:
        print_result(console(), result)
    return 0 if result.passed else 1
