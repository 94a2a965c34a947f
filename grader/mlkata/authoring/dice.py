"""Strategies for numerical problems, each written once as a function of dice.

The same function yields tiny problems, whose every number is round, and full-size ones. As a Hypothesis
strategy, every choice in a tiny problem is drawn by Hypothesis, so that a failure shrinks. For recording, the
dice are thrown from a seed alone: that is quicker, and unlike Hypothesis it gives the same cases everywhere.
"""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np

if TYPE_CHECKING:
    from hypothesis.strategies import DrawFn, SearchStrategy

T = TypeVar("T")
P = ParamSpec("P")
Inputs = tuple[Any, ...]
Shape = int | tuple[int, ...]

# Simplest first, which is the direction in which Hypothesis shrinks.
_ROUND_NUMBERS = (1.0, 0.0, 2.0, -1.0, 3.0, -2.0)
_ROUND_POSITIVES = (1.0, 2.0, 0.5, 4.0, 0.25, 10.0, 0.1)
_MOST_THROWS = 300


class Rejected(Exception):
    """The problem being built does not meet a requirement."""


class Dice:
    """The source of every choice in a problem. `rng` is there for anything that the methods lack."""

    tiny = False

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return int(self.rng.integers(low, high + 1))

    def size(self, low: int, high: int) -> int:
        """A count of rows, columns or classes. It stays near `low` in a tiny problem."""
        return self.integer(low, min(high, low + 2) if self.tiny else high)

    def choice(self, options: Sequence[T]) -> T:
        """One of the options. List the simplest first."""
        return options[self.integer(0, len(options) - 1)]

    def chance(self, probability: float) -> bool:
        """Whether to add a complication. A tiny problem shrinks towards False."""
        return self.integer(0, 99) >= 100 * (1 - probability)

    def integers(self, low: int, high: int, shape: Shape) -> np.ndarray:
        """An integer array with entries from `low` to `high`, both included."""
        return self.rng.integers(low, high + 1, shape)

    def numbers(self, shape: Shape, scale: float = 2.0) -> np.ndarray:
        """Normal floats with two decimals and this deviation. In a tiny problem, whole ones from -2 to 3."""
        return np.round(self.rng.normal(0, scale, shape), 2)

    def positive(self, low: float, high: float) -> float:
        """A number with two significant digits, spread evenly over the orders of magnitude in a range."""
        number = math.exp(self.rng.uniform(math.log(low), math.log(high)))
        return float(min(max(float(f"{number:.2g}"), low), high))

    def permutation(self, n: int) -> np.ndarray:
        return self.rng.permutation(n)

    def require(self, condition: Any) -> None:
        """Throw the dice again unless the condition holds. Keep such rejections under about 90%."""
        if not condition:
            raise Rejected

    def until_accepted(self, build: Callable[["Dice"], T], throws: int = _MOST_THROWS) -> T:
        """Build again and again until every `require` holds."""
        for _ in range(throws - 1):
            try:
                return build(self)
            except Rejected:
                continue
        return build(self)


class _TinyDice(Dice):
    tiny = True

    def __init__(self, up_to: Callable[[int], int]) -> None:
        self._up_to = up_to

    @functools.cached_property
    def rng(self) -> np.random.Generator:  # type: ignore[override]
        return np.random.default_rng(self.integer(0, 99))

    def integer(self, low: int, high: int) -> int:
        return int(low) + self._up_to(int(high - low))

    def integers(self, low: int, high: int, shape: Shape) -> np.ndarray:
        entries = [self.integer(low, high) for _ in range(np.prod(shape, dtype=int))]
        return np.array(entries, dtype=np.int64).reshape(shape)

    def numbers(self, shape: Shape, scale: float = 2.0) -> np.ndarray:
        return np.array(np.take(_ROUND_NUMBERS, self.integers(0, len(_ROUND_NUMBERS) - 1, shape)))

    def positive(self, low: float, high: float) -> float:
        return self.choice([number for number in _ROUND_POSITIVES if low <= number <= high] or [float(low)])

    def permutation(self, n: int) -> np.ndarray:
        left = list(range(n))
        return np.array([left.pop(self.integer(0, len(left) - 1)) for _ in range(n)], dtype=np.int64)


def _leaning_to_zero(rng: np.random.Generator, lean: float) -> Callable[[int], int]:
    def up_to(high: int) -> int:
        nonlocal lean
        lean *= 0.98  # fades, so that problems which need variety are not rejected for ever
        return max(0, int((rng.random() - lean) / (1 - lean) * (high + 1)))

    return up_to


@dataclass(frozen=True)
class Problems:
    """A family of inputs for a check."""

    build: Callable[[Dice], Inputs]
    # How often to try for one problem before giving up.
    throws: int = _MOST_THROWS

    def __call__(self, dice: Dice) -> Inputs:
        """One problem, for a family that is built on another."""
        return self.build(dice)

    def thrown(self, rng: np.random.Generator, *, lean: float | None = None) -> Inputs:
        """A full-size problem, or a tiny one that takes the simplest option with about the probability `lean`."""
        dice = Dice(rng) if lean is None else _TinyDice(_leaning_to_zero(rng, lean))
        return dice.until_accepted(self.build, self.throws)

    def strategy(self, *, tiny: bool) -> "SearchStrategy[Inputs]":
        from hypothesis import reject, strategies

        @strategies.composite
        def drawn(draw: "DrawFn") -> Inputs:
            try:
                if tiny:
                    return self.build(_TinyDice(lambda high: draw(strategies.integers(0, high))))
                return self.thrown(np.random.default_rng(int.from_bytes(draw(seeds))))
            except Rejected:
                reject()

        seeds = strategies.binary(min_size=8, max_size=8)
        return drawn()


def problems(build: Callable[Concatenate[Dice, P], Inputs]) -> Callable[P, Problems]:
    """Turn `def ridge_problems(dice, **options)`, which returns a tuple of inputs, into a family."""

    def family(*args: P.args, **options: P.kwargs) -> Problems:
        return Problems(lambda dice: build(dice, *args, **options))

    return family
