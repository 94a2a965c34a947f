import html
import json
import re
import sqlite3
import stat
from contextlib import closing

import pytest

from mlkata.bank import Bank
from mlkata.course.assignment.create import assign
from mlkata.course.course import Course
from mlkata.course.create import create_course
from mlkata.course.grade.run import grade
from mlkata.errors import UserError
from tests.grader.course.classroom import edit, hand_in, pages, scores, stock_gradebook


def test_a_course_is_made_without_alembic_on_the_path_and_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    course = create_course(tmp_path / "Machine Learning 机器学习")
    with stock_gradebook(course) as gradebook:
        assert gradebook.assignments == []
    assert course.assignment_names == []
    for name in (".mlkata", "source", "submitted", "autograded", "feedback", "gradebook.db"):
        assert stat.S_IMODE((course.root / name).stat().st_mode) & 0o077 == 0
    with pytest.raises(UserError, match="already has"):
        create_course(course.root)


def test_assigning_exercises_with_points_and_a_due_date(course, mlkata):
    printed = mlkata("assign", "q1", "sums.average", "--points", "average=7.5", "--due", "2030-01-02 08:00 +08:00")
    assert "release/q1/sums.ipynb" in printed
    assert "public" not in printed
    with stock_gradebook(course) as gradebook:
        assigned = gradebook.find_assignment("q1")
        assert (assigned.max_score, str(assigned.duedate)) == (7.5, "2030-01-02 00:00:00")
    mlkata("assign", "q2", "sums.average")
    assert course.assignment("q1").plan.seed != course.assignment("q2").plan.seed


def test_builtin_solutions_are_said_to_be_public(mlkata):
    assert "mlkata new-topic NAME --from ridge" in mlkata("assign", "q", "ridge.ridge_objective")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["HW", "sums"], "already assigned"),
        (["q[1]", "sums"], "only letters"),
        (["q"], "Say what to assign"),
        (["q", "sum"], "Did you mean 'sums'"),
        (["q", "sums", "--points", "total=0"], "from 0.01"),
        (["q", "sums", "--points", "total=nan"], "from 0.01"),
        (["q", "sums", "--points", "flip=2"], "no exercise"),
        (["q", "sums", "--due", "2030-01-02 08:00"], "no time zone"),
        (["q", "sums", "--late", "0.1"], "percentage"),
        (["q", "--update"], "no assignment"),
    ],
)
def test_bad_assignments_are_refused_and_leave_nothing(course, mlkata, arguments, cause):
    assert cause in mlkata("assign", *arguments, exits=2)
    assert course.assignment_names == [path.name for path in course.release.iterdir()] == ["hw"]


def test_exercises_can_change_only_until_work_is_graded(course, mlkata):
    mlkata("assign", "hw", "sums.total", "sums.average", "--update", "--no-written")
    assert [path.name for path in (course.release / "hw").iterdir()] == ["sums.ipynb"]
    hand_in(course, "ann")
    grade(course, "hw", jobs=1)
    assert "--drop" in mlkata("assign", "hw", "sums", "--update", exits=2)
    assert scores(course) == {"ann": 5}
    assert (course.release / "hw/sums.ipynb").exists()


def test_a_question_added_to_the_bank_does_not_block_an_update(course, mlkata):
    hand_in(course, "ann")
    grade(course, "hw")
    question = 'name = "new"\npoints = 1\nquestion = "New?"\nmodel_answer = "Yes."'
    edit(course.root / "../bank/exercises/sums.toml", "[[written]]", f"[[written]]\n{question}\n[[written]]")
    assert "12 points" in mlkata("assign", "hw", "--update")
    assert "New?" not in (course.release / "hw/sums.ipynb").read_text()


def test_an_edited_source_notebook_is_never_lost(course, mlkata):
    edit(course.source / "hw/sums.ipynb", "Add them up.", "Due in room 4.")
    mlkata("assign", "hw", "--update")
    assert "room 4" in (course.release / "hw/sums.ipynb").read_text()
    assert "kept as" in mlkata("policy", "hw", "--points", "total=9")
    (kept,) = course.private.glob("handouts/hw/*edited*")
    assert "room 4" in kept.read_text()


def test_a_graded_cell_that_would_not_count_is_refused(course, mlkata):
    with stock_gradebook(course) as gradebook:
        gradebook.add_grade_cell("essay", "sums", "hw", max_score=5, cell_type="markdown")
    assert "would not count: essay" in mlkata("grade", "hw", exits=2)


def test_release_and_feedback_hold_no_secret(course):
    """With a real topic: no line of its solution, reference, mistakes or checks, no seed and no path."""
    topic = Bank.with_builtin().topic("ridge")
    exercises = ["ridge.ridge_gradient", "ridge.ridge", "ridge.ridge_svd"]
    assignment = assign(course, "real", exercises, written=True)
    folder = assignment.submitted("ann")
    folder.mkdir(parents=True)
    (folder / "ridge.py").write_text(
        "import numpy as np\ndef ridge_gradient(a, b, c, d): return a.T @ (a @ c - b)\n"
        "def ridge(a, b, c): return np.linalg.inv(a[:1] * 0)\ndef ridge_svd(*a): return ridge(a[0], 1, 1)"
    )
    grade(course, "real", jobs=1)
    shown = {name: data.decode() for name, data in pages(course).items()}
    shown["release"] = (course.release / "real/ridge.ipynb").read_text(encoding="utf-8")
    assert "This looks like" in shown["feedback/ann/real/ridge.html"]
    public = (
        topic.stub.module()
        + topic.lesson
        + "".join(f"{check.description}" for c in topic.checks.values() for check in c)
    )
    sources = [topic.text(name) for name in ("solutions", "reference", "tests/hidden", "tests/mistakes")]
    lines = {
        line.strip()
        for source in sources
        for line in source.splitlines()
        if ("(" in line and "=" in line) or "return " in line
    }
    secrets = {line for line in lines if len(line) > 30 and line not in public and '"""' not in line}
    assert len(secrets) > 50
    secrets |= {question.model_answer.strip()[:40] for question in topic.manifest.written}
    secrets |= {str(assignment.plan.seed), assignment.plan.key, str(course.root), str(topic.root), "site-packages"}
    for name, text in shown.items():
        if name.endswith(".html"):
            text = html.unescape(re.sub(r"<[^>]*>", "", text))
        elif name.endswith((".ipynb", "release")):
            text += "".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
        assert [secret for secret in secrets if secret in text] == [], name


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2\nnovelty = 1", "later version"),
        ("format = 1", "", "format"),
        ("carry_forward", "carry_foward", "carry_foward"),
        ('"if possible"', '"no"', "confine"),
        ('timezone = ""', 'timezone = "CST"', "time zone"),
        ("[limits]", "[limits]\ncall_seconds = 0", "above 0"),
    ],
)
def test_bad_settings_name_the_cause(course, old, new, cause):
    edit(course.root / "mlkata.toml", old, new)
    with pytest.raises(UserError, match=cause):
        Course(course.root)


@pytest.mark.parametrize(
    ("file", "sql", "cause"),
    [
        ("gradebook.db", "UPDATE alembic_version SET version_num = 'other'", "schema other"),
        (".mlkata/store.db", "PRAGMA user_version = 99", "later version"),
    ],
)
def test_a_database_of_another_version_is_left_alone(course, mlkata, file, sql, cause):
    with closing(sqlite3.connect(course.root / file)) as db, db:
        db.execute(sql)
    assert cause in mlkata("grade", "hw", exits=2)
