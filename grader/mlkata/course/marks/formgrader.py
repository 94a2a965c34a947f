"""What people have typed into nbgrader's gradebook since we last wrote it, as facts."""

from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

import msgspec

from mlkata.course.marks.facts import FORMGRADER, Commented, Extended, Fact, Marked
from mlkata.course.stock.gradebook import Manual

if TYPE_CHECKING:
    from mlkata.course.assignment.assignment import Assignment


class Shown(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the formgrader was last given for one student. Anything else there is somebody's decision."""

    # The attempt whose answers it displays.
    files: str = ""
    group: str = ""
    manual: dict[str, Manual] = {}
    extension: timedelta = timedelta(0)


def shown(assignment: "Assignment", student: str) -> Shown:
    sql = "SELECT json FROM shown WHERE assignment = ? AND student = ?"
    return msgspec.json.decode(assignment.course.database.value(sql, assignment.name, student) or b"{}", type=Shown)


def with_entries(assignment: "Assignment") -> set[str]:
    """The students for whom the formgrader was given anything that a person can change."""
    sql = "SELECT student FROM shown WHERE assignment = ? AND has_entries"
    return {student for (student,) in assignment.course.database.run(sql, assignment.name)}


def remember_shown(assignment: "Assignment", student: str, files: str, group: str) -> None:
    gradebook = assignment.gradebook
    manual = {id: each for id, each in gradebook.manual(student).items() if each != Manual()}
    now = Shown(files, group, manual, gradebook.extension(student))
    assignment.course.database.run(
        "INSERT INTO shown VALUES (?, ?, ?3, ?4) ON CONFLICT (assignment, student)"
        " DO UPDATE SET has_entries = ?3, json = ?4 WHERE json != ?4",
        *(assignment.name, student, bool(now.manual or now.extension), msgspec.json.encode(now)),
    )


def edits(assignment: "Assignment", student: str, before: Shown) -> Iterator[Fact]:
    if not assignment.gradebook.has_rows(student):  # `nbgrader db student remove` takes back no mark
        return
    now = assignment.gradebook.manual(student)
    for item in assignment.items:
        old, new = before.manual.get(item.id, Manual()), now.get(item.id, Manual())
        if (new.score, new.extra_credit or 0) != (old.score, old.extra_credit or 0):
            yield Marked(item.id, before.files, new.score, item.points, new.extra_credit or 0, marker=FORMGRADER)
        if new.comment != old.comment:
            yield Commented(item.id, new.comment, FORMGRADER)
    if (extension := assignment.gradebook.extension(student)) != before.extension:
        yield Extended(extension)


def take_in(assignment: "Assignment", student: str) -> bool:
    """Within a transaction, and before anything changes what the edits were about. False if there were none."""
    before = shown(assignment, student)
    if facts := list(edits(assignment, student, before)):
        assignment.add(student, *facts, group=before.group)
        remember_shown(assignment, student, before.files, before.group)
    return bool(facts)
