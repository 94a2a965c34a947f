"""Naming a mistake by behaviour: a wrong answer must fail where a known mistake fails, and in the same way."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .attempt import Attempt
from .expect import Mismatch, expect_close
from .result import NamedMistake

# A wrong name is worse than none, so the bar is high.
_LEAST_SHARE = 0.9
_LEAST_CASES = 2

# Plain Python raises where NumPy returns nan or inf. Both are the same slip.
_BREAKDOWN = "the arithmetic broke down"
_BREAKDOWN_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError")

# What each call gave, for each failed case by its number.
Failures = Mapping[int, list[Any]]


def outcomes(failed: Attempt) -> list[Any]:
    """What the calls of one failed case gave, as plain values."""
    found = []
    for _, (value, fault, _) in failed.calls:
        if fault:
            broke_down = fault.exception in _BREAKDOWN_ERRORS or "math domain error" in fault.message
            found.append(_BREAKDOWN if broke_down else fault.message)
        else:
            found.append(_BREAKDOWN if _is_broken(value) else value)
    return found


def name_mistake(failures: Failures, known: Iterable[tuple[NamedMistake, Failures]]) -> NamedMistake | None:
    """The one known mistake that these failures match best, if it matches well enough."""
    shares = [(_agreement(failures, theirs), mistake) for mistake, theirs in known]
    best = max((share for share, _ in shares), default=0)
    matches = [mistake for share, mistake in shares if share == best]
    return matches[0] if best >= _LEAST_SHARE and len(matches) == 1 else None


def _agreement(ours: Failures, theirs: Failures) -> float:
    both = ours.keys() & theirs.keys()
    either = len(ours) + len(theirs) - len(both)
    alike = len(both)
    for case in both:
        if alike < _LEAST_SHARE * either:
            return 0
        alike -= not _alike(ours[case], theirs[case])
    return alike / either if alike >= _LEAST_CASES else 0


def _alike(ours: list[Any], theirs: list[Any]) -> bool:
    try:
        for our, their in zip(ours, theirs):
            expect_close(our, their, rtol=1e-3)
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
