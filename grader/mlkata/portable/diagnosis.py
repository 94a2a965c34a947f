"""Naming a mistake by behaviour: a wrong answer must fail where a known mistake fails, and in the same way."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .attempt import Arguments, Attempt
from .expect import Mismatch, expect_close
from .replay import CheckRun, core_first
from .result import NamedMistake
from .values import show

# A wrong name is worse than none, so the bar is high.
_LEAST_SHARE = 0.9
_LEAST_CASES = 2
_LEAST_SYMPTOMS = 3
# With a second fault about, fewer cases agree, so more must be seen to.
_LEAST_BESIDE_CORNERS = 4
_LEAST_WHOLE = 6
_LEAST_SHARE_OF_REAL = 0.6
# A mistake that accounts for fewer than one failure in this many is not the main fault.
MOST_FAILURES_EACH = 6

# Plain Python raises where NumPy returns nan or inf. Both are the same slip.
_BREAKDOWN = "the arithmetic broke down"
_BREAKDOWN_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError")

# The outcomes of each failed case, by its number.
Failures = Mapping[int, list[Any]]


class Diagnosis(NamedTuple):
    mistake: NamedMistake
    # The failed cases that it accounts for.
    cases: frozenset[int]


def failures_in(runs: list[CheckRun]) -> Failures:
    return {case: outcomes(failed) for run in runs for case, failed in run.failed.items()}


def broke_down(failed: Attempt) -> bool:
    return any(each is _BREAKDOWN for each in outcomes(failed)[0])


def outcomes(failed: Attempt) -> list[Any]:
    """One failed case as plain values: what its calls gave, and the quantity that the check found wrong."""
    returned = []
    for _, (value, fault, _) in failed.calls:
        if fault:
            is_arithmetic = fault.exception in _BREAKDOWN_ERRORS or "math domain error" in fault.message
            returned.append(_BREAKDOWN if is_arithmetic else fault.message)
        else:
            returned.append(_BREAKDOWN if is_broken(value) else value)
    return [returned, failed.problem.observed if isinstance(failed.problem, Mismatch) else None]


def known_mistake(
    runs: list[CheckRun], failures: Failures, known: Sequence[tuple[NamedMistake, Failures]]
) -> Diagnosis | None:
    """The known mistake that the answer makes, alone or beside a second fault in a corner."""
    if mistake := name_mistake(failures, known):
        theirs = next(theirs for other, theirs in known if other == mistake)
        both = failures.keys() & theirs.keys()
        return Diagnosis(mistake, frozenset(case for case in both if _same_symptom(failures[case], theirs[case])))
    runs = core_first(runs)
    failures = {case: failures[case] for run in runs for case in run.failed}
    first_calls = {case: each.calls[0][0] for run in runs for case, each in zip(run.numbers, run.tried) if each.calls}
    broken = {case for case, (returned, _) in failures.items() if any(isinstance(each, str) for each in returned)}
    corners = broken | {case for run in runs for case in run.fixed}
    views = [first_calls.keys() - broken, *ordinary_views(first_calls, corners)] if known else []
    public = {case for run in runs if run.check.kind == "public" for case in run.numbers}
    found = []
    for mistake, theirs in known:
        is_alike = _same_symptom if _has_varied_symptoms(theirs) else _same_answers
        alike = {case for case in failures.keys() & theirs.keys() if is_alike(failures[case], theirs[case])}
        is_major = MOST_FAILURES_EACH * len(alike) >= len(failures) - len(broken)
        # A second fault breaks answers and does not mend them.
        mended = sum(case in first_calls and case not in failures for case in theirs)
        if (
            is_major
            and 10 * mended <= len(alike)
            and any(_is_main_fault(view, public, alike, failures, theirs) for view in views)
        ):
            found.append(Diagnosis(mistake, frozenset(alike)))
    found.sort(key=lambda each: -len(each.cases))
    return found[0] if found and all(len(other.cases) < len(found[0].cases) for other in found[1:]) else None


def ordinary_views(arguments: Mapping[int, Arguments], corners: Collection[int]) -> list[set[int]]:
    """The cases without those that are known to be corners, and then also without integers, small inputs or both."""
    drawn = arguments.keys() - corners
    real = real_positions(arguments.values())
    floats = {case for case in drawn if not has_integers(arguments[case], real)}
    sizes = {case: sum(map(_size, arguments[case])) for case in drawn}
    large = set(sorted(drawn, key=lambda case: (sizes[case], case))[len(drawn) // 2 :])
    return [drawn, floats, large, floats & large]


def _size(value: Any) -> int:
    if isinstance(value, dict | list | tuple):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return getattr(value, "size", 1)


def _is_main_fault(view: set[int], public: set[int], alike: set[int], ours: Failures, theirs: Failures) -> bool:
    alike, either = alike & view, (ours.keys() | theirs.keys()) & view
    if len(alike) < _LEAST_BESIDE_CORNERS:
        return False
    # Zeros of several shapes are still one answer, which many slips give.
    distinct = {text for case in alike if re.search("[1-9]", text := show(ours[case][0]))}
    if sum(bool(re.search(r"\.\d{3}", text)) for text in distinct) < _LEAST_BESIDE_CORNERS:
        # Whole numbers and trees often agree by chance.
        is_many = len(alike) >= _LEAST_WHOLE and len(distinct) >= _LEAST_SYMPTOMS
        return is_many and len(alike) >= _LEAST_SHARE * len(either)
    # Two different slips can coincide on one kind of input, but hardly on the public ones and most others too.
    return all(len(alike & cases) >= _LEAST_SHARE_OF_REAL * len(cases) for cases in (either, either & public))


def real_positions(calls: Iterable[Arguments]) -> set[int]:
    """The arguments that hold floats in some call, so that integers there are a corner rather than labels."""
    return {index for arguments in calls for index, each in enumerate(arguments) if _kind(each) == "f"}


def has_integers(arguments: Arguments, positions: Iterable[int]) -> bool:
    return any(_kind(each) == "i" for index, each in enumerate(arguments) if index in positions)


def _kind(value: Any) -> str:
    return np.asarray(value).dtype.kind if isinstance(value, float | int | np.ndarray) else ""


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


def is_broken(value: Any, whole_answer: bool = True) -> bool:
    if isinstance(value, float | np.ndarray):
        # As one part of an answer, inf may be meant: it is the threshold of a constant stump.
        return bool((~np.isfinite(value) if whole_answer else np.isnan(value)).any())
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list | tuple) and any(is_broken(part, False) for part in value)
