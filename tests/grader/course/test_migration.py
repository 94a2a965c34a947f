"""A course of format 1 opens with the same marks.

format1.tar.xz was made by version 0.1.0: a synthetic class in `ml`, its `bank`, a Canvas download in `dl` with its
gradebook `gb.csv`, and what that version exported as `hw.csv` and `hw2.csv`.
"""

import os
import tarfile
from pathlib import Path

import pytest

from mlkata.course import migration
from mlkata.course.course import Course
from tests.grader.course.classroom import PAST, RIGHT, hand_in, marks, nbgrader, page, scores


@pytest.fixture
def course(tmp_path):
    with tarfile.open(Path(__file__).with_name("format1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="tar")
    return Course(tmp_path / "ml")


def assert_same_marks(course, mlkata, *, without=""):
    for name, exits in {"hw": 1, "hw2": 0}.items():
        printed = mlkata("export", name, exits=exits)
        rows = [
            row for row in (course.root / f"../{name}.csv").read_text().splitlines() if row.split(",")[0] != without
        ]
        assert printed.startswith("\n".join(rows)) or (without and all(f"{row}\n" in printed for row in rows))


def test_every_mark_reason_comment_and_extension_is_kept(course, mlkata):
    assert_same_marks(course, mlkata)
    mlkata("grade", "hw2")
    assert "resubmitted  " in mlkata("grade", "hw", exits=1)
    assert_same_marks(course, mlkata, without="resubmitted")
    assert scores(course)["resubmitted"] == 11, "its written answer is the one that was marked"
    for text in ("Say more.", "Nearly", "map"):
        assert text in page(course, "marked")
    assert "overridden: Appeal upheld" in mlkata("reproduce", "hw", "appeal")
    hand_in(course, "early", RIGHT, PAST.replace(day=3))
    mlkata("grade", "hw", "--force", exits=1)
    assert (scores(course)["early"], scores(course)["appeal"]) == (7, 11)
    assert "2 unchanged" in mlkata("import", "hw2", "../dl")
    mlkata("assign", "hw", "--update")
    mlkata("grade", "hw", exits=1)
    assert {mark.student.id: mark.score for mark in marks(course)}["marked"] == 13


def test_stock_nbgrader_may_be_the_first_to_open_it(course, mlkata):
    nbgrader(course.root, "autograde", "hw", "--student", "marked")
    assert_same_marks(course, mlkata)


def test_a_migration_that_stops_changes_nothing(course, mlkata, monkeypatch):
    before = (course.private / "store.db").read_bytes()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(migration, "_with_reason", lambda *arguments: 1 / 0)
        marks(Course(course.root))
    assert (course.private / "store.db").read_bytes() == before
    assert_same_marks(course, mlkata)


def test_a_read_only_store_is_migrated_in_a_copy(course, mlkata, monkeypatch):
    before = (course.private / "store.db").read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode, **options: mode != os.W_OK)  # root may write anything
    assert_same_marks(course, mlkata)
    assert (course.private / "store.db").read_bytes() == before
