"""The least-squares reference against SciPy and NIST's certified values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize

from reference import least_squares
from tests.hidden import longley

shapes = pytest.mark.parametrize(("n", "b", "rank"), [(7, 3, 3), (3, 6, 3), (4, 4, 4), (6, 5, 2), (3, 5, 1), (2, 3, 0)])


def problem(n, b, rank):
    rng = np.random.default_rng([n, b, rank])
    return rng.normal(size=(n, rank)) @ rng.normal(size=(rank, b)), rng.normal(size=n), rng.normal(size=b)


def test_longley_has_the_certified_fit():
    theta = least_squares.min_norm_solution(longley.DESIGN, longley.EMPLOYED)
    assert_allclose(theta, longley.CERTIFIED, rtol=1e-9)
    assert_allclose(2 * least_squares.squared_loss(longley.DESIGN, longley.EMPLOYED, theta), 836424.055505915)


def test_gradient_matches_scipy():
    Phi, y, theta = problem(7, 3, 3)
    slopes = optimize.approx_fprime(theta, lambda point: np.sum((Phi @ point - y) ** 2) / 2)
    assert_allclose(least_squares.squared_loss_gradient(Phi, y, theta), slopes, rtol=1e-5)


def test_normal_equations_match_scipy():
    Phi, y, _ = problem(7, 3, 3)
    assert_allclose(least_squares.normal_equations(Phi, y), linalg.lstsq(Phi, y)[0])


@pytest.mark.parametrize(("n", "b"), [(7, 3), (3, 6), (4, 4), (1, 1)])
def test_svd_matches_scipy(n, b):
    A, _, _ = problem(n, b, min(n, b))
    U, s, Vt = least_squares.svd_from_eigen(A)
    assert_allclose(s, linalg.svdvals(A))
    assert_allclose(U * s @ Vt, A)
    assert_allclose([U.T @ U, Vt @ Vt.T], [np.eye(len(s))] * 2, atol=1e-10)


@shapes
def test_any_rank_matches_scipy(n, b, rank):
    Phi, y, _ = problem(n, b, rank)
    basis = linalg.orth(Phi, rcond=1e-12)
    assert least_squares.rank(Phi) == rank
    assert_allclose(least_squares.pseudo_inverse(Phi), linalg.pinv(Phi, rtol=1e-12), atol=1e-10)
    assert_allclose(least_squares.min_norm_solution(Phi, y), linalg.lstsq(Phi, y, cond=1e-12)[0], atol=1e-10)
    assert_allclose(least_squares.projection_matrix(Phi), basis @ basis.T, atol=1e-10)


def test_projection_is_a_one_column_fit():
    a, b = np.random.default_rng(0).normal(size=(2, 5))
    assert_allclose(least_squares.project_onto_vector(a, b), a * linalg.lstsq(a[:, None], b)[0])


@shapes
def test_subspace_fit_matches_scipy(n, b, rank):
    Phi, y, normal = problem(n, b, rank)
    P = np.eye(b) - np.outer(normal, normal) / (normal @ normal)
    expected = linalg.lstsq(Phi @ P, y, cond=1e-12)[0]
    assert_allclose(least_squares.subspace_least_squares(Phi, y, P), expected, atol=1e-10)
