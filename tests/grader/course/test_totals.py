"""The gradebook, the formgrader and both exports show one mark."""

import csv
import os
import zipfile
from datetime import timedelta

import pytest

from mlkata.course.course import Course
from mlkata.course.grade.run import grade
from mlkata.course.marks.reading import each_mark
from mlkata.course.roster import Student
from tests.grader.course.classroom import ABSOLUTE, PAST, hand_in, mark_by_hand, nbgrader, page, pages
from tests.grader.course.own_work import formgrader, write_notebook

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")


def agreed(course):
    """Each final score, once every view is seen to have it and to flag the others."""
    api, marks = formgrader(course.root), list(each_mark(Course(course.root).assignment("hw")))
    listed = {each["student"]: each for each in api.get_submissions("hw")}
    totals = {each["id"]: each["score"] for each in api.get_students()}
    for mark in marks:
        id = mark.student.id
        if mark.status == "missing":
            assert id not in listed
            continue
        for shown in (listed[id], api.get_submission("hw", id)):
            assert (shown["autograded"] and not shown["needs_manual_grade"]) == (mark.score is not None), id
            if mark.score is not None:
                assert (shown["score"], shown["max_score"]) == pytest.approx((mark.score, mark.max_score)), id
        if mark.score is not None:
            with api.gradebook as gradebook:
                work = gradebook.find_submission("hw", id)
                assert work.score - work.late_submission_penalty == totals[id] == pytest.approx(mark.score)
    return {mark.student.id: mark.status if mark.score is None else mark.score for mark in marks}


@pytest.fixture
def late_class(course, mlkata):
    mlkata("policy", "hw", "--due", "2020-03-01 12:00 UTC", "--late", "25")
    course.enrol([Student("absent")])
    hand_in(course, "late", time=PAST + timedelta(hours=1), written="Because.")
    hand_in(course, "prompt", ABSOLUTE, PAST)
    hand_in(course, "undated")
    (hand_in(course, "cut", time=PAST) / "sums.ipynb").write_text("{")
    mlkata("grade", "hw", "--jobs", "1", exits=1)
    return {"absent": "missing", "cut": "held", "late": "unmarked", "prompt": 7, "undated": "undated"}


def test_penalties_overrides_and_drops_reach_the_formgrader(course, mlkata, late_class):
    assert agreed(course) == late_class
    mark_by_hand(course, "late", "written-why", 2)
    assert agreed(course) == late_class | {"late": 7.5}, "at once, with no command of ours between"
    for student in ("absent", "cut", "late"):
        mlkata("override", "hw", student, "9.5", "--reason", "Appeal")
    mark_by_hand(course, "late", "written-why", 4)
    assert agreed(course) == late_class | dict.fromkeys(("absent", "cut", "late"), 9.5)
    late = formgrader(course.root).get_submission("hw", "late")
    assert (late["code_score"], late["written_score"], late["task_score"]) == (8, 4, -2.5)
    for student in ("absent", "cut", "late"):
        mlkata("override", "hw", student, "--clear")
    mlkata("policy", "hw", "--drop", "total", "--undated", "1d")
    assert formgrader(course.root).generate_assignment("hw")["success"]
    mark_by_hand(course, "prompt", "check-total", 3)
    expected = late_class | {"late": 6.75, "prompt": 5, "undated": 3.75}
    assert agreed(course) == expected
    assert formgrader(course.root).get_assignment("hw")["max_score"] == 9
    assert "no score for hw" in nbgrader(course.root, "export")
    with (course.root / "grades.csv").open() as file:
        exported = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert exported == {id: "" if isinstance(score, str) else str(float(score)) for id, score in expected.items()}


def test_the_best_attempt_is_shown_though_a_later_one_is_in_the_folder(course, mlkata):
    mlkata("policy", "hw", "--attempt", "best")
    for answers, time in (({}, PAST), ({"flip": "def flip(x):\n    return x"}, PAST + timedelta(hours=1))):
        hand_in(course, "ann", ABSOLUTE | answers, time)
        mlkata("grade", "hw", "--jobs", "1")
    assert agreed(course) == {"ann": 7}


def test_a_drop_outlasts_generating_before_anybody_has_submitted(course, mlkata):
    mlkata("policy", "hw", "--drop", "total")
    assert formgrader(course.root).generate_assignment("hw")["success"]
    assert formgrader(course.root).get_assignment("hw")["max_score"] == 9


def test_generating_feedback_names_an_ungraded_resubmission_and_deletes_no_page(course, mlkata):
    for student in ("ann", "bob"):
        hand_in(course, student, time=PAST)
    mlkata("grade", "hw", "--jobs", "1")
    hand_in(course, "ann", ABSOLUTE, PAST + timedelta(hours=1))
    done = formgrader(course.root).generate_feedback("hw")
    assert done["success"]
    assert "ann is ungraded. Resubmitted" in done["log"]
    assert "Traceback" not in done["log"] + nbgrader(course.root, "generate_feedback", "hw", exits=1)
    assert page(course, "ann")
    assert agreed(course) == {"ann": "ungraded", "bob": 8}


def test_the_term_is_one_table(course, mlkata, late_class):
    write_notebook(course.source / "=ps", essay="A model answer.")
    (api := formgrader(course.root)).generate_assignment("=ps")
    write_notebook(course.submitted / "prompt/=ps", essay="YOUR ANSWER HERE")
    write_notebook(course.submitted / "late/=ps", essay="Mine.")
    for student in ("prompt", "late"):
        assert api.autograde("=ps", student)["success"]
    write_notebook(course.submitted / "new/=ps")
    course.remove(["undated"])

    def table(*options):
        printed = mlkata("export", "--output", "term.csv", *options, exits=1)
        assert "=ps: Left blank. Run `nbgrader autograde =ps`" in printed
        return (course.root / "term.csv").read_text(encoding="utf-8-sig").split()

    heading = "student_id,name,hw,'=ps,total,max_total"
    assert table() == [heading, "absent,,,,,19", "cut,,,,,19", "late,,,,,19", "new,,,,,19", "prompt,,7,5,12,19"]
    zeroed = table("--zero", "missing", "--zero", "unmarked")
    assert zeroed[1:5] == ["absent,,0,0,0,19", "cut,,,0,,19", "late,,6,5,11,19", "new,,0,,,19"]
    (course.submitted / "prompt/=ps/timestamp.txt").write_text("2020-03-02 12:00:00 UTC")
    assert table()[-1] == "prompt,,7,,,19"


def test_a_read_only_course_gives_feedback_and_a_report_with_the_latest_marks(course, mlkata, monkeypatch, tmp_path):
    hand_in(course, "ann", written="Because.")
    grade(course, "hw", jobs=1)
    mark_by_hand(course, "ann", "written-why", 3, "Typed last.")
    before = pages(course)
    monkeypatch.setattr(os, "access", lambda path, mode, **options: mode != os.W_OK)  # root may write anything
    mlkata("export", "hw", "--feedback", str(tmp_path / "pages.zip"))
    with zipfile.ZipFile(tmp_path / "pages.zip") as bundle:
        assert b"Typed last." in bundle.read("ann/sums-feedback.html")
    mlkata("report", "hw", "--output", str(tmp_path / "report.html"))
    assert "<b>11</b>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "cannot write" in mlkata("grade", "hw", exits=2)
    assert pages(course) == before
