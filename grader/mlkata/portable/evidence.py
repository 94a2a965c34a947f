"""What an answer gave on each case beside the right answer, and whether a guess at its mistake accounts for that."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from .attempt import Arguments
from .diagnosis import MOST_FAILURES_EACH, Diagnosis, is_broken, ordinary_views
from .replay import CheckRun
from .result import NamedMistake

# No function's name has a colon, so no bank's mistake can have such an id.
GENERAL = "general:"
_CLOSE = 1e-3
# A guess must leave at most this share of the error unexplained.
_LEFT_OVER = 0.02
# Real numbers do not agree by chance, and whole ones do.
_LEAST_REAL, _LEAST_WHOLE = 3, 6
_LEAST_DISTINCT = 3
_MOST_EXCEPTIONS = 0.25


class Numbers(NamedTuple):
    """A plain value as its form and its entries. Lists, arrays and axes of length 1 make no difference."""

    form: Any
    entries: np.ndarray

    @classmethod
    def of(cls, value: Any) -> "Numbers":
        if isinstance(value, float | int | np.ndarray | np.generic):
            array = np.asarray(value, dtype=float)
            return cls(array.squeeze().shape, array.ravel())
        if not isinstance(value, dict | list | tuple):
            return cls(repr(value), np.zeros(0))
        if not isinstance(value, dict) and all(type(each) in (int, float) for each in value):
            return cls.of(np.array(value, dtype=float))
        keys = sorted(value, key=str) if isinstance(value, dict) else []
        parts = [cls.of(part) for part in ([value[key] for key in keys] if keys else value)]
        forms = [part.form for part in parts]
        form: Any = [keys, forms]
        if not keys and all(isinstance(each, tuple) and each == forms[0] for each in forms):
            form = tuple(length for length in (len(forms), *(forms or [()])[0]) if length != 1)
        return cls(form, np.concatenate([np.zeros(0), *(part.entries for part in parts)]))

    def distance(self, other: "Numbers") -> float:
        if self.form != other.form or self.entries.size != other.entries.size:
            return np.inf
        gap = float(np.abs(self.entries - other.entries).max(initial=0, where=self.entries != other.entries))
        return np.inf if np.isnan(gap) else gap

    @property
    def size(self) -> float:
        return float(np.abs(self.entries).max(initial=0, where=np.isfinite(self.entries)))

    def is_near(self, other: "Numbers", share: float = _CLOSE) -> bool:
        return self.distance(other) <= share * self.size + 1e-9


class Sample:
    """The first call of one case. Its arguments are the bank's, whereas a later call's may come from an answer."""

    def __init__(self, case: int, arguments: Arguments, given: Any, right: Any, *, failed: bool, fixed: bool) -> None:
        self.case, self.arguments, self.given, self.right = case, arguments, given, right
        self.failed, self.fixed = failed, fixed
        self._parts: dict[int, Sample] = {}

    def part(self, index: int) -> "Sample":
        if index not in self._parts:
            given, right = self.given[index], self.right[index]
            self._parts[index] = Sample(self.case, self.arguments, given, right, failed=self.failed, fixed=self.fixed)
        return self._parts[index]

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers.of(self.given)

    @cached_property
    def right_numbers(self) -> Numbers:
        return Numbers.of(self.right)

    @cached_property
    def error(self) -> float:
        return self.numbers.distance(self.right_numbers)

    @cached_property
    def is_wrong(self) -> bool:
        return self.failed and self.error > 1e-5 * self.numbers.size + 1e-7

    @cached_property
    def is_real(self) -> bool:
        return bool((self.numbers.entries * 2 % 1 > 1e-6).any())

    def is_predicted(self, value: Any) -> bool:
        if value is None:
            return False
        allowed = _CLOSE * self.numbers.size + 1e-6
        return self.numbers.distance(Numbers.of(value)) <= min(
            allowed, _LEFT_OVER * self.error if self.is_wrong else np.inf
        )


class Guess(NamedTuple):
    """One explanation. Its words come from the engine and the bank alone, never from a value."""

    id: str
    explanation: str
    # None where any answer would fit. It may raise where the guess makes no sense, which counts as no.
    fits: Callable[[Sample], bool | None]
    # Whether it predicts the very numbers. Only then can a few cases that it misses be put down to a second fault.
    is_exact: bool = True


def predicting(id: str, explanation: str, predict: Callable[[Sample], Any]) -> Guess:
    return Guess(id, explanation, lambda sample: sample.is_predicted(predict(sample)))


def general(id: str, explanation: str, cases: Iterable[int]) -> Diagnosis:
    return Diagnosis(NamedMistake(GENERAL + id, explanation), frozenset(cases))


def are_varied(samples: Iterable[Sample]) -> bool:
    """A constant counts as one answer, whatever its shape."""
    distinct = set()
    for sample in samples:
        distinct.add(tuple(key for key, _ in groupby(sample.numbers.entries[:50].round(6).tolist())))
        if len(distinct) >= _LEAST_DISTINCT:
            return True
    return False


class Evidence:
    def __init__(self, samples: Sequence[Sample], failures: int) -> None:
        """`failures` counts the failed cases, with those that gave no sample."""
        self.samples = samples
        self.failures = failures
        self.wrong = [sample for sample in samples if sample.is_wrong]
        ordinary = ordinary_views({s.case: s.arguments for s in samples}, [s.case for s in samples if s.fixed])
        # A wrong guess fails soonest on a wrong answer.
        wrong_first = sorted(samples, key=lambda each: not each.is_wrong)
        views = [wrong_first, *([each for each in wrong_first if each.case in cases] for cases in ordinary)]
        self._views = [view for view in views if self._is_telling([s for s in view if s.is_wrong])]

    @classmethod
    def of(cls, runs: list[CheckRun], right: Callable[[Arguments], Any]) -> "Evidence":
        """`right` gives the right answer, or None if it is not known."""
        samples = []
        for run in runs:
            for case, tried in zip(run.numbers, run.tried):
                for arguments, reply in tried.calls[:1]:
                    gave_value = not reply.fault and reply.value is not None and not is_broken(reply.value)
                    if gave_value and (expected := right(arguments)) is not None:
                        marks = {"failed": case in run.failed, "fixed": case in run.fixed}
                        samples.append(Sample(case, arguments, reply.value, expected, **marks))
        return cls(samples, sum(len(run.failed) for run in runs))

    def __bool__(self) -> bool:
        """Whether there is enough to confirm any guess."""
        return bool(self._views)

    @cached_property
    def witnesses(self) -> list[Sample]:
        """A few ordinary wrong answers. Trying these first keeps a wrong guess cheap."""
        wrong = [sample for sample in self._views[-1] if sample.is_wrong]
        return [wrong[len(wrong) * quarter // 4] for quarter in (1, 2, 3)]

    def first_confirmed(self, guesses: Iterable[Guess]) -> Diagnosis | None:
        """The first guess that accounts for every case, or else the one that misses the fewest corners."""
        best: Diagnosis | None = None
        for guess in guesses if self else ():
            cases = self._confirmed(guess)
            if len(cases) > len(best.cases if best else ()):
                best = general(guess.id, guess.explanation, cases)
                if len(cases) == len(self.wrong):
                    break
        return best

    def _confirmed(self, guess: Guess) -> list[int]:
        verdicts: dict[int, bool | None] = {}

        def fits(sample: Sample) -> bool:
            if sample.case not in verdicts:
                try:
                    verdicts[sample.case] = guess.fits(sample)
                except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                    verdicts[sample.case] = False
            return verdicts[sample.case] is not False

        # A guess that predicts no numbers has nothing to set against the cases that it misses.
        views = (
            self._views if guess.is_exact else [view for view in self._views if 4 * len(view) >= 3 * len(self.samples)]
        )
        for view in views if any(map(fits, self.witnesses)) else ():
            wrong = [sample for sample in view if sample.is_wrong]
            is_real = 2 * sum(sample.is_real for sample in wrong) > len(wrong)
            spare = int(_MOST_EXCEPTIONS * len(wrong)) if guess.is_exact and is_real else 0
            for sample in view:
                # A second fault breaks answers and does not mend them.
                spare -= 0 if fits(sample) else 1 if sample.failed else 3
                if spare < 0:
                    break
            else:
                if self._is_telling([sample for sample in wrong if verdicts[sample.case]]):
                    return [sample.case for sample in self.wrong if fits(sample)]
        return []

    def _is_telling(self, wrong: list[Sample]) -> bool:
        """Enough wrong answers, not all alike, and no mere corner of the failures."""
        is_many = len(wrong) >= _LEAST_WHOLE or sum(sample.is_real for sample in wrong) >= _LEAST_REAL
        return is_many and are_varied(wrong) and MOST_FAILURES_EACH * len(wrong) >= self.failures
