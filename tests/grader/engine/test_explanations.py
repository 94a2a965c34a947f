"""Failures that explain themselves: names by experiment, a main fault beside a corner, parts and trees."""

import pytest

from mlkata.portable.expect import Mismatch, expect
from mlkata.portable.wording import feedback_text
from mlkata.render.html import exercise_html


@pytest.fixture
def one(graded):
    def grade(exercise, source, **options):
        topic, name = exercise.split(".")
        return graded(source, name, topic=topic, **options).exercises[0]

    return grade


def wrapped(exercise, body):
    name = exercise.partition(".")[2]
    return f"right = {name}\ndef {name}(*a):\n    {body}"


GENERAL = [
    ("information.gini", "return 2 * right(*a)", "times_2"),
    ("information.gini", "return 3.7 * right(*a)", "constant_factor"),
    ("information.gini", "return right(*a) * len(a[0])", "times_labels_rows"),
    ("information.entropy", "return round(right(*a), 2)", "rounded"),
    ("information.entropy", "return right(a[0][1:]) if len(a[0]) > 1 else 0", "first_row_skipped"),
    ("information.entropy", "right(*a)", "no_return"),
    ("ridge.ridge", "return -right(*a)", "negated"),
    ("ridge.ridge", "return right(*a)[::-1]", "reversed"),
    ("ridge.ridge", "return right(*a[:2], a[2] / 2)", "lam_halved"),
    ("ridge.ridge", "return right(*a[:2], 0.37)", "lam_ignored"),
    ("ridge.ridge", "r = right(*a); r[-1] = a[1].sum(); return r", "only_last_entry"),
    ("em.coin_m_step", "pi, p, q = right(*a); return pi, q, p", "swapped_p_q"),
    ("em.coin_m_step", "pi, p, q = right(*a); return pi, p, q * a[1][0]", "q_wrong"),
    ("ridge.ridge_objective", "r = a[0] @ a[2] - a[1]; return r @ r / 2 - a[3] / 2 * a[2] @ a[2]", "lam_negated"),
    ("ridge.ridge_gradient", "return a[0].T @ (a[0] @ a[2] + a[1]) + a[3] * a[2]", "wrong_sign"),
    ("ridge.ridge_gradient", "g = right(*a); g[0] -= a[3] * a[2][0]; return g", "first_of_theta_left_out"),
    ("information.entropy", "p = _shares(a[0]); return -p @ np.log2(p + 1e-2)", "guard_in_logarithm"),
]


@pytest.mark.parametrize(("exercise", "body", "id"), GENERAL)
def test_a_slip_that_no_author_foresaw_is_named(one, exercise, body, id):
    assert one(exercise, wrapped(exercise, body)).mistake.id == f"general:{id}"


@pytest.mark.parametrize("body", ["return 0.3", "return right(*a) + np.sin(a[0].sum() + len(a[0]))"])
def test_what_cannot_be_confirmed_is_not_named(one, body):
    assert one("information.gini", wrapped("information.gini", body)).mistake is None


def test_a_constant_that_the_student_chose_is_not_repeated(graded):
    result = graded(wrapped("information.gini", "return 3.7 * right(*a)"), "gini").concealed()
    assert "3.7" not in feedback_text(result.exercises[0])


def test_integer_dtype_is_named_where_floats_pass(one):
    source = """
        right = softmax_gradient
        def softmax_gradient(Phi, labels, Theta, lam):
            gradient = np.zeros_like(Theta)
            gradient += right(Phi, labels, Theta, lam)
            return gradient
    """
    assert one("logistic.softmax_gradient", source).mistake.id == "general:integer_dtype"


def test_a_write_that_truncates_is_the_cause(one):
    body = "a[2][:] = right(*a); return a[2]"
    result = one("ridge.ridge_gradient", wrapped("ridge.ridge_gradient", body))
    assert "writes into an array" in result.mistake.explanation
    assert "costs nothing" not in feedback_text(result)


def test_too_few_steps_have_not_converged(one):
    source = """
        def fit_logistic(Phi, y, lam):
            theta, steps = np.zeros(Phi.shape[1]), 30
            for _ in range(steps):
                theta -= logistic_gradient(Phi, y, theta, lam) / (np.sum(Phi**2) / 4 + lam)
            return theta
    """
    assert one("logistic.fit_logistic", source).mistake.id == "general:too_few_steps"


def test_a_corner_does_not_hide_the_main_fault(one):
    source = """
        def entropy(labels):
            p = np.bincount(labels) / len(labels)
            return -np.sum(p[p > 0] * np.log(p[p > 0]))
    """
    for shrink in (False, True):
        result = one("information.entropy", source, shrink=shrink)
        assert (result.mistake.id, result.first_failure.failure.cause) == ("natural_logarithm", "wrong")


def test_an_experiment_that_hangs_changes_no_verdict(graded):
    source = """
        right = ridge_gradient
        def ridge_gradient(Phi, y, theta, lam):
            while HANGS and theta.dtype.kind == "f" and integers:
                pass
            return right(Phi, y, theta, lam).astype(theta.dtype)
    """
    # It hangs only when an input that it has seen as integers comes again as floats.
    source = source.replace("integers", "seen.get(repr((Phi * 1.0, y * 1.0, theta * 1.0, lam * 1.0))) == 'i'").replace(
        "            return",
        "            seen[repr((Phi * 1.0, y * 1.0, theta * 1.0, lam * 1.0))] = theta.dtype.kind\n            return",
    )
    calm, hung = (graded(f"{source}    seen, HANGS = {{}}, {hangs}", topic="ridge") for hangs in (False, True))
    assert [each.score for each in calm.exercises] == [each.score for each in hung.exercises]
    assert (calm.exercises[1].mistake.id, hung.exercises[1].mistake) == ("general:integer_dtype", None)


def test_parts_are_called_by_name(one, bank):
    result = one("em.coin_m_step", wrapped("em.coin_m_step", "pi, p, q = right(*a); return pi, p, q / 3"))
    assert result.first_failure.failure.message.startswith("q is ")
    assert bank.topic("least_squares").parts("svd_from_eigen") == ["U", "s", "Vt"]
    assert bank.topic("linear_models").parts("simple_regression") == ["w", "b"]
    assert bank.topic("ensembles").parts("boosting_tree") == bank.topic("svm").parts("solve_dual") == []


def test_trees_are_drawn_with_the_wrong_node_marked(graded):
    body = "tree = right(*a); max(tree.get('children', {0: tree}).values(), key=lambda n: n['n']).pop('children', 0)"
    result = graded(wrapped("trees.c45", f"{body}; return tree"), "c45", topic="trees")
    (c45,) = result.exercises
    public = c45.checks[0].failure
    assert [drawing.count("← differs here") for drawing in public.trees] == [1, 1]
    assert "├─ x[" in public.trees[1]
    for shown in (feedback_text(c45), exercise_html(c45)):
        assert "←" in shown
        assert "'counts'" not in shown
    assert not any(check.failure and check.failure.trees for check in result.concealed().exercises[0].checks)


def test_the_function_to_fix_is_the_wrong_one(graded):
    source = """
        def entropy(labels):
            return 0.5
        def information_gain(feature, labels):
            return conditional_entropy(np.zeros_like(feature), labels) - conditional_entropy(feature, labels)
    """
    *_, gain = graded(source, "entropy", "conditional_entropy", "information_gain").exercises
    assert "depends on your `entropy`, which you should fix first" in feedback_text(gain)


def test_code_without_an_open_loop_is_called_slow(one):
    result = one("information.gini", "def gini(labels):\n    for _ in range(10**12):\n        pass")
    assert "just too slow" in result.first_failure.failure.message


@pytest.mark.parametrize("condition", [[False, False], (True, False), [[True], [False]], iter([False]), []])
def test_expect_looks_at_every_entry(condition):
    with pytest.raises(Mismatch):
        expect(condition, "no")
