"""Sparsity: Lp norms, the lasso and the elastic net.

`Phi` is an (n, b) design matrix, `y` holds the n targets and `theta` the b parameters. Vectors are 1-D, and inputs
may have an integer dtype. No intercept is added, and columns are neither centred nor standardised. Formulas must be
right to about four significant digits. Use NumPy and the standard library only.

The three solvers may use any method, and must reach an objective within 1e-4 (relative) of the least. The checks give
them at most 12 rows and 6 columns, with entries under 100 in size, and an optimum that is 0 or has ‖θ‖ ≥ 0.1. `Phi`
may be tall or wide, and its columns may be long or short, correlated or repeated. The problems are mild: from θ = 0,
500 sweeps of coordinate descent are enough. So are 2000 proximal or projected gradient steps of size 1/s², where s is
Φ's largest singular value, or 1/(s² + λτ) for the elastic net.
"""

import numpy as np


def lp_norm(theta: np.ndarray, p: float) -> float:
    """Return (Σ|θⱼ|ᵖ)^(1/p), for any p from 0.1 to 10, whole or not.

    Two more values of p occur. For p = 0 return the number of entries that are not 0, and for p = `np.inf` the
    largest |θⱼ|. `theta` has at least one entry, and may be all zeros. No |θⱼ|ᵖ of a finite p is above 1e15.
    """
    sizes = np.abs(theta)
    if p == 0:
        return np.sum(sizes > 0)
    if p == np.inf:
        return sizes.max()
    return np.sum(sizes**p) ** (1 / p)


def soft_threshold(z: np.ndarray, lam: float) -> np.ndarray:
    """Move each entry of the 1-D array `z` towards 0 by λ ≥ 0, stopping at 0, and return the result.

    For each entry, that is the θ which minimises ½(θ - z)² + λ|θ|.
    """
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0)


def lasso_objective(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """Return ½‖Φθ - y‖² + λ‖θ‖₁, for λ ≥ 0. The errors are summed, not averaged."""
    residual = Phi @ theta - y
    return 0.5 * residual @ residual + lam * np.sum(np.abs(theta))


def lasso_lambda_max(Phi: np.ndarray, y: np.ndarray) -> float:
    """Return the least λ ≥ 0 at which θ = 0 minimises ½‖Φθ - y‖² + λ‖θ‖₁."""
    return np.abs(Phi.T @ y).max()


def lasso_reweighted_step(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """Return the next θ of the reweighted ridge method, ΘΦᵀ(ΦΘΦᵀ + λI)⁻¹y with Θ = diag(|θ|), of shape (b,).

    Here λ > 0, and `Phi` may have any shape or rank. Entries of `theta` may be negative or exactly 0.
    """
    weighted = Phi * np.abs(theta)  # ΦΘ
    return weighted.T @ np.linalg.solve(weighted @ Phi.T + lam * np.eye(len(y)), y)


def _coordinate_descent(Phi: np.ndarray, y: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """Minimise ½‖Φθ - y‖² + l1·‖θ‖₁ + ½·l2·‖θ‖², one weight at a time."""
    gram, correlations = Phi.T @ Phi, Phi.T @ y
    used = np.flatnonzero(np.diag(gram))  # a column of zeros keeps the weight 0
    theta = np.zeros(len(gram))
    while True:
        before = theta.copy()
        for j in used:
            # Column j's inner product with the residual that the other columns leave.
            pull = correlations[j] - gram[j] @ theta + gram[j, j] * theta[j]
            theta[j] = soft_threshold(pull, l1) / (gram[j, j] + l2)
        if np.linalg.norm(theta - before) <= 1e-6 * np.linalg.norm(theta):
            return theta


def lasso(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return a θ, of shape (b,), whose ½‖Φθ - y‖² + λ‖θ‖₁ is within 1e-4 (relative) of the least. Here λ > 0.

    Unused weights must be exactly 0, not merely small: θⱼ = 0 for every column φⱼ with |φⱼᵀr| ≤ 0.9λ, where r is the
    residual y - Φθ at the optimum. A column may be all zeros, but not every column.
    """
    return _coordinate_descent(Phi, y, lam, 0.0)


def _nearest_in_ball(z: np.ndarray, R: float) -> np.ndarray:
    """Project `z` onto the ball ‖θ‖₁ ≤ R, by the least soft threshold that brings it inside."""
    sizes = np.sort(np.abs(z))[::-1]
    # For the k largest entries to total at most R, each must lose at least this much.
    levels = (np.cumsum(sizes) - R) / np.arange(1, len(z) + 1)
    return soft_threshold(z, max(levels.max(), 0))


def constrained_lasso(Phi: np.ndarray, y: np.ndarray, R: float) -> np.ndarray:
    """Return a θ, of shape (b,), with ‖θ‖₁ ≤ R whose ½‖Φθ - y‖² is within 1e-4 (relative) of the least such.

    Here R > 0, and your ‖θ‖₁ may exceed it by 1e-4·R. The constraint may or may not bind. No θ in the ball fits
    exactly: the least error is at least 1% of ½‖y‖². No column is all zeros, and no weight need be exactly 0.
    """
    step = 1 / np.linalg.norm(Phi, 2) ** 2
    theta = np.zeros(Phi.shape[1])
    while True:
        before = theta
        theta = _nearest_in_ball(theta - step * (Phi.T @ (Phi @ theta - y)), R)
        if np.linalg.norm(theta - before) <= 1e-6 * np.linalg.norm(theta):
            return theta


def elastic_net(Phi: np.ndarray, y: np.ndarray, lam: float, tau: float) -> np.ndarray:
    """Return a θ, of shape (b,), whose ½‖Φθ - y‖² + λ((1 - τ)‖θ‖₁ + ½τ‖θ‖²) is within 1e-4 (relative) of the least.

    Here λ > 0 and 0 < τ ≤ 1, so τ = 1 is ridge regression. No column is all zeros, and no weight need be exactly 0.
    """
    return _coordinate_descent(Phi, y, lam * (1 - tau), lam * tau)
