import os
from pathlib import Path

import pytest

from mlkata.submission.files import MAX_FILE_BYTES
from tests.grader.lms.samples import PARTLY, RIGHT, ROSTER, download, files_of, saved, scores, work


@pytest.fixture(autouse=True)
def roster(mlkata):
    mlkata("import", saved("roster.csv", ROSTER))


@pytest.mark.parametrize(
    "files",
    [
        {"007/ridge.py": RIGHT, "bb/ridge.py": PARTLY},
        {"class/007/hw1/ridge.py": RIGHT, "class/007/hw2/ridge.py": "", "class/8/hw1/ridge.py": PARTLY},
        {"Ann Ash.py": RIGHT, "ridge_bb.py": PARTLY, "__MACOSX/._bb.py": ""},
        {"hw1/ann@example.edu-hw1.py": RIGHT, "hw1/Béck_Bo/ridge.py": PARTLY},
    ],
)
@pytest.mark.parametrize("is_zip", [True, False])
def test_a_plain_folder(files, is_zip, mlkata):
    for name, text in files.items():
        saved(f"work/{name}", text)
    assert "Missing (1): 9" in mlkata("import", "hw1", download(files) if is_zip else "work").out
    found = {path.split("/")[0]: text for path, text in files_of("submitted").items()}
    assert found == {"007": RIGHT, "8": PARTLY}


def test_strangers_are_reported_and_can_be_matched_or_enrolled(mlkata):
    files = download({"ashannie_1_10_ridge.py": RIGHT, "newnat_9_11_ridge.py": PARTLY})
    # Canvas's number 9 is not the student whose id is 9.
    assert "Unmatched, so not imported (2): ashannie (1), newnat (9)" in mlkata("import", "hw1", files, code=1).out
    assert work("submitted") == {}
    mlkata("import", "hw1", files, "--match", "ashannie=007", "--enrol")
    assert work("submitted") == {"007/hw1/ridge.py": RIGHT, "9-2/hw1/ridge.py": PARTLY}
    mlkata("import", "hw2", files)
    assert Path("submitted/007/hw2/ridge.py").exists()


def test_namesakes_are_never_guessed(mlkata):
    mlkata("import", saved("more.csv", "id,name\n10,Ann Ash\n"))
    files = {f"{who}_assignsubmission_file/ridge.py": RIGHT for who in ("Ann Ash_1", "Cy Cole_2", "Cy Cole_3")}
    assert "Unmatched, so not imported (3)" in mlkata("import", "hw1", download(files), code=1).out


def test_importing_again_loses_nothing(mlkata):
    first = download({"ashann_1_10_ridge.py": PARTLY, "ashann_1_11_old.py": "x"}, "first.zip")
    mlkata("import", "hw1", first)
    Path("submitted/007/hw1/old.py").unlink()
    assert "1 unchanged" in mlkata("import", "hw1", first).out
    assert work("submitted") == {"007/hw1/ridge.py": PARTLY}

    assert "1 changed" in mlkata("import", "hw1", download({"ashann_1_20_ridge-1.py": RIGHT})).out
    assert "older attempt (1): 007" in mlkata("import", "hw1", first).out
    assert work("submitted") == {"007/hw1/ridge-1.py": RIGHT}
    assert work("superseded") == {"007/hw1/1/ridge.py": PARTLY}


def test_lateness_follows_the_lms(mlkata, course):
    for name, is_late in (("ashann_LATE_1_10_ridge.py", True), ("ashann_1_10_ridge.py", False)):
        mlkata("import", "hw1", download({name: RIGHT}))
        assert Path("submitted/007/hw1/submitted_late.txt").exists() == is_late


def test_a_topic_handed_in_at_an_earlier_attempt_is_kept(mlkata):
    prefix = "1-2 - Ann Ash - Mar {}, 2020 900 AM - "
    files = {
        prefix.format(day) + name: str(day) for day, name in enumerate(["information.py", "ridge.py", "Ridge2.py"], 1)
    }
    mlkata("import", "hw2", download(files))
    assert files_of("submitted/007/hw2") == {
        "information.py": "1",
        "Ridge2.py": "3",
        "timestamp.txt": "2020-03-03 14:00:00.000000 UTC",
    }


def test_times_without_a_zone_are_refused_when_lateness_depends_on_them(mlkata):
    saved("mlkata.toml", Path("mlkata.toml").read_text().replace("America/New_York", ""))
    files = download({"hw_bb_attempt_2020-03-01-13-30-00_ridge.py": RIGHT})
    assert "--timezone" in mlkata("import", "hw1", files, code=2).err
    mlkata("import", "hw1", files, "--timezone", "Asia/Shanghai")
    assert files_of("submitted/8/hw1")["timestamp.txt"].startswith("2020-03-01 05:30")


def test_odd_names_stay_in_the_students_folder_and_forge_nothing(mlkata, course):
    names = [
        "../../../escaped.py",
        "timestamp.txt",
        "SUBMISSION_SECRET.txt",
        "a",
        "a/b.py",
        "x" * 300 + ".py",
        "\x1b[2J.py",
    ]
    before = set(course.root.parent.rglob("*"))
    mlkata("import", "hw1", download({f"Ann Ash_1_assignsubmission_file/{name}": "" for name in names}, "../d.zip"))
    made = {path for path in set(course.root.parent.rglob("*")) - before if path.is_file() and path.name != "d.zip"}
    assert len(made) == 5
    assert all(path.is_relative_to(course.submitted / "007/hw1") and path.suffix != ".txt" for path in made)


def test_work_that_cannot_be_imported_is_held_and_stops_nobody(mlkata):
    saved("work/007/ridge.py", RIGHT)
    os.truncate(saved("work/007/video.mp4", ""), MAX_FILE_BYTES + 1)
    os.truncate(saved("work/8/ridge.ipynb", ""), MAX_FILE_BYTES + 1)
    Path("work/9").mkdir()
    Path("work/9/ridge.py").symlink_to("../007/ridge.py")
    assert "Will be held (2): 8: ridge.ipynb is larger" in mlkata("import", "hw1", "work", code=1).out
    mlkata("policy", "hw1", "--undated", "on-time")
    mlkata("grade", "hw1", "--jobs", 1, code=1)
    exported = mlkata("export", "hw1", code=1)
    assert scores(exported) == {"007": "6", "8": "", "9": ""}
    assert "9: ridge.py is a link" in exported.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a roster"),
        (["download.zip"], "Say which assignment"),
        (["hw11", "download.zip"], "Did you mean 'hw1'"),
        (["hw1", "nowhere.zip"], "no file or folder called"),
        (["hw1", "download.zip"], "anonymous"),
        (["hw1", "cut.zip"], "not a complete zip"),
        (["hw1", "source/hw1"], "holds no student's work"),
    ],
)
def test_bad_usage_is_explained(arguments, message, mlkata):
    download({"anon_x7Yz1_55_ridge.py": RIGHT})
    saved("cut.zip", "PK")
    assert message in mlkata("import", *arguments, code=2).err
