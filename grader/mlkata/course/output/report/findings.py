"""Counting a class: scores, pass rates, shared mistakes, and who needs attention."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from mlkata.course.assignment.plan import Item
from mlkata.course.marks.mark import Mark
from mlkata.course.output.report.gathering import Class
from mlkata.course.times import duration_text
from mlkata.portable.result import ExerciseResult

BANDS = 10
LOW_SHARE = 0.5


class Outcomes(NamedTuple):
    """How many students ended each way on one item, manual marks included."""

    item: Item
    # Of the item's column in `export`. None if that is empty.
    mean_score: float | None
    full: int = 0
    partly: int = 0
    nothing: int = 0
    not_attempted: int = 0
    open: int = 0


class Answer(NamedTuple):
    mark: Mark
    result: ExerciseResult

    @property
    def item(self) -> Item:
        return self.mark.items[self.result.id].item


@dataclass(frozen=True)
class Group:
    """Answers to one exercise that are wrong in the same way."""

    exercise: str
    members: list[Answer]

    @property
    def example(self) -> Answer:
        """The one whose code is quickest to read."""
        return min(self.members, key=lambda one: sum(len(excerpt.text) for excerpt in one.result.code) or math.inf)


class Concern(NamedTuple):
    mark: Mark
    is_weak: bool
    # Answers that lost points to something other than the mathematics.
    stopped: list[Answer]


def distribution(scores: list[float], max_score: float) -> list[int]:
    """Students in each tenth of the maximum. Full marks belong to the last."""
    shares = [score / max_score if max_score else 0 for score in scores]
    counts = Counter(min(max(int(share * BANDS + 1e-9), 0), BANDS - 1) for share in shares)
    return [counts[band] for band in range(BANDS)]


def outcomes(results: Class) -> Iterator[Outcomes]:
    tried = defaultdict(set, results.writers)
    for mark, result in _answers(results):
        if result.status != "not_attempted":
            tried[result.id].add(mark.student.id)
    for item in results.assignment.items:
        counts: Counter[str] = Counter()
        scores = []
        for mark in results.marks:
            if not (each := mark.items.get(item.id)):
                continue
            if each.score is None:
                counts["open"] += mark.score is None  # an override leaves nothing to mark
                continue
            scores.append(each.score)
            if each.score > 0:
                counts["full" if each.score >= item.max_score else "partly"] += 1
            else:
                counts["nothing" if mark.student.id in tried[item.id] else "not_attempted"] += 1
        yield Outcomes(item, fmean(scores) if scores else None, **counts)


def named_mistakes(results: Class) -> list[Group]:
    return _groups((one.result.mistake.id, one) for one in _answers(results) if one.result.mistake)


def clusters(results: Class) -> list[Group]:
    """Unnamed wrong answers, grouped by behaviour. One that resembles no other is a group of one."""
    return _groups(
        (one.result.behaviour or f"only {one.mark.student.id}", one)
        for one in _answers(results)
        if one.result.status not in ("passed", "not_attempted") and not one.result.mistake and not one.result.doubt
    )


def waiting(results: Class) -> list[list[Mark]]:
    """Students whose work has no final score, those with one cause together. The rarest causes come first."""
    causes = defaultdict(list)
    for mark in results.marks:
        if mark.status not in ("graded", "missing"):
            causes[mark.status, mark.cause].append(mark)
    return sorted(causes.values(), key=lambda marks: (marks[0].status != "held", len(marks)))


def lateness_text(mark: Mark) -> str:
    """Empty unless the work is known to be late."""
    late = mark.lateness
    if not late or (late.is_open and not late.share):
        return ""
    text = f"{duration_text(late.by)} late" if late.by else "late by an unknown time"
    cost = f": {mark.raw_score:g} earned, less {mark.late_penalty:g}" if mark.late_penalty and not mark.override else ""
    return text + ", past the cutoff" * late.is_past_cutoff + cost


def concerns(results: Class) -> list[Concern]:
    """Students who may need help or a second look, lowest score first."""
    found = []
    for mark in results.marks:
        if mark.result:
            stopped = [one for each in mark.result.exercises if _was_stopped(one := Answer(mark, each))]
            if (is_weak := _is_weak(mark)) or stopped:
                found.append(Concern(mark, is_weak, stopped))
    return sorted(found, key=lambda concern: concern.mark.raw_score)


def _is_weak(mark: Mark) -> bool:
    """By the work alone: neither lateness nor an answer that awaits a marker makes a student weak."""
    if mark.override and mark.so_far >= LOW_SHARE * mark.max_score:
        return False
    return mark.raw_score < LOW_SHARE * sum(
        each.item.max_score for each in mark.items.values() if each.score is not None
    )


def _was_stopped(answer: Answer) -> bool:
    check, given = answer.result.first_failure, answer.mark.items[answer.result.id]
    if given.item.dropped or given.is_manual or given.score is None:
        return False
    return bool(check and check.failure and check.failure.cause not in ("wrong", "exception", "unwritten"))


def _answers(results: Class) -> Iterator[Answer]:
    return (Answer(mark, each) for mark in results.marks if mark.result for each in mark.result.exercises)


def _groups(keyed: Iterator[tuple[str, Answer]]) -> list[Group]:
    members: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    for key, answer in keyed:
        members[answer.result.id, key].append(answer)
    return [Group(key[0], members[key]) for key in sorted(members, key=lambda key: (-len(members[key]), key))]
