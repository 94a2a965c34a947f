"""A tiny private bank, students' answers to it, and ways to look at a course."""

import json
import multiprocessing
import os
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from mlkata.course.assignment.change import Changes, change_policy
from mlkata.course.grade.receipt import write_receipt
from mlkata.course.marks.reading import each_mark

PAST = datetime(2020, 3, 1, 12, tzinfo=UTC)
FUTURE = datetime(2220, 3, 1, 12, tzinfo=UTC)
# Only a hidden check uses it.
HIDDEN_INPUT = "-4321"

BANK = {
    "exercises/sums.md": "# Sums\n\nAdd them up.\n",
    "exercises/sums.toml": """
title = "Sums"
position = 1
exercises = [
    {name = "total", points = 3, difficulty = "easy"},
    {name = "average", points = 2, difficulty = "easy"},
    {name = "largest", points = 1, difficulty = "easy"},
]
[[written]]
name = "why"
points = 4
question = "Why divide by $n$?"
model_answer = "The model answer."
rubric = [{name = "idea", points = 3, text = "It shares the total out."}, {name = "wording", points = 1}]
""",
    "solutions/sums.py": '''"""Sums."""


def total(xs: list[int]) -> int:
    """Add the numbers."""
    return sum(xs)


def average(xs: list[int]) -> float:
    """Their mean."""
    return total(xs) / len(xs)


def largest(xs: list[int]) -> int:
    """The largest."""
    return max(xs)
''',
    "reference/sums.py": """
import numpy as np
def total(xs): return int(np.sum(xs))
def average(xs): return float(np.mean(xs))
def largest(xs): return int(np.max(xs))
""",
    "tests/hidden/sums.py": '''
from mlkata.authoring import expect_close, pin, problems, public

@problems
def positives(dice):
    return ([dice.integer(1, 9) for _ in range(dice.size(2, 5))],)

@problems
def negatives(dice):
    return ([-4321, dice.integer(1, 9)],)

@public("total", positives(), cases=2)
def small_totals(student, reference, xs):
    """Small totals are right."""
    expect_close(student.total(xs), reference.total(xs))

@pin("total", positives(), cases=4)
def positive_totals(student, reference, xs):
    """Positive numbers add up."""
    expect_close(student.total(xs), reference.total(xs))

@pin("total", negatives(), cases=4)
def negative_totals(student, reference, xs):
    """Negative numbers count against."""
    expect_close(student.total(xs), reference.total(xs))

@public("average", positives(), cases=2)
def small_averages(student, reference, xs):
    """Small averages are right."""
    expect_close(student.average(xs), reference.average(xs))

@pin("average", negatives(), cases=4)
def averages(student, reference, xs):
    """Averages are right."""
    expect_close(student.average(xs), reference.average(xs))

@public("largest", positives(), cases=2)
def small_largest(student, reference, xs):
    """The largest of a few is found."""
    expect_close(student.largest(xs), reference.largest(xs))

@pin("largest", positives(), cases=4)
def finds_largest(student, reference, xs):
    """The largest is found."""
    expect_close(student.largest(xs), reference.largest(xs))
''',
    "tests/mistakes/sums.py": "",
    "exercises/signs.md": "# Signs\n",
    "exercises/signs.toml": """
title = "Signs"
position = 2
exercises = [{name = "flip", points = 2, difficulty = "easy"}]
""",
    "solutions/signs.py": '"""Signs."""\n\n\ndef flip(x: int) -> int:\n    """Negate."""\n    return -x\n',
    "reference/signs.py": "def flip(x): return 0 - x\n",
    "tests/hidden/signs.py": '''
from mlkata.authoring import expect_close, pin, public

@public("flip", None, examples=[(1,)])
def flips_one(student, reference, x):
    """One is flipped."""
    expect_close(student.flip(x), reference.flip(x))

@pin("flip", None, examples=[(2,), (-3,)])
def flips(student, reference, x):
    """Signs are flipped."""
    expect_close(student.flip(x), reference.flip(x))
''',
    "tests/mistakes/signs.py": "",
}

# 8 points for code, of the assignment's 12.
RIGHT = {
    "total": "def total(xs):\n    return sum(xs)",
    "average": "def average(xs):\n    return total(xs) / len(xs)",
    "largest": "def largest(xs):\n    return sorted(xs)[-1]",
    "flip": "def flip(x):\n    return -1 * x",
}
# It loses 1 point in `total`, and nothing in `average`, which calls it.
ABSOLUTE = RIGHT | {"total": "def total(xs):\n    return sum(map(abs, xs))"}


def notebooks(course, answers):
    """The release, with cells filled in by grade_id."""
    found = {path.name: json.loads(path.read_bytes()) for path in (course.release / "hw").glob("*.ipynb")}
    for cell in (cell for notebook in found.values() for cell in notebook["cells"]):
        cell["source"] = answers.get(cell["metadata"].get("nbgrader", {}).get("grade_id"), cell["source"])
    return found


def hand_in(course, student, answers=RIGHT, time=None, *, written=None, late=False):
    folder = course.submitted / student / "hw"
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks(course, answers | ({"written-why": written} if written else {})).items():
        (folder / name).write_text(json.dumps(notebook))
    write_receipt(folder, time, flag="late" if late else "")
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def marks(course, name="hw"):
    return list(each_mark(course.assignment(name)))


def scores(course):
    """Written answers that await a marker count as 0."""
    return {
        mark.student.id: mark.so_far if mark.status in ("graded", "unmarked") else mark.status for mark in marks(course)
    }


def set_policy(course, due=..., **policy):
    return change_policy(course, "hw", Changes(due, policy))


def page(course, student, topic="sums"):
    return (course.feedback / student / "hw" / f"{topic}.html").read_text(encoding="utf-8")


def pages(course):
    files = [path for folder in (course.autograded, course.feedback) for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in files}


def rows(course):
    """All that the gradebook says about submissions, without its random ids."""
    submission = (
        " JOIN submitted_notebook n ON n.id = r.notebook_id JOIN submitted_assignment a ON a.id = n.assignment_id"
        " JOIN base_cell c ON c.id = r.cell_id"
    )
    queries = [
        "SELECT * FROM student",
        "SELECT student_id, name, timestamp, extension, flagged, late_submission_penalty, auto_score, manual_score,"
        f" extra_credit, needs_manual_grade FROM grade r {submission}",
        f"SELECT student_id, name, auto_comment, manual_comment FROM comment r {submission}",
    ]
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        return [sorted(db.execute(query)) for query in queries]


def stock_gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course.root / 'gradebook.db'}")


def mark_by_hand(course, student, cell, score, comment=None):
    """What the formgrader does."""
    with stock_gradebook(course) as gradebook:
        grade = gradebook.find_grade(cell, "sums", "hw", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment(cell.removeprefix("check-"), "sums", "hw", student).manual_comment = comment
        gradebook.db.commit()


def fresh_process(target, *arguments):
    """A clean process that need not spend seconds importing nbgrader."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["nbgrader.apps", "mlkata.course.grade.run"])
    process = context.Process(target=target, args=arguments)
    process.start()
    return process


def nbgrader(folder, *arguments, exits=0):
    """Run a stock command in `folder`, and return what it printed."""
    log = folder.parent / "nbgrader.log"
    process = fresh_process(_nbgrader, folder, arguments, log)
    process.join()
    assert process.exitcode == exits, log.read_text()
    return log.read_text()


def _nbgrader(folder, arguments, log):
    from nbgrader.apps.nbgraderapp import main

    os.chdir(folder)
    os.environ["JUPYTER_DATA_DIR"] = os.environ["IPYTHONDIR"] = str(Path(log).with_name("jupyter"))
    with open(log, "w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv = ["nbgrader", *arguments]
    main()
