"""Sending something again never costs a student what they had already handed in."""

import json
from pathlib import Path

import pytest

from tests.grader.lms.samples import PARTLY, RIGHT, ROSTER, download, saved, scores, worksheet

ENTROPY = "def entropy(labels):\n    return 0\n"
EARLY, LATE = "hw_a_ash_attempt_2020-03-01-10-00-00_", "hw_a_ash_attempt_2020-03-02-10-00-00_"


@pytest.fixture(autouse=True)
def roster(mlkata):
    mlkata("import", saved("roster.csv", ROSTER))


def anns(mlkata, name="hw1", code=0):
    mlkata("grade", name, "--jobs", "1", code=code)
    return scores(mlkata("export", name, code=code))["007"]


def handout(topic, **cells):
    notebook = json.loads(Path(f"release/hw2/{topic}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        cell["source"] = cells.get(grade_id.removeprefix("written-"), cell["source"])
    return json.dumps(notebook)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "sent",
    [
        [{f"{EARLY}ridge.py": RIGHT}, {f"{LATE}Thumbs.db": "x", f"{LATE}._ridge.py": "x", f"{LATE}ridge.py": RIGHT}],
        [{f"{EARLY}ridge.py": RIGHT, f"{EARLY}a.csv": "1"}, {f"{LATE}a.csv": "1"}],
        [{"ashann_1_10_ridge.py": RIGHT}, {"ashann_LATE_1_20_ridge-1.py": RIGHT}],
    ],
)
def test_a_late_attempt_that_adds_nothing_is_not_late_and_undoes_no_repair(sent, step, mlkata):
    for files in sent[::step]:
        mlkata("import", "hw1", download(files))
    assert anns(mlkata) == "6"
    assert not list(Path().glob("superseded/*/*/*"))
    next(Path("submitted/007/hw1").glob("ridge*.py")).write_text(PARTLY)
    for files in sent:
        mlkata("import", "hw1", download(files))
    assert anns(mlkata) == "2"


@pytest.mark.parametrize(("written", "standing"), [({}, "First."), ({"units_matter": "Second."}, "Second.")])
def test_a_notebook_of_stubs_replaces_no_answer(written, standing, course, mlkata):
    first = handout("ridge", ridge=RIGHT, units_matter="First.")
    second = {f"{LATE}ridge.ipynb": handout("ridge", **written), f"{LATE}information.py": ENTROPY}
    mlkata("import", "hw2", download({f"{EARLY}ridge.ipynb": first} | second))
    mlkata("grade", "hw2", "--jobs", "1")
    assert scores(mlkata("export", "hw2", "--zero", "unmarked"))["007"] == "4"
    assert standing in Path("autograded/007/hw2/ridge.ipynb").read_text()


def test_an_old_worksheet_does_not_date_new_files(mlkata):
    name = "Ann Ash_501_assignsubmission_file/ridge.py"
    old = worksheet((501, "Ann Ash", "Submitted", "Sunday, 1 March 2020, 10:00 AM"))
    mlkata("import", "hw1", download({name: PARTLY}), old)
    assert "new worksheet" in mlkata("import", "hw1", download({name: RIGHT}), old, code=1).out
    assert anns(mlkata, code=1) == ""
    mlkata("import", "hw1", worksheet((501, "Ann Ash", "Submitted", "Monday, 2 March 2020, 10:00 AM")))
    assert anns(mlkata) == "3"


def test_an_old_list_of_times_does_not_date_a_new_attempt(mlkata):
    times = saved("times.csv", "id,time\n007,2020-03-01 10:00\n")
    mlkata("import", "hw1", download({"007/ridge.py": PARTLY}))
    mlkata("import", "hw1", times)
    mlkata("import", "hw1", download({"007/ridge.py": RIGHT}))
    assert "earlier attempts" in mlkata("import", "hw1", times, code=1).out
    assert anns(mlkata, code=1) == ""


def test_a_repair_is_no_second_attempt_and_keeps_a_supplied_time(mlkata):
    mlkata("policy", "hw1", "--attempt", "best")
    mlkata("import", "hw1", download({"ashann_LATE_1_10_ridge.py": PARTLY, "ashann_LATE_1_11_scan.pdf": "%PDF"}))
    assert anns(mlkata, code=1) == ""
    mlkata("import", "hw1", saved("times.csv", "id,time\n007,2020-03-02 10:00\n"))
    Path("submitted/007/hw1/scan.pdf").unlink()
    assert anns(mlkata) == "1"


def test_one_members_time_is_the_groups(mlkata):
    mlkata("import", "hw1", download({"Red/ridge.py": RIGHT}), "--match", "Red=007", "--match", "Red=8")
    mlkata("import", "hw1", saved("times.csv", "id,time\n8,2020-03-02 10:00\n"))
    assert anns(mlkata) == "3"
