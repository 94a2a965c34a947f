"""`mlkata course` in an nbgrader course that is there already."""

import sqlite3
from contextlib import closing

import pytest

from mlkata.course.course import Course
from mlkata.course.stock.calls import create_gradebook
from tests.grader.course.classroom import hand_in, nbgrader
from tests.grader.course.own_work import configure, formgrader, write_notebook

CONFIG = "import helper\r\nc = get_config()\r\nc.CourseDirectory.course_id = 'théorie'\r\nc.Autograde.force = True"


@pytest.fixture
def theirs(tmp_path, mlkata, monkeypatch):
    (root := tmp_path / "theirs").mkdir()
    (root / "nbgrader_config.py").write_bytes(CONFIG.encode())
    (root / "helper.py").touch()
    create_gradebook(root / "gradebook.db")
    monkeypatch.chdir(root)
    return root


def test_it_keeps_its_settings_students_and_marks(theirs, mlkata):
    write_notebook(theirs / "source/ps1", essay="A model answer.")
    write_notebook(theirs / "submitted/ann/ps1", essay="Mine.")
    (theirs / ".gitignore").write_text("notes")
    api = formgrader(theirs)
    assert api.generate_assignment("ps1")["success"]
    assert api.autograde("ps1", "ann")["success"]
    with api.gradebook as gradebook:
        gradebook.find_student("ann").first_name = "Ann"
        essay = gradebook.find_grade("essay", "p", "ps1", "ann")
        essay.manual_score, essay.needs_manual_grade = 1.5, False
        gradebook.db.commit()
    before = (theirs / "gradebook.db").read_bytes()
    assert "nbgrader goes on grading ps1" in mlkata("course", ".", "--bank", "../bank")
    assert (theirs / "gradebook.db").read_bytes() == before
    assert (theirs / "nbgrader_config.py").read_bytes().startswith(CONFIG.encode())
    assert (theirs / ".gitignore").read_text().startswith("notes\n")
    mlkata("assign", "hw", "sums", "signs")
    hand_in(Course(theirs), "ann")
    nbgrader(theirs, "autograde", "hw")
    assert mlkata("export") == "student_id,name,hw,ps1,total,max_total\nann,Ann,8,6.5,14.5,15\n"
    assert "Removing existing" in nbgrader(theirs, "autograde", "ps1"), "their own `force` stands"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("c.CourseDirectory.db_url = 'postgresql:///marks'", "db_url must be"),
        ("c.CourseDirectory.db_url = 'sqlite:///other.db'", "db_url must be"),
        ("c.CourseDirectory.root = 'elsewhere'", "CourseDirectory.root is"),
        ("c.CourseDirectory.submitted_directory = 'in'", "submitted_directory must be 'submitted'"),
        ("c.Autograde.exporter_class = 'helper.Mine'", "needs it for itself"),
        ("import not_installed", "has an error"),
        ("", "nbgrader db upgrade"),
    ],
)
def test_what_it_cannot_work_with_is_refused_untouched(theirs, mlkata, line, cause):
    configure(theirs, line)
    if not line:
        with closing(sqlite3.connect(theirs / "gradebook.db")) as gradebook, gradebook:
            gradebook.execute("UPDATE alembic_version SET version_num = '724cde206c17'")
    before = {path: path.read_bytes() for path in theirs.iterdir() if path.is_file()}
    assert cause in mlkata("course", ".", exits=2)
    assert before == {path: path.read_bytes() for path in theirs.iterdir() if path.name != "__pycache__"}
