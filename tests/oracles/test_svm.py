import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from reference import svm


def clouds(seed, apart):
    y = np.repeat([1, -1], [5, 8])
    return np.random.default_rng(seed).normal(size=(13, 2)) + apart * y[:, None], y


@pytest.mark.parametrize(("seed", "C"), [(0, 0.3), (1, 1.0), (2, 8.0)])
def test_soft_margin_matches_libsvm(seed, C):
    X, y = clouds(seed, 0.6)
    model = SVC(C=C, kernel="linear", tol=1e-9).fit(X, y)
    alpha = svm.solve_dual(X @ X.T, y, C)
    w, b = svm.recover_primal(X, y, alpha, C)
    assert_allclose(w, model.coef_[0], atol=1e-4)
    primal = model.coef_[0] @ model.coef_[0] / 2 + C * len(y) * hinge_loss(y, model.decision_function(X))
    assert_allclose([svm.primal_objective(X, y, w, b, C), svm.dual_objective(X @ X.T, y, alpha)], primal, rtol=1e-4)
    theirs = np.zeros(len(y))
    theirs[model.support_] = np.abs(model.dual_coef_[0])
    assert svm.kkt_violation(X @ X.T, y, theirs, model.intercept_[0], C).max() < 1e-4


@pytest.mark.parametrize("C", [1e3, 1e6, 1e12, np.inf])
def test_any_large_c_gives_libsvms_hard_margin(C):
    X, y = clouds(3, 2.5)
    model = SVC(C=1e6, kernel="linear", tol=1e-9).fit(X, y)
    expected = [*model.coef_[0], model.intercept_[0]]
    assert_allclose(np.append(*svm.hard_margin(X, y)), expected, atol=1e-4)
    assert_allclose(np.append(*svm.recover_primal(X, y, svm.solve_dual(X @ X.T, y, C), C)), expected, atol=1e-4)


@pytest.mark.parametrize(("i", "j"), [(0, 1), (0, 7), (9, 2), (8, 12)])
def test_pair_update_beats_a_fine_grid(i, j):
    X, y = clouds(4, 0.5)
    K, alpha = X @ X.T, np.where(y > 0, 0.8, 0.5)
    direction = np.eye(13)[i] * y[i] - np.eye(13)[j] * y[j]
    line = [
        point for step in np.linspace(-1, 1, 401) if np.all(abs((point := alpha + step * direction) - 0.5) <= 0.5001)
    ]
    best = max(line, key=lambda point: svm.dual_objective(K, y, point))
    assert_allclose(svm.smo_pair_update(K, y, alpha, i, j, 1.0), best, atol=0.005)


def test_li_hang_example_7_2():
    X, y = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
    assert_allclose(svm.solve_dual(X @ X.T, y, 10), [0.25, 0, 0.25], atol=1e-8)
    assert_allclose(svm.geometric_margins(X, y, *svm.hard_margin(X, y)).min(), 1.41421356237309)
