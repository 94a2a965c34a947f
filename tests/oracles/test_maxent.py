"""The reference maximum-entropy model against SciPy, scikit-learn and the textbook."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from reference import maxent

seeds = pytest.mark.parametrize("seed", range(5))


@pytest.mark.parametrize(
    ("A", "targets", "expected"),
    [
        ([[1, 1, 1, 1, 1]], [1], [0.2] * 5),
        ([[1, 1, 0, 0, 0]], [0.3], [3 / 20, 3 / 20, 7 / 30, 7 / 30, 7 / 30]),
        (
            [[1, 1, 0, 0, 0], [1, 0, 1, 0, 0]],
            [0.3, 0.5],
            [0.185857157145715, 0.114142842854285, 0.314142842854285, 0.192928578572857, 0.192928578572857],
        ),
    ],
)
def test_li_hangs_five_outcomes(A, targets, expected):
    assert maxent.max_entropy_distribution(np.array(A), np.array(targets)) == pytest.approx(expected)


@seeds
def test_distribution_solves_the_primal(seed):
    rng = np.random.default_rng(seed)
    A, start = rng.uniform(-2, 2, (2, 6)), rng.dirichlet(np.full(6, 5))
    constraint = {"type": "eq", "fun": lambda p: np.append(A @ (p - start), p.sum() - 1)}
    primal = minimize(lambda p: p @ np.log(p), start, bounds=[(1e-9, 1)] * 6, constraints=constraint, tol=1e-12)
    assert maxent.max_entropy_distribution(A, A @ start) == pytest.approx(primal.x, abs=1e-5)


@seeds
def test_model_quantities(seed):
    rng = np.random.default_rng(seed)
    F, labels, w = rng.uniform(0, 2, (8, 3, 4)), rng.integers(0, 3, 8), rng.normal(size=4)
    P = softmax(F @ w, axis=1)
    assert maxent.conditional_distribution(F, w) == pytest.approx(P)
    assert maxent.model_entropy(F, w) == pytest.approx(entropy(P, axis=1).mean())
    dual = maxent.dual_function(F, labels, w)
    assert dual == pytest.approx(-log_loss(labels, P, labels=range(3)))
    slopes = [(maxent.dual_function(F, labels, w + step) - dual) / 1e-7 for step in 1e-7 * np.eye(4)]
    assert maxent.empirical_expectation(F, labels) - maxent.model_expectation(F, w) == pytest.approx(slopes, abs=1e-6)
    assert maxent.dual_function(F, labels, maxent.iterative_scaling_step(F, labels, w)) > dual


@seeds
def test_fit_is_softmax_regression(seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.uniform(0, 2, (30, 2)), rng.permutation(30) % 3
    F = np.stack([np.kron(np.eye(3), [1, *row]) for row in X])
    theirs = LogisticRegression(C=1e12, tol=1e-10, max_iter=1000).fit(X, labels).predict_proba(X)
    assert maxent.conditional_distribution(F, maxent.fit_maxent(F, labels)) == pytest.approx(theirs, abs=1e-5)
