"""nbgrader's own formgrader, served on loopback, on a course that we have graded."""

import csv
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from mlkata.bank import Bank
from mlkata.cli import main
from mlkata.course.assignment.create import assign
from mlkata.course.create import create_course
from mlkata.course.grade.run import grade
from mlkata.demo.handin import hand_in
from mlkata.demo.students import synthetic_class
from tests.grader.browser import opened

EXERCISES = ["ridge.ridge_objective", "ridge.ridge_gradient"]


@contextmanager
def formgrader(root, home):
    """The server's address and token."""
    folders = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root"]
    server = subprocess.Popen([sys.executable, "-m", "jupyter_server", *options], cwd=root, env=os.environ | folders)
    try:
        for _ in range(1200):
            assert server.poll() is None
            if text := "".join(path.read_text() for path in home.glob("RUNTIME/jpserver-*.json")):
                details = json.loads(text)
                yield details["url"], details["token"]
                return
            time.sleep(0.1)
        pytest.fail("the server did not start")
    finally:
        server.kill()
        server.wait()


def test_a_written_answer_marked_in_the_formgrader_reaches_export_and_feedback(browser, tmp_path, monkeypatch):
    course = create_course(tmp_path / "course", confine="if possible")
    assign(course, "hw", EXERCISES, written=True, seed=1)
    (student,) = synthetic_class(Bank.with_builtin(), EXERCISES, ["right"])
    work = student.work["ridge"]
    work.answers["ridge_objective"] = "def ridge_objective(Phi, y, theta, lam):\n    return -1.0"
    work.written = {"always_invertible": "It is positive definite. <script>alert(1)</script>"}
    hand_in(course.root, "hw", [student])
    grade(course, "hw", jobs=1)

    with (
        formgrader(course.root, tmp_path / "jupyter") as (url, token),
        opened(browser, f"{url}api/status?token={token}") as page,
    ):
        page.set_default_timeout(120_000)
        page.goto(f"{url}formgrader/gradebook/hw/ridge")
        page.click("text=Submission #1")
        page.wait_for_selector("text=smallest failing input")
        score = page.locator("input#written-always_invertible")
        with page.expect_response(lambda response: response.request.method == "PUT" and response.ok):
            score.fill("2.5")
            score.blur()
        comment = page.locator("textarea#written-always_invertible-comment")
        with page.expect_response(lambda response: response.request.method == "PUT" and response.ok):
            comment.fill(r"Why is $\lambda > 0$ needed?")
            comment.blur()
        page.screenshot(path=tmp_path / "formgrader.png", full_page=True)
        assert not [problem for problem in page.problems if problem.startswith("dialog")]

    monkeypatch.chdir(course.root)
    for command in ("export hw --output scores.csv", "report hw"):
        with pytest.raises(SystemExit) as exit:
            main(command.split())
        assert not exit.value.code
    (row,) = csv.DictReader((course.root / "scores.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["ridge.written-always_invertible"], row["score"], row["max_score"]) == ("2.5", "5.5", "11")
    with opened(browser, course.feedback / student.id / "hw/ridge.html") as page:
        assert page.inner_text("#total") == "5.5 / 11"
        assert page.locator("#written-always_invertible .comment math").is_visible()
