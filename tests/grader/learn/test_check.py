import json
import os
import shutil
import subprocess
import sys

import pytest

from mlkata import practice
from mlkata.bank import Bank, builtin_root
from mlkata.judge import Launcher, Session, judge, record
from mlkata.render.json import to_json
from mlkata.submission import Outline, source_cells

DOUBLED = "return np.linalg.solve(Phi.T @ Phi + 2 * lam * np.eye(Phi.shape[1]), Phi.T @ y)"
OBJECTIVE = "return (np.sum((Phi @ theta - y) ** 2) + lam * theta @ theta) / 2"


def verdicts(printed):
    fields = ("status", "score", "mistake", "carried")
    return {exercise["name"]: [exercise[field] for field in fields] for exercise in json.loads(printed)["exercises"]}


def test_stubs_score_nothing_and_solutions_everything(learner):
    code, printed, _ = learner.run("check", "--json")
    assert (code, json.loads(printed)["score"]) == (1, 0)
    assert {verdict[0] for verdict in verdicts(printed).values()} == {"not_attempted"}
    learner.solve_all()
    code, printed, _ = learner.run("check")
    assert code == 0
    assert "8 of 8 exercises passed" in printed
    assert {standing.status for standing in learner.progress.standings().values()} == {"passed"}


def test_whole_and_single_checks_agree_with_the_judge(learner):
    learner.solve_all()
    learner.write("ridge", DOUBLED)
    learner.write("select_lambda", "return ridge(Phi, y, 1.0)[0]")
    bank = Bank.with_builtin()
    submission = {"ridge": source_cells("ridge.py", learner.file.read_bytes(), "ridge")}
    with Launcher("if possible") as launcher, Session(launcher, Outline(submission, {"ridge": []})) as session:
        graded = verdicts(to_json(judge(bank, [record(bank.topic("ridge"), 7)], session)))
    assert graded["ridge"][2]["id"] == "lambda_doubled"
    assert graded["ridge_with_intercept"][::3] == ["passed", ["ridge.ridge"]]

    printed = learner.run("check", "--json", "--seed", 7)[1]
    assert (verdicts(printed), json.loads(printed)["seed"]) == (graded, 7)
    for name in ("ridge", "ridge_with_intercept", "select_lambda"):
        assert verdicts(learner.run("check", "--json", "--seed", 7, "--exercise", name)[1]) == {name: graded[name]}


def test_memorising_the_kept_cases_fails_on_fresh_ones_and_the_failure_sticks(learner, monkeypatch):
    recorded = record(Bank.with_builtin().topic("ridge"), 0, ["ridge_objective"], mistakes=False)
    cases = [case for check in recorded.exercises["ridge_objective"].checks for case in check.cases]
    seen = {tuple(case.inputs[1].tolist()) for case in cases}
    learner.write("ridge_objective", f"if tuple(y.tolist()) not in {seen!r}:\n    return -1.0\n{OBJECTIVE}")
    assert learner.run("check", "ridge_objective", "--seed", 0)[0] == 0

    code, printed, _ = learner.run("check", "ridge_objective", "--json")
    seed = json.loads(printed)["seed"]
    assert code == 1
    monkeypatch.setattr(practice.Cases, "fresh", lambda *arguments: None)
    code, printed, _ = learner.run("check", "ridge_objective", "--json")
    assert (code, json.loads(printed)["seed"]) == (1, seed)
    assert learner.run("check", "ridge_objective", "--seed", seed)[0] == 1


def test_a_large_failing_input_is_shrunk(learner, monkeypatch):
    # The checks' fixed examples have two columns, so only a large recorded case shows this fault.
    learner.write("ridge_objective", f"if min(Phi.shape) > 2:\n    return 0.0\n{OBJECTIVE}")

    def length():
        (exercise,) = json.loads(learner.run("check", "ridge_objective", "--json", "--seed", 1)[1])["exercises"]
        return min(len(check["failure"]["calls"][0]["code"]) for check in exercise["checks"] if check["failure"])

    monkeypatch.setattr("mlkata.judge.shrinking._SECONDS", 5)
    monkeypatch.setattr(practice, "_TINY_DIGITS", 10**6)
    recorded = length()
    monkeypatch.setattr(practice, "_TINY_DIGITS", 0)
    assert length() < recorded


def test_a_damaged_cache_or_progress_file_does_not_stop_a_check(learner):
    learner.write("ridge_objective", OBJECTIVE)
    learner.run("check")
    for path in [*learner.root.glob(".mlkata/cases*/*"), learner.root / ".mlkata/progress.db"]:
        path.write_bytes(b"not what it was" * 100)
    code, printed, errors = learner.run("check", "ridge_objective", "--json")
    assert (code, json.loads(printed)["score"]) == (0, 2)
    assert "progress.db is damaged" in errors


def test_other_files_are_checked_anywhere_without_litter_or_credit(learner, tmp_path, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    shutil.copy(builtin_root() / "solutions/ridge.py", elsewhere / "homework 3.py")
    assert learner.run("check", elsewhere, "--exercise", "ridge")[0] == 0
    assert learner.progress.standings() == {}
    monkeypatch.chdir(elsewhere)
    assert learner.run("check", "--exercise", "ridge")[0] == 0
    assert learner.run("check", learner.root)[0] == 1
    assert os.listdir(elsewhere) == ["homework 3.py"]


def test_a_private_bank_is_remembered_and_its_changes_are_noticed(learner, tmp_path):
    bank = tmp_path / "bank"
    for name in ("exercises/@.toml", "exercises/@.md", "solutions/@.py", "reference/@.py", "tests/hidden/@.py"):
        (bank / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(builtin_root() / name.replace("@", "ridge"), bank / name.replace("@", "ours"))
    (bank / "tests/mistakes").mkdir()
    (bank / "tests/mistakes/ours.py").write_text("")
    assert "ours" in learner.run("list", "--bank", bank)[1]
    assert learner.run("init", ".", "ours", "--bank", bank)[0] == 0
    learner.file = learner.root / "ours.py"
    learner.write("ridge_objective", OBJECTIVE)
    assert learner.run("check", "ours.ridge_objective")[0] == 0
    assert "ours.ridge_objective or ridge.ridge_objective" in learner.run("check", "ridge_objective")[2]

    with (bank / "tests/hidden/ours.py").open("a") as checks:
        checks.write('\n@pin("ridge_objective", examples=[()])\ndef added(student, reference):\n    """Added."""\n')
        checks.write("    expect_close(student.ridge_objective(np.eye(1), np.ones(1), np.ones(1), 0.0), 0.0)\n")
    (exercise,) = json.loads(learner.run("check", "ours.ridge_objective", "--json")[1])["exercises"]
    assert (exercise["checks"][-1]["name"], exercise["status"]) == ("added", "passed")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check rigde", "Did you mean 'ridge'?"),
        ("check rigde.py", "Did you mean 'ridge.py'?"),
        ("check --topic rigde", "Did you mean 'ridge'?"),
        ("check --exercise ridge_sdv", "Did you mean 'ridge_svd'?"),
        ("check svm", "mlkata init . svm"),
        ("check --json --debug", "cannot go with"),
        ("check --seed -1", "--seed"),
        ("check lessons", "No exercise was found"),
        ("init . rigde", "Did you mean 'ridge'?"),
        ("init ridge.py", "is a file"),
        ("init . --bank lessons", "is not a bank"),
        ("list rigde", "Did you mean 'ridge'?"),
        ("hint nonsense_words", "mlkata list"),
        ("watch svm", "mlkata init . svm"),
        ("plot ridge --output picture.docx", "picture format"),
        ("drill fundations", "Did you mean 'foundations'?"),
        ("quiz ridge", "--students"),
        ("quiz ridge --students 2 --questions 99", "Ask for fewer"),
    ],
)
def test_unusable_input_exits_with_2_and_says_why(learner, arguments, message):
    code, printed, errors = learner.run(*arguments.split())
    assert (code, printed) == (2, "")
    assert message in errors


def test_narrow_output_fits_and_has_no_padding(learner, monkeypatch):
    learner.write("ridge", DOUBLED)
    monkeypatch.setenv("COLUMNS", "44")
    lines = learner.run("check")[1].splitlines()
    assert [line for line in lines if line != line.rstrip() or "\x1b" in line] == []
    assert [line.split()[:2] for line in lines if len(line) > 44] == [["try", "it"]]
    headline = lines.index(next(line for line in lines if line.startswith("✗")))
    assert lines[headline + 1].startswith("    The solution")


def test_it_works_without_fork_or_nbgrader_on_a_cp1252_console(learner):
    learner.write("ridge", DOUBLED)
    script = "import os, sys; del os.fork; sys.modules['nbgrader'] = None; from mlkata.cli import main; main()"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", script, "check"], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert "the matrix is Phi^T Phi + lambda I" in done.stdout.decode("cp1252")


def test_debug_stops_in_the_function_with_the_failing_input(learner):
    learner.write("ridge", f"size = len(y)\n{DOUBLED}")
    terminal = learner.terminal("check", "--debug")
    terminal.expect(r"lam = ([\d.]+)\s")
    shown = terminal.match[1]
    terminal.expect_exact("-> size = len(y)")
    terminal.sendline("p f'λ is {lam}'")
    terminal.expect_exact(f"λ is {shown}")
    terminal.sendline("q")
    terminal.read()
    assert terminal.wait() == 1
