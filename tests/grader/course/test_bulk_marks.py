"""Marks in bulk, from the tables that markers really make."""

import os
import time

import pytest

from mlkata.course.grade.run import grade
from mlkata.course.roster import Student
from tests.grader.course.classroom import ABSOLUTE, hand_in, marks, page


@pytest.fixture
def upload(course, mlkata):
    course.enrol([Student("007", email="ann@example.edu"), Student("absent")])
    hand_in(course, "007", written="Because.")
    hand_in(course, "bob", ABSOLUTE, written="Since.")
    grade(course, "hw", jobs=1)

    def upload(text, *options, exits=0, age=0):
        (path := course.root / "marks.csv").write_text(text, encoding="utf-8")
        os.utime(path, (time.time() - age,) * 2)
        return mlkata("import", "hw", "--marks", "marks.csv", *options, exits=exits)

    return upload


def finals(course):
    return [mark.score for mark in marks(course) if mark.result]


@pytest.mark.parametrize(
    "text",
    [
        "student_id,why\n007,2.5\nbob,1\nabsent,\n",
        "\ufeffStudent ID;Name;Why (4);Notes\r\n7;;2,5;seen\r\n;;;\r\nbob;;1,00;\r\n",
        "id,question,score,marker\n007,sums.written-why,2.5 / 4,TA one\nbob,Why,1,TA two\n",
        "student,why.idea,why: wording\n007,2,0.5\nbob,0,1\n",
        "email,id,question,idea,wording,score\nann@example.edu,,why,2,.5,2.5\n,bob,why,1,0,\n",
    ],
)
def test_a_table_is_read_however_it_is_laid_out(course, upload, text):
    assert "2 marks" in upload(text)
    assert finals(course) == [10.5, 8]


def test_the_marker_is_in_the_history_and_the_rubric_on_the_page(course, upload, mlkata):
    upload(
        'id,why.idea,why.wording,why comment,marker\n007,2,1,"Say\n\nmore.",TA one\nbob,0,0,,\n', "--marker", "TA two"
    )
    assert "TA one set sums.written-why to 3 of 4: idea 2; wording 1" in mlkata("reproduce", "hw", "007")
    assert "TA two set" in mlkata("reproduce", "hw", "bob")
    assert all(text in page(course, "007") for text in ("<p>more.</p>", "ording"))
    assert "It shares the total out." not in page(course, "007"), "a rubric's text gives the answer away"
    mlkata("policy", "hw", "--points", "why=8")
    assert marks(course)[0].items["sums.written-why"].criteria == {"idea": 4, "wording": 2}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("why\n007,2\nbob,5", "row 3: '5' is not a mark from 0 to 4"),
        ("why\n007,2\nbob,2/5", "'2/5' is not a mark"),
        ("why\n007,2\nbob,02-May", "'02-May' is not a mark"),
        ("why\n007,2\nbob,-1", "'-1' is not a mark"),
        ("why\n007,2\nbobb,1", "bobb is not clearly"),
        ("why\n007,2\nabsent,1", "absent is missing"),
        ("why\n007,2\n007,3", "row 2 has another mark"),
        ("why,wyh2\n007,2,1", "the column 'wyh2'"),
        ("score\n007,2", "add a column 'question'"),
        ("question,score\n007,wy,2", "no exercise or written question"),
        ("why.idea,why.wording\n007,2,", "no points for wording"),
        ("why.idea,why.wording,why\n007,2,1,4", "add up to 3"),
        ("notes\n007,fine", "has no marks"),
    ],
)
def test_an_unclear_table_changes_nothing(course, upload, rows, cause):
    assert cause in upload(f"id,{rows}\n", exits=2)
    assert finals(course) == [None, None]


def test_a_filled_in_export_sets_only_what_was_typed(course, upload, mlkata):
    mlkata("export", "hw", "--output", "sheet.csv", exits=1)
    sheet = (course.root / "sheet.csv").read_text(encoding="utf-8-sig").replace(",1,,2", ",1,3,2")
    hand_in(course, "bob", written="Since.")
    grade(course, "hw", jobs=1)
    assert "bob: total" in upload(sheet, exits=1)
    assert finals(course) == [11, 11]
    assert [id for id, each in marks(course)[-1].items.items() if each.is_manual] == ["sums.written-why"]


def test_an_old_table_neither_undoes_a_mark_nor_marks_a_new_answer(course, upload, mlkata):
    upload("id,why\n007,2\nbob,1\n")
    mlkata("override", "hw", "007", "4", "--exercise", "why", "--reason", "Appeal")
    hand_in(course, "bob", ABSOLUTE, written="A new answer.")
    grade(course, "hw", jobs=1)
    assert "007: why, bob: why" in upload("id,why\n007,2\nbob,1\n", exits=1)
    assert finals(course) == [12, None]


def test_a_table_saved_before_a_resubmission_is_about_the_earlier_answer(course, upload):
    saved = time.time()
    hand_in(course, "bob", ABSOLUTE, written="A new answer.")
    grade(course, "hw", jobs=1)
    upload("id,why\nbob,3\n", age=time.time() - saved, exits=1)
    assert finals(course) == [None, None]
    hand_in(course, "bob", ABSOLUTE, written="Since.")
    grade(course, "hw", jobs=1)
    assert finals(course) == [None, 10]


def test_marks_are_not_mistaken_for_a_roster(course, upload, mlkata):
    (course.root / "marks.csv").write_text("id,why\n007,2\nstranger,1\n")
    assert "--marks" in mlkata("import", "hw", "marks.csv", exits=2)
    assert "stranger" not in course.roster()


def test_a_cell_can_be_changed_back(course, upload):
    for score, comment in ((1, "Vague."), (3, "Clear."), (1, "Vague.")):
        upload(f"id,why,why.comment\n007,{score},{comment}\n")
        assert finals(course)[0] == 8 + score
        assert comment in page(course, "007")
