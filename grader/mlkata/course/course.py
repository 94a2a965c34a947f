"""A course folder: its settings, paths, roster and assignments. Nothing here imports nbgrader.

To make one, see `create`; then `assignment.create`, `grade.run` and `marks.reading`.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
from filelock import FileLock, Timeout

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.plan import Plan
from mlkata.course.folders import restore
from mlkata.course.lms.staging import STAGE, finish_moves
from mlkata.course.marks.facts import Removed
from mlkata.course.marks.store import STORE_FORMAT, Database
from mlkata.course.privacy import protect, share
from mlkata.course.roster import Student, require_usable_id
from mlkata.course.settings import FILE, read_settings
from mlkata.course.stock.own import refuse_own
from mlkata.errors import UserError, unknown
from mlkata.origin import is_course, is_handed_in

_COLUMNS = ", ".join(Student._fields)


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root = root.resolve()
        if not (root / FILE).is_file():
            raise UserError(f"{root} is not a course: it has no {FILE}. Make one with `mlkata course DIR`.")
        self.settings = read_settings(root / FILE)
        restore(root)
        protect(root, self.settings.group)
        self.source = root / "source"
        self.release = root / "release"
        self.submitted = root / "submitted"
        self.autograded = root / "autograded"
        self.feedback = root / "feedback"
        self.private = root / ".mlkata"
        self.snapshots = self.private / "snapshots"
        self._lock = FileLock(self.private / "lock")

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        """The course that the current folder is in. One that a student has handed in does not count."""
        start = (start or Path()).resolve()
        for folder in (start, *start.parents):
            if is_course(folder) and not is_handed_in(folder):
                return cls(folder)
        raise UserError("This folder is not in a course. Go to one, or make one with `mlkata course DIR`.")

    @cached_property
    def database(self) -> Database:
        database = Database(self.root / "gradebook.db", self.private / "store.db")
        if database.format < STORE_FORMAT:
            from mlkata.course.migration import migrate

            self.database = database
            migrate(self)
        return database

    @property
    def is_read_only(self) -> bool:
        lock = self.private / "lock"
        return not os.access(lock if lock.exists() else self.private, os.W_OK)

    def at_rest(self) -> AbstractContextManager[None]:
        """No other command changes the course meanwhile. A read-only one cannot be locked, and need not be."""
        return nullcontext() if self.is_read_only else self.locked()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the course's one writer, waiting for any other. It may be nested. Importers should hold it too."""
        if self.is_read_only:
            raise UserError(f"You cannot write to {self.private}, so this course can only be exported and reported on.")
        try:
            self._lock.acquire(timeout=0.5)
        except Timeout:
            print("Waiting for another mlkata command in this course to finish.", file=sys.stderr)
            self._lock.acquire()
        try:
            if self._lock.lock_counter == 1 and (self.private / STAGE).is_dir():
                finish_moves(self)  # an import was killed
            yield
        finally:
            if self._lock.lock_counter == 1:
                share(self.root, self.settings.group)
            self._lock.release()

    @property
    def assignment_names(self) -> list[str]:
        return [name for (name,) in self.database.run("SELECT assignment FROM plan ORDER BY assignment")]

    def assignment(self, name: str) -> Assignment:
        if not (plan := self.database.value("SELECT json FROM plan WHERE assignment = ?", name)):
            refuse_own(self, name)
            raise unknown("assignment", name, self.assignment_names)
        return Assignment(self, name, msgspec.json.decode(plan, type=Plan))

    @property
    def removed(self) -> set[str]:
        """Those who have left the course. Their work and marks are kept, and shown nowhere."""
        latest = dict(self.database.facts_of_kind("", Removed))
        return {student for student, fact in latest.items() if isinstance(fact, Removed) and not fact.is_back}

    def remove(self, students: Iterable[str]) -> None:
        with self.locked(), self.database.transaction():
            for student in set(students) - self.removed:
                self.database.add("", student, Removed())

    def roster(self) -> dict[str, Student]:
        """By id. Whoever has been graded is on it, if only by id."""
        rows, removed = self.database.run(f"SELECT {_COLUMNS} FROM student ORDER BY id"), self.removed
        return {row[0]: Student(*row) for row in rows if row[0] not in removed}

    def student(self, id: str) -> Student:
        rows = self.database.run(f"SELECT {_COLUMNS} FROM student WHERE id = ?", id)
        return Student(*rows[0]) if rows else Student(id)

    def enrol(self, students: Iterable[Student]) -> None:
        """Add or update students, all or none. A field that is None or empty keeps its old value."""
        updates = ", ".join(f"{field} = coalesce(excluded.{field}, {field})" for field in Student._fields[1:])
        sql = f"INSERT INTO student ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
        with self.locked(), self.database.transaction():
            removed = self.removed
            for student in students:
                require_usable_id(student.id)
                if student.id in removed:
                    self.database.add("", student.id, Removed(is_back=True))
                self.database.run(f"{sql} ON CONFLICT (id) DO UPDATE SET {updates}", *(v or None for v in student))
