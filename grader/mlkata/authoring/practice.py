"""Declaring a topic's by-hand drills and pictures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mlkata.authoring.dice import Dice, Inputs

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Calculation:
    """A question whose answer is one number: `pick` of what the exercise returns for `arguments`."""

    question: str
    arguments: Inputs
    steps: list[str]
    # Where the steps arrive. The audit holds it equal to the reference's answer.
    result: float
    pick: Callable[[Any], Any] = lambda returned: returned


@dataclass(frozen=True)
class ByHand:
    generate: Callable[[Dice], Calculation]
    exercise: str

    @property
    def name(self) -> str:
        return self.generate.__name__


def by_hand(exercise: str) -> Callable[[Callable[[Dice], Calculation]], ByHand]:
    """A generator of pencil-and-paper questions about an exercise."""
    return lambda generate: ByHand(generate, exercise)


@dataclass(frozen=True)
class Picture:
    draw: Callable[["Axes", Any], None]
    title: str


def picture(title: str) -> Callable[[Callable[["Axes", Any], None]], Picture]:
    """A panel drawn by `draw(axes, code)`: once with the learner's functions and once with correct ones."""
    return lambda draw: Picture(draw, title)
