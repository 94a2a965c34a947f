"""Whatever the order of the downloads, every attempt is kept, complete and in its place."""

import itertools
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.course import Course
from tests.grader.lms.samples import PARTLY, RIGHT, ROSTER, download, files_of, saved, scores, work, worksheet

ENTROPY = "def entropy(labels):\n    return 0\n"
ANN = "Ann Ash_501_assignsubmission_file/"


@pytest.fixture(autouse=True)
def roster(mlkata):
    mlkata("import", saved("roster.csv", ROSTER))


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_order_of_imports_does_not_matter(order, mlkata):
    sent = [
        {"ashann_1_10_ridge.py": PARTLY, "ashann_1_11_information.py": ENTROPY, "ashann_1_12_utils.py": "a = 1"},
        {"ashann_1_20_information-1.py": ENTROPY + "\n", "ashann_1_21_utils-1.py": "a = 2"},
        {"ashann_LATE_1_30_ridge-1.py": RIGHT},
    ]
    for index in (*order, *order):
        mlkata("import", "hw2", download(sent[index]))
    second = {"information-1.py": ENTROPY + "\n", "utils-1.py": "a = 2"}
    assert work("submitted/007/hw2") == second | {"ridge-1.py": RIGHT}
    assert work("superseded/007/hw2/2") == second | {"ridge.py": PARTLY}
    assert work("superseded/007/hw2/1") == {"ridge.py": PARTLY, "information.py": ENTROPY, "utils.py": "a = 1"}
    flags = sorted(path.as_posix() for path in Path().glob("su*/**/submitted_*.txt"))
    assert flags == [
        "submitted/007/hw2/submitted_late.txt",
        *(f"superseded/007/hw2/{number}/submitted_on_time.txt" for number in (1, 2)),
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"all.py": RIGHT.replace("lam *", "2 *") + ENTROPY}, {"ridge.py": RIGHT}),
        ({"solution.py": ENTROPY}, {"solution.py": RIGHT}),
        ({"ridge.py": PARTLY + ENTROPY}, {"final.py": RIGHT}),
    ],
)
def test_topics_are_told_by_contents(first, second, mlkata):
    for number, files in enumerate((first, second), 1):
        mlkata("import", "hw2", download({f"ashann_1_{number}_{name}": text for name, text in files.items()}))
    mlkata("grade", "hw2", "--jobs", 1)
    assert scores(mlkata("export", "hw2"))["007"] == "4"
    assert any(ENTROPY in text for text in work("submitted/007/hw2").values())


def test_written_answers_outlast_a_resubmitted_module(mlkata):
    text = Path("release/hw2/ridge.ipynb").read_text(encoding="utf-8").replace("YOUR ANSWER HERE", "Because.")
    notebook = json.loads(text)
    notebook["cells"].insert(0, {"cell_type": "code", "source": RIGHT.replace("lam *", "2 *")})
    mlkata("import", "hw2", download({"ashann_1_1_ridge.ipynb": json.dumps(notebook)}))
    mlkata("import", "hw2", download({"ashann_1_2_ridge.py": RIGHT}))
    mlkata("grade", "hw2", "--jobs", 1)
    assert scores(mlkata("export", "hw2", code=1))["007"] == ""
    assert scores(mlkata("export", "hw2", "--zero", "unmarked"))["007"] == "4"


def test_a_whole_resubmission_keeps_only_the_helpers_that_it_uses(mlkata):
    first = {"ridge.py": PARTLY, "utils.py": "open('x.csv')", "x.csv": "1", "old.py": "", "scan.pdf": ""}
    mlkata("import", "hw1", download({f"007/{name}": text for name, text in first.items()}))
    mlkata("import", "hw1", download({"007/ridge.py": f"import utils\n{RIGHT}"}))
    assert work("submitted/007/hw1").keys() == {"ridge.py", "utils.py", "x.csv"}


@pytest.mark.parametrize("prefix", [ANN, "007/"])
def test_contents_that_were_replaced_do_not_come_back(prefix, mlkata):
    for text in (PARTLY, RIGHT, PARTLY):
        printed = mlkata("import", "hw1", download({f"{prefix}ridge.py": text}))
    assert "older attempt (1): 007" in printed.out
    assert (work("submitted"), work("superseded")) == ({"007/hw1/ridge.py": RIGHT}, {"007/hw1/1/ridge.py": PARTLY})


def test_times_order_attempts_across_sources(mlkata):
    sheet = worksheet((501, "Ann Ash", "Submitted", "Sunday, 1 March 2020, 10:00 AM"))
    mlkata("import", "hw1", download({f"{ANN}ridge.py": RIGHT}), sheet)
    mlkata("import", "hw1", download({"007/ridge.py": PARTLY, "007/timestamp.txt": "2020-03-01 09:00"}))
    assert work("submitted") == {"007/hw1/ridge.py": RIGHT}
    assert files_of("superseded")["007/hw1/1/timestamp.txt"].startswith("2020-03-01 14:00")
    mlkata("import", "hw1", download({"007/ridge.py": PARTLY, "007/timestamp.txt": "2020-03-01 11:00"}))
    assert work("submitted") == {"007/hw1/ridge.py": PARTLY}


def test_moodles_zips_are_ordered_by_when_they_were_made(mlkata):
    for day, text in ((5, RIGHT), (2, PARTLY)):
        mlkata("import", "hw1", download({zipfile.ZipInfo(f"{ANN}ridge.py", (2020, 3, day, 0, 0, 0)): text}))
    assert (work("submitted"), work("superseded")) == ({"007/hw1/ridge.py": RIGHT}, {"007/hw1/1/ridge.py": PARTLY})


def test_the_same_files_again_are_not_late(mlkata):
    for name in ("ashann_1_10_ridge.py", "ashann_LATE_1_20_ridge.py", "ashann_LATE_1_20_ridge.py"):
        mlkata("import", "hw1", download({name: RIGHT}))
    assert files_of("submitted/007/hw1").keys() == {"ridge.py", "submitted_on_time.txt"}


def test_the_best_attempt_in_one_download_can_count(mlkata):
    files = {
        "hw_bb_attempt_2020-03-01-12-00-00_ridge.py": RIGHT,
        "hw_bb_attempt_2020-03-01-12-30-00_ridge.py": PARTLY,
    }
    mlkata("import", "hw1", download(files))
    mlkata("policy", "hw1", "--attempt", "best")
    mlkata("grade", "hw1", "--jobs", 1)
    assert scores(mlkata("export", "hw1"))["8"] == "6"


@pytest.mark.parametrize("typed", ["", "Because: it shrinks."])
def test_blackboards_receipt_is_work_only_if_something_was_typed(typed, mlkata):
    for grade in ("Needs Grading", "6"):
        receipt = (
            f"Name: Bo Béck (bb)\r\nAssignment: hw\r\nCurrent Grade: {grade}\r\n\r\nSubmission Field:\r\n"
            f"{typed or 'There is no student submission text data for this assignment.'}\r\n\r\nComments:\r\n"
            "There are no student comments for this assignment.\r\n\r\nFiles:\r\n\tOriginal filename: ridge.py\r\n"
        )
        prefix = "hw_bb_attempt_2020-03-01-12-00-00"
        printed = mlkata("import", "hw1", download({f"{prefix}.txt": receipt, f"{prefix}_ridge.py": RIGHT}))
    assert "1 unchanged" in printed.out
    kept = files_of("submitted/8/hw1").get("blackboard_receipt.txt")
    assert typed in kept if typed else kept is None


@pytest.mark.parametrize("typed", ["<br>", "It shrinks.", '<img src="a.png">'])
def test_moodles_online_text_is_work_unless_it_is_empty(typed, mlkata):
    page = f"<!DOCTYPE html><html><body><p>{typed}</p></body></html>"
    files = {f"{ANN}ridge.py": RIGHT, "Ann Ash_501_assignsubmission_onlinetext/onlinetext.html": page}
    mlkata("import", "hw1", download(files))
    assert Path("submitted/007/hw1/onlinetext.html").exists() == (typed != "<br>")


def test_a_repair_outlasts_the_first_format_of_the_ledger(mlkata, course):
    sent = {"ridge.py": PARTLY, "timestamp.txt": "2020-03-01 10:00 UTC"}
    for name, text in (sent | {"ridge.py": RIGHT}).items():
        saved(f"submitted/8/hw1/{name}", text)
    hashed = files_hash({name: text.encode() for name, text in sent.items()})
    record = {"lms": "folder", "files_hash": hashed, "attempt": 0, "prefix": "", "time": None, "is_late": False}
    course.database.set_memo("lms", json.dumps({"format": 1, "imported": {"hw1": {"8": record}}}).encode())
    for _ in range(2):
        mlkata("import", "hw1", download({f"8/{name}": text for name, text in sent.items()}))
        assert work("submitted") == {"8/hw1/ridge.py": RIGHT}


def test_a_bad_file_leaves_the_others_unimported(mlkata, course):
    good = download({"007/ridge.py": RIGHT})
    more = saved("more.csv", "id,name\n10,Di Dunn\n")
    mlkata("import", "hw1", more, good, saved("cut.zip", "PK"), code=2)
    mlkata("import", "hw1", more, good, "--match", "nobody=8", code=2)
    assert (files_of("submitted"), list(course.roster())) == ({}, ["007", "8", "9"])
    assert not Path(".mlkata/importing").exists()


class Killed(BaseException):
    pass


@pytest.mark.parametrize("moves", range(6))
def test_the_next_command_finishes_a_killed_import(moves, mlkata, monkeypatch):
    mlkata("import", "hw1", download({"007/ridge.py": PARTLY, "8/ridge.py": PARTLY}))
    left, move = itertools.count(moves, -1), shutil.move

    def until_killed(*paths):
        if not next(left):
            raise Killed
        return move(*paths)

    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(shutil, "move", until_killed)
        mlkata("import", "hw1", download({"007/ridge.py": RIGHT, "8/ridge.py": RIGHT}))
    with Course.find().locked():
        assert work("submitted") == {"007/hw1/ridge.py": RIGHT, "8/hw1/ridge.py": RIGHT}
        assert work("superseded") == {"007/hw1/1/ridge.py": PARTLY, "8/hw1/1/ridge.py": PARTLY}
    assert "2 unchanged" in mlkata("import", "hw1", "download.zip").out
