import shutil

import pytest

from mlkata.cli import main
from mlkata.course.assignment.change import Changes
from mlkata.course.assignment.create import assign
from mlkata.course.course import Course
from mlkata.course.create import create_course
from mlkata.course.times import parse_time


@pytest.fixture(scope="session")
def lms_template(tmp_path_factory):
    course = create_course(
        tmp_path_factory.mktemp("lms") / "course", timezone="America/New_York", confine="if possible"
    )
    due = parse_time("2020-03-01 13:00 America/New_York")
    assign(course, "hw1", ["ridge.ridge_objective", "ridge.ridge"], changes=Changes(due, {"late_percent": 50}), seed=1)
    assign(course, "hw2", ["ridge.ridge", "information.entropy"], written=True, seed=1)
    return course.root


@pytest.fixture
def course(lms_template, tmp_path, monkeypatch):
    """The current folder: hw1 is worth 6 points, and loses half for each day after 1 March 2020, 1 pm."""
    monkeypatch.chdir(shutil.copytree(lms_template, tmp_path / "course"))
    return Course.find()


@pytest.fixture
def mlkata(course, capsys):
    """Runs a command in the course, requires its exit code, and returns what it printed."""

    def run(*arguments, code=0):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert (ended.value.code or 0) == code, printed.out + printed.err
        return printed

    return run
