"""The parts of a course that start empty, and that git and zip leave out."""

import sqlite3
import stat
import sys
from contextlib import closing, suppress
from pathlib import Path

from mlkata.course.marks.store import STORE_SCHEMA
from mlkata.course.stock import config, require_nbgrader


def restore(root: Path) -> None:
    """If only one of the gradebook and the store has gone, that is a loss, which must not be covered up."""
    if not root.stat().st_mode & stat.S_IWUSR:
        return
    if not (root / ".mlkata").exists() and not (root / "gradebook.db").exists():
        print("This copy of the course has no marks or assignments of mlkata's. It starts afresh.", file=sys.stderr)
        start_record(root)
    for name in ("source", "submitted", "autograded", "feedback", "exchange"):
        with suppress(OSError):
            if not (root / name).exists() and (name != "exchange" or config.has_our_exchange(root)):
                (root / name).mkdir()


def start_record(root: Path) -> None:
    """An empty gradebook and store, unless they are there."""
    require_nbgrader()
    from mlkata.course.stock.calls import create_gradebook

    if not (root / "gradebook.db").exists():
        create_gradebook(root / "gradebook.db")
    (root / ".mlkata").mkdir(exist_ok=True)
    if not (store := root / ".mlkata/store.db").exists():
        (unfinished := store.with_suffix(".part")).unlink(missing_ok=True)
        with closing(sqlite3.connect(unfinished)) as connection:
            connection.executescript(f"BEGIN; {STORE_SCHEMA}; COMMIT")
        unfinished.rename(store)
