"""One connection to both gradebook.db and the private store, so that a change reaches both or neither."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mlkata.errors import UserError

# The revision of nbgrader's schema that our SQL is tested against.
GRADEBOOK_REVISION = "e43177bfe90b"
STORE_FORMAT = 1
STORE_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS plan (assignment TEXT PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS record (
    assignment TEXT NOT NULL, student TEXT NOT NULL, early_extension REAL, json BLOB NOT NULL,
    PRIMARY KEY (assignment, student)
);
PRAGMA user_version = {STORE_FORMAT};
"""
_PATIENCE_SECONDS = 60


class Database:
    def __init__(self, gradebook: Path, store: Path) -> None:
        for path in (gradebook, store):
            if not path.is_file():
                raise UserError(f"{path} is missing. Restore it from a backup.")
        self._connection = sqlite3.connect(
            gradebook, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.run("ATTACH ? AS store", str(store))
        if self.value("PRAGMA store.user_version") > STORE_FORMAT:
            raise UserError("This course was graded by a later version of mlkata. Upgrade it.")
        if (revision := self.value("SELECT version_num FROM alembic_version")) != GRADEBOOK_REVISION:
            raise UserError(
                f"gradebook.db has nbgrader's schema {revision}, and mlkata writes only {GRADEBOOK_REVISION}. "
                "Run `nbgrader db upgrade` if it is older, or upgrade mlkata if it is newer."
            )

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def run(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise UserError(f"gradebook.db or .mlkata/store.db cannot be used: {error}.") from error

    def value(self, sql: str, *values: object) -> Any:
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep it short: the formgrader cannot save a mark meanwhile."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()
