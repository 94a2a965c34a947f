"""A change to anything that a verdict depends on makes it stale."""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlkata as package
from mlkata.course.grade.run import grade
from tests.grader.course.classroom import RIGHT, edit, hand_in, page, scores

SLACK = "\nfrom pathlib import Path\n"
USES = {
    "the second name of an import": (
        "from tests.hidden import first, slack\nSLACK = slack.SLACK",
        "tests/hidden/slack.py",
    ),
    "an import over several lines": (
        "from tests.hidden import (\n    first,\n    slack as s,\n)\nSLACK = s.SLACK",
        "tests/hidden/slack.py",
    ),
    "an import of an import": ("from tests.hidden.first import SLACK", "tests/hidden/slack.py"),
    "a solution": ("from solutions.slack import SLACK", "solutions/slack.py"),
    "a data file": ("SLACK = float(Path(__file__).with_name('slack.csv').read_text()[8:])", "tests/hidden/slack.csv"),
    "a folder of data": ("SLACK = float((Path(__file__).parents[2] / 'data' / 's.txt').read_text()[8:])", "data/s.txt"),
}


@pytest.mark.parametrize("use", USES)
def test_whatever_a_check_reads_is_frozen_with_it_and_followed(course, mlkata, use):
    code, name = USES[use]
    bank = course.root.with_name("bank")
    (bank / name).parent.mkdir(exist_ok=True)
    (bank / name).write_text("SLACK = 0.0")
    (bank / "tests/hidden/first.py").write_text("from tests.hidden.slack import SLACK" * ("first import" in code))
    checks = bank / "tests/hidden/signs.py"
    edit(checks, "reference.flip(x))", "reference.flip(x), atol=SLACK)")
    checks.write_text(f"{SLACK}{code}\n{checks.read_text()}")
    mlkata("assign", "hw", "--update")
    hand_in(course, "ann", RIGHT | {"flip": "def flip(x):\n    return 0.5 - x"})
    (bank / name).write_text("SLACK = 1.0")
    grade(course, "hw")
    assert scores(course) == {"ann": 6}
    assert "signs.flip" in mlkata("assign", "hw", "--update").partition("Changed checks")[2].partition("\n")[0]
    assert scores(course) == {"ann": "ungraded"}
    grade(course, "hw")
    assert scores(course) == {"ann": 8}


def test_a_change_to_the_engine_is_one_too(course, tmp_path):
    hand_in(course, "ann")
    grade(course, "hw")
    copy = shutil.copytree(Path(package.__file__).parent, tmp_path / "engine/mlkata")

    def run(*arguments):
        command, environment = (
            [sys.executable, "-m", "mlkata", *arguments],
            os.environ | {"PYTHONPATH": str(copy.parent)},
        )
        return subprocess.run(command, cwd=course.root, env=environment, capture_output=True, text=True).stdout

    assert "0 run just now" in run("grade", "hw")
    edit(copy / "portable/expect.py", "1e-5", "2e-5")
    assert "ann,,12,ungraded" in run("export", "hw")
    assert "1 run just now" in run("grade", "hw")


@pytest.mark.parametrize(("exercise", "topic", "key"), [("largest", "sums", "tuple(x)"), ("flip", "signs", "x")])
def test_a_table_copied_from_feedback_earns_nothing(course, exercise, topic, key):
    table = {}
    for _ in range(12):
        hand_in(course, "ann", {exercise: f"def {exercise}(x):\n    return {table}.get({key}, 0)"})
        grade(course, "hw")
        assert scores(course) == {"ann": 0}
        text = html.unescape(re.sub(r"<[^>]+>", " ", page(course, "ann", topic)))
        shown = re.search(rf"expected (-?\d+).*? {exercise}\(([^)]*)\)", text, re.DOTALL)
        if not shown:
            break
        table[eval(key, {"x": eval(shown[2])})] = int(shown[1])
    assert len(table) >= 2, "feedback does give examples"
    assert not shown
