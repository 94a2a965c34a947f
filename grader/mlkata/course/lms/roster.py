"""Enrolling students, from a roster or from a download."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mlkata.course.course import Course
from mlkata.course.lms.ledger import Ledger
from mlkata.course.lms.people import ID_SOURCES, Person
from mlkata.course.lms.table import Table
from mlkata.course.roster import Student, require_usable_id
from mlkata.errors import UserError


class Enrolment(NamedTuple):
    added: int
    known: int
    # Names that have nothing to identify them.
    without_id: list[str]


def import_roster(course: Course, table: Table) -> Enrolment:
    """Add or update the table's students, all or none. Nobody is removed."""
    rows = table.people()
    people = _distinct(table, {row: person for row, person in rows.items() if person.keys})
    if not people:
        raise UserError(f"{table.name} lists no students.")
    with course.locked():
        ledger = Ledger.read(course)
        matches = ledger.directory(course).match(people)
        ids = enrol(course, ledger, people, matches)
        ledger.unlisted -= set(ids)
        ledger.write(course)
    added = matches.count(None)
    return Enrolment(added, len(people) - added, [person.name for person in rows.values() if not person.keys])


def enrol(course: Course, ledger: Ledger, people: Sequence[Person], matches: Sequence[str | None]) -> list[str]:
    """Each person's id, which is a new one where there is no match."""
    taken = {student.casefold() for student in course.roster()}
    students = []
    for person, match in zip(people, matches):
        student = match or _new_id(person, taken)
        taken.add(student.casefold())
        ledger.learn(student, person, is_new=not match)
        keys = person.keys
        students.append(Student(student, person.first_name, person.last_name, keys.get("email"), keys.get("canvas")))
    course.enrol(students)
    return [student.id for student in students]


def _new_id(person: Person, taken: Collection[str]) -> str:
    kind = next(kind for kind in ID_SOURCES if kind in person.keys)
    # Moodle's number lasts for one assignment, so the name makes a better id.
    wanted = re.sub(r"[/\\]", "_", (kind == "moodle" and person.name) or person.keys[kind])
    require_usable_id(wanted)
    # Ids that differ only in case would share a folder on a Mac or Windows.
    spellings = (wanted if count == 1 else f"{wanted}-{count}" for count in range(1, len(taken) + 2))
    return next(spelling for spelling in spellings if spelling.casefold() not in taken)


def _distinct(table: Table, people: dict[int, Person]) -> list[Person]:
    """A student may be listed twice, once for each section. Two students may not share an id."""
    first_rows: dict[tuple[str, str], int] = {}
    for row, person in people.items():
        kind = next(kind for kind in ("id", "login", "canvas", "moodle", "email") if kind in person.keys)
        first = first_rows.setdefault((kind, person.keys[kind].casefold()), row)
        if people[first] != person:
            raise UserError(
                f"{table.name}, rows {first + 1} and {row + 1} give '{person.keys[kind]}' to different students."
            )
    return [people[row] for row in first_rows.values()]
