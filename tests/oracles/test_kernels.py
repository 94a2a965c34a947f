"""The kernels reference against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import hinge_loss, pairwise
from sklearn.svm import SVC

from reference import kernels


@pytest.fixture(params=range(6))
def data(request):
    rng = np.random.default_rng(request.param)
    return rng.normal(size=(12, 2)), rng.permutation(np.repeat([1, -1], [8, 4])), rng.normal(size=(5, 2))


def test_kernel_matrices(data):
    X, _, Z = data
    assert_allclose(kernels.polynomial_kernel(X, Z, 0.5, 3), pairwise.polynomial_kernel(X, Z, 3, 1, 0.5))
    assert_allclose(kernels.gaussian_kernel(X, Z, 2.0), pairwise.rbf_kernel(X, Z, 1 / 8))


def test_quadratic_features(data):
    X, _, Z = data
    products = kernels.quadratic_features(X, 3.0) @ kernels.quadratic_features(Z, 3.0).T
    assert_allclose(products, pairwise.polynomial_kernel(X, Z, 2, 1, 3))


@pytest.mark.parametrize("kernel", [pairwise.linear_kernel, pairwise.rbf_kernel])
@pytest.mark.parametrize("C", [0.1, 5.0])
def test_kernel_machine(data, kernel, C):
    X, y, Z = data
    K = kernel(X)
    machine = SVC(C=C, kernel="precomputed", tol=1e-8).fit(K, y)
    theta, b = np.zeros(len(y)), machine.intercept_[0]
    theta[machine.support_] = machine.dual_coef_[0]
    least = C * len(y) * hinge_loss(y, machine.decision_function(K)) + theta @ K @ theta / 2
    assert_allclose(kernels.kernel_decision(kernel(X, Z), y, theta * y, b), machine.decision_function(kernel(Z, X)))
    assert kernels.kernel_hinge_objective(K, y, theta, b, C) == pytest.approx(least)
    assert kernels.kernel_hinge_objective(K, y, *kernels.fit_kernel_hinge(K, y, C), C) == pytest.approx(least, rel=1e-4)


def test_kernel_ridge(data):
    X, y, _ = data
    expected = KernelRidge(alpha=0.3, kernel="linear").fit(X, y).dual_coef_
    assert_allclose(kernels.kernel_ridge(X @ X.T, y, 0.3), expected)


def test_li_hang_example_7_2():
    X, y = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
    theta, b = kernels.fit_kernel_hinge(X @ X.T, y, 1.0)
    assert_allclose([*theta @ X, b], [0.5, 0.5, -2], atol=1e-5)
