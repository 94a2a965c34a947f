import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.linear_model import Ridge

from reference import ridge


@pytest.fixture(params=[(12, 4), (3, 6)])
def data(request):
    rng = np.random.default_rng(0)
    return rng.normal(2, 1, request.param), rng.normal(5, 1, request.param[0])


def test_solutions_match_scikit_learn(data):
    X, y = data
    plain, with_intercept = Ridge(0.7, fit_intercept=False).fit(X, y), Ridge(0.7).fit(X, y)
    assert_allclose(ridge.ridge(X, y, 0.7), plain.coef_)
    assert_allclose(ridge.ridge_svd(*np.linalg.svd(X, full_matrices=False), y, 0.7), plain.coef_)
    assert_allclose(
        np.append(*ridge.ridge_with_intercept(X, y, 0.7)), [*with_intercept.coef_, with_intercept.intercept_]
    )


def test_objective_and_gradient_lead_scipy_to_the_solution(data):
    X, y = data
    found = minimize(
        lambda theta: ridge.ridge_objective(X, y, theta, 0.7),
        np.zeros(X.shape[1]),
        jac=lambda theta: ridge.ridge_gradient(X, y, theta, 0.7),
    )
    assert_allclose(found.x, ridge.ridge(X, y, 0.7), atol=1e-5)


def test_other_penalties_match_scipy(data):
    X, y = data
    start, G = np.zeros(X.shape[1]), np.eye(X.shape[1]) + 1
    found = minimize(lambda theta: np.sum((X @ theta - y) ** 2) + 2 * theta @ G @ theta, start)
    assert_allclose(ridge.generalized_ridge(X, y, 2, G), found.x, atol=1e-5)
    ball = {"type": "ineq", "fun": lambda theta: 0.3 - theta @ theta}
    found = minimize(lambda theta: np.mean((X @ theta - y) ** 2), start, constraints=ball, tol=1e-12)
    assert_allclose(ridge.constrained_ridge(X, y, 0.3)[0], found.x, atol=1e-5)


def test_fold_errors_match_refitting(data):
    X, y = data
    folds = np.array_split(np.arange(len(y)), 3)

    def error(lam, test):
        model = Ridge(lam, fit_intercept=False).fit(np.delete(X, test, 0), np.delete(y, test))
        return np.sum((model.predict(X[test]) - y[test]) ** 2)

    assert_allclose(ridge.fold_errors(X, y, [0.1, 5], folds), [[error(lam, f) for f in folds] for lam in (0.1, 5)])
