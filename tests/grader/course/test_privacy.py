"""Who can open a course, also after it was copied, cloned or shared."""

import os
import shutil
import site
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from mlkata.bank import builtin_root
from mlkata.course.course import Course
from tests.grader.course.classroom import ABSOLUTE, hand_in
from tests.grader.course.own_work import write_notebook

GROUP = 54320
ANN, BOB, EVE = 54321, 54322, 54323


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_an_unzipped_course_is_private_again_and_works(course, mlkata, tmp_path):
    hand_in(course, "ann", written="Because.")
    (course.root / "superseded").mkdir()
    (course.root / "superseded/kept").touch()
    for path in sorted([course.root, *course.root.rglob("*")], reverse=True):
        path.chmod(0o755 if path.is_dir() else 0o644)
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    (course.root / ".gitignore").unlink()
    mlkata("grade", "hw")
    assert {mode(course.root / name) for name in ("", "superseded", "submitted", ".mlkata", "source")} == {0o700}
    assert mode(course.root / "gradebook.db") == 0o600
    assert "/submitted" in (course.root / ".gitignore").read_text()


def test_git_gets_no_work_or_secret_and_a_clone_works(course, mlkata, tmp_path, monkeypatch):
    hand_in(course, "ann", written="Because.")
    for command in ("grade hw", "report hw", "export --zero unmarked --output term.csv"):
        mlkata(*command.split())
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in ("init -q", "add -A", "commit -qm Start", "clone -q . ../clone"):
        subprocess.run([*git, *command.split()], check=True)
    cloned = {path.name for path in (tmp_path / "clone").iterdir()}
    assert cloned == {".git", ".gitignore", "mlkata.toml", "nbgrader_config.py", "source", "release"}
    monkeypatch.chdir(tmp_path / "clone")
    mlkata("assign", "hw", "sums", "signs")
    hand_in(Course(tmp_path / "clone"), "bob")
    mlkata("grade", "hw")
    assert "bob,8,8,graded" in mlkata("export", "hw")
    assert mode(tmp_path / "clone") == 0o700


def test_a_group_that_is_not_there_shares_nothing(course, mlkata):
    assert "no group called 'no-such-group'" in mlkata("course", ".", "--group", "no-such-group", exits=2)
    settings = course.root / "mlkata.toml"
    settings.write_text(settings.read_text().replace('group = ""', 'group = "no-such-group"'))
    course.root.chmod(0o2770)
    assert "So the course is not shared" in mlkata("export", "hw")
    assert mode(course.root) == 0o700


@pytest.fixture
def machine(course):
    """A copy of the course that belongs to ANN, and a way to run programs as any user."""
    if os.geteuid():
        pytest.skip("only root can act as other users")
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        pythons = (sys._base_executable, "/usr/bin/python{}.{}".format(*sys.version_info))
        usable = (each for each in pythons if not subprocess.run(["test", "-x", each], user=EVE).returncode)
        if not (python := next(usable, None)):
            pytest.skip("other users can run no Python here")
        subprocess.run([python, "-m", "venv", "--without-pip", folder / "env"], check=True, umask=0o022)
        paths = [str(builtin_root() / "grader"), *site.getsitepackages()]
        (next(folder.glob("env/lib/*/site-packages")) / "ours.pth").write_text("\n".join(paths))
        root = folder / "ml"

        def run(user, *command, exits=0):
            if command[0] in ("mlkata", "nbgrader"):
                command = (folder / "env/bin/python", "-m", *command)
            (home := folder / str(user)).mkdir(exist_ok=True)
            os.chown(home, user, user)
            done = subprocess.run(
                command,
                cwd=root,
                user=user,
                group=user,
                extra_groups=[] if user == EVE else [GROUP],
                umask=0o077 if user == BOB else 0o022,
                env={"HOME": str(home), "PATH": os.defpath},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            assert done.returncode == exits, done.stdout
            return done.stdout

        hand_in(course, "stu", written="Because.")
        write_notebook(course.source / "ps1")
        write_notebook(course.submitted / "stu/ps1")
        shutil.copytree(course.root, root)
        shutil.copytree(course.root.parent / "bank", folder / "bank")
        shutil.copytree(hand_in(course, "stu", ABSOLUTE, written="Because."), folder / "download/stu")
        subprocess.run(["chown", "-R", f"{ANN}:{ANN}", root], check=True)
        yield root, run


def test_a_group_shares_a_course_and_nobody_else_reads_it(machine):
    root, run = machine
    run(ANN, "mlkata", "grade", "hw")
    run(BOB, "cat", root / "mlkata.toml", exits=1)
    assert f"The group {GROUP} can" in run(ANN, "mlkata", "course", ".", "--group", str(GROUP))
    run(BOB, "mlkata", "import", "hw", "../download")
    run(BOB, "mlkata", "grade", "hw")
    run(BOB, "mlkata", "override", "hw", "stu", "2", "--exercise", "why", "--reason", "Half")
    run(BOB, "mlkata", "assign", "next", "signs")
    run(BOB, "mlkata", "report", "hw")
    run(BOB, "nbgrader", "generate_assignment", "ps1")
    run(BOB, "nbgrader", "autograde", "ps1")
    assert "stu,9,12,graded" in run(ANN, "mlkata", "export", "hw")
    run(ANN, "mlkata", "grade", "hw", "--force")
    run(ANN, "mlkata", "override", "hw", "stu", "11", "--reason", "Appeal")
    run(ANN, "mlkata", "assign", "next", "--update")
    run(ANN, "mlkata", "report", "hw")
    run(ANN, "nbgrader", "autograde", "ps1", "--force")
    assert "stu,,11,0,5,16" in run(BOB, "mlkata", "export", "--zero", "missing")
    files = [path for path in root.rglob("*") if path.is_file()]
    assert run(EVE, "cat", *files, exits=1).count("Permission denied") == len(files)
    assert "Only the owner" in run(BOB, "mlkata", "course", ".", "--group", "", exits=2)
    run(ANN, "mlkata", "course", ".", "--group", "")
    assert run(BOB, "cat", *files, exits=1).count("Permission denied") == len(files)
    run(ANN, "mlkata", "override", "hw", "stu", "10", "--reason", "Second appeal")
    run(ANN, "mlkata", "import", "hw", "../download")


def test_a_read_only_course_exports(machine):
    root, run = machine
    run(ANN, "mlkata", "grade", "hw")
    run(ANN, "chmod", "-R", "a-w", ".")
    before = {path: (path.stat().st_mtime_ns, mode(path)) for path in root.rglob("*")}
    assert "stu,8,12,unmarked" in run(ANN, "mlkata", "export", "hw", "--zero", "unmarked")
    assert "stu,,8," in run(ANN, "mlkata", "export", "--zero", "unmarked", exits=1)
    assert before == {path: (path.stat().st_mtime_ns, mode(path)) for path in root.rglob("*")}
