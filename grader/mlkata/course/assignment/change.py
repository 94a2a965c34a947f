"""Changing an assignment's due date, policy and points. Marks follow at once, and no code runs again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from types import EllipsisType
from typing import Any

from msgspec.structs import replace

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.plan import with_points
from mlkata.course.assignment.policy import Policy
from mlkata.course.course import Course
from mlkata.course.marks.sync import Settled, refresh, taken_in
from mlkata.errors import UserError


@dataclass(frozen=True)
class Changes:
    # None takes the due date away, and ... leaves it.
    due: datetime | EllipsisType | None = ...
    # Fields of Policy. `cutoff` may also be a time.
    policy: Mapping[str, Any] = field(default_factory=dict)
    points: Mapping[str, float] = field(default_factory=dict)
    drop: Sequence[str] = ()
    restore: Sequence[str] = ()

    def __bool__(self) -> bool:
        return self != Changes()

    def applied_to(self, policy: Policy, due: datetime | None) -> tuple[Policy, datetime | None]:
        due = due if self.due is ... else self.due
        fields = dict(self.policy)
        if fields.get("cutoff") is not None and not due:
            raise UserError("A cutoff needs a due date. Give one with --due.")
        if isinstance(fields.get("cutoff"), datetime):
            fields["cutoff"] -= due
            if fields["cutoff"] < timedelta(0):
                raise UserError("The cutoff cannot be before the due date.")
        return replace(policy, **fields), due


def change_policy(course: Course, name: str, changes: Changes) -> list[Settled]:
    """Manual marks are scaled along with their item's points."""
    with course.locked():
        old = taken_in(course, name)
        dropped = {*old.dropped, *(old.item(each).id for each in changes.drop)}
        dropped -= {old.item(each).id for each in changes.restore}
        items = [replace(item, dropped=item.id in dropped) for item in with_points(old.items, changes.points)]
        policy, due = changes.applied_to(old.policy, old.due)
        new = Assignment(course, name, replace(old.plan, items=items, policy=policy))
        if any(now.points != was.points for was, now in zip(old.items, items)):
            from mlkata.course.assignment.handouts import write_handouts  # handouts state the points

            write_handouts(new)
        with course.database.transaction():
            taken_in(course, name)  # what was typed meanwhile is in the old points
            new.save()
            new.gradebook.set_due(due)
        return refresh(course, name)
