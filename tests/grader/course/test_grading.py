import json
import shutil
import subprocess
import sys

import pytest

from mlkata.course.course import Course
from mlkata.course.grade import job
from mlkata.course.grade.run import grade
from mlkata.course.marks.sync import refresh
from mlkata.course.roster import Student
from mlkata.judge import CannotConfine, Launcher, WorkerLost
from tests.grader.course.classroom import (
    ABSOLUTE,
    RIGHT,
    edit,
    hand_in,
    mark_by_hand,
    marks,
    page,
    pages,
    rows,
    scores,
    stock_gradebook,
)


@pytest.fixture
def rerun(monkeypatch):
    """The exercises that each job has had to run."""
    runs = []
    judge = job.judge

    def watched(bank, recordings, session, *, known, carry):
        runs.append([name for each in recordings for name in each.exercises if name not in {k.name for k in known}])
        return judge(bank, recordings, session, known=known, carry=carry)

    monkeypatch.setattr(job, "judge", watched)
    return runs


def test_a_class_is_graded_held_or_missing(course, mlkata):
    course.enrol([Student("007", "\x1b[2JAnn", "[bold]Lee"), Student("absent")])
    hand_in(course, "007", written="Because.")
    hand_in(course, "Lee, [b]o", ABSOLUTE)
    hand_in(course, "stub", {})
    (hand_in(course, "cut") / "sums.ipynb").write_text('{"cells": [')
    (hand_in(course, "undated") / "timestamp.txt").write_text("yesterday")
    (module := course.submitted / "module/hw").mkdir(parents=True)
    (module / "sums.py").write_text(RIGHT["total"])
    before = {path: path.read_bytes() for path in course.submitted.rglob("*.*")}
    printed = mlkata("grade", "hw", "--jobs", "1", exits=1)
    expected = {"007": 8, "Lee, [b]o": 7, "absent": "missing", "cut": "held", "module": 3, "stub": 0, "undated": "held"}
    assert scores(course) == expected
    for text in (
        "4 graded, 2 held, 1 missing",
        "sums.ipynb is not",
        "'yesterday'",
        "[bold]Lee",
        "Lee, [b]o",
        "1 to mark",
    ):
        assert text in printed
    assert "\x1b" not in printed
    assert "no file for this topic" in page(course, "module", "signs")
    assert before == {path: path.read_bytes() for path in course.submitted.rglob("*.*")}
    with stock_gradebook(course) as gradebook:
        assert gradebook.find_submission("hw", "Lee, [b]o").score == 7
        assert gradebook.find_submission("hw", "007").needs_manual_grade


def test_a_note_on_loading_is_on_its_own_topics_page(course):
    hand_in(course, "ann", RIGHT | {"flip": RIGHT["flip"] + "\nunused = undefined_name"})
    grade(course, "hw")
    assert "undefined_name" in page(course, "ann", "signs")
    assert "undefined_name" not in page(course, "ann", "sums")


def test_grading_imports_neither_nbgrader_nor_nbformat(course):
    hand_in(course, "ann", written="$x$")
    command = [sys.executable, "-X", "importtime", "-m", "mlkata", "grade", "hw"]
    done = subprocess.run(command, cwd=course.submitted, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"nbgrader", "nbformat", "sqlalchemy", "hypothesis"}


def test_one_mistake_costs_once_unless_that_is_turned_off(course):
    hand_in(course, "ann", ABSOLUTE)
    grade(course, "hw")
    assert marks(course, "hw")[0].result.exercises[1].carried == ["sums.total"]
    edit(course.root / "mlkata.toml", "carry_forward = true", "carry_forward = false")
    course = Course(course.root)
    assert scores(course) == {"ann": "ungraded"}
    assert grade(course, "hw").students[0].change == "7 to 5: settings changed; average 2 to 0"


def test_nothing_is_run_or_written_when_nothing_has_changed(course, rerun):
    hand_in(course, "ann")
    (hand_in(course, "cut") / "sums.ipynb").write_text("{")
    assert grade(course, "hw", jobs=1).run == 2
    files = [path for path in course.root.rglob("*") if path.is_file() and path.name != "lock"]
    times = [path.stat().st_mtime_ns for path in files]
    assert grade(course, "hw", jobs=1).run == 0
    assert times == [path.stat().st_mtime_ns for path in files]
    whole = pages(course)
    (course.feedback / "ann/hw/sums.html").unlink()
    shutil.rmtree(course.autograded)
    grade(course, "hw", jobs=1)
    assert pages(course) == whole
    assert len(rerun) == 1
    assert grade(course, "hw", jobs=1, force=True).run == 2
    assert rerun[1] == list(RIGHT)


def test_a_fixed_check_regrades_what_it_touches_and_keeps_manual_marks(course, mlkata, rerun):
    hand_in(course, "ann", written="Because.")
    hand_in(course, "bob", ABSOLUTE)
    mlkata("grade", "hw", "--jobs", "1")
    mark_by_hand(course, "ann", "written-why", 3, "Say more.")
    mlkata("grade", "hw", "--jobs", "1")
    cases = course.assignment("hw").recordings[0].exercises["total"].checks
    edit(course.root / "../bank/tests/hidden/sums.py", '@pin("total", negatives()', '@pin("total", positives( )')
    assert grade(course, "hw", jobs=1).run == 0, "an edit counts only after --update"
    assert "Changed checks: sums.total." in mlkata("assign", "hw", "--update")
    assert course.assignment("hw").recordings[0].exercises["total"].checks[:2] == cases[:2]
    assert scores(course) == {"ann": "ungraded", "bob": "ungraded"}
    rerun.clear()
    printed = mlkata("grade", "hw", "--jobs", "1")
    # Bob's total now counts as right, so nothing excuses his average.
    assert rerun == [["total"], ["total", "average"]]
    assert "bob  7 to 6: checks changed; total 2 to 3; average 2 to 0" in printed
    assert scores(course) == {"ann": 11, "bob": 6}
    assert "Say more." in page(course, "ann")
    assert grade(course, "hw", jobs=1, force=True).students[1].change == ""


def test_a_resubmission_never_keeps_a_stale_score(course):
    hand_in(course, "ann", ABSOLUTE, written="First thoughts.")
    grade(course, "hw")
    mark_by_hand(course, "ann", "written-why", 4)
    mark_by_hand(course, "ann", "check-total", 2.5)
    mark_by_hand(course, "ann", "check-largest", 0.5)
    refresh(course, "hw")
    assert scores(course) == {"ann": 11}
    (course.submitted / "ann/hw/sums.ipynb").write_text("{")
    assert scores(course) == {"ann": "ungraded"}
    assert grade(course, "hw").students[0].change == "11 to no score: held"
    assert pages(course) == {}
    assert {row[6] for row in rows(course)[1]} == {None}
    hand_in(course, "ann", written="Second thoughts.")
    change = grade(course, "hw").students[0].change
    assert "mark of 2.5 for total is set aside" in change
    assert "mark of 4 for why is set aside" in change
    (mark,) = marks(course, "hw")
    assert (mark.so_far, mark.unmarked) == (7.5, ["sums.written-why"]), "the mark for the unchanged answer stays"
    shutil.rmtree(course.submitted / "ann")
    assert grade(course, "hw").students[0].change == "7.5 to no score: missing"
    assert pages(course) == {}


@pytest.mark.parametrize("fault", [WorkerLost("it has gone"), KeyError("bug")])
def test_a_fault_of_ours_holds_and_is_tried_again(course, monkeypatch, fault):
    def broken(*arguments, **options):
        raise fault

    hand_in(course, "ann")
    with monkeypatch.context() as patch:
        patch.setattr(job, "judge", broken)
        (settled,) = grade(course, "hw").students
    assert (settled.status, settled.score) == ("held", None)
    assert "A fault in grading" in settled.cause
    assert grade(course, "hw").students[0].score == 8


def test_a_broken_check_holds_only_the_work_that_breaks_it(course, mlkata):
    checks = course.root / "../bank/tests/hidden/signs.py"
    edit(checks, '"""Signs are flipped."""', '"""Signs are flipped."""\n    1 / student.flip(x)')
    mlkata("assign", "hw", "--update")
    hand_in(course, "ann")
    hand_in(course, "bob", RIGHT | {"flip": "def flip(x):\n    return 0"})
    assert "A fault in the bank" in mlkata("grade", "hw", "--jobs", "1", exits=1)
    assert scores(course) == {"ann": 8, "bob": "held"}


def test_grading_stops_where_it_cannot_confine(course, mlkata, monkeypatch):
    def unable(launcher):
        raise CannotConfine("No Landlock.")

    monkeypatch.setattr(Launcher, "is_confining", unable)
    hand_in(course, "ann")
    assert "`confine` in mlkata.toml" in mlkata("grade", "hw", exits=2)
    assert scores(course) == {"ann": "ungraded"}


def test_a_grade_is_reproduced_without_the_bank_or_the_files(course, mlkata):
    hand_in(course, "ann", ABSOLUTE)
    assert "has been graded" in mlkata("reproduce", "hw", "ann", exits=2)
    mlkata("grade", "hw")
    shutil.rmtree(course.root / "../bank")
    hand_in(course, "ann")
    printed = mlkata("reproduce", "hw", "ann")
    for text in ("7/8 points", "-4321", "submitted/ has changed since", "This is the recorded result"):
        assert text in printed
    assignment = course.assignment("hw")
    graded = assignment.history("ann").graded()
    graded.modules["signs"].clear()
    assignment.add("ann", graded)
    assert "signs.flip" in mlkata("reproduce", "hw", "ann", exits=1)


def test_the_formgraders_notebook_has_added_cells_and_nothing_that_runs(course):
    import nbformat
    from nbconvert.filters import markdown2html

    answer = (
        "<script>alert(1)</script>\n\n<img src=x onerror=alert(1)> [a](javascript:alert(1)) $x^2$\n\n"
        "```\n\n<script>alert(2)</script>\n$$\n\n```\n$\\text{<script>}$ $\\href{javascript:alert(1)}{b}$"
    )
    path = hand_in(course, "ann", RIGHT | {"total": "def total(xs): return helper(xs)"}, written=answer) / "sums.ipynb"
    notebook = json.loads(path.read_text())
    notebook["cells"].append({"cell_type": "code", "source": "def helper(xs): return sum(xs)", "metadata": {}})
    notebook["cells"].append({"cell_type": "markdown", "source": "<script>alert(3)</script>", "metadata": {}})
    path.write_text(json.dumps(notebook))
    grade(course, "hw")
    shown = nbformat.read(course.autograded / "ann/hw/sums.ipynb", 4)
    nbformat.validate(shown)
    code = "\n".join(cell.source for cell in shown.cells if cell.cell_type == "code")
    assert "def helper" in code
    assert "self_check" not in code
    assert len(code) < 500
    rendered = markdown2html(shown.cells[-1].source)
    assert "<script" not in str(shown)
    assert "<msup>" in rendered
    assert "&lt;script&gt;alert(1)" in rendered
    for live in ("<script", "<img", "<a ", "href="):
        assert live not in rendered
