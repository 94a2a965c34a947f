"""Kernels: non-linear models from inner products alone.

`X` is (n, d) and `Z` is (m, d), with one point in each row. Unless an exercise says otherwise, `K` is an (n, n)
symmetric positive semidefinite kernel matrix, which may be singular, and `y` holds n labels, -1 or +1, of which both
occur.

Vectors are 1-D, and inputs may have an integer dtype. Answers must be right to about four significant digits unless
an exercise says otherwise. Use NumPy and the standard library only.
"""

import numpy as np


def polynomial_kernel(X: np.ndarray, Z: np.ndarray, c: float, p: int) -> np.ndarray:
    """Return the (n, m) matrix of (xᵀz + c)ᵖ for each row x of `X` and z of `Z`. Here c ≥ 0, and p ≥ 1 is whole.

    No entry of the answer is above 1e15 in size.
    """
    return (X @ Z.T + c) ** p


def gaussian_kernel(X: np.ndarray, Z: np.ndarray, h: float) -> np.ndarray:
    """Return the (n, m) matrix of exp(-‖x - z‖²/(2h²)) for each row x of `X` and z of `Z`.

    Here h > 0. Two points may coincide, or be so far apart that their entry rounds to 0.
    """
    differences = X[:, None, :] - Z[None, :, :]  # (n, m, d)
    return np.exp(-np.sum(differences**2, axis=2) / (2 * h**2))


def quadratic_features(X: np.ndarray, c: float) -> np.ndarray:
    """Return a matrix with a row ψ(x) for each row x of `X`, such that ψ(x)ᵀψ(z) = (xᵀz + c)² for all x and z.

    Here c ≥ 0. Any such map ψ will do, with any number of features in any order. It must depend only on d and c,
    so that features from separate calls can be multiplied together.
    """
    n = len(X)
    # With √c as one more coordinate, xᵀz + c is a plain inner product. Its square is Σᵢ Σⱼ (xᵢxⱼ)(zᵢzⱼ).
    extended = np.column_stack([X, np.full(n, np.sqrt(c))])
    products = extended[:, :, None] * extended[:, None, :]
    return products.reshape(n, -1)


def kernel_decision(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float) -> np.ndarray:
    """Return the score f(z) = Σᵢ αᵢyᵢK(xᵢ, z) + b of each of m queries, with shape (m,). Do not take its sign.

    Here `K` is (n, m): a row for each training point and a column for each query. `alpha` holds n multipliers ≥ 0.
    """
    return K.T @ (alpha * y) + b


def kernel_hinge_objective(K: np.ndarray, y: np.ndarray, theta: np.ndarray, b: float, C: float) -> float:
    """Return C Σᵢ max(0, 1 - yᵢfᵢ) + ½θᵀKθ, where f = Kθ + b. `theta` has n entries of any sign, and C > 0."""
    margins = y * (K @ theta + b)
    return C * np.sum(np.maximum(0, 1 - margins)) + 0.5 * theta @ K @ theta


def fit_kernel_hinge(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Return (theta, b) at which C Σᵢ max(0, 1 - yᵢfᵢ) + ½θᵀKθ, with f = Kθ + b, is within 1% of its least value.

    `theta` has shape (n,). The minimiser need not be unique, and any method will do. There are at most 12 rows, which
    may overlap or repeat; C is from 0.1 to 5, and the entries of K are at most 10 in size.
    """
    # This is the SVM, so SMO solves it. We keep θ = αy, which sums to 0 and stays between these bounds.
    floor, ceiling = np.minimum(0, C * y), np.maximum(0, C * y)
    theta = np.zeros(len(y))
    while True:
        on_margin = y - K @ theta  # the b that gives a row the margin 1
        # A row whose θ can still rise bounds b from below, and one whose θ can still fall bounds it from above.
        lower = np.where(theta < ceiling - 1e-9, on_margin, -np.inf)
        upper = np.where(theta > floor + 1e-9, on_margin, np.inf)
        i, j = np.argmax(lower), np.argmin(upper)
        if lower[i] - upper[j] < 1e-4:
            return theta, (lower[i] + upper[j]) / 2
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min((lower[i] - upper[j]) / curvature, ceiling[i] - theta[i], theta[j] - floor[j])
        theta[i] += step
        theta[j] -= step


def kernel_ridge(K: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the coefficients (K + λI)⁻¹y, with shape (n,). Here `y` holds n real targets, and λ > 0."""
    return np.linalg.solve(K + lam * np.eye(len(y)), y)
