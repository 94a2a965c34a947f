"""Nothing in somebody else's folder configures a command, and the user's own folders keep working."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import msgspec
import pytest

from mlkata.bank import Bank, scaffold
from mlkata.course.course import Course
from mlkata.course.create import create_course
from mlkata.learn.workspace import Workspace

RIGHT = "return (np.sum((Phi @ theta - y) ** 2) + lam * theta @ theta) / 2"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def ran(tmp_path):
    return tmp_path / "ran"


@pytest.fixture
def bank_at(ran):
    """Makes a copy of ridge that leaves a mark when it is imported."""

    def make(folder):
        scaffold.new_topic(folder, "ridge", Bank.with_builtin().topic("ridge"))
        with (folder / "tests/hidden/ridge.py").open("a") as checks:
            checks.write(f"\nopen({str(ran)!r}, 'w').close()\n")
        return folder

    return make


def unsealed(learner, folder, *banks):
    """A workspace as the first release made it, with one right answer."""
    learner.write("ridge_objective", RIGHT)
    shutil.copytree(learner.root, folder, ignore=shutil.ignore_patterns("seal"))
    (folder / ".mlkata/workspace.json").write_text(json.dumps({"format": 1, "banks": list(map(str, banks))}))
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("place", ["bank", "../bank"])
@pytest.mark.parametrize("spelling", ["{place}", "{folder}/{place}", "{resolved}", "/proc/self/cwd/{place}"])
def test_a_bank_that_came_with_the_folder_is_never_imported(
    learner, bank_at, ran, tmp_path, monkeypatch, place, spelling
):
    folder = tmp_path / "download/ann"
    unsealed(learner, folder, spelling.format(place=place, folder=folder, resolved=(folder / place).resolve()))
    bank_at((folder / place).resolve())
    before = contents(folder)
    code, _, errors = learner.run("check", folder / "ridge.py", "--exercise", "ridge_objective")
    assert code == 0
    assert "somebody else's" in errors
    for inside in (folder, folder / "lessons"):
        monkeypatch.chdir(inside)
        for command in ("check", "plot", "watch", "list", "hint", "lesson", "drill", "progress", "solution"):
            code, _, errors = learner.run(command)
            assert (code, errors.count("\n")) == (2, 1)
            assert "--bank" in errors
    monkeypatch.chdir(folder)
    assert learner.run("init", ".")[0] == 2
    assert not ran.exists()
    assert contents(folder) == before


def test_the_command_in_the_message_confirms_a_bank_until_the_folder_is_copied(
    learner, bank_at, ran, tmp_path, monkeypatch
):
    folder = unsealed(learner, tmp_path / "old katas", "bank")
    bank_at(folder / "bank")
    monkeypatch.chdir(folder)
    command = re.search("`mlkata (.*)`", learner.run("check")[2])[1]
    assert learner.run(*shlex.split(command))[0] == 0
    assert [path.name for path in folder.glob("*.py")] == ["ridge.py"]
    assert learner.run("check", "ridge_objective")[::2] == (0, "")
    ran.unlink()
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "old katas/copy", ignore=shutil.ignore_patterns("copy")))
    assert not Workspace.here().is_sealed
    (folder / ".mlkata/workspace.json").write_text('{"format": 1, "banks": ["bank"]}')
    monkeypatch.chdir(folder)
    assert learner.run("check")[0] == 2
    assert not ran.exists()


def test_an_old_workspace_keeps_a_bank_that_is_well_outside_it(learner, bank_at, ran, tmp_path, monkeypatch):
    folder = unsealed(learner, tmp_path / "old", bank_at(tmp_path / "bank"))
    monkeypatch.chdir(folder)
    assert learner.run("check", "ridge_objective")[::2] == (0, "")
    assert ran.exists()
    assert Workspace(folder).progress.standings()["ridge.ridge_objective"].status == "passed"


def test_a_copy_keeps_its_progress_without_a_home_and_a_move_keeps_its_seal(learner, tmp_path, monkeypatch):
    learner.run("hint")
    learner.write("ridge_objective", RIGHT)
    monkeypatch.chdir(shutil.copytree(learner.root, tmp_path / "copy"))
    assert Workspace(learner.root.rename(tmp_path / "moved")).is_sealed
    monkeypatch.setenv("HOME", str(tmp_path / "missing"))
    assert learner.run("check", "ridge_objective")[0] == 0
    assert Workspace.here().progress.standings()["ridge.ridge_objective"][:2] == ("passed", 1)


def test_forged_cases_change_no_verdict(learner, tmp_path, monkeypatch):
    learner.write("ridge_objective", "return 1.0")
    learner.run("check", "ridge_objective")
    (file,) = Workspace(learner.root).cases_folder.iterdir()
    kept = msgspec.msgpack.decode(file.read_bytes()) | {"version": "forged"}
    kept["recording"]["seed"] = 4242
    file.write_bytes(msgspec.msgpack.encode(kept))
    folder = shutil.copytree(learner.root, tmp_path / "ann")
    shutil.copytree(file.parent, folder / ".mlkata/cases")

    def seed(*arguments):
        return json.loads(learner.run("check", *arguments, "--exercise", "ridge_objective", "--json")[1])["seed"]

    assert seed() == 4242, "the forgery would not have worked anyway"
    monkeypatch.chdir(tmp_path)
    assert seed(folder) == 0
    monkeypatch.chdir(folder)
    assert seed() == 0


@pytest.mark.parametrize(
    "link", [".mlkata/progress.db", ".mlkata/.seal.partial", "lessons/ridge.html", "plots/ridge.png"]
)
def test_nothing_is_written_through_a_link(learner, tmp_path, monkeypatch, link):
    folder, victim = unsealed(learner, tmp_path / "ann"), tmp_path / "victim"
    victim.touch()
    (folder / link).parent.mkdir(exist_ok=True)
    (folder / link).unlink(missing_ok=True)
    (folder / link).symlink_to(victim)
    monkeypatch.chdir(folder)
    for command in ("check", "lesson ridge", "plot ridge", "init . ridge"):
        learner.run(*command.split())
    assert victim.read_bytes() == b""


def test_a_submission_in_a_course_is_no_workspace_course_or_bank(learner, bank_at, ran, tmp_path, monkeypatch):
    course = create_course(tmp_path / "course")
    folder = bank_at(unsealed(learner, course.submitted / "ann/hw1", "."))
    for name in ("mlkata.toml", "nbgrader_config.py"):
        shutil.copy(course.root / name, folder)
    monkeypatch.chdir(folder)
    before = contents(folder)
    assert Course.find().root == course.root
    assert learner.run("check", "ridge.py", "--exercise", "ridge_objective")[0] == 0
    for command in ("hint", "init .", "audit", "build"):
        code, _, errors = learner.run(*command.split())
        assert (code, "submissions" in errors) == (2, True)
    assert not ran.exists()
    assert contents(folder) == before


def test_the_current_folder_is_neither_imported_from_nor_obeyed(learner, ran, tmp_path):
    course = create_course(tmp_path / "course")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}

    def run(folder, command):
        arguments = [sys.executable, "-m", "mlkata", *command.split()]
        done = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    unsealed(learner, course.submitted / "bob/hw1")
    folder = unsealed(learner, course.submitted / "ann/hw1")
    for name in ("cyclopts", "multiprocessing", "pickle", "hypothesis", "nbgrader_config", "jupyter_config"):
        (folder / f"{name}.py").write_text(f"open({str(ran)!r}, 'w').close()\n")
    (folder / "matplotlibrc").write_text("no.such.key: 1\n")
    run(folder, "assign hw1 ridge.ridge_objective")
    run(folder, "grade hw1 --jobs 2")
    assert "no.such.key" not in run(folder, "plot ridge --file ridge.py")
    assert not ran.exists()


def test_check_says_when_a_strangers_code_is_not_confined(learner, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "fork")
    shutil.copy(learner.file, tmp_path)
    assert learner.run("check")[2] == ""
    assert "cannot be confined on this machine" in learner.run("check", tmp_path / "ridge.py")[2]
