import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from mlkata.bank import Bank
from mlkata.learn.path import in_order, name_of, topic_of
from mlkata.learn.starters import starter
from mlkata.learn.tex import plain_mathematics
from mlkata.learn.workspace import Workspace

BANK = Bank.with_builtin()
RIDGE = BANK.topic("ridge")
OBJECTIVE = "return (np.sum((Phi @ theta - y) ** 2) + lam * theta @ theta) / 2"


def test_a_repeated_init_keeps_code_and_adds_topics(learner):
    learner.write("ridge", "return 'mine'")
    before = learner.file.read_bytes()
    assert learner.run("init", ".", "ridge", "svm")[0] == 0
    assert learner.run("init", ".", "ridge", "svm", "--notebook")[0] == 0
    assert learner.file.read_bytes() == before
    assert sorted(path.name for path in learner.root.glob("[a-z]*.*")) == ["ridge.py", "svm.ipynb"]


def test_commands_work_from_a_subfolder_and_explain_themselves_outside(learner, monkeypatch):
    monkeypatch.chdir("lessons")
    assert "ridge.ridge_objective" in learner.run("hint")[1]
    monkeypatch.chdir(learner.root.parent)
    assert "mlkata init FOLDER" in learner.run("hint")[2]
    assert "Usage" in learner.run()[1]


def test_hints_come_one_at_a_time(learner):
    hints = RIDGE.exercises["ridge_svd"].hints
    for revealed in (1, 2, 3, 3):
        printed = learner.run("hint", "ridge_svd")[1]
        assert [hint for hint in hints if hint in printed] == hints[:revealed]


def test_a_solution_needs_a_pass_or_an_explicit_request(learner):
    code, printed, errors = learner.run("solution", "ridge_objective")
    assert (code, printed) == (2, "")
    assert "--reveal" in errors
    assert "np.linalg.solve" in learner.run("solution", "ridge.ridge", "--reveal")[1]
    learner.write("ridge_objective", OBJECTIVE)
    printed = learner.run("solution", "ridge")[1]
    assert re.findall(r"^def (\w+)", printed, re.M) == ["ridge_objective"]
    assert printed.strip() in RIDGE.solution


def test_reset_restores_one_function_and_keeps_every_version(learner):
    learner.write("ridge_objective", OBJECTIVE)
    wanted = learner.file.read_text(encoding="utf-8")
    versions = []
    for body in ("return (1 +", 'text = """\ndef other():"""\nreturn 2'):
        learner.write("ridge_svd", body)
        versions.append(learner.file.read_bytes())
        assert learner.run("reset", "ridge_svd")[0] == 0
        assert learner.file.read_text(encoding="utf-8") == wanted
    versions.append(learner.file.read_bytes())
    learner.run("reset", "ridge")
    assert learner.file.read_text(encoding="utf-8") == starter(RIDGE, ".py")
    assert sorted(path.read_bytes() for path in (learner.root / "backups").iterdir()) == sorted(versions)
    assert json.loads(learner.run("check", "--json")[1])["score"] == 0


def test_reset_removes_every_definition_and_restores_a_deleted_one(learner):
    learner.file.write_bytes(
        b"\xef\xbb\xbfdef ridge(a):\r\n    return 1\r\nKEPT = 1\r\n@cache\r\ndef ridge(a): pass\r\n"
    )
    learner.run("reset", "ridge.ridge")
    learner.run("reset", "ridge_svd")
    stubs = RIDGE.stub.functions
    assert learner.file.read_text(encoding="utf-8") == f"KEPT = 1\n{stubs['ridge']}\n\n\n{stubs['ridge_svd']}\n"


def test_reset_in_a_notebook_touches_only_that_cell(learner):
    learner.run("init", ".", "ridge", "--notebook")
    path = learner.root / "ridge.ipynb"
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["source"].startswith("def "):
            cell["source"] = cell["source"].replace("raise NotImplementedError", "return 1").splitlines(keepends=True)
    path.write_text(json.dumps(notebook))
    learner.run("reset", "ridge_svd")
    changed = [new for old, new in zip(notebook["cells"], json.loads(path.read_bytes())["cells"]) if old != new]
    assert [cell["source"] for cell in changed] == [RIDGE.stub.functions["ridge_svd"]]


def test_prerequisites_come_first():
    order = in_order(BANK, BANK.names)
    assert len(order) == len(set(order)) == sum(len(topic.exercises) for topic in BANK.topics)
    for place, exercise in enumerate(order):
        assert set(BANK.topic(topic_of(exercise)).prerequisites(name_of(exercise))) <= set(order[:place])


def test_a_module_runs_the_lessons_data_example_on_the_learners_functions(learner):
    learner.run("init", ".", "em")
    path = learner.root / "em.py"
    example = path.read_text(encoding="utf-8").partition("\nif __name__")
    path.write_text(BANK.topic("em").solution + "".join(example[1:]), encoding="utf-8")
    assert "log-likelihood" in subprocess.run([sys.executable, path], capture_output=True, text=True).stdout


@pytest.mark.parametrize("topic", BANK.names)
def test_no_tex_is_left_in_a_lesson_in_the_terminal(learner, topic):
    code, printed, _ = learner.run("lesson", topic)
    assert code == 0
    assert re.findall(r"\\[a-zA-Z]{2,}|&\w+;", printed) == []


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\tfrac12\|\Phi\theta - y\|^2", "½‖Φθ − y‖²"),
        (r"\frac{a + b}{c - d}", "(a + b)/(c − d)"),
        (r"\frac1n \sum_i x_i", "(1/n) ∑ᵢ xᵢ"),
        (r"e^{-y f(x)} < \sqrt{1 - x}", "e^(−yf(x)) < √(1 − x)"),
        (r"\begin{pmatrix} 4 & 3 \\ 3 & 6 \end{pmatrix}", "(4, 3; 3, 6)"),
        (r"\unknown", r"\unknown"),
    ],
)
def test_mathematics_as_text(tex, text):
    assert plain_mathematics(tex) == text


def test_a_mistake_counts_once_until_it_is_made_afresh(learner):
    wrong = OBJECTIVE.removesuffix(" / 2")
    for body in (wrong, wrong, "return (", wrong, OBJECTIVE, wrong):
        learner.write("ridge_objective", body)
        learner.run("check", "ridge_objective")
    assert "2×  ridge.ridge_objective: leaving out both halves" in learner.run("progress")[1]


def test_progress_survives_a_kill_in_the_middle_of_a_write(learner):
    learner.run("hint", "ridge_svd")
    script = """
import sys
from mlkata.learn.workspace import Workspace
def exercises():
    yield "ridge.ridge_svd"
    yield from (f"filler.{n:0500}" for n in range(4000))  # more than SQLite's cache, so the file is written to
    print("midway", flush=True)
    sys.stdin.read()
Workspace.here().progress.start_again(exercises())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"midway\n"
        writer.kill()
    assert (learner.root / ".mlkata/progress.db").stat().st_size > 10**6
    assert {id: standing.hints for id, standing in learner.progress.standings().items()} == {"ridge.ridge_svd": 1}


def test_files_from_a_later_version_are_refused_and_left_alone(learner):
    learner.run("hint")
    path = learner.root / ".mlkata/progress.db"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    assert "later version" in learner.run("hint")[2]
    assert path.read_bytes() == before
    Workspace(learner.root).settings_file.write_text('{"format": 99}')
    assert "later version" in learner.run("init", ".")[2]
