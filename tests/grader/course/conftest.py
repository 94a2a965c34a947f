import shutil

import pytest

from mlkata.cli import main
from mlkata.course.assignment.create import assign
from mlkata.course.course import Course
from mlkata.course.create import create_course
from tests.grader.course.classroom import BANK


@pytest.fixture(scope="session")
def course_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    for name, text in BANK.items():
        (folder / "bank" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "bank" / name).write_text(text)
    course = create_course(folder / "ml", banks=[folder / "bank"], confine="if possible")
    assign(course, "hw", ["sums", "signs"], written=True, seed=1)
    return folder


@pytest.fixture
def course(course_template, tmp_path):
    """`hw` is assigned from the tiny bank, which is beside the course."""
    shutil.copytree(course_template, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path / "ml")


@pytest.fixture
def twin(tmp_path_factory):
    """Copies a course as it stands."""

    def copy(course):
        folder = tmp_path_factory.mktemp("twin")
        shutil.copytree(course.root, folder / "ml", symlinks=True)
        return Course(folder / "ml")

    return copy


@pytest.fixture
def mlkata(course, monkeypatch, capsys):
    """Runs a command in the course, and returns what it printed."""
    monkeypatch.chdir(course.root)

    def run(*arguments, exits=0):
        with pytest.raises(SystemExit) as exit:
            main(list(arguments))
        printed = "".join(capsys.readouterr())
        assert (exit.value.code or 0) == exits, printed
        return printed

    return run
