from datetime import UTC, datetime
from pathlib import Path

import pytest

from mlkata.course.lms.dates import read_time
from mlkata.errors import UserError
from tests.grader.lms.samples import RIGHT, ROSTER, download, files_of, saved, scores, worksheet

MOODLE = {"Ann Ash_501_assignsubmission_file/ridge.py": RIGHT, "Bo Béck_502_assignsubmission_file/ridge.py": RIGHT}
LATE = "Monday, 2 March 2020, 10:00 AM"


@pytest.mark.parametrize(
    "text",
    [
        "Dienstag, 3. März 2026, 22:15",
        "mardi 3 mars 2026, 22:15",
        "3 mars 2026 22 h 15",
        "martes, 3 de marzo de 2026, 22:15",
        "mar, 3 mar 2026, 10:15 p. m.",
        "terça-feira, 3 de março de 2026 às 22:15",
        "Dienstag, 3. März 2026, 10:15 PM",
        "вторник, 3 марта 2026, 22:15",
        "wtorek, 3 marca 2026, 22:15",
        "tiistaina 3. maaliskuuta 2026, 22.15",
        "2026年03月3日 星期二 22:15",
        "2026年03月03日 星期二 下午 10:15",
        "2026年 03月 3日(週二) 22:15",
        "2026年 03月 3日(火曜日) 22:15",
        "03.03.2026 22:15",
        "3/3/2026 10:15 PM",
        "3 March 2026 2215",
    ],
)
def test_a_time_in_any_language(text):
    assert read_time(text, "UTC") == datetime(2026, 3, 3, 22, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2/3/2026 10:15",
        "Montag, 3. März 2026, 22:15",
        "3 März 2026 10:15 PST",
        "3 listopada 2026 10:15",
        "3. März 2026",
    ],
)
def test_an_unclear_time_is_not_guessed(text):
    with pytest.raises(UserError):
        read_time(text, "UTC")


@pytest.fixture
def graded(mlkata):
    """Grades, and returns Ann's and Bo's scores."""
    mlkata("import", saved("roster.csv", ROSTER))

    def run(code=0):
        mlkata("grade", "hw1", "--jobs", 1, code=code)
        return [scores(mlkata("export", "hw1", code=code))[student] for student in ("007", "8")]

    return run


def test_an_extension_stands_until_a_newer_worksheet_takes_it_back(graded, mlkata):
    rows = [(501, "Ann Ash", "Submitted", LATE), (502, "Bo Béck", "Submitted", LATE)]
    first = worksheet(*rows, name="first.csv")
    mlkata("import", "hw1", download(MOODLE), first)
    assert graded() == ["3", "3"]
    extended = (501, "Ann Ash", f"Submitted - Extension granted until: {LATE}", LATE)
    assert "007 until 2020-03-02 10:00" in mlkata("import", "hw1", worksheet(extended, rows[1])).out
    mlkata("import", "hw1", first)
    assert graded() == ["6", "3"]
    mlkata("import", "hw1", worksheet(*[(*row[:2], "Submitted - Graded", LATE) for row in rows]))
    assert graded() == ["3", "3"]


@pytest.mark.parametrize(
    ("titles", "who", "until", "due", "time", "no"),
    [
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Abgabebeginn,Fällig,Ende,Bewertung,Bestwertung,a,b,c",
            "Teilnehmer/in",
            "Verlängertes Abgabeende bis: ",
            "Montag, 9. März 2020, 13:00",
            "Montag, 2. März 2020, 10:15",
            "Nein",
        ),
        (
            "Identifiant,Nom complet,Adresse de courriel,Statut,Début,Fin,Limite,Note,Note maximale,a,b,c",
            "Participant",
            "Prolongation accordée jusqu'au&nbsp;: ",
            "lundi 9 mars 2020, 13:00",
            "lundi 2 mars 2020, 10:15",
            "Non",
        ),
        (
            "识别码,名字,地址,状态,开始,结束,截止,成绩,最高分,a,b,c",
            "参与者",
            "延期到：",
            "2020年03月9日 星期一 13:00",
            "2020年03月2日 星期一 10:15",
            "否",
        ),
    ],
)
def test_a_localised_worksheet(titles, who, until, due, time, no, graded, mlkata, course):
    saved(
        "sheet.csv",
        f"{titles}\n"
        f'{who}501,Ann Ash,ann@example.edu,"Ok - {until}{due}",,,,,"7,50",Ok,"{time}",-\n'
        f'{who}502,Bo Béck,bo@example.edu,Ok,,"{due}",,,"7,50",{no},"{time}",-\n',
    )
    mlkata("import", "hw1", download(MOODLE), "sheet.csv")
    assert (graded(), list(course.roster())) == (["6", "6"], ["007", "8", "9"])
    assert "locked or overridden in its gradebook (1): 8" in mlkata("export", "hw1", "--into", "sheet.csv", code=1).err
    assert Path("sheet-hw1.csv").read_text().splitlines()[1:] == [f'{who}501,Ann Ash,ann@example.edu,"7,5",-']


def test_a_time_or_extension_that_cannot_be_read_leaves_the_score_open(graded, mlkata):
    sheet = worksheet((501, "Ann Ash", "Ok", "yesterday"), (502, "Bo Béck", "Ok - Extension granted until: May", LATE))
    assert "not known" in mlkata("import", "hw1", download(MOODLE), sheet, code=1).out
    assert graded(code=1) == ["", ""]


def test_times_can_be_supplied_afterwards_and_enrol_nobody(graded, mlkata, course):
    assert "No time is known" in mlkata("import", "hw1", download(MOODLE)).out
    assert graded(code=1) == ["", ""]
    times = saved("times.csv", "Username;When\na_ash;01.03.2020 12:59\nzz;2020-03-01 10:00\n")
    assert "not in this course (1): zz" in mlkata("import", "hw1", times, code=1).out
    mlkata("import", "hw1", worksheet((502, "Bo Béck", "Ok", LATE), (600, "Di Dunn", "No submission", "-")))
    assert (graded(), list(course.roster())) == (["6", "3"], ["007", "8", "9"])

    newer = worksheet((502, "Bo Béck", "Ok", "Friday, 6 March 2020, 10:00 AM"))
    assert "Handed in again" in mlkata("import", "hw1", newer, code=1).out
    assert "handed in again" in mlkata("export", "hw1", "--into", newer, code=1).err


def test_times_can_come_with_the_download(graded, mlkata):
    times = saved("times.csv", "id,name,uploaded_at\n007,Ann,2020-03-01 12:00\n8.0,Bo,2020-03-01 14:00\n")
    mlkata("import", "hw1", download({"007/ridge.py": RIGHT, "8/ridge.py": RIGHT}), times)
    assert graded() == ["6", "3"]


def test_a_wrong_zone_can_be_corrected(graded, mlkata):
    files = download({"007/ridge.py": RIGHT, "007/timestamp.txt": "2020-03-01 12:00"})
    for zone, stored in (("Europe/Berlin", "11:00"), ("America/Chicago", "18:00")):
        mlkata("import", "hw1", files, "--timezone", zone)
        assert files_of("submitted")["007/hw1/timestamp.txt"].startswith(f"2020-03-01 {stored}")


@pytest.mark.parametrize(
    "name",
    [
        "3301-88 - Ann Ash - Mar 6, 2020 9:47 PM/ridge.py",
        "3301-88 - 007 - Ann Ash- Mar 6, 2020 947 PM - ridge.py",
        "3301-88 - a_ash - Ann Ash - 6 March, 2020 9_47 PM - ridge.py",
        "3301-88 - Ash, Ann - 6 mars 2020 21 h 47/ridge.py",
        "3301-88 - Ann Ash - 2020-03-06 2147/ridge.py",
    ],
)
def test_brightspaces_names(name, graded, mlkata):
    mlkata("import", "hw1", download({name: RIGHT}))
    assert files_of("submitted/007/hw1") == {"ridge.py": RIGHT, "timestamp.txt": "2020-03-07 02:47:00.000000 UTC"}
