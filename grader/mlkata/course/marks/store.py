"""One connection to both gradebook.db and the private store, so that a change reaches both or neither."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from mlkata.course.marks.facts import AnyFact, Fact
from mlkata.errors import UserError

# The revision of nbgrader's schema that our SQL is tested against.
GRADEBOOK_REVISION = "e43177bfe90b"
STORE_FORMAT = 2
# Facts about a student in every assignment have an empty assignment. `shown` is what the gradebook was last given.
_TABLES = [
    "CREATE TABLE IF NOT EXISTS {0}plan (assignment TEXT PRIMARY KEY, json BLOB NOT NULL)",
    "CREATE TABLE {0}fact (id INTEGER PRIMARY KEY, assignment TEXT, student TEXT, kind TEXT, files TEXT, json BLOB)",
    "CREATE INDEX {0}fact_by_student ON fact (student, assignment, kind, files)",
    "CREATE INDEX {0}fact_by_kind ON fact (kind, assignment)",
    "CREATE TRIGGER {0}no_update BEFORE UPDATE ON fact BEGIN SELECT RAISE(ABORT, 'facts are only added'); END",
    "CREATE TRIGGER {0}no_delete BEFORE DELETE ON fact BEGIN SELECT RAISE(ABORT, 'facts are only added'); END",
    "CREATE TABLE {0}shown (assignment TEXT, student TEXT, has_entries, json BLOB, PRIMARY KEY (assignment, student))",
    "CREATE TABLE {0}memo (key TEXT PRIMARY KEY, data BLOB NOT NULL)",
    f"PRAGMA {{0}}user_version = {STORE_FORMAT}",
]
STORE_SCHEMA = ";\n".join(_TABLES).format("")
_PATIENCE_SECONDS = 60
_decoder = msgspec.json.Decoder(AnyFact)


class Database:
    def __init__(self, gradebook: Path, store: Path) -> None:
        for path in (gradebook, store):
            if not path.is_file():
                raise UserError(f"{path} is missing. Restore it from a backup.")
        self._connection = sqlite3.connect(
            gradebook, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.run("ATTACH ? AS store", str(store))
        if self.format > STORE_FORMAT:
            raise UserError("This course was graded by a later version of mlkata. Upgrade it.")
        if self.format < STORE_FORMAT and not all(os.access(path, os.W_OK) for path in (store, store.parent)):
            # A read-only course is migrated in a copy, each time that it is opened.
            self._copy = tempfile.TemporaryDirectory(prefix="mlkata-store-")
            self.run("DETACH store")
            self.run("ATTACH ? AS store", str(shutil.copyfile(store, Path(self._copy.name, store.name))))
        if (revision := self.value("SELECT version_num FROM alembic_version")) != GRADEBOOK_REVISION:
            raise UserError(
                f"gradebook.db has nbgrader's schema {revision}, and mlkata writes only {GRADEBOOK_REVISION}. "
                "Run `nbgrader db upgrade` if it is older, or upgrade mlkata if it is newer."
            )

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA store.user_version"))

    def create_tables(self) -> None:
        for statement in _TABLES:
            self.run(statement.format("store."))

    def run(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise UserError(f"gradebook.db or .mlkata/store.db cannot be used: {error}.") from error

    def value(self, sql: str, *values: object) -> Any:
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, is_store_only: bool = False) -> Iterator[None]:
        """Keep it short: unless it is for the store only, the formgrader cannot save a mark meanwhile."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN" if is_store_only else "BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    def add(self, assignment: str, student: str, fact: Fact) -> None:
        row = assignment, student, fact.__struct_config__.tag, getattr(fact, "files", ""), msgspec.json.encode(fact)
        self.run("INSERT INTO fact (assignment, student, kind, files, json) VALUES (?, ?, ?, ?, ?)", *row)

    def facts(self, assignment: str, student: str) -> list[Fact]:
        """Oldest first. Runs are large, and one that a later run of the same files has replaced is left out."""
        sql = (
            "SELECT json FROM fact WHERE id IN (SELECT max(id) FROM fact WHERE student = ? AND assignment IN (?, '')"
            " GROUP BY kind, iif(kind IN ('graded', 'hold'), files, id)) ORDER BY id"
        )
        return [_decoder.decode(json) for (json,) in self.run(sql, student, assignment)]

    def facts_of_kind(self, assignment: str, kind: type[Fact]) -> list[tuple[str, Fact]]:
        """Everyone's, each with its student."""
        sql = "SELECT student, json FROM fact WHERE kind = ? AND assignment IN (?, '') ORDER BY id"
        rows = self.run(sql, kind.__struct_config__.tag, assignment)
        return [(student, _decoder.decode(json)) for student, json in rows]

    def memo(self, key: str) -> bytes | None:
        found: bytes | None = self.value("SELECT data FROM memo WHERE key = ?", key)
        return found

    def set_memo(self, key: str, data: bytes) -> None:
        self.run("REPLACE INTO memo VALUES (?, ?)", key, data)
