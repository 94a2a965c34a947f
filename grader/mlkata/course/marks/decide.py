"""People's decisions about one student: marks, overrides, extensions and times. Each takes effect at once."""

import getpass
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.plan import Item
from mlkata.course.course import Course
from mlkata.course.grade.attempts import attempts_of
from mlkata.course.marks.facts import TOTAL, Cleared, Dated, Extended, Marked
from mlkata.course.marks.mark import Mark, mark_of
from mlkata.course.marks.sync import Settled, refresh, taken_in
from mlkata.errors import UserError, unknown

_LONGEST_EXTENSION = timedelta(days=3650)


def this_user() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""


def extend(course: Course, name: str, student: str, by: timedelta | datetime) -> list[Settled]:
    """Set this student's deadline, as a time or as the time after the due date. It replaces any earlier extension."""
    with course.locked():
        assignment = taken_in(course, name)
        assignment.require_student(student)
        due = assignment.require_due()
        _require_sensible(by - due if isinstance(by, datetime) else by)
        disclosure = assignment.disclosure
        assignment.add(student, Extended(until=by) if isinstance(by, datetime) else Extended(by))
        # Everyone's feedback is concealed until the last deadline.
        return refresh(course, name, [student] if course.assignment(name).disclosure == disclosure else None)


def accommodate(course: Course, student: str, by: timedelta) -> dict[str, list[Settled]]:
    """Give a student this much more time in every assignment, present and future."""
    with course.locked():
        known = {
            *course.roster(),
            *(each for name in course.assignment_names for each in course.assignment(name).students()),
        }
        if student not in known:
            raise unknown("student", student, sorted(known))
        _require_sensible(by)
        course.database.add("", student, Extended(by, source="standing"))
        return {name: refresh(course, name) for name in course.assignment_names if course.assignment(name).due}


def _require_sensible(extension: timedelta) -> None:
    if not timedelta(0) <= extension <= _LONGEST_EXTENSION:
        raise UserError("An extension must end after the due date, and within ten years of it.")


def date_work(assignment: Assignment, student: str, time: datetime) -> None:
    """Say when the student's present attempt came. The caller holds the lock, and refreshes afterwards."""
    history, attempts, _ = attempts_of(assignment, student)
    if attempts:
        assignment.add(student, *history.unsaved, Dated(attempts[-1].files, attempts[-1].receipt.time, time))


def override(
    course: Course, name: str, student: str, score: float | None, reason: str = "", item: str | None = None
) -> list[Settled]:
    """Set the score of one item, or else the final score. None takes an override back."""
    with course.locked():
        assignment = taken_in(course, name)
        assignment.require_student(student)
        chosen, marker = assignment.item(item) if item else None, this_user()
        history, attempts, _ = attempts_of(assignment, student)
        mark = mark_of(assignment.terms, course.student(student), history, attempts)
        decision: Marked | Cleared
        if score is None:
            decision = Cleared(chosen.id if chosen else TOTAL, marker)
        elif chosen:
            decision = item_decision(mark, chosen, score, reason.strip(), marker)
        else:
            _require_within(score, assignment.max_score)
            files = attempts[-1].files if attempts else ""
            decision = Marked(TOTAL, files, score, assignment.max_score, reason=reason.strip(), marker=marker)
        if score is not None and not reason.strip():
            raise UserError("An override needs a --reason. The student will see it.")
        with course.database.transaction():
            assignment.add(student, *history.unsaved, decision, group=mark.group if chosen else "")
        return refresh(course, name, None if chosen and mark.group else [student])


def item_decision(
    mark: Mark, item: Item, score: float, reason: str, marker: str, criteria: Mapping[str, float] | None = None
) -> Marked:
    """A mark for the answer that counts at present."""
    student = mark.student.id
    if item.dropped:
        raise UserError(f"{item.name} is dropped, so it takes no mark.")
    _require_within(score, item.points)
    if mark.override:
        raise UserError(f"{student}'s whole score is overridden. Take that back first, with --clear.")
    if not mark.result or not mark.attempt:
        raise UserError(f"{student} is {mark.status}, so only the whole score can be set. {mark.cause}".strip())
    extra_credit = mark.items[item.id].extra_credit
    return Marked(item.id, mark.attempt.files, score, item.points, extra_credit, reason, marker, dict(criteria or {}))


def _require_within(score: float, most: float) -> None:
    if not 0 <= score <= most:
        raise UserError(f"The score must be from 0 to {most:g}. The formgrader can add extra credit.")
