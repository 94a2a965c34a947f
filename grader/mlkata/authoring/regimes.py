"""Edges. Each is written once, and reaches every exercise that has an argument of its kind."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlkata.authoring.dice import Dice
from mlkata.authoring.kinds import REAL, Kind

# An exercise's arguments, and their kinds, by name.
Arguments = dict[str, Any]
Kinds = Mapping[str, Kind]
Change = Callable[[Dice, Arguments, Kinds], Arguments]

# The axis that counts rows of data.
ROWS = "n"
_HAS_UNITS = (*REAL, "weights")


@dataclass(frozen=True)
class Regime:
    name: str
    # Completes "It also works with ...".
    phrase: str
    applies: Callable[[Kind], object]
    # From an ordinary problem to one of this regime.
    change: Change = lambda dice, arguments, kinds: {}
    # Or the lengths to draw some axes with, where "*" is any axis but the rows.
    sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # Whether the point is that some values are exactly equal.
    is_about_equality: bool = False
    changes_units: bool = False


def _of(*families: str) -> Callable[[Kind], bool]:
    return lambda kind: kind.family in families


def _some_units(dice: Dice, kinds: Kinds, families: tuple[str, ...]) -> list[str]:
    """The arguments of one family, or of all: those of one family must stay in the same units."""
    present = [family for family in families if any(kind.family == family for kind in kinds.values())]
    chosen = dice.choice([present, *([family] for family in present)])
    return [name for name, kind in kinds.items() if kind.family in chosen]


def _rescaled(power: int) -> Change:
    def change(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
        names = _some_units(dice, kinds, _HAS_UNITS)
        return {name: np.round(arguments[name] * 10.0**power, 12 - power)[()] for name in names}

    return change


def _offset(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    offset = dice.choice([100.0, -50.0, 1000.0, 1e5])
    return {name: np.round(arguments[name] + offset, 8)[()] for name in _some_units(dice, kinds, REAL[:2])}


def _whole(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    """Often only some are whole, since it is a fraction stored in an integer array that gets cut off."""
    names = _some_units(dice, kinds, _HAS_UNITS)
    names = dice.choice([names, *([name] for name in names)])
    rounded = {name: (np.ceil if kinds[name].family == "weights" else np.rint)(arguments[name]) for name in names}
    return {name: value.astype(np.int64)[()] for name, value in rounded.items()}


def _has_ends(kind: Kind) -> bool:
    return kind.family in ("positive", "count") and not kind.of


def _at_end(pick: Callable[[float, float], float]) -> Change:
    def change(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
        names = [name for name, kind in kinds.items() if _has_ends(kind)]
        chosen = {name: kinds[name] for name in dice.choice([names, *([name] for name in names)])}
        return {
            name: (int if kind.family == "count" else float)(pick(kind.low, kind.high)) for name, kind in chosen.items()
        }

    return change


def _has_rows(kind: Kind) -> bool:
    return kind.axes[:1] == (ROWS,)


def _repeated_row(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    changed = {name: arguments[name].copy() for name, kind in kinds.items() if kind.family in REAL and _has_rows(kind)}
    for values in changed.values():
        values[-1] = values[0]
    return changed


def _is_table(kind: Kind) -> bool:
    return kind.family == "features" and _has_rows(kind)


def _constant_column(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    name = dice.choice([name for name, kind in kinds.items() if _is_table(kind)])
    values = arguments[name].astype(float)
    columns = values.reshape(len(values), -1)
    # The mean of a whole number's copies is exact, so whether the column varies is in no doubt.
    columns[:, dice.integer(0, columns.shape[1] - 1)] = dice.choice([1.0, 0.0, -2.0])
    return {name: values}


def _zero_probability(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    name = dice.choice([name for name, kind in kinds.items() if kind.family == "probabilities"])
    shares = arguments[name].copy()
    dice.require(shares.shape[-1] > 1)
    shares.flat[dice.integer(0, shares.size - 1)] = 0
    return {name: shares / shares.sum(axis=-1, keepdims=True)}


def _has_free_labels(kind: Kind) -> bool:
    return kind.family == "labels" and not kind.of


def _renamed(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    names = [name for name, kind in kinds.items() if _has_free_labels(kind)]
    used = np.unique(np.concatenate([arguments[name].ravel() for name in names]))
    odd = np.concatenate([[-1, 7, -20, 1000], 3 * np.arange(3, len(used) + 3)])[dice.permutation(len(used))]
    return {name: odd[np.searchsorted(used, arguments[name])] for name in names}


def _one_label(dice: Dice, arguments: Arguments, kinds: Kinds) -> Arguments:
    name = dice.choice([name for name, kind in kinds.items() if _has_free_labels(kind)])
    return {name: np.full_like(arguments[name], dice.integer(0, 2))}


# Many rows come last, because an answer that runs out of time is not tried any further.
REGIMES = (
    Regime("integer_dtype", "an integer dtype", _of(*_HAS_UNITS), _whole),
    Regime("small_values", "values near 1e-4", _of(*_HAS_UNITS), _rescaled(-4), changes_units=True),
    Regime("large_values", "values up to 1e6", _of(*_HAS_UNITS), _rescaled(5), changes_units=True),
    Regime("offset_values", "values that are all far from 0", _of("features", "targets"), _offset),
    Regime("low_end", "the low end of a stated range", _has_ends, _at_end(min), changes_units=True),
    Regime("high_end", "the high end of a stated range", _has_ends, _at_end(max), changes_units=True),
    Regime("repeated_rows", "repeated rows", _is_table, _repeated_row),
    Regime("constant_column", "a constant column", _is_table, _constant_column, is_about_equality=True),
    Regime("zero_probability", "a probability of 0", _of("probabilities"), _zero_probability),
    Regime("odd_labels", "labels that are negative or far apart", _has_free_labels, _renamed),
    Regime("one_label", "labels that are all the same", _has_free_labels, _one_label),
    Regime("one_row", "a single row", _has_rows, sizes={ROWS: (1, 1)}),
    Regime(
        "short_axes",
        "a length of 1 on the other axes",
        lambda kind: [axis for axis in (*kind.axes, kind.of) if axis.isalpha() and axis != ROWS],
        sizes={"*": (1, 1)},
    ),
    Regime("many_rows", "hundreds of rows", _has_rows, sizes={ROWS: (150, 300)}),
)
