"""The class as an import changes it. Nothing reaches the course until `save`."""

import re
from collections.abc import Collection, Mapping, Sequence

from mlkata.course.course import Course
from mlkata.course.lms.ledger import Ledger
from mlkata.course.lms.outcome import Outcome
from mlkata.course.lms.people import ID_SOURCES, Directory, Person
from mlkata.course.lms.table import Table
from mlkata.course.roster import Student, require_usable_id
from mlkata.errors import UserError, unknown


class Roll:
    def __init__(self, course: Course, matches: Mapping[str, Sequence[str]]) -> None:
        self.course = course
        self.ledger = Ledger.read(course)
        self.removed = set(course.removed)
        # Removed students too, so that their work and rows are known for what they are.
        self.students = {id: course.student(id) for id in self.removed} | course.roster()
        # So are those whose folders were put in submitted/ by hand.
        folders = (path.name for path in course.submitted.glob("*") if path.is_dir() and path.name.isprintable())
        self._by_hand = {id: Student(id) for id in folders if id not in self.students}
        self._matches = matches
        self._used: set[str] = set()
        self._changed: set[str] = set()

    @property
    def enrolled(self) -> list[str]:
        return sorted(self.students.keys() - self.removed)

    @property
    def has_matches(self) -> bool:
        return bool(self._matches)

    def directory(self) -> Directory:
        return self.ledger.directory((self._by_hand | self.students).values())

    def told(self, people: Sequence[Person], place: str) -> dict[int, list[str]]:
        """The students whom --match gives for these people, by index."""
        found: dict[int, list[str]] = {}
        for said, students in self._matches.items():
            meant = [index for index, person in enumerate(people) if person.is_called(said)]
            if len(meant) > 1:
                raise UserError(f"--match: '{said}' is the name or number of {len(meant)} people in {place}, not one.")
            for index in meant:
                self._used.add(said)
                found[index] = list(dict.fromkeys([*found.get(index, []), *map(self.require, students)]))
        return found

    def require(self, student: str) -> str:
        if student not in self.students and student not in self._by_hand:
            raise unknown("student", student, self.enrolled)
        return student

    def match_rows(self, table: Table, people: Sequence[Person]) -> list[str | None]:
        """Each person's student. --match settles only the rows that nothing else does."""
        students = self.directory().match(people)
        left = [index for index, student in enumerate(students) if not student]
        for index, told in self.told([people[index] for index in left], table.name).items():
            if len(told) == 1 and told[0] not in students:
                students[left[index]] = told[0]
        return students

    def students_in(self, table: Table) -> dict[int, str | None]:
        """Each row's student. One may be listed several times."""
        rows = table.people()
        people = {repr(person): person for person in rows.values()}
        students = dict(zip(people, self.match_rows(table, list(people.values()))))
        return {row: students[repr(person)] for row, person in rows.items()}

    def groups_in(self, table: Table) -> dict[str, str]:
        students = self.students_in(table) if "group" in table.columns else {}
        return {student: table.value(row, "group") for row, student in students.items() if student}

    def add_roster(self, table: Table, outcome: Outcome, *, enrol_all: bool, is_alone: bool) -> None:
        """Add or update the table's students. One that comes with a download may be older than a removal."""
        rows = table.people()
        people = _distinct(table, {row: person for row, person in rows.items() if person.keys})
        if not people:
            raise UserError(f"{table.name} lists no students.")
        for person in (person for person in rows.values() if not person.keys):
            outcome.problems["Not added, because their rows have no id"].append(person.name)
        students, before = self.match_rows(table, people), set(self.students)
        if is_alone and (absent := sorted(set(self.enrolled) - set(students))):
            outcome.notes[f"Not on {table.name}, but still in the course (--remove takes them out)"] += absent
        for person, student, alike in zip(people, students, self.directory().lookalikes(people, students)):
            if alike and not enrol_all:
                doubt = f"{person.label} may be {alike[0]}{' or another' * (len(alike) > 1)}"
                outcome.problems["Not added until --match WHO=ID or --enrol says who they are"].append(doubt)
                continue
            if student in self.removed and (is_alone or enrol_all):
                self.removed.remove(student)
                outcome.notes["Removed earlier, and now back"].append(student)
            self.ledger.unlisted.discard(self.enrol(person, student))
        outcome.rosters.append((table.name, len(self.students) - len(before), len(before.intersection(students))))

    def enrol(self, person: Person, match: str | None = None) -> str:
        """The person's id, which is a new one if there is no match."""
        id = match or _new_id(person, {student.casefold() for student in self._by_hand | self.students})
        self.ledger.learn(id, person, is_new=not match)
        given = Student(id, person.first_name, person.last_name, person.keys.get("email"), person.keys.get("canvas"))
        self.students[id] = Student._make(new or old for new, old in zip(given, self.students.get(id, Student(id))))
        self._changed.add(id)
        return id

    def require_matches_used(self) -> None:
        if unused := [said for said in self._matches if said not in self._used]:
            raise UserError(
                f"--match: '{unused[0]}' is the name or number of nobody in these files, or of a known row."
            )

    def save(self) -> None:
        self.course.enrol([self.students[id] for id in sorted(self._changed - self.removed)])
        if leaving := sorted(self.removed - set(self.course.removed)):
            self.course.remove(leaving)
        self.ledger.write(self.course)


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
