"""Making the store, the gradebook and the pages agree with each student's mark. No student code runs here.

Every step can be repeated, so a run that is killed anywhere is put right by the next.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.policy import Lateness
from mlkata.course.course import Course, Student
from mlkata.course.marks.facts import TOTAL, Graded, Hold, Item, Record, Standing
from mlkata.course.marks.mark import HandedIn, Mark, State, collect, mark_of, why_ungraded, written_answer
from mlkata.course.output.publish import publish

_BATCH = 50


class Update(NamedTuple):
    student: str
    handed_in: HandedIn | None
    record: Record
    # What running the submission has just given, if it was run.
    outcome: Graded | Hold | None = None


class Settled(NamedTuple):
    """The little of a Mark that a command prints."""

    student: Student
    state: State
    score: float | None
    cause: str
    lateness: Lateness | None
    late_penalty: float
    unmarked: int
    is_overridden: bool
    # How and why the score differs from the last one reported, if it does.
    change: str


def refresh_feedback(course: Course, name: str, students: Sequence[str] | None = None) -> list[Settled]:
    """Bring manual marks, policy and the passing of the deadline into feedback pages and late penalties."""
    settled = []
    with course.locked():
        assignment = course.assignment(name)
        students = assignment.students() if students is None else students
        for start in range(0, len(students), _BATCH):
            batch = students[start : start + _BATCH]
            settled += settle(assignment, [Update(s, collect(assignment, s)[0], assignment.record(s)) for s in batch])
    return settled


def settle(assignment: Assignment, updates: Sequence[Update]) -> list[Settled]:
    """The caller holds the course's lock."""
    with assignment.course.database.transaction():
        assignment.gradebook.set_maximums()  # `nbgrader generate_assignment` puts a dropped exercise's points back
        saved = [_save(assignment, update) for update in updates]
    for update, (mark, _) in zip(updates, saved):
        if mark.state != "ungraded":
            publish(assignment, mark, update.handed_in.receipt.secret if update.handed_in else "")
    return [
        Settled(
            mark.student,
            mark.state,
            mark.score,
            mark.cause,
            mark.lateness,
            mark.late_penalty,
            len(mark.unmarked),
            mark.override is not None,
            change,
        )
        for mark, change in saved
    ]


def _save(assignment: Assignment, update: Update) -> tuple[Mark, str]:
    student, handed_in, record, outcome = update
    reasons, set_aside = [], []
    if isinstance(outcome, Hold):
        record.hold = outcome
    elif outcome and handed_in:
        if record.graded:
            reasons.append(why_ungraded(assignment, record.graded, handed_in) or "run again")
            set_aside += _set_aside_manual_scores(assignment, student, record, outcome)
        record.graded, record.hold = outcome, None
    mark = mark_of(assignment, assignment.course.student(student), record, handed_in)
    if mark.state == "ungraded":
        return mark, ""
    if not mark.override and (override := record.overrides.pop(TOTAL, None)):
        set_aside.append(f"the override of {override.score:g} is set aside, because the submission has changed")
    if handed_in or assignment.gradebook.has_rows(student):
        _write_rows(assignment, mark, record)
    change = _note_change(record, mark, reasons, set_aside)
    if record != Record():
        assignment.save_record(student, record)
    return mark, change


def _write_rows(assignment: Assignment, mark: Mark, record: Record) -> None:
    student = mark.student.id
    unanswered = {id for id, each in mark.items.items() if each.item.kind == "written" and not each.answer}
    unanswered |= (
        {each.id for each in mark.result.exercises if each.status == "not_attempted"} if mark.result else set()
    )
    scores = {id: each.auto_score for id, each in mark.items.items()}
    assignment.gradebook.write(student, mark.submitted_at, scores, unanswered, mark.penalties)
    if record.early_extension:
        assignment.gradebook.set_extension(student, assignment.extensions[student])
        record.early_extension = None


def _set_aside_manual_scores(assignment: Assignment, student: str, record: Record, new: Graded) -> list[str]:
    """A person's mark was for the answer that they saw. The record's history keeps what is taken away."""
    assert record.graded
    if record.graded.files_hash == new.files_hash:
        return []
    notes = []
    manual = assignment.gradebook.manual(student)
    for item in assignment.items:
        score = manual[item.id].score
        if score is not None and _answer(assignment, record.graded, item) != _answer(assignment, new, item):
            assignment.gradebook.set_manual_score(student, item.id, None)
            record.overrides.pop(item.id, None)
            notes.append(f"the manual mark of {score:g} for {item.name} is set aside, because the answer has changed")
    return notes


def _answer(assignment: Assignment, graded: Graded, item: Item) -> object:
    if item.kind == "written":
        return written_answer(graded, item)
    return [([part.text for part in each.code], each.score) for each in graded.result.exercises if each.id == item.id]


def _note_change(record: Record, mark: Mark, reasons: list[str], set_aside: list[str]) -> str:
    scores = {id: each.score for id, each in mark.items.items()}
    override = mark.override.score if mark.override else None
    old, new = record.standing, Standing(mark.score, scores, mark.late_penalty, override)
    if old is None and mark.score is None:
        return ""
    record.standing = new
    if old is None or (not set_aside and (old == new or (mark.override and old.override == new.override))):
        return ""
    if mark.state != "graded":
        reasons = [mark.state]
    elif old.items and new.items:
        reasons += [
            f"{each.item.name} {_shown(old.items.get(id))} to {_shown(each.score)}"
            + (" (dropped)" if each.item.dropped else " (by hand)" if each.is_manual else "")
            for id, each in mark.items.items()
            if old.items.get(id) != each.score
        ]
        if old.late_penalty != new.late_penalty:
            reasons.append(f"late penalty {old.late_penalty:g} to {new.late_penalty:g}")
    if old.override != new.override and not set_aside:
        reasons.append(f"overridden: {mark.override.reason}" if mark.override else "override cleared")
    change = f"{_shown(old.score)} to {_shown(new.score)}: {'; '.join(reasons + set_aside) or 'graded again'}"
    record.history.append((datetime.now(UTC), change))
    return change


def _shown(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
