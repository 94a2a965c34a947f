"""Counting a class: scores, pass rates, shared mistakes, and who needs attention."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from mlkata.course.output.report.entries import ClassResults, Entry, Item
from mlkata.portable.result import ExerciseResult
from mlkata.portable.wording import headline

BANDS = 10
LOW_SHARE = 0.5


class Outcomes(NamedTuple):
    """How many students ended each way on one exercise, by the checks alone."""

    item: Item
    passed: int
    partly: int
    failed: int
    not_attempted: int
    mean_score: float


@dataclass(frozen=True)
class Group:
    """Students whose answers to one exercise are wrong in the same way."""

    exercise: str
    members: list[Entry]

    @property
    def example(self) -> Entry:
        """The member whose code is quickest to read."""

        def length(entry: Entry) -> float:
            return sum(len(excerpt.text) for excerpt in entry.code.get(self.exercise, [])) or math.inf

        return min(self.members, key=length)

    @property
    def result(self) -> ExerciseResult:
        return self.example.results[self.exercise]


class Concern(NamedTuple):
    entry: Entry
    reasons: list[str]


def distribution(results: ClassResults) -> list[int]:
    """Students in each tenth of the maximum. Full marks belong to the last."""
    shares = [entry.score / results.max_score if results.max_score else 0 for entry in results.graded]
    counts = Counter(min(max(int(share * BANDS + 1e-9), 0), BANDS - 1) for share in shares)
    return [counts[band] for band in range(BANDS)]


def outcomes(results: ClassResults) -> Iterator[Outcomes]:
    graded = results.graded
    for item in results.items:
        found = [entry.results.get(item.id) for entry in graded]
        tried = [one for one in found if one and one.status != "not_attempted"]
        passed = sum(one.status == "passed" for one in tried)
        partly = sum(one.status != "passed" and one.score > 0 for one in tried)
        mean = fmean([one.score if one else 0 for one in found] or [0])
        yield Outcomes(item, passed, partly, len(tried) - passed - partly, len(found) - len(tried), mean)


def named_mistakes(results: ClassResults) -> list[Group]:
    return _groups((one.id, one.mistake.id, entry) for entry, one in _answers(results) if one.mistake)


def clusters(results: ClassResults) -> list[Group]:
    """Unnamed wrong answers, grouped by behaviour. One that resembles no other is a group of one."""
    return _groups(
        (one.id, one.behaviour or f"only {entry.student}", entry)
        for entry, one in _answers(results)
        if one.status not in ("passed", "not_attempted") and not one.mistake
    )


def concerns(results: ClassResults) -> list[Concern]:
    """Graded students who may need help or a second look, lowest score first."""
    counted = {item.id for item in results.items if not item.dropped}
    found = []
    for entry in sorted(results.graded, key=lambda entry: (entry.score, entry.student)):
        answers = [one for one in entry.results.values() if one.id in counted]
        reasons = [f"`{one.name}`: {headline(one)}" for one in answers if _was_stopped(one)]
        if entry.score < LOW_SHARE * results.max_score:
            blank = sum(one.status == "not_attempted" for one in answers)
            passed = sum(one.status == "passed" for one in answers)
            reasons.insert(0, f"under half marks: {passed} of {len(counted)} exercises passed, {blank} not attempted")
        if reasons:
            found.append(Concern(entry, reasons))
    return found


def _was_stopped(result: ExerciseResult) -> bool:
    """Whether something other than the mathematics cost the points."""
    check = result.first_failure
    return bool(check and check.failure and check.failure.cause not in ("wrong", "exception", "unwritten"))


def _answers(results: ClassResults) -> Iterator[tuple[Entry, ExerciseResult]]:
    return ((entry, one) for entry in results.graded for one in entry.results.values())


def _groups(keyed: Iterator[tuple[str, str, Entry]]) -> list[Group]:
    members: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for exercise, key, entry in keyed:
        members[exercise, key].append(entry)
    return [Group(key[0], members[key]) for key in sorted(members, key=lambda key: (-len(members[key]), key))]
