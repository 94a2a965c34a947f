"""Whatever happens in a term, no decision is lost and every view shows the one mark.

The model is written from the docs, and shares no code with the product.
"""

import csv
import html
import io
import json
import math
import os
import re
import shutil
import signal
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from mlkata.cli import main
from mlkata.course.course import Course
from mlkata.course.marks.store import Database
from tests.grader.course.classroom import (
    ABSOLUTE,
    PAST,
    RIGHT,
    edit,
    fresh_process,
    nbgrader,
    notebooks,
    stock_gradebook,
)

STUDENTS = ["ann", "bob"]
TOTALS = {RIGHT["total"]: 3, ABSOLUTE["total"]: 2}
WRITTEN = ["", "Because.", "Since."]
# What `average`, `largest` and `flip` earn, which every attempt has right.
THE_REST = {"average": 2, "largest": 1, "flip": 2}
students, days = st.sampled_from(STUDENTS), st.integers(0, 3)


def command(root, *arguments):
    here, printed = Path.cwd(), io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    os.chdir(root)
    try:
        with redirect_stdout(printed), redirect_stderr(errors := io.StringIO()), pytest.raises(SystemExit) as exit:
            main([str(each) for each in arguments])
    finally:
        os.chdir(here)
    assert exit.value.code in (None, 0, 1), errors.getvalue()
    printed.seek(0)
    return printed.read()


def killed_command(root, statements, arguments):
    """Dies without warning before its so-manieth SQL statement."""
    run, left = Database.run, iter(range(statements))

    def dying(self, *values):
        if next(left, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)
        return run(self, *values)

    Database.run = dying
    command(root, *arguments)


class Term(RuleBasedStateMachine):
    template = None

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        shutil.copytree(self.template, self.folder, dirs_exist_ok=True)
        self.root = self.folder / "ml"
        (self.folder / "roster.csv").write_text("id\n" + "\n".join(STUDENTS))
        self.run("import", self.folder / "roster.csv")
        self.run("policy", "hw", "--due", f"{PAST:%Y-%m-%d %H:%M} UTC")
        # Each student's attempts, as (code of `total`, written answer, time).
        self.attempts = {student: [] for student in STUDENTS}
        self.downloads = []
        # By (student, item, answer).
        self.decided = {}
        self.extensions = dict.fromkeys(STUDENTS, 0)
        self.percent, self.is_dropped, self.updates, self.is_graded = 0, False, 0, True

    def teardown(self):
        shutil.rmtree(self.folder)

    def run(self, *arguments):
        return command(self.root, *arguments)

    def answer(self, student, item):
        code, written, _ = self.attempts[student][-1] if self.attempts[student] else (None, None, None)
        return {"total": code, "why": written, "whole": (code, written)}[item]

    def expected(self, student):
        """The final score, or None."""
        given = {
            item: self.decided.get((student, item, self.answer(student, item))) for item in ("total", "why", "whole")
        }
        if given["whole"] is not None or not self.attempts[student]:
            return given["whole"]
        code, written, time = self.attempts[student][-1]
        late = math.ceil((time - PAST) / timedelta(days=1) - self.extensions[student])
        share = min(1, max(0, late) * self.percent / 100)
        if written and given["why"] is None and share < 1:
            return None
        total = TOTALS[code] if given["total"] is None else given["total"]
        return (total + (given["why"] or 0) + sum(THE_REST.values()) - THE_REST["flip"] * self.is_dropped) * (1 - share)

    def can_be_marked(self, student):
        return self.attempts[student] and self.decided.get((student, "whole", self.answer(student, "whole"))) is None

    @rule(
        student=students, code=st.sampled_from(list(TOTALS)), written=st.sampled_from(WRITTEN), hours=st.integers(1, 30)
    )
    def submit_or_resubmit_part(self, student, code, written, hours):
        earlier = self.attempts[student]
        time = (earlier[-1][2] if earlier else PAST - timedelta(hours=20)) + timedelta(hours=hours)
        folder = self.folder / f"download{len(self.downloads)}" / student
        folder.mkdir(parents=True)
        answers = RIGHT | {"total": f"# attempt {len(earlier)}\n{code}"} | ({"written-why": written} if written else {})
        for name, notebook in notebooks(Course(self.root), answers).items():
            if name == "sums.ipynb" or not earlier:
                (folder / name).write_text(json.dumps(notebook))
        (folder / "timestamp.txt").write_text(f"{time:%Y-%m-%d %H:%M} UTC")
        self.run("import", "hw", folder.parent)
        self.downloads.append(folder.parent)
        earlier.append((code, written, time))
        self.is_graded = False

    @precondition(lambda self: self.downloads)
    @rule(data=st.data())
    def import_an_old_download_again(self, data):
        self.run("import", "hw", self.downloads[data.draw(st.integers(0, len(self.downloads) - 1))])

    @rule()
    def grade(self):
        self.run("grade", "hw", "--jobs", "1")
        self.is_graded = True

    @rule(student=students, item=st.sampled_from(["total", "why", "whole"]), score=st.integers(0, 3))
    def override(self, student, item, score):
        self.grade()
        if item == "whole" or self.can_be_marked(student):
            self.run("override", "hw", student, score, "--reason", "Because", *["--exercise", item] * (item != "whole"))
            self.decided[student, item, self.answer(student, item)] = score

    @rule(student=students, score=st.integers(0, 4))
    def mark_in_the_formgrader(self, student, score):
        self.grade()
        if self.can_be_marked(student):
            with stock_gradebook(Course(self.root)) as gradebook:
                gradebook.find_grade("written-why", "sums", "hw", student).manual_score = score
                gradebook.db.commit()
            self.decided[student, "why", self.answer(student, "why")] = score

    @rule(student=students, days=days)
    def extend(self, student, days):
        self.run("extend", "hw", student, "--by", f"{days}d")
        self.extensions[student] = days

    @rule(percent=st.sampled_from([0, 25, 50]), is_dropped=st.booleans())
    def change_the_policy(self, percent, is_dropped):
        self.run("policy", "hw", "--late", f"{percent}%", "--drop" if is_dropped else "--restore", "flip")
        self.percent, self.is_dropped = percent, is_dropped

    @precondition(lambda self: self.updates < 2)
    @rule()
    def update_a_check(self):
        edit(self.folder / "bank/tests/hidden/sums.py", "Positive numbers add", "Positive numbers add, and add")
        self.run("assign", "hw", "--update")
        self.updates, self.is_graded = self.updates + 1, False

    @rule(statements=st.integers(10, 250))
    def kill_a_grader(self, statements):
        fresh_process(killed_command, self.root, statements, ["grade", "hw", "--jobs", "1", "--force"]).join()

    @invariant()
    def no_final_score_is_wrong_and_no_decision_is_lost(self):
        for row in csv.DictReader(io.StringIO(self.run("export", "hw"))):
            if self.is_graded or row["status"] != "ungraded":
                expected = self.expected(row["student_id"])
                assert (float(row["score"]) if row["score"] else None) == pytest.approx(expected, abs=0.011), row

    @precondition(lambda self: self.downloads)
    @rule()
    def every_view_agrees(self):
        self.grade()
        self.run("report", "hw")
        report, most = (
            html.unescape((self.root / "reports/hw.html").read_text(encoding="utf-8")),
            12 - 2 * self.is_dropped,
        )
        term = {row["student_id"]: row["hw"] for row in csv.DictReader(io.StringIO(self.run("export")))}
        nbgrader(self.root, "export")
        stock = {
            row["student_id"]: row["score"]
            for row in csv.DictReader((self.root / "grades.csv").read_text().split("\n"))
        }
        for row in csv.DictReader(io.StringIO(self.run("export", "hw"))):
            student, score = row["student_id"], row["score"]
            assert (term[student], stock[student]) == (score, score and str(float(score)))
            if not score:
                continue
            text = (self.root / "feedback" / student / "hw/sums.html").read_text(encoding="utf-8")
            assert words(text.partition('id="total"')[2].partition(">")[2]).startswith(f"{score} / {most}")
            assert re.search(rf"\b{student} (\S+ ){{0,3}}{score}\b", words(report))
            with stock_gradebook(Course(self.root)) as gradebook:
                submission = gradebook.find_submission("hw", student)
                shown = submission.score - submission.late_submission_penalty
                assert (shown, submission.max_score) == (pytest.approx(float(score)), most)


def words(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page).split())


@pytest.mark.parametrize("term", range(4))
def test_a_term(course_template, term, monkeypatch):
    monkeypatch.setattr(Term, "template", course_template)
    quick = settings(
        max_examples=int(os.environ.get("MLKATA_TERMS", 3)),
        stateful_step_count=30,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(term)(Term), settings=quick)
