"""What imports remember between runs, in .mlkata/lms.json."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from mlkata.course.course import Course
from mlkata.course.lms.people import Directory, Identifiers, Person
from mlkata.course.roster import Student
from mlkata.errors import UserError

FORMAT = 1
_FILE = "lms.json"


class Imported(msgspec.Struct, frozen=True):
    """One student's latest import for one assignment."""

    lms: str
    files_hash: str
    # Rises with each attempt, where the LMS tells.
    attempt: int
    # What the LMS put before the file names. It knows feedback files by the same.
    prefix: str
    time: datetime | None
    is_late: bool


class Ledger(msgspec.Struct):
    format: int = FORMAT
    identifiers: dict[str, Identifiers] = {}
    # Students who came with a download and are on no roster.
    unlisted: set[str] = set()
    # By assignment and student.
    imported: dict[str, dict[str, Imported]] = {}

    @classmethod
    def read(cls, course: Course) -> "Ledger":
        path = course.private / _FILE
        try:
            ledger = msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else cls()
        except msgspec.DecodeError as error:
            raise UserError(f"{path} is damaged ({error}). Restore it, or delete it and import again.") from error
        if ledger.format > FORMAT:
            raise UserError(f"{path} was written by a later version of mlkata. Upgrade it.")
        return ledger

    def write(self, course: Course) -> None:
        unfinished = course.private / f"{_FILE}.part"
        unfinished.write_bytes(msgspec.json.encode(self, order="deterministic"))
        unfinished.replace(course.private / _FILE)

    def directory(self, course: Course, others: Iterable[str] = ()) -> Directory:
        """The roster, and `others` by their ids alone."""
        students = {id: Student(id) for id in others} | course.roster()
        return Directory(students.values(), self.identifiers)

    def learn(self, student: str, person: Person, *, is_new: bool = False) -> None:
        known = self.identifiers.setdefault(student, {} if is_new else {"id": [student]})
        for kind, value in person.keys.items():
            if value not in known.setdefault(kind, []):
                known[kind].append(value)

    def forget(self, person: Person) -> None:
        """Undo a wrong match."""
        for known in self.identifiers.values():
            for kind, value in person.keys.items():
                if value in known.get(kind, []):
                    known[kind].remove(value)
                    if not known[kind]:
                        del known[kind]
