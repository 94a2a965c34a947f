"""Who a student is."""

from typing import NamedTuple

from mlkata.errors import UserError


class Student(NamedTuple):
    """A row of the gradebook's roster. The id is also the name of the student's folder in submitted/."""

    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(part for part in (self.first_name, self.last_name) if part)


def is_usable_id(student: str) -> bool:
    is_one_name = student not in ("", ".", "..") and not {"/", "\\"} & set(student)
    return is_one_name and student.isprintable() and len(student.encode()) <= 128


def require_usable_id(student: str) -> None:
    if not is_usable_id(student):
        raise UserError(f"{student!r} cannot be a student's id, because it cannot be the name of a folder.")
