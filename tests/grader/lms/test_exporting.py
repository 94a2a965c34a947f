import json
from pathlib import Path

import pytest

from mlkata.course.lms.filling import fill
from mlkata.course.lms.table import read_table
from tests.grader.lms.samples import PARTLY, RIGHT, ROSTER, saved, scores, worksheet


@pytest.fixture
def graded(mlkata):
    mlkata("import", saved("roster.csv", ROSTER))
    saved("submitted/007/hw1/ridge.py", RIGHT)
    saved("submitted/8/hw1/ridge.py", PARTLY)
    mlkata("policy", "hw1", "--undated", "on-time")
    mlkata("grade", "hw1", "--jobs", 1)


def test_scores_by_student_and_exercise(graded, mlkata):
    printed = mlkata("export", "hw1")
    assert printed.out == (
        "student_id,score,max_score,status,late_penalty,name,ridge.ridge_objective,ridge.ridge\n"
        "007,6,6,graded,0,Ann Ash,2,4\n"
        "8,2,6,graded,0,Bo Béck,2,0\n"
        "9,,6,missing,,Cy Cole,,\n"
    )
    assert "Missing" in printed.err
    assert scores(mlkata("export", "hw1", "--zero", "missing"))["9"] == "0"
    mlkata("export", "hw1", "--output", "scores.csv")
    assert Path("scores.csv").read_text(encoding="utf-8-sig") == printed.out


def test_held_and_stale_scores_are_blank(graded, mlkata):
    saved("submitted/9/hw1/ridge.ipynb", "{")
    mlkata("grade", "hw1", "--jobs", 1, code=1)
    saved("submitted/8/hw1/ridge.py", RIGHT)
    printed = mlkata("export", "hw1", "--zero", "missing", code=1)
    assert scores(printed) == {"007": "6", "8": "", "9": ""}
    assert "Resubmitted" in printed.err
    assert "9: ridge.ipynb is not a complete" in printed.err


def test_a_score_waits_for_its_written_answers(mlkata):
    notebook = json.loads(
        Path("release/hw2/ridge.ipynb").read_text(encoding="utf-8").replace("YOUR ANSWER HERE", "So.")
    )
    notebook["cells"].insert(0, {"cell_type": "code", "source": RIGHT})
    saved("submitted/ann/hw2/ridge.ipynb", json.dumps(notebook))
    mlkata("grade", "hw2", "--jobs", 1)
    assert scores(mlkata("export", "hw2", code=1)) == {"ann": ""}
    assert scores(mlkata("export", "hw2", "--zero", "unmarked")) == {"ann": "4"}


def test_formulas_stay_text(mlkata):
    mlkata("import", saved("roster.csv", 'id,name\n=1+1,@SUM(A1)\n"a,[b]",-x\n'))
    assert mlkata("export", "hw1").out.splitlines()[1:] == [
        "'=1+1,,6,missing,,'@SUM(A1),,",
        '"a,[b]",,6,missing,,\'-x,,',
    ]


def test_control_characters_stay_text(mlkata):
    mlkata("import", saved("roster.csv", "id,name\nann,A\x1b[2Jnn\n"))
    assert mlkata("export", "hw1").out.splitlines()[1] == r"ann,,6,missing,,A\x1b[2Jnn,,"


def test_a_joiner_in_a_name_is_exported_as_it_is(mlkata):
    name = "علی\u200cرضا"
    mlkata("import", saved("roster.csv", f"id,name\nali,{name}\n"))
    assert mlkata("export", "hw1").out.splitlines()[1] == f"ali,,6,missing,,{name},,"


def test_an_upload_has_only_our_column_and_the_rows_with_scores(graded, mlkata):
    saved("book.csv", "Spring\nUsername;Note;Homework;Quiz\nA_ASH;=cmd();;1,5\nbb;- fine;EX;\nzz;;3;\n")
    assert "Give --column one of: Note; Homework; Quiz" in mlkata("export", "hw1", "--into", "book.csv", code=2).err
    printed = mlkata("export", "hw1", "--into", "book.csv", "--column", "homework")
    assert Path("book-hw1.csv").read_text() == "Username;Homework\nA_ASH;6\n"
    assert "Excused in the LMS, and left so (1): 8" in printed.err
    assert "not in this course (1): zz" in printed.err


def test_a_namesake_with_another_id_gets_no_score(graded, mlkata):
    saved("book.csv", "Student ID,Name,hw1\n55,Ann Ash,\n8,Bo Beck,\n")
    assert "no row is clearly theirs (1): 007" in mlkata("export", "hw1", "--into", "book.csv", code=1).err
    assert Path("book-hw1.csv").read_text() == "Student ID,Name,hw1\n8,Bo Beck,2\n"


@pytest.mark.parametrize("maximum", ["1200", '"1,200.00"', '"1.200,00"', "1 200.00000"])
def test_scores_are_scaled_to_the_columns_maximum(maximum, mlkata):
    saved("submitted/8/hw1/ridge.py", PARTLY)
    mlkata("policy", "hw1", "--undated", "on-time")
    mlkata("grade", "hw1", "--jobs", 1)
    saved("book.csv", f"hw1 (3),ID,Student\n{maximum},,Points Possible\n,8,Bo\n")
    assert "scaled from 6 to 1200 points" in mlkata("export", "hw1", "--into", "book.csv").err
    assert Path("book-hw1.csv").read_text().endswith("\n400,8,Bo\n")


@pytest.mark.parametrize(
    ("book", "message"),
    [
        ("Student,ID,SIS User ID,SIS Login ID,Section,Final Score (7)\nA,1,007,a,A,\n", "Canvas ignores"),
        ("Student,ID,Section,x (7)\nPoints Possible,,,(read only)\nA,007,A,\n", "read only"),
        ("Username,Quiz [Total Pts: 5 Score] |1,x\na_ash,,\n", "without its id"),
        ("Username,x [Total Pts: 6 Letter] |2\na_ash,\n", "does not hold points"),
        ("OrgDefinedId,End-of-Line Indicator,x Scheme Symbol\n#007,#,\n", "Points Grade"),
        ('Identifier,Full name,Status,Scale,Grade\nParticipant 1,Ann Ash,Ok,"Fail\nPass",\n', "scale"),
    ],
)
def test_a_column_that_the_lms_would_not_take_is_refused(book, message, graded, mlkata):
    column = book.partition("\n")[0].rpartition(",")[2]
    assert message in mlkata("export", "hw1", "--into", saved("book.csv", book), "--column", column, code=2).err
    assert not Path("book-hw1.csv").exists()


def test_a_comment_does_not_choose_the_decimal_mark(graded, mlkata):
    saved(
        "book.csv",
        'Identifier,Full name,Status,Grade,Maximum grade,Feedback comments\nParticipant 1,Bo Béck,Ok,,10,"1,2"\n',
    )
    mlkata("export", "hw1", "--into", "book.csv", code=1)
    assert (
        Path("book-hw1.csv").read_text()
        == "Identifier,Full name,Grade,Last modified (grade)\nParticipant 1,Bo Béck,3.33,-\n"
    )


def test_a_score_that_moodle_would_skip_is_named(graded, course):
    table = read_table(Path(worksheet((1, "Ann Ash", "Ok", "-"), (2, "Bo Béck", "Ok", "-"))))
    filled = fill(table, course.assignment("hw1"), {"007": 7, "8": 2})
    assert (filled.is_complete, filled.written, len(table.rows)) == (False, 1, 2)
    assert filled.notes[0].endswith("outside its range. Enter them there (1): 007")


def test_an_upload_never_replaces_the_gradebook(graded, mlkata):
    book = saved("book.csv", "id,hw1,Quiz\n007,,5\n")
    mlkata("export", "hw1", "--into", book, "--output", book, code=2)
    assert Path(book).read_text() == "id,hw1,Quiz\n007,,5\n"
