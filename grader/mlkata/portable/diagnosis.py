"""Naming a mistake by behaviour: a wrong answer must fail where a known mistake fails, and in the same way."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .attempt import Attempt
from .expect import Mismatch, expect_close
from .result import NamedMistake

# A wrong name is worse than none, so the bar is high.
_LEAST_SHARE = 0.9
_LEAST_CASES = 2
_LEAST_SYMPTOMS = 3

# Plain Python raises where NumPy returns nan or inf. Both are the same slip.
_BREAKDOWN = "the arithmetic broke down"
_BREAKDOWN_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError")

# The outcomes of each failed case, by its number.
Failures = Mapping[int, list[Any]]


def outcomes(failed: Attempt) -> list[Any]:
    """One failed case as plain values: what its calls gave, and the quantity that the check found wrong."""
    returned = []
    for _, (value, fault, _) in failed.calls:
        if fault:
            broke_down = fault.exception in _BREAKDOWN_ERRORS or "math domain error" in fault.message
            returned.append(_BREAKDOWN if broke_down else fault.message)
        else:
            returned.append(_BREAKDOWN if _is_broken(value) else value)
    return [returned, failed.problem.observed if isinstance(failed.problem, Mismatch) else None]


def name_mistake(failures: Failures, known: Sequence[tuple[NamedMistake, Failures]]) -> NamedMistake | None:
    """The one known mistake that these failures match best, if it matches well enough.

    Whole answers are compared first. Where those may honestly differ, as thresholds do, it is enough that
    the same quantity is wrong by the same amount.
    """
    telling = (mistake for mistake in known if _has_varied_symptoms(mistake[1]))
    for is_alike, candidates in ((_same_answers, known), (_same_symptom, telling)):
        shares = [(_agreement(failures, theirs, is_alike), mistake) for mistake, theirs in candidates]
        best = max((share for share, _ in shares), default=0)
        if best >= _LEAST_SHARE:
            matches = [mistake for share, mistake in shares if share == best]
            return matches[0] if len(matches) == 1 else None
    return None


def _agreement(ours: Failures, theirs: Failures, is_alike: Callable[[list[Any], list[Any]], bool]) -> float:
    both = ours.keys() & theirs.keys()
    either = len(ours) + len(theirs) - len(both)
    alike = len(both)
    for case in both:
        if alike < _LEAST_SHARE * either:
            return 0
        alike -= not is_alike(ours[case], theirs[case])
    return alike / either if alike >= _LEAST_CASES else 0


def _same_answers(ours: list[Any], theirs: list[Any]) -> bool:
    return all(map(_close, ours[0], theirs[0]))


def _same_symptom(ours: list[Any], theirs: list[Any]) -> bool:
    return (theirs[1] is not None and _close(ours[1], theirs[1])) or _same_answers(ours, theirs)


def _has_varied_symptoms(failures: Failures) -> bool:
    """A quantity that is always 0, say, could have got there in too many ways."""
    largest = set()
    for _, observed in failures.values():
        if observed is not None and isinstance(observed[1], float | np.ndarray | np.generic):
            largest.add(round(float(np.asarray(observed[1]).max()), 4))
            if len(largest) >= _LEAST_SYMPTOMS:
                return True
    return False


def _close(ours: Any, theirs: Any) -> bool:
    try:
        expect_close(ours, theirs, rtol=1e-3)
    except Mismatch:
        return False
    return True


def _is_broken(value: Any, whole_answer: bool = True) -> bool:
    if isinstance(value, float | np.ndarray):
        # As one part of an answer, inf may be meant: it is the threshold of a constant stump.
        return bool((~np.isfinite(value) if whole_answer else np.isnan(value)).any())
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list | tuple) and any(_is_broken(part, False) for part in value)
