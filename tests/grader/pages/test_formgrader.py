"""nbgrader's own formgrader, served on loopback, on a course that we have graded."""

import csv
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from mlkata.bank import Bank
from mlkata.bank.manifest import Criterion
from mlkata.cli import main
from mlkata.course.assignment.create import assign
from mlkata.course.create import create_course
from mlkata.course.grade.run import grade
from mlkata.demo.handin import hand_in
from mlkata.demo.students import synthetic_class
from tests.grader.browser import opened
from tests.grader.pages.pictures import PICTURE, WIDTH

EXERCISES = ["ridge.ridge_objective", "ridge.ridge_gradient"]
ANSWER = rf"""It is positive definite if \( \lambda > 0 \). <script>alert(1)</script>

![image.png]({PICTURE})

\begin{{align}} v^\top A v &= \|\Phi v\|^2 \\ &+ \lambda \|v\|^2 \end{{align}} and so $$\frac{{1}}{{\lambda}}$$"""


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
    assignment = course.assignment("hw")
    rubric = [Criterion("definite", 2, r"Shows $v^\top A v > 0$."), Criterion("concludes", 1)]
    assignment.items[2] = replace(assignment.item("always_invertible"), rubric=rubric)
    assignment.save()
    (student,) = synthetic_class(Bank.with_builtin(), EXERCISES, ["right"])
    work = student.work["ridge"]
    work.answers["ridge_objective"] = "def ridge_objective(Phi, y, theta, lam):\n    return -1.0"
    work.written = {"always_invertible": ANSWER}
    del work.answers["ridge_gradient"]
    hand_in(course.root, "hw", [student])
    (course.submitted / student.id / "hw/gradient.txt").write_text("def ridge_gradient(Phi, y, theta, lam):\n    ...")
    grade(course, "hw", jobs=1)

    with (
        formgrader(course.root, tmp_path / "jupyter") as (url, token),
        opened(browser, f"{url}api/status?token={token}") as page,
    ):
        page.set_default_timeout(120_000)
        page.goto(f"{url}formgrader/gradebook/hw/ridge")
        page.click("text=Submission #1")
        page.wait_for_selector("text=smallest failing input")
        answer = page.locator(".nbgrader_cell:has(input#written-always_invertible)")
        assert answer.locator("img").evaluate("img => img.naturalWidth") == WIDTH
        assert [formula.is_visible() for formula in answer.locator("math").all()] == [True] * 3
        assert page.locator(".inner_cell math").first.is_visible()
        assert "gradient.txt may hold one" in page.inner_text(".alert-warning")
        assert page.locator(".rubric math").is_visible()
        given = {"written-always_invertible": "2.5", "written-units_matter": "0", "check-ridge_gradient": "3"}
        for cell, points in given.items():
            with page.expect_response(lambda response: response.request.method == "PUT" and response.ok):
                page.fill(f"input#{cell}", points)
                page.locator(f"input#{cell}").blur()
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
