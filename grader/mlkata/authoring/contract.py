"""A topic's contract: the kind of each argument, by its name, and how accurate an answer must be."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mlkata.authoring.dice import Dice
from mlkata.authoring.kinds import Kind
from mlkata.authoring.regimes import REGIMES, ROWS, Arguments, Regime

F = TypeVar("F", bound=Callable[..., Any])
Range = tuple[int, int]

# The lengths in an ordinary problem, full-size and tiny.
_ROWS_DRAWN, _OTHERS_DRAWN = ((5, 14), (2, 4)), ((2, 4), (1, 2))


@dataclass(frozen=True)
class _Assumption:
    holds: Callable[..., Any]
    parameters: tuple[str, ...]
    sentence: str
    exercises: Collection[str]


class Contract:
    def __init__(self, *, digits: int = 4, lengths: Mapping[str, Range] | None = None, **kinds: Kind) -> None:
        """`digits` is the number of significant digits, and `lengths` limits named axes, as {"k": (2, 5)} does."""
        for name, kind in kinds.items():
            if not isinstance(kind, Kind):
                raise TypeError(f"the contract gives {name} as {kind!r}, and not as a kind such as features()")
        self.digits = digits
        self.lengths = lengths or {}
        self.kinds = kinds
        self._assumptions: list[_Assumption] = []

    def assumes(self, *exercises: str) -> Callable[[F], F]:
        """Mark a condition on arguments, which every case then meets. Its docstring goes in the stub.

        It holds in the exercises named or, if none is, in all that have its parameters.
        """

        def mark(condition: F) -> F:
            parameters = tuple(inspect.signature(condition).parameters)
            if not (sentence := " ".join((inspect.getdoc(condition) or "").split())):
                raise ValueError(f"{condition.__name__} needs a docstring that tells students what it assumes")
            if unknown := [name for name in parameters if name not in self.kinds]:
                raise ValueError(f"{condition.__name__} has the parameter {unknown[0]}, which the contract lacks")
            self._assumptions.append(_Assumption(condition, parameters, sentence, exercises))
            return condition

        return mark

    def domain(self, exercise: str, parameters: Sequence[str]) -> "Domain":
        assumptions = [
            each
            for each in self._assumptions
            if set(each.parameters) <= set(parameters) and exercise in (each.exercises or [exercise])
        ]
        return Domain({name: self.kinds[name] for name in parameters}, self.lengths, assumptions, self.digits)


@dataclass(frozen=True)
class Domain:
    """A contract as it bears on one exercise."""

    kinds: dict[str, Kind]
    lengths: Mapping[str, Range]
    assumptions: list[_Assumption]
    digits: int

    @property
    def axes(self) -> list[str]:
        named = (axis for kind in self.kinds.values() for axis in (*kind.axes, kind.of))
        return list(dict.fromkeys(axis for axis in named if axis and not axis.isdecimal()))

    @property
    def regimes(self) -> list[Regime]:
        fitting = (regime for regime in REGIMES if any(map(regime.applies, self.kinds.values())))
        return [regime for regime in fitting if not regime.sizes or self._lengths_in(regime)]

    def draw(self, dice: Dice, regime: Regime | None = None) -> Arguments:
        """Ordinary values. Only their lengths are the regime's."""
        special, sizes = self._lengths_in(regime) if regime else {}, {}
        for axis in self.axes:
            low, high = (_ROWS_DRAWN if axis == ROWS else _OTHERS_DRAWN)[dice.tiny]
            least, most = self.lengths.get(axis, (low, high))
            sizes[axis] = dice.size(*special.get(axis, (max(least, min(low, most)), most)))
        for kind in (kind for kind in self.kinds.values() if kind.family == "labels" and kind.of in sizes):
            sizes[kind.of] = max(self.lengths.get(kind.of, (1, 1))[0], min(sizes[kind.of], sizes.get(ROWS, 99)))
        return {name: kind.draw(dice, sizes) for name, kind in self.kinds.items()}

    def admits(self, arguments: Arguments) -> bool:
        return all(each.holds(*(arguments[name] for name in each.parameters)) for each in self.assumptions)

    def sentences(self) -> list[str]:
        limits = [f"{axis} is from {low} to {high}" for axis, (low, high) in self.lengths.items() if axis in self.axes]
        clauses = [*(kind.described(name) for name, kind in self.kinds.items()), *limits]
        return [
            *([f"Here {'; '.join(clauses)}."] if clauses else []),
            *(each.sentence for each in self.assumptions),
            f"The answer must be right to {self.digits} significant digits.",
        ]

    def _lengths_in(self, regime: Regime) -> dict[str, Range]:
        """Those of the regime's lengths that the contract allows."""
        wanted = {axis: regime.sizes.get(ROWS if axis == ROWS else "*") for axis in self.axes}
        return {
            axis: sizes
            for axis, sizes in wanted.items()
            if sizes and (limits := self.lengths.get(axis, sizes))[0] <= sizes[0] and sizes[1] <= limits[1]
        }
