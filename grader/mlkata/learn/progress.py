"""What a learner has passed, asked for, got wrong and has due. Every change is one SQLite transaction."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from mlkata.errors import UserError
from mlkata.portable.result import ExerciseResult, NamedMistake, Status

FORMAT = 1
_TABLES = """
    CREATE TABLE IF NOT EXISTS exercises (
        id TEXT PRIMARY KEY, status TEXT NOT NULL DEFAULT 'not_attempted', mistake TEXT,
        hints INTEGER NOT NULL DEFAULT 0, first_passed TEXT, worked_on TEXT);
    CREATE TABLE IF NOT EXISTS mistakes (
        exercise TEXT NOT NULL, id TEXT NOT NULL, explanation TEXT NOT NULL, at TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS cards (item TEXT PRIMARY KEY, card TEXT NOT NULL, due TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS reviews (item TEXT NOT NULL, rating INTEGER NOT NULL, at TEXT NOT NULL);
"""


class ProgressUnavailable(UserError):
    """The file is damaged, read-only or from a later version."""


class Standing(NamedTuple):
    status: Status = "not_attempted"
    hints: int = 0
    first_passed: datetime | None = None


class Recurring(NamedTuple):
    exercise: str
    explanation: str
    times: int


class Review(NamedTuple):
    item: str
    rating: int
    at: datetime


class Progress:
    def __init__(self, path: Path) -> None:
        self._path = path

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=10)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise ProgressUnavailable(f"{self._path} was written by a later version of mlkata. Upgrade it.")
                if version == 0:
                    database.executescript(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {FORMAT}; COMMIT;")
                with database:
                    yield database
        except sqlite3.OperationalError as error:
            raise ProgressUnavailable(f"Your progress in {self._path} cannot be used: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise ProgressUnavailable(
                f"{self._path} is damaged ({error}). Move it away and run `mlkata check`: your code is not in it."
            ) from error

    def standings(self) -> dict[str, Standing]:
        """By topic.exercise, for those that have been checked or hinted."""
        with self._transaction() as database:
            rows = database.execute("SELECT id, status, hints, first_passed FROM exercises").fetchall()
        return {id: Standing(status, hints, at and datetime.fromisoformat(at)) for id, status, hints, at in rows}

    def record(self, results: Iterable[ExerciseResult]) -> None:
        """Saving the same mistake ten times in a row counts as making it once."""
        with self._transaction() as database:
            before = {row[0]: row[1:] for row in database.execute("SELECT id, status, mistake FROM exercises")}
            for result in results:
                old_status, old_mistake = before.get(result.id, ("not_attempted", None))
                is_passed = result.status == "passed"
                mistake = result.mistake.id if result.mistake else None if is_passed else old_mistake
                if (result.status, mistake) == (old_status, old_mistake):
                    continue
                _update(database, result.id, "status = ?, mistake = ?", result.status, mistake)
                if is_passed:
                    _update(database, result.id, "first_passed = coalesce(first_passed, ?)", _now())
                if result.mistake and mistake != old_mistake:
                    _add_mistake(database, result.id, result.mistake)

    def work_on(self, exercise: str) -> None:
        with self._transaction() as database:
            _update(database, exercise, "worked_on = ?", _now())

    def last_worked_on(self) -> str | None:
        with self._transaction() as database:
            row = database.execute("SELECT id FROM exercises WHERE worked_on NOT NULL ORDER BY worked_on DESC")
            return next((id for (id,) in row), None)

    def reveal_hint(self, exercise: str, available: int) -> int:
        """How many hints are now revealed."""
        with self._transaction() as database:
            _update(database, exercise, "hints = min(hints + 1, ?)", available)
            return int(database.execute("SELECT hints FROM exercises WHERE id = ?", [exercise]).fetchone()[0])

    def start_again(self, exercises: Iterable[str]) -> None:
        with self._transaction() as database:
            for exercise in exercises:
                _update(database, exercise, "status = 'not_attempted', mistake = NULL, hints = 0")

    def add_mistake(self, exercise: str, mistake: NamedMistake) -> None:
        with self._transaction() as database:
            _add_mistake(database, exercise, mistake)

    def mistakes(self) -> list[Recurring]:
        """The commonest first, and then the latest."""
        query = "SELECT exercise, explanation, count(*), max(at) FROM mistakes GROUP BY exercise, id"
        with self._transaction() as database:
            return [Recurring(*row[:3]) for row in database.execute(f"{query} ORDER BY 3 DESC, 4 DESC")]

    def cards(self) -> dict[str, str]:
        """The scheduler's JSON for each drill item that has been seen."""
        with self._transaction() as database:
            return dict(database.execute("SELECT item, card FROM cards"))

    def due_dates(self) -> dict[str, datetime]:
        with self._transaction() as database:
            return {item: datetime.fromisoformat(due) for item, due in database.execute("SELECT item, due FROM cards")}

    def review(self, item: str, rating: int, at: datetime, card: str, due: datetime) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO cards VALUES (?, ?, ?)", [item, card, due.isoformat()])
            database.execute("INSERT INTO reviews VALUES (?, ?, ?)", [item, rating, at.isoformat()])

    def reviews(self) -> list[Review]:
        """Oldest first."""
        with self._transaction() as database:
            rows = database.execute("SELECT item, rating, at FROM reviews ORDER BY rowid")
            return [Review(item, rating, datetime.fromisoformat(at)) for item, rating, at in rows]


def _update(database: sqlite3.Connection, exercise: str, assignments: str, *values: object) -> None:
    database.execute("INSERT OR IGNORE INTO exercises (id) VALUES (?)", [exercise])
    database.execute(f"UPDATE exercises SET {assignments} WHERE id = ?", [*values, exercise])


def _add_mistake(database: sqlite3.Connection, exercise: str, mistake: NamedMistake) -> None:
    database.execute("INSERT INTO mistakes VALUES (?, ?, ?, ?)", [exercise, mistake.id, mistake.explanation, _now()])


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
