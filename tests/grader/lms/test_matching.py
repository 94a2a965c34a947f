"""Groups, corrections to a match, and changes to the class."""

import zipfile
from pathlib import Path

import pytest

from tests.grader.lms.samples import PARTLY, RIGHT, ROSTER, download, files_of, saved, scores, worksheet

TIME = "Sunday, 1 March 2020, 10:00 AM"


@pytest.fixture(autouse=True)
def roster(mlkata):
    mlkata("import", saved("roster.csv", ROSTER))


def holders(name="ridge.py"):
    return {path.split("/")[0]: text for path, text in files_of("submitted").items() if path.endswith(name)}


@pytest.mark.parametrize("title", ["Group", "Ryhmä"])
def test_a_moodle_group(title, mlkata):
    rows = [
        (11, "Ann Ash", "Ok", TIME, "Team_Red"),
        (12, "Bo Béck", "None", "-", "Blue"),
        (13, "Cy Cole", "Ok", TIME, "Team_Red"),
    ]
    files = download({"Team Red_12_assignsubmission_file/ridge.py": RIGHT})
    mlkata("import", "hw1", files, worksheet(*rows, middle=[title]))
    assert holders("group.txt") == {"007": "Team_Red", "9": "Team_Red"}
    mlkata("grade", "hw1", "--jobs", 1)
    assert scores(mlkata("export", "hw1", "--feedback", "pages.zip")) == {"007": "6", "8": "", "9": "6"}
    assert zipfile.ZipFile("pages.zip").namelist() == [
        "Team Red_12_assignsubmission_file/ridge-feedback.html",
        "9/ridge-feedback.html",
    ]
    mlkata("override", "hw1", "9", 1, "--reason", "Absent")
    mlkata("export", "hw1", "--feedback", "pages.zip")
    assert zipfile.ZipFile("pages.zip").namelist() == ["007/ridge-feedback.html", "9/ridge-feedback.html"]


def test_a_groups_number_is_not_that_of_a_participant_known_from_before(mlkata):
    mlkata("import", worksheet((12, "Bo Béck", "None", "-")))
    mlkata("import", "hw1", download({"Team Red_12_assignsubmission_file/ridge.py": RIGHT}), code=1)
    assert holders() == {}


@pytest.mark.parametrize(
    "name",
    [
        "team_red_4821_10_ridge.py",
        "hw_1_Team Red_attempt_2020-03-01-12-00-00_ridge.py",
        "55-88 - Team Red - Ann Ash - Mar 1, 2020 900 AM/ridge.py",
        "Team Red/ridge.py",
    ],
)
def test_a_list_of_groups_serves_any_download(name, mlkata):
    mlkata("import", saved("groups.csv", "user_id,group_name\n007,Team Red\n8,Team Blue\n9,Team Red\n"))
    mlkata("import", "hw1", download({name: RIGHT}))
    assert holders("group.txt") == {"007": "Team Red", "9": "Team Red"}


def test_a_canvas_group_is_noticed_and_its_members_are_remembered(mlkata):
    mlkata("import", saved("ids.csv", "id,canvas_user_id\n007,4821\n"))
    files = download({"teamred_4821_10_ridge.py": RIGHT})
    assert "Perhaps a group's" in mlkata("import", "hw1", files, code=1).out
    mlkata("import", "hw1", files, "--match", "teamred=007", "--match", "teamred=9")
    mlkata("import", "hw1", download({"teamred_4821_20_ridge.py": PARTLY}))
    assert (holders(), holders("group.txt")) == ({"007": PARTLY, "9": PARTLY}, {"007": "teamred", "9": "teamred"})


@pytest.mark.parametrize("attempt", ["latest", "best"])
def test_a_new_match_withdraws_the_work(attempt, mlkata):
    mlkata("policy", "hw1", "--attempt", attempt)
    mlkata("import", "hw1", download({"beckbo_2_5_ridge.py": PARTLY}))
    files = download({"annie_1_10_ridge.py": RIGHT})
    mlkata("import", "hw1", files, "--match", "annie=8")
    mlkata("grade", "hw1", "--jobs", 1)
    assert "annie (1) from 8" in mlkata("import", "hw1", files, "--match", "annie=007").out
    mlkata("grade", "hw1", "--jobs", 1)
    assert scores(mlkata("export", "hw1")) == {"007": "6", "8": "2", "9": ""}


def test_a_withdrawal_leaves_no_score_or_page(mlkata):
    files = download({"ashann_1_10_ridge.py": RIGHT})
    mlkata("import", "hw1", files)
    mlkata("grade", "hw1", "--jobs", 1)
    mlkata("import", "hw1", files, "--match", "ashann=9")
    mlkata("grade", "hw1", "--jobs", 1)
    assert scores(mlkata("export", "hw1")) == {"007": "", "8": "", "9": "6"}
    assert not files_of("feedback/007")


def test_loose_files_are_placed_or_fail_the_import(mlkata):
    files = download({"007_ridge.py": RIGHT, "007_utils.py": "", "007_report.pdf": "", "scan.pdf": ""})
    assert "name no student, so not imported (1): scan.pdf" in mlkata("import", "hw1", files, code=1).out
    mlkata("import", "hw1", files, "--match", "scan.pdf=007")
    assert files_of("submitted/007/hw1").keys() == {"007_ridge.py", "007_utils.py", "007_report.pdf", "scan.pdf"}


def test_anonymous_work_enrols_nobody(mlkata, course):
    sheet = saved(
        "s.csv", f'Identifier,Status,Grade,Maximum grade,Last modified (submission)\nParticipant 5,Ok,,6,"{TIME}"\n'
    )
    files = download({"Participant_5_assignsubmission_file/ridge.py": RIGHT})
    assert "Anonymous" in mlkata("import", "hw1", files, sheet, "--enrol", code=1).out
    assert "anonymous" in mlkata("import", sheet, code=2).err
    assert list(course.roster()) == ["007", "8", "9"]


def test_a_row_that_may_be_a_known_student_is_not_added(mlkata, course):
    more = saved("more.csv", "Email,Name\ncyril@example.edu,Cyril Cole\ndi@example.edu,Di Dunn\n")
    assert "Cyril Cole (cyril@example.edu) may be 9" in mlkata("import", more, code=1).out
    mlkata("import", more, "--match", "Cyril Cole=9")
    assert list(course.roster()) == ["007", "8", "9", "di@example.edu"]
    assert course.student("9").email == "cyril@example.edu"


def test_students_are_removed_only_when_asked(mlkata, course):
    assert "(2): 8, 9" in mlkata("import", saved("fewer.csv", "id\n007\n")).out
    mlkata("import", "--remove", "8", "nobody", code=2)
    assert len(course.roster()) == 3
    mlkata("import", "--remove", "8", "9")
    assert "have been removed (1): 8" in mlkata("import", "hw1", download({"8/ridge.py": RIGHT}), "roster.csv").out
    assert list(scores(mlkata("export", "hw1"))) == ["007"]
    assert "now back (2): 8, 9" in mlkata("import", "roster.csv").out
    assert Path("submitted/8/hw1/ridge.py").exists()
