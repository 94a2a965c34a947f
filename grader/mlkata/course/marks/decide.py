"""An instructor's decisions: policy, points, extensions and overrides. Each takes effect at once."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from types import EllipsisType

from msgspec.structs import replace

from mlkata.course.assignment.assignment import Assignment, with_points
from mlkata.course.assignment.policy import Policy
from mlkata.course.course import Course
from mlkata.course.marks.facts import TOTAL, Override
from mlkata.course.marks.mark import collect, mark_of
from mlkata.course.marks.sync import Settled, refresh_feedback
from mlkata.errors import UserError

_LONGEST_EXTENSION = timedelta(days=3650)


def change_policy(
    course: Course,
    name: str,
    *,
    due: datetime | EllipsisType | None = ...,
    policy: Policy | None = None,
    points: Mapping[str, float] | None = None,
    drop: Sequence[str] = (),
    restore: Sequence[str] = (),
) -> list[Settled]:
    """`due=None` takes the due date away. Manual marks are scaled along with their item's points."""
    with course.locked():
        old = course.assignment(name)
        dropped = {*old.dropped, *(old.item(each).id for each in drop)} - {old.item(each).id for each in restore}
        items = [replace(item, dropped=item.id in dropped) for item in with_points(old.items, points or {})]
        if due is None and old.extensions:
            raise UserError(f"{name} has extensions, which need a due date. Take them back first, with --by 0.")
        new = Assignment(course, name, replace(old.plan, items=items, policy=policy or old.policy))
        factors = {now.id: now.points / was.points for was, now in zip(old.items, items) if now.points != was.points}
        if factors:
            from mlkata.course.assignment.handouts import write_handouts  # handouts state the points

            write_handouts(new)
        with course.database.transaction():
            new.save()
            for item, factor in factors.items():
                new.gradebook.scale_manual_scores(item, factor)
            if due is not ...:
                new.gradebook.set_due(due)
        return refresh_feedback(course, name)


def extend(course: Course, name: str, student: str, extension: timedelta) -> list[Settled]:
    """Set how long after the due date this student's deadline is. It replaces any earlier extension."""
    with course.locked():
        assignment = course.assignment(name)
        assignment.require_student(student)
        if not timedelta(0) <= extension <= _LONGEST_EXTENSION:
            raise UserError("An extension must end after the due date, and within ten years of it.")
        assignment.require_due()
        was_concealed = assignment.is_concealed
        with course.database.transaction():
            record = assignment.record(student)
            record.early_extension = None if assignment.gradebook.has_rows(student) else extension or None
            assignment.save_record(student, record)
            assignment.gradebook.set_extension(student, extension)
        # Everyone's feedback is concealed until the last deadline.
        is_everyone = course.assignment(name).is_concealed != was_concealed
        return refresh_feedback(course, name, None if is_everyone else [student])


def override(
    course: Course, name: str, student: str, score: float | None, reason: str = "", item: str | None = None
) -> list[Settled]:
    """Set the score of one item, or else the final score. None takes an override back."""
    with course.locked():
        assignment = course.assignment(name)
        assignment.require_student(student)
        chosen = assignment.item(item) if item else None
        most = chosen.max_score if chosen else assignment.max_score
        if score is not None:
            if not 0 <= score <= most:
                raise UserError(f"The score must be from 0 to {most:g}. The formgrader can add extra credit.")
            if not reason.strip():
                raise UserError("An override needs a --reason. The student will see it.")
        handed_in, _ = collect(assignment, student)
        record = assignment.record(student)
        key = chosen.id if chosen else TOTAL
        if score is None:
            record.overrides.pop(key, None)
        else:
            record.overrides[key] = Override(score, most, reason.strip(), handed_in.files_hash if handed_in else "")
        with course.database.transaction():
            if chosen:
                mark = mark_of(assignment, course.student(student), record, handed_in)
                if mark.override:
                    raise UserError(f"{student}'s whole score is overridden. Take that back first, with --clear.")
                if not mark.result:
                    raise UserError(f"{student} is {mark.state}, so only the whole score can be set. {mark.cause}")
                assignment.gradebook.set_manual_score(student, key, score)
            assignment.save_record(student, record)
        return refresh_feedback(course, name, [student])
