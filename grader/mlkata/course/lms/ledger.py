"""What imports remember between runs. It is kept in the store as JSON, so a new field needs a default."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

import msgspec

from mlkata.course.lms.people import Directory, Identifiers, Person
from mlkata.course.roster import Student
from mlkata.errors import UserError

if TYPE_CHECKING:
    from mlkata.course.course import Course

FORMAT = 2
CURRENT = "current"
_MEMO = "lms"


class Imported(msgspec.Struct, omit_defaults=True):
    """Where an attempt came from. The same files may have been sent several times."""

    lms: str = ""
    # Of the files that were sent, so that it outlasts a repair to the folder.
    files_hash: str = ""
    # These rise with each sending, where the LMS tells: the first, and the last.
    attempt: int = 0
    last_attempt: int = 0
    time: datetime | None = None
    last_time: datetime | None = None
    zipped: int = 0
    # What the LMS put before the file names. It knows feedback files by the same.
    prefix: str = ""
    # The keys of those who sent it. Empty if that is not known.
    senders: list[str] = []
    group: str = ""
    # The files that were taken over from the attempt before.
    carried: list[str] = []
    # The `files_hash` of each later sending that added nothing.
    resent: list[str] = []


class Book(msgspec.Struct, omit_defaults=True):
    """One assignment's part of the ledger."""

    # By student, and by CURRENT or the attempt's number in superseded/.
    attempts: dict[str, dict[str, Imported]] = {}
    # What --match said, by the sender's key.
    matches: dict[str, list[str]] = {}
    # Each student's group, and due date in the LMS.
    groups: dict[str, str] = {}
    extensions: dict[str, datetime | None] = {}
    # The hashes of Moodle's worksheets, oldest first, and the `clock_number` of the last event in any.
    worksheets: list[str] = []
    worksheet_time: int = 0


class Ledger(msgspec.Struct, omit_defaults=True):
    format: int = 1
    identifiers: dict[str, Identifiers] = {}
    # Students who came with a download and are on no roster.
    unlisted: set[str] = set()
    # Each student's group on a roster that came without an assignment.
    groups: dict[str, str] = {}
    books: dict[str, Book] = {}
    # Format 1 knew only the current attempt, by assignment and student.
    imported: dict[str, dict[str, Imported]] = {}

    @classmethod
    def read(cls, course: "Course") -> "Ledger":
        try:
            ledger = msgspec.json.decode(course.database.memo(_MEMO) or b"{}", type=cls)
        except msgspec.DecodeError as error:
            raise UserError(f"The record of earlier imports is damaged ({error}). Restore .mlkata/.") from error
        if ledger.format > FORMAT:
            raise UserError("A later version of mlkata has imported into this course. Upgrade it.")
        for name, students in ledger.imported.items():
            ledger.book(name).attempts = {student: {CURRENT: imported} for student, imported in students.items()}
        ledger.format, ledger.imported = FORMAT, {}
        return ledger

    def write(self, course: "Course") -> None:
        course.database.set_memo(_MEMO, msgspec.json.encode(self, order="deterministic"))

    def book(self, assignment: str) -> Book:
        return self.books.setdefault(assignment, Book())

    def directory(self, students: Iterable[Student]) -> Directory:
        return Directory(students, self.identifiers)

    def learn(self, student: str, person: Person, *, is_new: bool = False) -> None:
        known = self.identifiers.setdefault(student, {} if is_new else {"id": [student]})
        for kind, value in _facts(person).items():
            if value not in known.setdefault(kind, []):
                known[kind].append(value)

    def forget(self, person: Person) -> None:
        """Undo a wrong match."""
        for known in self.identifiers.values():
            for kind, value in _facts(person).items():
                if value in known.get(kind, []):
                    known[kind].remove(value)
                    if not known[kind]:
                        del known[kind]


def _facts(person: Person) -> dict[str, str]:
    """An LMS's number is checked against the name that came with it."""
    return person.keys | ({"name": person.name} if person.name and "moodle" in person.keys else {})
