"""Guesses that a wrong answer is the solution's for other arguments, or the solution's with one slip."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mlkata.judge.slips import Slip
from mlkata.judge.workbench import Workbench
from mlkata.portable.attempt import Arguments
from mlkata.portable.evidence import Evidence, Guess, Sample, predicting
from mlkata.portable.scoring import Task

Change = Callable[[Any], Any]

_OF_NUMBERS: dict[str, tuple[Change, str]] = {
    "zero": (lambda x: 0 * x, "ignoring `{}`: your answer is the right one for `{}` = 0."),
    "one": (lambda x: 0 * x + 1, "ignoring `{}`: your answer is the right one for `{}` = 1."),
    "doubled": (lambda x: 2 * x, "a stray factor of 2: your answer is the right one for twice the `{}`."),
    "halved": (lambda x: x / 2, "a stray factor of 2: your answer is the right one for half the `{}`."),
    "negated": (lambda x: -x, "a wrong sign on `{}`: your answer is the right one for `-{}`."),
    "plus_one": (lambda x: x + 1, "being off by one: your answer is the right one for `{}` + 1."),
    "minus_one": (lambda x: x - 1, "being off by one: your answer is the right one for `{}` - 1."),
    "squared": (lambda x: x * x, "a square too many: your answer is the right one for the square of `{}`."),
    "rooted": (lambda x: np.sqrt(x), "a missing square: your answer is the right one for the square root of `{}`."),
    "inverted": (lambda x: 1 / x, "dividing for multiplying, or the reverse: your answer is right for 1/`{}`."),
    "complement": (lambda x: 1 - x, "using 1 - `{}` where `{}` belongs, and the reverse."),
}
_OF_ARRAYS: dict[str, tuple[Change, str]] = {
    "one": (np.ones_like, "leaving out `{}`: your answer is the right one if it is all ones."),
    "equal": (lambda x: np.full(len(x), x.mean()), "treating all the entries of `{}` as equal."),
    "transposed": (lambda x: x.T, "reading the rows of `{}` as its columns."),
}
# Where more kinds of slip than this give the same answers, there is no telling which one it is.
_MOST_ALIKE = 3
_ROWS = {"first": np.s_[1:], "last": np.s_[:-1]}


def variations(bench: Workbench, task: Task, evidence: Evidence) -> Iterator[Guess]:
    def solved(change: Change, slip: Slip | None, sample: Sample) -> Any:
        return bench.varied(sample.arguments, change(sample.arguments), slip)

    def fits(change: Change, sample: Sample) -> bool:
        with suppress(ArithmeticError, TypeError, ValueError):
            return sample.is_predicted(solved(change, None, sample))
        return False

    witness = evidence.wrong[-1].arguments
    for index, name in enumerate(task.parameters):
        words = f"returning `{name}` as it was given, or all but unchanged."
        yield predicting(f"{name}_returned", words, partial(_argument, index))
    for id, explanation, change, further in _changed_numbers(task, witness):
        # Past some point a limit has no effect, and then any value beyond it would fit.
        if any(fits(change, sample) and not fits(further, sample) for sample in evidence.witnesses):
            yield predicting(id, explanation, partial(solved, change, None))
    for id, explanation, change in _changed_arguments(task, witness):
        yield predicting(id, explanation, partial(solved, change, None))
    guesses = [predicting(slip.id, slip.explanation, partial(solved, lambda same: same, slip)) for slip in bench.slips]
    alive = [guess for guess in guesses if any(map(guess.fits, evidence.witnesses))]
    if len({guess.id for guess in alive if all(map(guess.fits, evidence.witnesses))}) <= _MOST_ALIKE:
        yield from alive


def _changed_numbers(task: Task, witness: Arguments) -> Iterator[tuple[str, str, Change, Change]]:
    """Each change of a number, with one that goes further."""
    for index, (name, value) in enumerate(zip(task.parameters, witness)):
        if isinstance(value, int | float):
            changes = {id: (partial(_with, index, change), words) for id, (change, words) in _OF_NUMBERS.items()}
            for power, verb in ((1, "times"), (-1, "over")):
                words = f"a mean and a sum mixed up: your answer is right for `{name}` {verb} the number of rows."
                changes[f"{verb}_rows"] = partial(_by_rows, index, power), words
            for id, (change, words) in changes.items():
                yield f"{name}_{id}", words.format(name, name), change, partial(_further, index, change)


def _further(index: int, change: Change, arguments: Arguments) -> Arguments:
    return _with(index, lambda value: 3 * value or 1, change(arguments))


def _changed_arguments(task: Task, witness: Arguments) -> Iterator[tuple[str, str, Change]]:
    """Other arguments that a wrong answer may be the right one for."""
    named = list(enumerate(zip(task.parameters, witness)))
    for (first, (name, value)), (second, (other, its_value)) in combinations(named, 2):
        if getattr(value, "ndim", 0) == getattr(its_value, "ndim", 0):
            words = f"`{name}` and `{other}` in each other's places."
            yield f"{name}_{other}_exchanged", words, partial(_exchanged, first, second)
    for index, (name, value) in named:
        if isinstance(value, np.ndarray) and value.ndim:
            for id, (change, words) in _OF_ARRAYS.items():
                # Without its data a function does next to nothing, as it may for many other reasons.
                if index == 0 and id != "transposed":
                    continue
                yield f"{name}_{id}", words.format(name), partial(_with, index, change)
    for end, rows in _ROWS.items():
        words = f"skipping the {end} row: your answer is the right one for the data without it. Check your ranges."
        yield f"{end}_row_skipped", words, partial(_without_row, rows)
        words = f"skipping the {end} column: your answer is the right one for the data without it. Check your ranges."
        yield f"{end}_column_skipped", words, partial(_without_column, rows)


def _argument(index: int, sample: Sample) -> Any:
    return sample.arguments[index]


def _with(index: int, change: Change, arguments: Arguments) -> Arguments:
    return (*arguments[:index], change(arguments[index]), *arguments[index + 1 :])


def _by_rows(index: int, power: int, arguments: Arguments) -> Arguments:
    return _with(index, lambda value: value * len(arguments[0]) ** power, arguments)


def _exchanged(first: int, second: int, arguments: Arguments) -> Arguments:
    return tuple(arguments[{first: second, second: first}.get(index, index)] for index in range(len(arguments)))


def _without_row(kept: slice, arguments: Arguments) -> Arguments:
    """The data is the first argument, and every array with as many rows."""
    shape = (len(arguments[0]),)
    return tuple(each[kept] if getattr(each, "shape", ())[:1] == shape else each for each in arguments)


def _without_column(kept: slice, arguments: Arguments) -> Arguments:
    return _with(0, lambda table: table[:, kept], arguments)
