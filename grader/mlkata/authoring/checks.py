"""Declaring checks and known mistakes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from mlkata.authoring.dice import Inputs, Problems
from mlkata.portable.result import CheckKind

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

F = TypeVar("F")
Property = Callable[..., None]
Family: TypeAlias = "Problems | SearchStrategy[Inputs] | None"

HIDDEN_CASES = 24
PUBLIC_CASES = 6


@dataclass(frozen=True)
class Check:
    """A property of one exercise, called as `function(student, reference, *inputs)`."""

    function: Property
    exercise: str
    kind: CheckKind
    family: Family
    examples: Sequence[Inputs]
    cases: int

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    def strategy(self, *, tiny: bool) -> "SearchStrategy[Inputs] | None":
        return self.family.strategy(tiny=tiny) if isinstance(self.family, Problems) else self.family


def pin(
    exercise: str, family: Family = None, *, examples: Sequence[Inputs] = (), cases: int = HIDDEN_CASES
) -> Callable[[Property], Check]:
    """A hidden check that only a right answer passes on these inputs: a value or a certificate."""
    return lambda function: Check(function, exercise, "pin", family, examples, cases)


def invariant(
    exercise: str, family: Family = None, *, examples: Sequence[Inputs] = (), cases: int = HIDDEN_CASES
) -> Callable[[Property], Check]:
    """A hidden check that a lazy answer could pass too, so it earns credit only once a pin has passed."""
    return lambda function: Check(function, exercise, "invariant", family, examples, cases)


def public(
    exercise: str, family: Family = None, *, examples: Sequence[Inputs] = (), cases: int = PUBLIC_CASES
) -> Callable[[Property], Check]:
    """A check whose source and cases go into handouts. Its answers can be copied, so it is never a pin."""
    return lambda function: Check(function, exercise, "public", family, examples, cases)


def mistake(exercise: str) -> Callable[[F], F]:
    """Mark a function as a known wrong answer. Its docstring completes "This looks like: ..."."""
    return lambda function: function
