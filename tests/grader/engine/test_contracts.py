"""Topics that are a solution and a contract, and the two tiers of checks."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlkata.bank import Bank, scaffold
from mlkata.cli import main
from mlkata.errors import BankError
from mlkata.judge import Session, judge, record
from mlkata.judge.runners import outline_of
from mlkata.portable.result import CheckResult
from mlkata.portable.scoring import partial_credit

STATISTICS = '''
"""Statistics."""

import numpy as np

from mlkata.authoring import Contract, features, labels, positive, probabilities, targets

contract = Contract(X=features("n d"), y=targets("n"), groups=labels("n"), p=probabilities("k"), lam=positive())


@contract.assumes("standardise")
def varies(X):
    """No column is constant."""
    return np.ptp(X, axis=0).all()


def standardise(X):
    """Give each column mean 0 and population variance 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


def shrunk_mean(y, lam):
    """Return sum(y) / (n + lam)."""
    return y.sum() / (len(y) + lam)


def centred(y):
    """Subtract the mean."""
    return y - y.mean()


def group_sizes(groups):
    """Return how often each label occurs, in the order of the labels."""
    return np.unique(groups, return_counts=True)[1]


def entropy(p):
    """Return the entropy in nats, with 0 log 0 = 0."""
    return -np.sum(p[p > 0] * np.log(p[p > 0]))


def variance(y):
    """Return the population variance."""
    return np.mean((y - y.mean()) ** 2)
'''


def bank_of(root, source):
    (root / "solutions").mkdir(exist_ok=True)
    (root / "solutions/stats.py").write_text(source)
    return Bank([root])


@pytest.fixture(scope="module", params=[1, 2])
def answer(request, tmp_path_factory, launcher):
    bank = bank_of(tmp_path_factory.mktemp("bank"), STATISTICS)
    topic = bank.topic("stats")
    cases = record(topic, seed=request.param)

    def grade(name, body):
        header = f"def {name}({', '.join(topic.parameters(name))}):"
        source = f"import math\nimport numpy as np\n{header}\n{textwrap.indent(body, '    ')}\n"
        with Session(launcher, outline_of("stats", source, topic.exercises)) as session:
            return judge(bank, [cases.only([name])], session).exercises[0]

    return grade


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("standardise", "Z = X - X.mean(0)\nreturn Z / np.sqrt((Z * Z).mean(0))"),
        ("standardise", "return [[(v - c.mean()) / c.std() for v, c in zip(row, X.T)] for row in X]"),
        ("shrunk_mean", "return np.linalg.solve([[len(y) + lam]], [math.fsum(y)])[0]"),
        ("centred", "return (np.eye(len(y)) - 1 / len(y)) @ y"),
        ("group_sizes", "return [list(groups).count(g) for g in sorted(set(groups))]"),
        ("entropy", "return sum(q * math.log2(1 / q) for q in p if q) * math.log(2)"),
        ("entropy", "return -np.sum(p * np.log(p + 1e-12))"),
        ("variance", "return np.var(y)"),
        ("variance", "return ((y[:, None] - y) ** 2).mean() / 2"),
    ],
)
def test_other_right_answers_pass(answer, name, body):
    assert answer(name, body).status == "passed"


@pytest.mark.parametrize(
    ("name", "body", "edge"),
    [
        ("standardise", "return (X - X.mean(0)) / np.maximum(X.std(0), 1e-3)", "small_values"),
        ("shrunk_mean", "return y.sum() / (len(y) + min(lam, 1000))", "high_end"),
        ("shrunk_mean", "return y[:100].sum() / (len(y) + lam)", "many_rows"),
        ("centred", "out = y.copy()\nout[:] = y - y.mean()\nreturn out", "integer_dtype"),
        ("centred", "return np.round(y - y.mean(), 6)", "small_values"),
        ("centred", "return np.clip(y - y.mean(), -1000, 1000)", "large_values"),
        ("group_sizes", "return np.bincount(groups)", "odd_labels"),
        ("entropy", "return -np.sum(p * np.log(p))", "zero_probability"),
        ("variance", "return np.var(y, ddof=1) * (len(y) - 1) / len(y)", "one_row"),
    ],
)
def test_a_fault_in_a_corner_costs_a_quarter_at_most(answer, name, body, edge):
    result = answer(name, body)
    assert 0.75 <= result.score / result.max_score < 1
    assert f"{name}_{edge}" in [check.name for check in result.checks if check.failure]


def test_an_ordinary_failure_is_shown_before_a_corner(answer):
    result = answer("variance", "return np.var(y, ddof=1)")
    assert (result.score, result.first_failure.tier) == (0, "core")


def test_an_edge_that_is_assumed_away_is_not_checked(answer):
    names = [check.name for check in answer("standardise", "return X").checks]
    assert "standardise_offset_values" in names
    assert not {"standardise_constant_column", "standardise_one_row"} & set(names)


@settings(derandomize=True)
@given(*[st.lists(st.booleans(), min_size=1, max_size=12)] * 4)
def test_right_on_ordinary_inputs_beats_any_answer_that_is_not(core, edges, other_core, other_edges):
    def score(core, edges):
        tiers = [("core", core), ("edge", edges)]
        status = {True: "passed", False: "failed"}
        return partial_credit(4, [CheckResult("", "", "pin", status[ok], None, t) for t, oks in tiers for ok in oks])

    right = score([True] * len(core), edges)
    assert right >= 3 > score([*other_core, False], other_edges)
    assert (right == 4) == all(edges)


def test_a_stub_states_the_contract_and_hides_it(tmp_path):
    stub = bank_of(tmp_path, STATISTICS).topic("stats").stub.module()
    assert "mlkata" not in stub
    assert "varies" not in stub
    words = " ".join(stub.partition("def shrunk_mean")[0].split())
    order = ["Give each column", ">>> standardise(", "shape (n, d)", "No column is constant.", "4 significant", "edges"]
    assert re.search(".*".join(map(re.escape, order)), words)


@pytest.mark.parametrize("typed", ['"""{}"""  ', "'''{}'''", '"{}"', 'r"""{}"""  # why'])
def test_any_docstring_is_continued(tmp_path, typed):
    source = STATISTICS.replace('"""Subtract the mean."""', typed.format("Subtract the mean."))
    exec(bank_of(tmp_path, source).topic("stats").stub.module(), stub := {})
    assert re.match(r"Subtract the mean\.\s+>>> centred", stub["centred"].__doc__)


def test_a_parameter_without_a_kind_is_named(tmp_path):
    topic = bank_of(tmp_path, STATISTICS.replace("def variance(y)", "def variance(y, ddof)")).topic("stats")
    with pytest.raises(BankError, match=r"stats\.variance .* a kind for each of: y, ddof"):
        record(topic, seed=1)


def test_the_one_file_example_passes_the_audit_as_it_stands(tmp_path, capsys):
    (path,) = scaffold.new_topic(tmp_path / "bank", "kmeans", None, one_file=True)
    assert len(path.read_text().splitlines()) < 60
    with pytest.raises(SystemExit) as exit:
        main(["audit", "--bank", str(tmp_path / "bank")])
    printed = capsys.readouterr().out
    assert not exit.value.code, printed
    assert "optional: there is no reference" in printed


OWN_PIN = '''
import numpy as np
from mlkata.authoring import expect_close, pin, problems

@problems
def values(dice):
    return (dice.numbers((dice.size(3, 9),)),)

@pin("centred", values())
def either_sign(student, reference, y):
    """The deviations have the right sizes."""
    expect_close(np.abs(student.centred(y)), np.abs(reference.centred(y)))
'''


def test_an_authors_own_pin_judges_the_edges_too(tmp_path, launcher):
    (tmp_path / "tests/hidden").mkdir(parents=True)
    (tmp_path / "tests/hidden/stats.py").write_text(OWN_PIN)
    bank = bank_of(tmp_path, STATISTICS)
    cases = record(bank.topic("stats"), seed=1).only(["centred"])

    def failed(body):
        with Session(launcher, outline_of("stats", f"def centred(y):\n    return {body}")) as session:
            return [check.name for check in judge(bank, [cases], session).exercises[0].checks if check.failure]

    assert failed("y.mean() - y") == []
    assert "centred_large_values" in failed("(y.mean() - y).clip(-1000, 1000)")
