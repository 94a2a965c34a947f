"""Each student's mark: the recorded verdict, with points, manual marks, lateness and overrides applied.

`marks(course, name)` is what exports and reports read. It runs no code and writes nothing.
To bring feedback pages up to date with it first, call `settling.refresh_feedback(course, name)`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.policy import Lateness
from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.course import Course, Student
from mlkata.course.grade.intake import read_files
from mlkata.course.grade.receipt import Receipt, read_receipt
from mlkata.course.marks.facts import TOTAL, Graded, Item, Override, Record
from mlkata.course.stock.gradebook import Manual
from mlkata.portable.result import ExerciseResult, Result
from mlkata.portable.scoring import partial_credit
from mlkata.submission import Submission, Unreadable
from mlkata.submission.files import is_code, is_zip

# "ungraded": never graded, or the files, checks or limits have changed since. `mlkata grade` settles it.
State = Literal["graded", "missing", "held", "ungraded"]


@dataclass(frozen=True)
class ItemMark:
    item: Item
    # None for a written answer that no one has marked yet. 0 for a dropped item.
    score: float | None
    # The engine's score. For a written answer, 0 if it is blank and otherwise None.
    auto_score: float | None
    # Whether a person set the score or added extra credit, in the formgrader or with `override`.
    is_manual: bool
    # The formgrader's comment.
    comment: str
    # The reason given to `override`.
    reason: str
    # The text of a written answer. Empty for an exercise.
    answer: str


@dataclass(frozen=True)
class Mark:
    student: Student
    state: State
    max_score: float
    # The final score, after the late penalty or an override. None unless the state is "graded".
    score: float | None = None
    # Why it is held or ungraded, as a sentence.
    cause: str = ""
    # By item id, in the assignment's order. Empty when `result` is None.
    items: dict[str, ItemMark] = field(default_factory=dict)
    # The engine's verdict in the assignment's points, unconcealed, without manual marks; a dropped exercise is
    # 0 of 0. None unless graded, and also None when an override grades missing or held work.
    result: Result | None = None
    submitted_at: datetime | None = None
    lateness: Lateness | None = None
    # Points lost to lateness, by topic.
    penalties: dict[str, float] = field(default_factory=dict)
    # Replaces the whole score, late penalty included.
    override: Override | None = None
    # The source cells that were graded, by module.
    modules: Submission = field(default_factory=dict)

    @property
    def late_penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def raw_score(self) -> float:
        """Before any late penalty or override."""
        return round(sum(each.score or 0 for each in self.items.values()), 2)

    @property
    def unmarked(self) -> list[str]:
        """The ids of written answers that await a person. `score` counts them as 0 meanwhile."""
        return [] if self.override else [id for id, each in self.items.items() if each.score is None]


class HandedIn(NamedTuple):
    """What is in a student's folder now."""

    files_hash: str
    receipt: Receipt = Receipt()
    # Why the folder cannot even be read.
    fault: str = ""


def marks(course: Course, name: str) -> list[Mark]:
    """A Mark for everyone who is on the roster or has submitted, in order of id."""
    return list(each_mark(course.assignment(name)))


def each_mark(assignment: Assignment) -> Iterator[Mark]:
    """The same, one at a time, for a class too large to hold."""
    for id in assignment.students():
        handed_in, _ = collect(assignment, id)
        yield mark_of(assignment, assignment.course.student(id), assignment.record(id), handed_in)


def collect(assignment: Assignment, student: str) -> tuple[HandedIn | None, dict[str, bytes]]:
    folder = assignment.submitted(student)
    if not folder.is_dir():
        return None, {}
    try:
        files = read_files(folder)
        code = {name: data if is_code(name) or is_zip(name) else b"" for name, data in files.items()}
        return HandedIn(files_hash(code), read_receipt(folder)), files
    except Unreadable as error:
        return HandedIn(files_hash({str(error): b""}), fault=str(error)), {}


def why_ungraded(assignment: Assignment, graded: Graded | None, handed_in: HandedIn) -> str:
    """Empty if the recorded verdict stands."""
    if graded is None:
        return "not graded yet"
    if graded.files_hash != handed_in.files_hash:
        return "resubmitted"
    if graded.versions != assignment.versions:
        return "checks changed"
    return "settings changed" if graded.rules != assignment.rules else ""


def mark_of(assignment: Assignment, student: Student, record: Record, handed_in: HandedIn | None) -> Mark:
    mark = _before_override(assignment, student, record, handed_in)
    override = record.overrides.get(TOTAL)
    if override and override.files_hash == (handed_in.files_hash if handed_in else ""):
        return replace(mark, state="graded", score=override.score, cause="", override=override)
    return mark


def _before_override(assignment: Assignment, student: Student, record: Record, handed_in: HandedIn | None) -> Mark:
    mark = Mark(student, "missing", assignment.max_score)
    if handed_in is None:
        return mark
    receipt = handed_in.receipt
    extension = assignment.extensions.get(student.id, timedelta(0))
    lateness = assignment.policy.lateness(assignment.due, extension, receipt.time, receipt.flag == "late")
    mark = replace(mark, submitted_at=receipt.time, lateness=lateness)
    if handed_in.fault:
        return replace(mark, state="held", cause=handed_in.fault)
    if record.hold and record.hold.files_hash == handed_in.files_hash:
        return replace(mark, state="held", cause=record.hold.cause)
    if why := why_ungraded(assignment, record.graded, handed_in):
        return replace(mark, state="ungraded", cause=f"{why.capitalize()}. Run `mlkata grade {assignment.name}`.")
    assert record.graded
    result = in_points(record.graded.result, assignment.points)
    items = _item_marks(assignment, student.id, record, result)
    earned = dict.fromkeys(assignment.titles, 0.0)
    for each in items.values():
        earned[each.item.topic] += each.score or 0
    penalties = {topic: round(max(0, score) * lateness.share, 2) for topic, score in earned.items() if lateness}
    mark = replace(mark, result=result, items=items, penalties=penalties)
    mark = replace(mark, modules=record.graded.modules)
    return replace(mark, state="graded", score=max(0, round(mark.raw_score - mark.late_penalty, 2)))


def _item_marks(assignment: Assignment, student: str, record: Record, result: Result) -> dict[str, ItemMark]:
    assert record.graded
    scores = {exercise.id: exercise.score for exercise in result.exercises}
    manual = assignment.gradebook.manual(student)
    found = {}
    for item in assignment.items:
        answer = written_answer(record.graded, item)
        auto = scores[item.id] if item.kind == "exercise" else None if answer and not item.dropped else 0
        by_hand = Manual(comment=manual[item.id].comment) if item.dropped else manual[item.id]
        score = auto if by_hand.score is None else by_hand.score
        found[item.id] = ItemMark(
            item,
            None if score is None else round(score + (by_hand.extra_credit or 0), 2),
            auto,
            by_hand.score is not None or bool(by_hand.extra_credit),
            by_hand.comment,
            _reason(record.overrides.get(item.id), by_hand.score, item),
            answer,
        )
    return found


def _reason(override: Override | None, score: float | None, item: Item) -> str:
    """An override's reason explains its own score, and not one that has replaced it in the formgrader."""
    if override is None or score is None:
        return ""
    return override.reason if math.isclose(score * override.out_of, override.score * item.points, rel_tol=1e-3) else ""


def written_answer(graded: Graded, item: Item) -> str:
    """Empty if the student wrote nothing."""
    return graded.written.get(item.topic, {}).get(item.answer_cell, "") if item.kind == "written" else ""


def in_points(result: Result, points: dict[str, float]) -> Result:
    """A Result in the bank's points as one in an assignment's, which go by exercise id."""
    return Result.of([_rescaled(each, points[each.id]) for each in result.exercises], result.seed, result.notes)


def _rescaled(exercise: ExerciseResult, points: float) -> ExerciseResult:
    if points == exercise.max_score:
        return exercise
    # The score is rounded, and scaling would magnify that, so go back to the checks that earned it.
    return replace(exercise, score=partial_credit(points, exercise.checks) if exercise.score else 0.0, max_score=points)
