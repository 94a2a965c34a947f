"""The audit passes a fresh topic, and each of its gates can fail."""

import json
import re
from pathlib import Path

import pytest

from mlkata.cli import main

HIDDEN, MISTAKES, SOLUTION = "tests/hidden/means.py", "tests/mistakes/means.py", "solutions/means.py"
PINNED = '''squared error."""
    expect_close(student.weighted_mean(x, weights), reference.weighted_mean(x, weights))'''


@pytest.fixture
def mlkata(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(arguments))
        captured = capsys.readouterr()
        return exit.value.code or 0, captured.out + captured.err

    return run


def edit(file, old, new):
    path = Path("bank", file)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_new_topic_passes_as_it_stands(mlkata):
    assert mlkata("new-topic", "means")[0] == 0
    code, output = mlkata("audit")
    assert (code, output.splitlines()[-1]) == (0, "The audit passes.")
    assert "of 3 mutants, 3 killed" in output
    assert Path("bank").stat().st_mode & 0o077 == 0


def test_hints_are_optional_only_in_a_private_bank(mlkata, monkeypatch):
    mlkata("new-topic", "means")
    edit("exercises/means.toml", '    "A weight of 2', '#    "A weight of 2')
    code, output = mlkata("audit", "--only", "complete")
    assert (code, "optional: no three hints for weighted_mean" in output) == (0, True)
    monkeypatch.setattr("mlkata.audit.complete.builtin_root", Path("bank").resolve)
    code, output = mlkata("audit", "--only", "complete")
    assert (code, "no three hints for weighted_mean" in output) == (1, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        (SOLUTION, "need not sum", "seldom sum", "out of date: run `mlkata build`"),
        (SOLUTION, "np.sum(weights)", "len(x)", "The solution fails means.mean_examples"),
        (SOLUTION, "    return", "    if len(x) > 19:\n        x = -x\n    return", "without `if len(x) > 19`"),
        ("exercises/means.toml", "points = 2", "points = two", "exercises/means.toml: Invalid value"),
        ("exercises/means.toml", "banned =", 'requires = ["rigde.ridge"]\nbanned =', "Did you mean 'ridge'?"),
        ("exercises/means.toml", "np.average", "np.tanh", "cannot ban np.tanh"),
        ("exercises/means.md", "\\frac", "\\frak{", "cannot typeset"),
        ("exercises/means.md", "## Worked", "```python\nweighted_mean(1)\n```\n## Worked", "the lesson's code fails"),
        ("tests/variants/loops/means.py", "total / weight", "total // weight", "loops/means.py fails weighted_mean"),
        (HIDDEN, "x.min() - 1e-4 <= mean <= x.max() + 1e-4", "True", "no well-formed answer fails mean_lies"),
        (HIDDEN, PINNED, 'squared error."""\n    as_number(student.weighted_mean(x, weights))', "returning 0 passes"),
        (HIDDEN, "as_number(student.weighted_mean(x, weights))", "student.weighted_mean(x, weights)", "breaks on a"),
        (HIDDEN, '/ Σ w."""', '/ Σ w."""\n    assert whole', "uses whole, which a handout lacks"),
        (HIDDEN, "@pin(", "@invariant(", "has no pinning check"),
        (
            MISTAKES,
            "np.mean(x)",
            "np.average(x, weights=weights) if len(x) > 99 else x @ weights / sum(weights)",
            "not caught",
        ),
        (MISTAKES, "np.mean(weights * x)", "sum(x) / len(x)", "mistakes were named"),
    ],
)
def test_each_gate_can_fail(mlkata, file, old, new, finding):
    mlkata("new-topic", "means")
    edit(file, old, new)
    code, output = mlkata("audit", "--seeds", "1")
    assert code == 1
    assert finding in output


def test_equivalent_mutant_must_be_real(mlkata):
    mlkata("new-topic", "means")
    Path("bank/tests/mistakes/means.toml").write_text('"weighted_mean: np.sum(weights) -> np.mean(weights)" = "Same."')
    code, output = mlkata("audit", "--only", "mutants")
    assert code == 1
    assert "is listed as equivalent, but is killed or gone" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new-topic"], "Give the new topic a name"),
        (["new-topic", "My Topic"], "cannot name a topic"),
        (["new-topic", "random"], "already uses it"),
        (["new-topic", "means"], "exists already"),
        (["new-topic", "--from", "rigde"], "Did you mean 'ridge'?"),
        (["audit", "mean"], "Did you mean 'means'?"),
        (["build", "--bank", "nowhere"], "is not a bank"),
    ],
)
def test_bad_input_gets_a_message(mlkata, arguments, message):
    mlkata("new-topic", "means")
    code, output = mlkata(*arguments)
    assert code == 2
    assert message in output


def test_fork_altered_as_the_guide_says_fails_the_public_solution(mlkata, bank):
    assert mlkata("new-topic", "--from", "ridge")[0] == 0
    for file in (
        "solutions/ridge.py",
        "reference/ridge.py",
        "tests/variants/ridge.py",
        "tests/variants/loops/ridge.py",
    ):
        path = Path("bank", file)
        start = r'(def generalized_ridge\(.*\n(?:    """[^"]*"""\n)?)'
        path.write_text(re.sub(start, r"\1    G = G.T @ G\n", path.read_text()))
    edit("solutions/ridge.py", "½λθᵀGθ", "½λ‖Gθ‖²")
    edit("tests/mistakes/ridge.py", "lam * G.T @ G", "lam * G")
    assert mlkata("build") == (0, "exercises/ridge.py written\n")
    code, output = mlkata("audit", "--seeds", "1", "--only", "complete", "fair", "sharp")
    assert code == 0, output
    public = str(bank.topic("ridge").path("solutions"))
    _, output = mlkata("check", public, "--bank", "bank", "--exercise", "generalized_ridge", "--json")
    (result,) = json.loads(output)["exercises"]
    assert (result["score"], result["mistake"]["id"]) == (0, "g_squared")
