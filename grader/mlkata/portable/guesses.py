"""Ways in which a wrong answer can be made from the right one, whatever the exercise."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from .evidence import Evidence, Guess, Numbers, Sample, predicting

Change = Callable[[np.ndarray], Any]

_FACTORS = {
    "times_2": (2, "twice the right one. Look for a missing ½ or an extra 2."),
    "over_2": (1 / 2, "half the right one. Look for an extra ½ or a missing 2."),
    "times_ln_2": (math.log(2), "ln 2 times the right one, as when a logarithm is natural and should have base 2."),
    "over_ln_2": (1 / math.log(2), "the right one over ln 2, as when a logarithm has base 2 and should be natural."),
    "over_ln_10": (
        1 / math.log(10),
        "the right one over ln 10, as when a logarithm has base 10 and should be natural.",
    ),
    "times_log_2": (math.log10(2), "0.301 times the right one, as when a logarithm has base 10 and should have 2."),
    "times_100": (100, "100 times the right one: a percentage, where a share is wanted."),
    "times_4": (4, "4 times the right one."),
    "over_4": (1 / 4, "a quarter of the right one."),
    "times_minus_2": (-2, "-2 times the right one. Check a sign, and a factor of 2."),
}
_CHANGES: dict[str, tuple[Change, str]] = {
    "negated": (np.negative, "the right one with the opposite sign."),
    "transposed": (lambda x: x.T, "the transpose of the right one: rows and columns have changed places."),
    "one_minus": (lambda x: 1 - x, "1 minus the right one."),
    "plus_one": (lambda x: x + 1, "the right one plus 1."),
    "minus_one": (lambda x: x - 1, "the right one minus 1."),
    "reversed": (lambda x: x[::-1], "the right one in reverse order."),
    "columns_reversed": (lambda x: x[:, ::-1], "the right one with its columns in reverse order."),
    "sorted": (np.sort, "the right one with its entries sorted, so they no longer match the input's order."),
    "absolute": (np.abs, "the absolute value of the right one: its signs are lost."),
    "squared": (np.square, "the square of the right one."),
    "square_root": (np.sqrt, "the square root of the right one."),
    "reciprocal": (lambda x: 1 / x, "1 over the right one."),
    "logarithm": (np.log, "the logarithm of the right one."),
    "exponential": (np.exp, "e to the power of the right one."),
    "signs": (np.sign, "only the sign of the right one."),
    "zero_for_minus_one": (lambda x: np.where(x == -1, 0, x), "the right one with 0 in place of -1."),
    "minus_one_for_zero": (lambda x: np.where(x == 0, -1, x), "the right one with -1 in place of 0."),
    "negatives_dropped": (lambda x: np.maximum(x, 0), "the right one with its negative values set to 0."),
    "summed": (np.sum, "the sum of the right one's entries, where each is wanted by itself."),
    "averaged": (np.mean, "the mean of the right one's entries, where each is wanted by itself."),
    "shares": (lambda x: x / x.sum(), "the right one divided by its total."),
    "row_shares": (lambda x: x / x.sum(1, keepdims=True), "the right one with each row divided by its total."),
    "unit_length": (lambda x: x / np.linalg.norm(x), "the right one scaled to length 1."),
    "first_missing": (lambda x: x[1:], "the right one without its first entry or row."),
    "last_missing": (lambda x: x[:-1], "the right one without its last entry or row."),
    "first_column_missing": (lambda x: x[:, 1:], "the right one without its first column."),
    "last_column_missing": (lambda x: x[:, :-1], "the right one without its last column."),
    "flattened": (np.ravel, "the right one flattened to a single axis."),
    "truncated": (np.trunc, "the right one with its fractions cut off. Look for `//`, `int` or an array of integers."),
}
_MOST_DECIMALS = 4
_AXES = ("rows", "columns")
_ENDS = {
    "first_entry": (1, np.s_[1:], "its first entry"),
    "last_entry": (1, np.s_[:-1], "its last entry"),
    "first_row": (2, np.s_[1:], "its first row"),
    "last_row": (2, np.s_[:-1], "its last row"),
    "first_column": (2, np.s_[:, 1:], "its first column"),
    "last_column": (2, np.s_[:, :-1], "its last column"),
}


def exact_guesses(evidence: Evidence, parameters: Sequence[str], subject: str) -> Iterator[Guess]:
    """`subject` opens each sentence, as in "an answer that is"."""

    def changed(id: str, change: Change, words: str) -> Guess:
        return predicting(id, f"{subject} {words}", lambda sample: change(np.asarray(sample.right, dtype=float)))

    for id, (change, words) in _CHANGES.items():
        yield changed(id, change, words)
    for id, (factor, words) in _FACTORS.items():
        yield changed(id, partial(np.multiply, factor), words)
    for id, words, amount in _amounts(evidence.wrong[-1], parameters):
        advice = " Is a sum taken for a mean, or a mean for a sum?" * id.endswith(_AXES)
        yield predicting(f"times_{id}", f"{subject} the right one times {words}.{advice}", partial(_scaled, amount, 1))
        yield predicting(f"over_{id}", f"{subject} the right one over {words}.{advice}", partial(_scaled, amount, -1))
    for decimals in range(_MOST_DECIMALS + 1):
        yield changed("rounded", partial(np.round, decimals=decimals), "the right one rounded. Return all its digits.")
    # The constant itself is not said, since the student's code chose it.
    witness = evidence.wrong[-1]
    given, right = witness.numbers.entries, witness.right_numbers.entries
    if given.size == right.size > 0:
        at = np.abs(right).argmax()
        factor, offset = given[at] / right[at], given[at] - right[at]
        yield changed("constant_factor", partial(np.multiply, factor), "the right one times a constant.")
        yield changed("constant_offset", partial(np.add, offset), "the right one plus a constant.")


def swapped_parts(parts: Sequence[str]) -> Iterator[Guess]:
    def swapped(first: int, second: int, sample: Sample) -> list[Any]:
        answer = list(sample.right)
        answer[first], answer[second] = answer[second], answer[first]
        return answer

    for first, second in combinations(range(len(parts)), 2):
        words = f"`{parts[first]}` and `{parts[second]}` in each other's places. The order is ({', '.join(parts)})."
        yield predicting(f"swapped_{parts[first]}_{parts[second]}", words, partial(swapped, first, second))


def loose_guesses(subject: str) -> Iterator[Guess]:
    """These say where an answer is wrong, and not what it is."""
    for id, (axes, rest, words) in _ENDS.items():
        yield Guess(f"only_{id}", f"{subject} wrong only in {words}.", partial(_is_right_in, axes, rest), False)
    words = "right but for its scale, which differs from input to input. Check what you divide by."
    yield Guess("wrong_scale", f"{subject} {words}", partial(_is_proportional, None), False)
    words = "right but for the scale of each row. Check what you divide the rows by."
    yield Guess("wrong_row_scale", f"{subject} {words}", partial(_is_proportional, 1), False)
    yield Guess("wrong_order", f"{subject} made of the right numbers, in the wrong order.", _is_shuffled, False)


def _amounts(witness: Sample, parameters: Sequence[str]) -> Iterator[tuple[str, str, Callable[[Sample], Any]]]:
    for index, (name, value) in enumerate(zip(parameters, witness.arguments)):
        if isinstance(value, int | float):
            yield name, f"`{name}`", partial(_argument, index)
        for axis, noun in enumerate(_AXES[: getattr(value, "ndim", 0)]):
            words = f"the number of {noun} of `{name}`" if value.ndim == 2 else f"`{name}.shape[{axis}]`"
            yield (
                f"{name}_{noun}",
                f"the length of `{name}`" if value.ndim == 1 else words,
                partial(_length, index, axis),
            )
    for index, (name, value) in enumerate(zip(parameters, witness.arguments)):
        if isinstance(value, np.ndarray) and value.ndim:
            yield f"{name}_bessel", f"n/(n - 1), where n is `len({name})`", partial(_bessel, index)


def _argument(index: int, sample: Sample) -> Any:
    return sample.arguments[index]


def _length(index: int, axis: int, sample: Sample) -> Any:
    return sample.arguments[index].shape[axis]


def _bessel(index: int, sample: Sample) -> float:
    rows = len(sample.arguments[index])
    return rows / (rows - 1)


def _scaled(amount: Callable[[Sample], Any], power: int, sample: Sample) -> Any:
    return np.asarray(sample.right, dtype=float) * float(amount(sample)) ** power


def _arrays(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    right = np.asarray(sample.right, dtype=float)
    # The items of a tuple are different things, and not the entries of a vector.
    if not np.isfinite(sample.error) or isinstance(sample.right, tuple):
        raise ValueError
    return sample.numbers.entries.reshape(right.shape), right


def _is_right_in(axes: int, rest: Any, sample: Sample) -> bool | None:
    if not sample.is_wrong:
        return True
    given, right = _arrays(sample)
    if right.ndim != axes or Numbers.of(given[rest]).distance(Numbers.of(right[rest])) > 1e-3 * sample.error:
        return False
    return True if right[rest].any() else None


def _is_proportional(axis: int | None, sample: Sample) -> bool | None:
    if not sample.is_wrong:
        return True
    given, right = _arrays(sample)
    if axis and right.ndim != 2:
        return False
    if np.count_nonzero(right, axis=axis).max() < 2 if axis else np.count_nonzero(right) < 2:
        return None
    factors = np.nan_to_num((given * right).sum(axis, keepdims=True) / (right * right).sum(axis, keepdims=True), nan=1)
    return bool((factors > 0).all()) and sample.is_predicted(factors * right)


def _is_shuffled(sample: Sample) -> bool:
    given, right = _arrays(sample)
    return not sample.is_wrong or Numbers.of(np.sort(given, None)).is_near(Numbers.of(np.sort(right, None)), 1e-6)
