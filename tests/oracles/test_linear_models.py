"""The linear models' reference against SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel

from reference import linear_models

seeds = pytest.mark.parametrize("seed", range(5))


def test_sigmoid_matches_scipy():
    z = np.array([-1000, -30, -2.5, 0, 0.1, 7, 1000])
    assert_allclose(linear_models.sigmoid(z), special.expit(z), atol=1e-15)


@seeds
def test_bases_match_libraries(seed):
    rng = np.random.default_rng(seed)
    x, centers, s = rng.normal(size=7), rng.normal(size=3), rng.uniform(0.3, 3)
    bumps = rbf_kernel(x[:, None], centers[:, None], gamma=1 / (2 * s**2))
    assert_allclose(linear_models.polynomial_basis(x, seed + 1), np.vander(x, seed + 1, increasing=True))
    assert_allclose(linear_models.gaussian_basis(x, centers, s), bumps)
    assert_allclose(linear_models.sigmoid_basis(x, centers, s), stats.logistic.cdf(x[:, None], centers, s))
    assert_allclose(linear_models.tanh_basis(x, centers, s), 2 * stats.logistic.cdf(x[:, None], centers, s / 2) - 1)


@seeds
def test_simple_regression_matches_scipy(seed):
    x, y = np.random.default_rng(seed).normal(3, 1, size=(2, 9))
    assert_allclose(linear_models.simple_regression(x, y), stats.linregress(x, y)[:2])


@seeds
def test_planes_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(3, 1, size=(12, seed + 1)), rng.uniform(0.1, 20, 12)
    for fit, targets in [(linear_models.multiple_regression, y), (linear_models.log_linear_regression, np.log(y))]:
        model = LinearRegression().fit(X, targets)
        assert_allclose(np.append(*fit(X, y)), np.append(model.coef_, model.intercept_))
