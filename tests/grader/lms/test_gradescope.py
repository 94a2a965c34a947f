"""The autograder's own scripts, run in Gradescope's layout under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mlkata.course.course import Course
from mlkata.course.gradescope import build_autograder, running
from mlkata.judge import CannotConfine
from tests.grader.lms.samples import PARTLY, RIGHT

DUE = "2020-03-01T13:00:00.000000-05:00"


@pytest.fixture(scope="module")
def root(lms_template, tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    with zipfile.ZipFile(
        build_autograder(Course(shutil.copytree(lms_template, root.with_name("gs"))), "hw1")
    ) as archive:
        for member in archive.infolist():
            Path(archive.extract(member, root / "source")).chmod(member.external_attr >> 16 & 0o777)
    shutil.copy(root / "source/run_autograder", root)
    script(root, "source/setup.sh", PIP_NO_COMPILE="0")
    return root


def script(root, name, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PATH": path} | variables
    run = subprocess.run([root / name], cwd=root, env=environment, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    return run.stdout


def hand_in(root, source, name="ridge.py", time=DUE, users=()):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    (root / "submission" / name).write_text(source)
    metadata = {"id": 1, "created_at": time, "assignment": {"due_date": DUE, "total_points": "6.0"}, "users": users}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))


def graded(root, *arguments, **options):
    hand_in(root, *arguments, **options)
    printed = script(root, "run_autograder")
    return json.loads((root / "results/results.json").read_bytes()), printed


def test_hidden_inputs_wait_until_grades_are_published(root):
    results, printed = graded(root, RIGHT.replace("+ lam * np.eye", "+ 2 * lam * np.eye"), "Ridge (1).py")
    assert results["score"] == 2
    assert [(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [
        ("ridge.ridge_objective", 2, 2, "passed"),
        ("ridge.ridge", 0, 4, "failed"),
    ]
    assert "expected" not in json.dumps(results)
    assert "expected" in printed
    assert results["stdout_visibility"] == "after_published"


def test_lateness_comes_from_the_metadata(root):
    late = "2020-03-01T10:00:01.000000-08:00"
    assert graded(root, RIGHT, time=late)[0]["score"] == 3
    assert graded(root, RIGHT, time=late, users=[{"assignment": {"due_date": late}}])[0]["score"] == 6


def test_student_code_can_neither_read_the_bank_nor_write_results(root):
    (solution,) = root.glob("source/snapshot/banks/*/solutions/ridge.py")
    forged = root / "results/forged"
    results, _ = graded(root, f"{PARTLY}exec(open({str(solution)!r}).read())\nopen({str(forged)!r}, 'w')\n")
    assert results["score"] == 2
    assert results["output"].count("PermissionError") == 2
    assert not forged.exists()
    assert not list(root.glob("venv/**/solutions"))


def test_an_unreadable_file_is_explained(root):
    results, _ = graded(root, "{", "ridge.ipynb")
    assert results["output"].startswith("NOT GRADED. ridge.ipynb is not a complete")


def test_without_confinement_there_are_no_results(root, monkeypatch):
    hand_in(root, RIGHT)
    monkeypatch.delattr(os, "fork")
    with pytest.raises(CannotConfine):
        running.run(root)
    assert not (root / "results/results.json").exists()
