"""Declaring checks and known mistakes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from mlkata.authoring.dice import Inputs, Problems
from mlkata.portable.result import CheckKind, Tier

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
    name: str
    description: str
    tier: Tier = "core"
    # The function's source, if a contract made it.
    source: str = ""
    # For an edge that a contract made, what completes "It also works with ...".
    phrase: str = ""

    def strategy(self, *, tiny: bool) -> "SearchStrategy[Inputs] | None":
        return self.family.strategy(tiny=tiny) if isinstance(self.family, Problems) else self.family


def _declaring(
    exercise: str, kind: CheckKind, family: Family, examples: Sequence[Inputs], cases: int, edge: bool
) -> Callable[[Property], Check]:
    def declare(function: Property) -> Check:
        description, name = " ".join((inspect.getdoc(function) or "").split()), function.__name__
        return Check(function, exercise, kind, family, examples, cases, name, description, "edge" if edge else "core")

    return declare


def pin(
    exercise: str,
    family: Family = None,
    *,
    examples: Sequence[Inputs] = (),
    cases: int = HIDDEN_CASES,
    edge: bool = False,
) -> Callable[[Property], Check]:
    """A hidden check that only a right answer passes on these inputs: a value or a certificate."""
    return _declaring(exercise, "pin", family, examples, cases, edge)


def invariant(
    exercise: str,
    family: Family = None,
    *,
    examples: Sequence[Inputs] = (),
    cases: int = HIDDEN_CASES,
    edge: bool = False,
) -> Callable[[Property], Check]:
    """A hidden check that a lazy answer could pass too, so it earns credit only once a pin has passed."""
    return _declaring(exercise, "invariant", family, examples, cases, edge)


def public(
    exercise: str, family: Family = None, *, examples: Sequence[Inputs] = (), cases: int = PUBLIC_CASES
) -> Callable[[Property], Check]:
    """A check whose source and cases go into handouts. Its answers can be copied, so it is never a pin."""
    return _declaring(exercise, "public", family, examples, cases, False)


def mistake(exercise: str) -> Callable[[F], F]:
    """Mark a function as a known wrong answer. Its docstring completes "This looks like: ..."."""
    return lambda function: function
