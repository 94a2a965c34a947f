"""The stock commands, unchanged, on a course of ours."""

import csv
import json
from datetime import timedelta

import pytest

from mlkata.course.grade.receipt import timestamp_text
from mlkata.course.grade.run import grade
from mlkata.course.marks.decide import extend, override
from mlkata.course.roster import Student
from tests.grader.course.classroom import (
    ABSOLUTE,
    FUTURE,
    HIDDEN_INPUT,
    PAST,
    RIGHT,
    edit,
    hand_in,
    mark_by_hand,
    nbgrader,
    notebooks,
    pages,
    rows,
    scores,
    set_policy,
    stock_gradebook,
)


def exported(course):
    nbgrader(course.root, "export")
    with (course.root / "grades.csv").open(newline="") as file:
        return {row["student_id"]: row["score"] for row in csv.DictReader(file)}


def test_the_whole_cycle(course, tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'ml'\nc.Exchange.root = {str(course.root / 'exchange')!r}"
    )
    nbgrader(course.root, "generate_assignment", "hw", "--force")
    nbgrader(course.root, "release_assignment", "hw")
    nbgrader(home, "fetch_assignment", "hw")
    assert "The model answer" not in (home / "hw/sums.ipynb").read_text()
    for name, notebook in notebooks(course, ABSOLUTE | {"written-why": "Because."}).items():
        (home / "hw" / name).write_text(json.dumps(notebook))
    assert "passes all the tests" in nbgrader(home, "validate", "hw/sums.ipynb")
    nbgrader(home, "submit", "hw", "--student", "007")
    nbgrader(course.root, "collect", "hw")
    nbgrader(course.root, "autograde", "hw")
    mark_by_hand(course, "007", "written-why", 3, "Say more.")
    nbgrader(course.root, "generate_feedback", "hw")
    nbgrader(course.root, "release_feedback", "hw")
    nbgrader(home, "fetch_feedback", "hw")
    (fetched,) = home.glob("hw/feedback/*/sums.html")
    assert "Say more." in fetched.read_text()
    assert "Negative numbers count against" in fetched.read_text()
    assert exported(course) == {"007": "10.0"}
    assert grade(course, "hw").run == 0, "both commands keep one record"


def varied_class(course):
    set_policy(course, due=PAST, late_percent=25, undated=timedelta(0))
    course.enrol([Student("extended")])
    extend(course, "hw", "extended", timedelta(days=2))
    hand_in(course, "007", time=PAST, written="Because.")
    hand_in(course, "Lee, Bo", ABSOLUTE, PAST + timedelta(hours=1, microseconds=5))
    hand_in(course, "extended", time=PAST + timedelta(days=3))
    hand_in(course, "stub", {})
    hand_in(course, "exits", RIGHT | {"largest": "def largest(xs):\n    import os\n    os._exit(0)"})


def test_autograde_and_grade_leave_the_same_course(course, twin):
    varied_class(course)
    (hand_in(course, "half") / "signs.ipynb").unlink()
    (hand_in(course, "cut") / "sums.ipynb").write_text("{")
    (hand_in(course, "link") / "notes.html").symlink_to(course.root / "mlkata.toml")
    path = hand_in(course, "damaged", RIGHT | {"flip": "def flip(x):\n    return 1 / 0"}) / "signs.ipynb"
    notebook = json.loads(path.read_text())
    notebook["cells"] = [*notebook["cells"][::-1], notebook["cells"][-1]]
    path.write_text("\ufeff" + json.dumps(notebook), encoding="utf-8")
    stock = twin(course)
    grade(course, "hw", jobs=1)
    assert "cut is held" in nbgrader(stock.root, "autograde", "hw", exits=1)
    expected = {"007": 8, "Lee, Bo": 5.25, "extended": 6, "stub": 0, "exits": 7, "half": 6, "link": 8, "damaged": 6}
    assert scores(stock) == scores(course) == expected | {"cut": "held"}
    assert rows(stock) == rows(course)
    assert pages(stock) == pages(course)
    # A marker has yet to read 007's written answer, and to look for one in link's other file.
    not_final = dict.fromkeys(("cut", "007", "link"), "")
    assert exported(stock) == {student: str(float(score)) for student, score in expected.items()} | not_final


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_our_rows_are_those_that_nbgraders_own_code_writes(course, twin):
    import nbformat
    from nbgrader.preprocessors import OverwriteCells, SaveAutoGrades

    hand_in(course, "ann", ABSOLUTE, PAST + timedelta(microseconds=5), written="Because.")
    hand_in(course, "stub", {})
    stock = twin(course)
    grade(course, "hw", jobs=1)
    for student, time in {"ann": "2020-03-01 12:00:00.000005 UTC", "stub": None}.items():
        with stock_gradebook(stock) as gradebook:
            gradebook.add_student(student)
            gradebook.add_submission("hw", student, timestamp=time)
            url = str(gradebook.engine.url)
        for path in (course.autograded / student / "hw").glob("*.ipynb"):
            notebook = nbformat.read(path, 4)
            # nbgrader knows an unanswered cell by the handout's text, and we show no stub.
            stubs = {cell.id: cell.source for cell in nbformat.read(course.release / "hw" / path.name, 4).cells}
            for cell in (cell for cell in notebook.cells if cell.source.endswith("has no answer.")):
                cell.source = stubs[cell.metadata.nbgrader.grade_id]
            names = {"notebook": path.stem, "assignment": "hw", "student": student, "db_url": url}
            for step in (OverwriteCells, SaveAutoGrades):
                step().preprocess(notebook, {"nbgrader": names})
    assert rows(stock) == rows(course)


def test_autograde_regrades_an_undated_resubmission(course):
    hand_in(course, "ann")
    grade(course, "hw")
    hand_in(course, "ann", ABSOLUTE)
    assert "8 to 7: resubmitted" in nbgrader(course.root, "autograde", "hw")
    override(course, "hw", "ann", 9, "Appeal")
    assert exported(course) == {"ann": "9.0"}


def test_the_formgraders_api_sees_our_grades_and_its_button_uses_our_engine(course):
    from nbgrader.apps.api import NbGraderAPI
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config.loader import PyFileConfigLoader

    config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
    api = NbGraderAPI(CourseDirectory(config=config), config=config)
    hand_in(course, "dated", time=PAST + timedelta(microseconds=5))
    hand_in(course, "undated")
    grade(course, "hw", jobs=1)
    assert api.get_autograded_students("hw") == {"dated", "undated"}
    hand_in(course, "undated", ABSOLUTE)
    assert api.autograde("hw", "undated")["success"]
    assert api.get_submission("hw", "undated")["score"] == 7
    assert api.generate_feedback("hw", "undated")["success"]


def test_autograde_fails_without_mlkata(course):
    hand_in(course, "ann")
    edit(course.root / "nbgrader_config.py", '"mlkata.', '"not_installed.')
    assert "not_installed" in nbgrader(course.root, "autograde", "hw", exits=1)
    assert rows(course)[1] == []


def test_feedback_for_imported_work_is_released_with_either_template(course):
    set_policy(course, due=FUTURE)
    hand_in(course, "a[1]", ABSOLUTE)
    hand_in(course, "bob", ABSOLUTE, written="<script>alert(1)</script>")
    grade(course, "hw", jobs=1)
    nbgrader(course.root, "release_feedback", "hw")
    assert len(list(course.root.glob("exchange/ml/feedback/*.html"))) == 4
    edit(course.root / "nbgrader_config.py", "c.GenerateFeedback.exporter_class", "unused")
    nbgrader(course.root, "generate_feedback", "hw", "--student", "bob", "--force")
    stock_page = (course.feedback / "bob/hw/sums.html").read_text()
    assert "Score: 5.0 / 10.0" in stock_page
    assert "Negative numbers count against" in stock_page
    assert HIDDEN_INPUT not in stock_page
    assert "<script>alert" not in stock_page


def test_collect_keeps_every_attempt_and_what_a_resubmission_leaves_out(course):
    def submit(days, answers, *names):
        stamp = timestamp_text(PAST + timedelta(days=days))
        (folder := course.root / "exchange/ml/inbound" / f"ann+hw+{stamp}+x").mkdir(parents=True)
        for name in names:
            (folder / name).write_text(json.dumps(notebooks(course, answers)[name]))
        (folder / "timestamp.txt").write_text(stamp)
        (folder / "submission_secret.txt").write_text(f"secret{days}")

    submit(-2, RIGHT, "sums.ipynb")
    submit(-1, RIGHT, "signs.ipynb")
    assert "claims to be submitted by ann" in nbgrader(course.root, "collect", "hw")
    submit(3, ABSOLUTE, "sums.ipynb")
    for options, score in (((), 8), (("--update",), 7), (("--update",), 7)):
        nbgrader(course.root, "collect", "hw", *options)
        grade(course, "hw", jobs=1)
        assert scores(course) == {"ann": score}
    assert (course.feedback / "ann/hw/submission_secret.txt").read_text() == "secret3"
    set_policy(course, PAST, cutoff=timedelta(days=1))
    assert scores(course) == {"ann": 8}


def test_deleting_a_students_rows_takes_back_no_mark(course):
    hand_in(course, "ann", written="Because.")
    grade(course, "hw", jobs=1)
    override(course, "hw", "ann", 3, "Good.", "why")
    nbgrader(course.root, "db", "student", "remove", "ann", "--force")
    grade(course, "hw", jobs=1)
    assert exported(course) == {"ann": "11.0"}
