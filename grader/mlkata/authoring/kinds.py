"""The kinds of argument that a contract is made of: how an ordinary one is drawn, and how a stub describes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlkata.authoring.dice import Dice

Family = Literal["features", "targets", "numbers", "weights", "probabilities", "labels", "signs", "positive", "count"]
# The length of each named axis.
Sizes = Mapping[str, int]

REAL: tuple[Family, ...] = ("features", "targets", "numbers")
_ORDINARY_POSITIVES = 0.1, 10.0
_NOUNS = {
    **dict.fromkeys(REAL, "real numbers"),
    "weights": "positive numbers",
    "probabilities": "probabilities that sum to 1 along the last axis",
    "labels": "integer labels",
    "signs": "the labels -1 and 1, both of which occur",
}


@dataclass(frozen=True)
class Kind:
    family: Family
    # Names or fixed lengths. Axes of one name have one length, in all of an exercise's arguments.
    axes: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    # The axis whose length this argument is, or whose length is the number of its classes.
    of: str = ""

    def draw(self, dice: Dice, sizes: Sizes) -> Any:
        shape = tuple(int(axis) if axis.isdecimal() else sizes[axis] for axis in self.axes)
        match self.family:
            case "positive":
                low, high = max(self.low, _ORDINARY_POSITIVES[0]), min(self.high, _ORDINARY_POSITIVES[1])
                return dice.positive(low, high) if low < high else dice.positive(self.low or self.high / 100, self.high)
            case "count":
                # The lowest is often a case of its own, as no rounds at all are.
                return sizes[self.of] if self.of else dice.size(int(min(self.low + 1, self.high)), int(self.high))
            case "labels" | "signs":
                classes = 2 if self.family == "signs" else sizes[self.of] if self.of else min(dice.size(2, 4), *shape)
                codes = _covering(dice, shape, classes)
                return 2 * codes - 1 if self.family == "signs" else codes
            case "weights" | "probabilities":
                shares = dice.integers(1, 4 if dice.tiny else 30, shape) / (2 if dice.tiny else 10)
                return shares if self.family == "weights" else shares / shares.sum(axis=-1, keepdims=True)
        values = dice.numbers(shape)
        if self.family == "features" and shape and shape[0] > 1:
            dice.require(len(np.unique(values, axis=0)) == len(values) and np.ptp(values, axis=0).all())
        return values if shape else float(values)

    def described(self, name: str) -> str:
        if self.family == "positive":
            return f"`{name}` is from {self.low:g} to {self.high:g}"
        if self.family == "count":
            what = f"the length {self.of}" if self.of else f"an integer from {self.low:g} to {self.high:g}"
            return f"`{name}` is {what}"
        if not self.axes:
            return f"`{name}` is a real number"
        noun = f"the labels 0 to {self.of} - 1, all of which occur" if self.of else _NOUNS[self.family]
        return f"`{name}` has shape ({', '.join(self.axes)}{',' * (len(self.axes) == 1)}) and holds {noun}"


def _covering(dice: Dice, shape: tuple[int, ...], classes: int) -> np.ndarray:
    size = int(np.prod(shape))
    dice.require(size >= classes)
    codes = np.concatenate([np.arange(classes), dice.integers(0, classes - 1, size - classes)])
    return np.reshape(codes[dice.permutation(size)], shape)


def features(shape: str = "n d") -> Kind:
    """Rows of data. All of an exercise's features are in the same units, as points and their centres are."""
    return Kind("features", tuple(shape.split()))


def targets(shape: str = "n") -> Kind:
    """Values to predict, or predictions of them."""
    return Kind("targets", tuple(shape.split()))


def numbers(shape: str = "") -> Kind:
    """Any other real numbers, such as a model's parameters."""
    return Kind("numbers", tuple(shape.split()))


def weights(shape: str = "n") -> Kind:
    return Kind("weights", tuple(shape.split()))


def probabilities(shape: str = "k") -> Kind:
    return Kind("probabilities", tuple(shape.split()))


def labels(shape: str = "n", *, classes: str = "") -> Kind:
    """Any integers or, if `classes` names an axis, all those from 0 to just below its length."""
    return Kind("labels", tuple(shape.split()), of=classes)


def signs(shape: str = "n") -> Kind:
    return Kind("signs", tuple(shape.split()))


def positive(low: float = 1e-4, high: float = 1e6) -> Kind:
    """A penalty, a rate or a width. `low` may be 0."""
    if not 0 <= low < high:
        raise ValueError("positive() needs 0 <= low < high")
    return Kind("positive", low=low, high=high)


def count(low: int, high: int) -> Kind:
    if low > high:
        raise ValueError("count() needs low <= high")
    return Kind("count", low=low, high=high)


def length(axis: str) -> Kind:
    """The length of an axis, such as the number of clusters."""
    return Kind("count", of=axis)
