"""Scores, names of mistakes, banned shortcuts and carrying a mistake forward."""

import pytest

from mlkata.bank import Bank
from mlkata.bank.scaffold import new_topic
from mlkata.errors import BankError
from mlkata.judge import InProcess, Recording, Session, judge, record
from mlkata.judge.runners import outline_of
from mlkata.portable.wording import feedback

NATS = """
    import math
    from collections import Counter
    def entropy(labels):
        total = 0
        for count in Counter(labels.tolist()).values():
            total -= count / len(labels) * math.log(count / len(labels) + 1e-10)
        return total
"""


@pytest.fixture
def edited(tmp_path, bank):
    """A private copy of a topic, with text replaced in one of its files."""

    def edit(topic, file, old, new):
        new_topic(tmp_path, topic, bank.topic(topic))
        text = (tmp_path / file).read_text()
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new, 1))
        return Bank.with_builtin([tmp_path])

    return edit


def test_stub_and_empty_file_are_not_attempted(graded, bank):
    for source in (
        bank.topic("information").stub.module(),
        "",
        "def entropy(labels):\n    print(1)\n    raise NotImplementedError",
    ):
        result = graded(source, alone=True)
        assert result.score == 0
        assert {exercise.status for exercise in result.exercises} == {"not_attempted"}


def test_known_mistake_is_named_in_another_style(graded):
    (result,) = graded(NATS, "entropy").exercises
    assert (result.status, result.score, result.mistake.id) == ("failed", 0, "natural_logarithm")


def test_mistake_is_named_although_thresholds_differ(graded):
    source = """
        def best_threshold(x, labels):
            values = np.unique(x)
            scored = [(conditional_entropy(x <= t, labels), t) for t in (values[1:] + values[:-1]) / 2]
            return min(scored)[::-1]
    """
    assert graded(source, "best_threshold").exercises[0].mistake.id == "entropy_returned_for_gain"


@pytest.mark.parametrize(
    ("body", "id"),
    [
        ("0.7 * right(labels)", "general:constant_factor"),
        ("np.nan", None),
        ("1 / 0", None),
        ("right(labels) + 1", "general:plus_one"),
    ],
)
def test_unknown_mistake_gets_no_known_name(graded, body, id):
    (result,) = graded(f"right = entropy\ndef entropy(labels):\n    return {body}", "entropy").exercises
    assert result.score == 0
    assert (result.mistake and result.mistake.id) == id


def test_alike_wrong_answers_share_a_behaviour(graded):
    bodies = "3 * right(labels)", "right(labels) / (1 / 3)", "4 * right(labels)"
    first, second, third = (
        graded(f"right = entropy\ndef entropy(labels):\n    return {body}", "entropy").exercises[0].behaviour
        for body in bodies
    )
    assert first == second != third


def test_partial_credit_is_the_share_of_checks_passed(graded):
    source = "def ridge_gradient(Phi, y, theta, lam):\n    return Phi.T @ (Phi @ theta - y) + 2 * lam * theta"
    (result,) = graded(source, "ridge_gradient", topic="ridge").exercises
    assert [check.status for check in result.checks] == ["failed", "passed", "failed", "failed"]
    assert (result.score, result.max_score) == (0.75, 3)


def test_invariants_earn_nothing_without_a_pin(graded):
    (result,) = graded("def information_gain(feature, labels):\n    return 0.0", "information_gain").exercises
    assert [check.status for check in result.checks if check.kind == "invariant"] == ["passed"] * 3
    assert result.score == 0


def test_memorised_public_answers_earn_nothing(graded, bank):
    cases = record(bank.topic("information"), 1, ["gini"], mistakes=False).exercises["gini"].checks[0].cases
    table = {tuple(case.inputs[0].tolist()): next(iter(case.reference_values.values())) for case in cases}
    (result,) = graded(f"def gini(labels):\n    return {table}.get(tuple(labels.tolist()), 0)", "gini").exercises
    assert (result.checks[0].status, result.score) == ("passed", 0)


def test_shrinking_changes_the_example_and_not_the_verdict(graded):
    source = (
        "def ridge(Phi, y, lam):\n    return np.linalg.solve(Phi.T @ Phi + 2 * lam * np.eye(Phi.shape[1]), Phi.T @ y)"
    )
    recorded, shrunk = (graded(source, "ridge", topic="ridge", shrink=shrink).exercises[0] for shrink in (False, True))
    assert (recorded.score, recorded.mistake) == (shrunk.score, shrunk.mistake)
    assert shrunk.first_failure.failure.calls[0].arguments["y"] == "[1.0]"


def test_changing_an_argument_is_only_noted(graded):
    source = "right = gini\ndef gini(labels):\n    labels += 1\n    return right(labels)"
    (result,) = graded(source, "gini").exercises
    assert result.status == "passed"
    assert "changes an array" in result.notes[0]


def test_random_answers_get_the_same_verdict_every_time(graded):
    source = """
        import random
        def gini(labels):
            return np.random.rand() + random.random() + np.random.default_rng().random() + hash("a") % 7
    """
    assert graded(source, "gini") == graded(source, "gini")


def test_one_mistake_costs_once(graded):
    result = graded(NATS)
    assert [exercise.name for exercise in result.exercises if exercise.status != "passed"] == ["entropy"]
    gain = next(exercise for exercise in result.exercises if exercise.name == "information_gain")
    assert gain.carried == ["information.entropy", "information.conditional_entropy"]
    assert "fix first" in next(feedback(gain)).text
    assert graded(NATS, carry=False).score < result.score


def test_own_mistake_still_shows_through_a_wrong_prerequisite(graded):
    source = (
        NATS
        + """
    def conditional_entropy(feature, labels):
        return sum(entropy(labels=labels[feature == value]) for value in np.unique(feature))
    """
    )
    _, result = graded(source, "entropy", "conditional_entropy").exercises
    assert (result.score, result.mistake.id, result.carried) == (0, "entropies_added", ["information.entropy"])


def test_reference_never_stands_in_for_a_later_exercise(graded):
    source = """
        def entropy(labels):
            return information_gain(labels, labels)
        def information_gain(feature, labels):
            return 0.0
    """
    assert graded(source, "entropy", "information_gain").score == 0


def test_stand_in_survives_hostile_arguments(graded):
    source = """
        def ridge(Phi, y, lam):
            return 0
        def generalized_ridge(Phi, y, lam, G):
            return ridge("text", None, {})
    """
    _, result = graded(source, "ridge", "generalized_ridge", topic="ridge").exercises
    assert result.score == 0
    assert "reference" not in repr(result.checks)


@pytest.mark.parametrize(
    ("preamble", "call", "allowed"),
    [
        ("", "np.linalg.pinv(A) @ v", False),
        ("from numpy.linalg import pinv as invert", "invert(A) @ v", False),
        ("", "getattr(np.linalg._linalg, 'pi' + 'nv')(A) @ v", False),
        (
            "def quietly(A):\n    try: np.linalg.pinv(A)\n    except Exception: return np.linalg.inv(A)",
            "quietly(A) @ v",
            False,
        ),
        ("", "np.apply_over_axes(lambda M, _: np.linalg.inv(M), A, 0) @ v + 0 * np.linalg.matrix_rank(A)", True),
        ("", "np.vectorize(np.linalg.pinv, signature='(n,n)->(n,n)')(A) @ v", False),
        ("", "np.linalg.solve(A, v) + 0 * np.matrix(np.ones((2, 1))).I[0, 0]", False),
        ("import functools\nlate = functools.partial(eval, 'f(A)')", "late({'f': np.linalg.pinv, 'A': A}) @ v", False),
        ("pinv = np.linalg.inv\nunused = np.linalg.pinv(np.eye(2))", "pinv(A) @ v", True),
        ("", "np.linalg.solve(A, v) + 0 * np.linalg.norm(A, 2)", True),
    ],
)
def test_banned_shortcuts(edited, launcher, preamble, call, allowed):
    bank = edited(
        "ridge",
        "exercises/ridge.toml",
        'name = "ridge"\n',
        'name = "ridge"\nbanned = ["np.linalg.pinv", "np.linalg.svd"]\n',
    )
    source = f"{preamble}\ndef ridge(Phi, y, lam):\n    A, v = Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ y"
    source += f"\n    return {call}"
    source += "\ndef generalized_ridge(Phi, y, lam, G):\n    return np.linalg.pinv(Phi.T @ Phi + lam * G) @ Phi.T @ y"
    cases = record(bank.topic("ridge"), 0, ["ridge", "generalized_ridge"], mistakes=False)
    with Session(launcher, outline_of("ridge", source)) as session:
        restricted, free = judge(bank, [cases], session).exercises
    assert (restricted.score, free.status) == (4 * allowed, "passed")
    assert allowed or "np.linalg.pinv is not allowed" in restricted.first_failure.failure.message
    assert "Not allowed here: np.linalg.pinv, np.linalg.svd." in bank.topic("ridge").stub.functions["ridge"]


def test_same_seed_gives_the_same_recording(bank):
    first, again, other = (record(Bank(bank.roots).topic("information"), seed, ["gini"]).encode() for seed in (5, 5, 6))
    assert first == again != other
    assert Recording.decode(first).encode() == first


def test_only_a_changed_check_is_recorded_again(edited, bank):
    before = record(bank.topic("information"), 1, ["entropy", "gini"])
    changed = edited(
        "information",
        "tests/hidden/information.py",
        '@pin("gini", samples(binary=True), examples=[RARE_CLASS], cases=12)',
        '@pin("gini", samples(binary=True), examples=[RARE_CLASS], cases=9)',
    )
    after = record(changed.topic("information"), 2, ["entropy", "gini"], previous=before)
    assert after.exercises["entropy"] is before.exercises["entropy"]
    assert [new is old for new, old in zip(after.exercises["gini"].checks, before.exercises["gini"].checks)] == [
        True,
        False,
        True,
    ]


def test_broken_check_is_the_banks_fault_and_no_grade(edited):
    bank = edited(
        "information", "tests/hidden/information.py", "as_number(student.entropy(labels))", "student.entropy(labels)"
    )
    cases = record(bank.topic("information"), 0, ["entropy"], mistakes=False)
    with pytest.raises(BankError, match=r"entropy_is_bounded broke: TypeError.*tests/hidden/information.py, line"):
        judge(bank, [cases], InProcess.trusted("information", "def entropy(labels):\n    return 'text'"))


def test_calls_made_from_an_answer_are_not_sent_ahead(edited):
    old = "    most = np.log2("
    bank = edited(
        "information",
        "tests/hidden/information.py",
        old,
        f"    student.entropy(np.array([round(student.entropy(labels))]))\n{old}",
    )
    check = record(bank.topic("information"), 0, ["entropy"], mistakes=False).exercises["entropy"].checks[-1]
    assert all(case.calls == [case.packed_inputs] for case in check.cases)


def test_any_hypothesis_strategy_can_give_the_cases(edited):
    strategy = "st.tuples(st.lists(st.integers(0, 5), min_size=1).map(np.array))"
    old = '@pin("gini", samples(binary=True), examples=[RARE_CLASS], cases=12)'
    bank = edited(
        "information",
        "tests/hidden/information.py",
        old,
        f'from hypothesis import strategies as st\n@pin("gini", {strategy}, cases=15)',
    )
    sizes = [
        len(case.inputs[0]) for case in record(bank.topic("information"), 0, ["gini"]).exercises["gini"].checks[1].cases
    ]
    assert len(sizes) == 15
    assert sizes == sorted(sizes)
