"""The sparsity reference against scikit-learn, NumPy and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from sklearn.linear_model import ElasticNet, Ridge, lars_path

from reference import sparsity

shapes = pytest.mark.parametrize(("n", "b"), [(12, 5), (5, 5), (3, 6), (8, 1), (1, 3)])


def problem(n, b):
    rng = np.random.default_rng([n, b])
    Phi = (rng.normal(size=(n, b)) + rng.normal(size=(n, 1))) * rng.uniform(0.5, 3, b)
    return Phi, rng.normal(0, 3, n)


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.4, 2, 7, np.inf])
def test_lp_norm_matches_numpy(p):
    theta = np.array([1.5, 0, -4, 0.25])
    assert_allclose(sparsity.lp_norm(theta, p), np.linalg.norm(theta, p))


@pytest.mark.parametrize("z", [-3, -0.4, 0, 0.9, 2.5])
def test_soft_threshold_minimises_its_objective(z):
    best = optimize.minimize_scalar(lambda theta: (theta - z) ** 2 / 2 + abs(theta)).x
    assert_allclose(sparsity.soft_threshold(np.array([z]), 1.0), best, atol=1e-6)


@shapes
def test_lasso_follows_the_lars_path(n, b):
    Phi, y = problem(n, b)
    alphas, _, path = lars_path(Phi, y, method="lasso")
    assert_allclose(sparsity.lasso_lambda_max(Phi, y), n * alphas[0])
    # The path is straight between its knots.
    for alpha, theta in zip((alphas[1:] + alphas[:-1]) / 2, (path.T[1:] + path.T[:-1]) / 2):
        assert_allclose(sparsity.lasso(Phi, y, n * alpha), theta, atol=1e-7)
        assert_allclose(sparsity.constrained_lasso(Phi, y, np.abs(theta).sum()), theta, atol=1e-7)
        assert_allclose(sparsity.lasso_reweighted_step(Phi, y, theta, n * alpha), theta, atol=1e-7)


def test_slack_budget_gives_least_squares():
    Phi, y = problem(12, 5)
    assert_allclose(sparsity.constrained_lasso(Phi, y, 50.0), np.linalg.lstsq(Phi, y)[0], atol=1e-7)


@shapes
@pytest.mark.parametrize("tau", [0.1, 0.6, 1.0])
def test_elastic_net_matches_scikit_learn(n, b, tau):
    Phi, y = problem(n, b)
    model = Ridge(2.0) if tau == 1 else ElasticNet(2.0 / n, l1_ratio=1 - tau, tol=1e-12, max_iter=100_000)
    expected = model.set_params(fit_intercept=False).fit(Phi, y).coef_
    assert_allclose(sparsity.elastic_net(Phi, y, 2.0, tau), expected, atol=1e-6)


def test_identical_columns_reach_the_least_cost():
    Phi, y = np.ones((1, 2)), np.array([3.0])
    assert_allclose(sparsity.lasso_objective(Phi, y, sparsity.lasso(Phi, y, 1.0), 1.0), 2.5)
