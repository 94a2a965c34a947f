"""Running graded work again from the record, for an appeal."""

from datetime import datetime
from typing import NamedTuple

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.attempts import attempts_of
from mlkata.course.grade.job import Bench
from mlkata.course.marks.changes import events
from mlkata.course.marks.facts import Graded
from mlkata.course.marks.mark import in_points, mark_of
from mlkata.errors import UserError
from mlkata.portable.result import Result


class Reproduction(NamedTuple):
    graded: Graded
    # Both are in the assignment's points.
    recorded: Result
    repeated: Result
    # Whether these files are still among those handed in.
    is_current: bool
    events: list[tuple[datetime, str]]

    @property
    def differing(self) -> list[str]:
        pairs = zip(self.recorded.exercises, self.repeated.exercises)
        return [old.id for old, new in pairs if (old.status, old.score) != (new.status, new.score)]


def reproduce(assignment: Assignment, student: str) -> Reproduction:
    """Run the code that was graded on the cases and settings that it was graded with. Nothing is changed."""
    assignment.require_student(student)
    course, (history, attempts, _) = assignment.course, attempts_of(assignment, student)
    counting = mark_of(assignment.terms, course.student(student), history, attempts).attempt
    if not (graded := (counting and history.graded(counting.files)) or history.graded()):
        raise UserError(f"No submission of {assignment.name} by '{student}' has been graded.")
    snapshot, rules = Snapshot(course.snapshots / graded.snapshot), graded.basis.rules
    repeated = Bench.of_this_thread().judge(snapshot, graded.modules, rules, course.settings.confine, [])
    return Reproduction(
        graded,
        in_points(graded.result, assignment.points),
        in_points(repeated, assignment.points),
        any(each.files == graded.files for each in attempts),
        list(events(history, course.settings.timezone)),
    )
