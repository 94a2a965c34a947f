import os
import re
import subprocess
import sys

import pytest

from mlkata.bank import Bank
from mlkata.demo.folder import claimed
from mlkata.demo.students import HALF_MISTAKEN, repeated, synthetic_class
from mlkata.errors import UserError
from tests.grader.browser import chromium, opened

# Like Windows in every process that the demo starts, workers too.
NO_FORK = "import os\ndel os.fork\n"


def test_the_demo_runs_without_fork_on_a_cp1252_console_and_ends_with_the_report(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(NO_FORK)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-m", "mlkata", "demo", "my démo", "--students", "16"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="cp1252", timeout=600)
    assert (done.returncode, done.stderr) == (0, "")
    assert "14 graded, 1 held, 1 missing" in done.stdout
    assert re.search(r"^synthetic-002 +(\d+)\.00 / \1$", done.stdout, re.MULTILINE)
    assert "This looks like:" in done.stdout
    assert done.stdout.endswith("The class report is my démo/reports/hw1.html\n")

    with chromium() as browser, opened(browser, tmp_path / "my démo/reports/hw1.html", offline=True) as page:
        assert "synthetic-007 and synthetic-014" in page.inner_text("#pairs .pair summary")
        assert re.search(r"synthetic-003.*timed out", page.inner_text("#concerns"))
        assert "not a complete Jupyter notebook" in page.inner_text("#waiting")
        mistake = page.locator("#mistakes .group").first
        mistake.locator("summary").click()
        explanation = mistake.locator("summary").inner_text().splitlines()[-1]
        mistake.locator(".members a").first.click()
        assert explanation[1:] in page.inner_text("section:has(:target) .diagnosis")
        assert page.problems == []


def test_an_earlier_demo_is_replaced(tmp_path):
    for name in ("first", "second"):
        with claimed(tmp_path / "demo"):
            (tmp_path / "demo" / name).mkdir()
            (tmp_path / "demo" / name / "file").touch()
    assert [path.name for path in (tmp_path / "demo").glob("[!.]*")] == ["second"]


@pytest.mark.parametrize("was_demo", [False, True])
def test_a_folder_with_the_users_own_file_is_left_alone(tmp_path, was_demo):
    if was_demo:
        with claimed(tmp_path):
            (tmp_path / "mlkata.toml").touch()
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match=r"notes\.txt" if was_demo else "not an earlier demo"), claimed(tmp_path):
        pass
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="is a file"), claimed(tmp_path / "notes.txt"):
        pass


def test_a_synthetic_class_is_repeatable_distinct_and_half_mistaken():
    def made(seed):
        return list(synthetic_class(Bank.with_builtin(), ["ridge"], repeated(HALF_MISTAKEN, 60), seed))

    students = made(0)
    assert students == made(0) != made(1)
    answers = [answer for student in students for answer in student.work["ridge"].answers.values()]
    assert len(set(answers)) == len(answers)
    assert sum(bool(student.work["ridge"].faults) for student in students) == 30
