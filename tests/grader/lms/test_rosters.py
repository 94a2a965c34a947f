import pytest
from openpyxl import Workbook

from mlkata.course.roster import Student
from tests.grader.lms.samples import saved

ROSTER = 'id,first name,last name,email\n007,Ann,Ash,ann@example.edu\n"a,b[1]",Bo,Béck,\n'
STUDENTS = [Student("007", "Ann", "Ash", "ann@example.edu"), Student("a,b[1]", "Bo", "Béck")]


@pytest.mark.parametrize(
    "text",
    [
        ROSTER,
        "\ufeff" + ROSTER.replace("\n", "\r\n"),
        ROSTER.replace("\n", "\r"),
        f"Class list, spring\n\n{ROSTER},,,\n\n",
        "sep=;\nID;First Name;LAST_NAME;E-mail\n007;Ann;Ash;ann@example.edu\n;;;\na,b[1];Bo;Béck;\n",
        'Email\tStudent\tStudent ID\nann@example.edu\tAsh, Ann\t="007"\n\tBéck, Bo\ta,b[1]\n',
        'student_id, name, email\n\'007, Ann Ash\u00a0, ann@example.edu\n"a,b[1]", Bo Be\u0301ck\n',
        ROSTER + ROSTER,
        f"{ROSTER}Total: 2 students\n---\n",
    ],
)
def test_a_roster_is_read_however_it_was_saved(text, mlkata, course):
    mlkata("import", saved("roster.csv", text))
    assert list(course.roster().values()) == STUDENTS
    assert "0 students added, 2 already known" in mlkata("import", saved("again.csv", ROSTER)).out


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        (ROSTER, "cp1252", "not UTF-8 text (see line 3)"),
        ("PK\x03\x04", "utf-8", "not a complete zip"),
        ("Name,ID\nAnn,Teilnehmer/in5\n", "utf-8", "Moodle's worksheet"),
        ("007,Ann Ash\n", "utf-8", "Add a header row"),
        ("id,name\n", "utf-8", "lists no students"),
        ("id,name\n1,Ann Ash\n1,Bo Beck\n", "utf-8", "rows 2 and 3 give '1' to different students"),
        ("id,name\n1,Ash, Ann\n", "utf-8", "row 2 has more cells"),
        ('id,name\n1,"Ann\n2,Bo\n3,Cy\n', "utf-8", "quote unclosed"),
        ("id,name\n1,Ann\n2.02101E+11,Bo\n", "utf-8", "row 3: a spreadsheet has rounded"),
        ("id,name\n1,Ann\n..,Bo\n", "utf-8", "cannot be a student's id"),
    ],
)
def test_an_unclear_roster_adds_nobody(text, encoding, message, mlkata, course):
    assert message in mlkata("import", saved("roster.csv", text, encoding), code=2).err
    assert course.roster() == {}


def test_namesakes_and_shared_addresses_stay_apart(mlkata, course):
    mlkata("import", saved("a.csv", "id,name,email\n1,Li Wei,none@example.edu\n"))
    mlkata("import", saved("b.csv", "id,name,email\n2,Li Wei,none@example.edu\n"))
    assert list(course.roster()) == ["1", "2"]


def test_ids_that_a_spreadsheet_stripped_of_zeros_are_recognised(mlkata, course):
    mlkata("import", saved("a.csv", "id,name\n007,Ann Ash\n"))
    mlkata("import", saved("b.csv", "id,name\n7,Ann Ash\n"))
    assert list(course.roster()) == ["007"]


def test_an_unusual_id_column_can_be_named(mlkata, course):
    printed = mlkata("import", saved("a.csv", "Matrikel;Name\n5;Ann\n;Bo\n"), "--id-column", "matrikel", code=1)
    assert list(course.roster()) == ["5"]
    assert "no id (1): Bo" in printed.out


def test_a_workbook_with_ids_as_numbers(mlkata, course):
    book = Workbook()
    for row in (["Class list"], [], ["Student ID", "Name"], [7, "Ann Ash"], [202100000001.0, "Bo Béck"], ["x1", "Cy"]):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.create_sheet("Notes").append(["Nothing here"])
    book.save("roster.xlsx")
    mlkata("import", "roster.xlsx")
    assert list(course.roster()) == ["007", "202100000001", "x1"]
    book.active.append([10**17, "Di Dunn"])
    book.save("roster.xlsx")
    assert "rounded" in mlkata("import", "roster.xlsx", code=2).err
