"""Ridge regression: least squares that also keeps the parameters small.

`Phi` is an (n, b) design matrix, `y` holds the n targets and `theta` the b parameters. Vectors are 1-D, and
inputs may have an integer dtype. No intercept is added unless an exercise says so. Answers must be right to
about four significant digits. Use NumPy and the standard library only.
"""

import numpy as np


def ridge_objective(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """Return J(θ) = ½‖Φθ - y‖² + ½λ‖θ‖², for λ ≥ 0. The errors are summed, not averaged."""
    residual = Phi @ theta - y
    return 0.5 * residual @ residual + 0.5 * lam * theta @ theta


def ridge_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """Return the gradient of J(θ) = ½‖Φθ - y‖² + ½λ‖θ‖² at `theta`, with shape (b,). Here λ ≥ 0."""
    return Phi.T @ (Phi @ theta - y) + lam * theta


def ridge(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the θ, of shape (b,), that minimises ½‖Φθ - y‖² + ½λ‖θ‖².

    Here λ > 0. `Phi` may be tall or wide and may have any rank.
    """
    identity = np.eye(Phi.shape[1])
    # Solving the system is quicker and more accurate than forming an inverse.
    return np.linalg.solve(Phi.T @ Phi + lam * identity, Phi.T @ y)


def ridge_svd(U: np.ndarray, s: np.ndarray, Vt: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the ridge solution, of shape (b,), from a thin SVD Φ = U diag(s) Vt.

    `U` is (n, r), `s` is (r,) and `Vt` is (r, b), with r = min(n, b). Here λ ≥ 0. A singular value is either
    exactly 0 or at least 0.01. Those that are 0 contribute nothing, so λ = 0 gives the least-squares solution
    of least norm.
    """
    kept = s > 0
    factors = s[kept] / (s[kept] ** 2 + lam)
    return Vt[kept].T @ (factors * (U[:, kept].T @ y))


def generalized_ridge(Phi: np.ndarray, y: np.ndarray, lam: float, G: np.ndarray) -> np.ndarray:
    """Return the θ, of shape (b,), that minimises ½‖Φθ - y‖² + ½λθᵀGθ.

    Here λ > 0, and `G` is (b, b), symmetric and positive definite. `Phi` may have any shape or rank.
    """
    return np.linalg.solve(Phi.T @ Phi + lam * G, Phi.T @ y)


def constrained_ridge(Phi: np.ndarray, y: np.ndarray, R: float) -> tuple[np.ndarray, float]:
    """Minimise ½‖Φθ - y‖² subject to ‖θ‖² ≤ R, and return (theta, lam).

    `theta` is the ridge solution at `lam`. If the least-squares solution already has ‖θ‖² ≤ R, then `lam` is 0.
    Otherwise `lam` > 0 is such that ‖θ‖² is within 1e-4·R of R; it may be anywhere from 1e-4 to 1e6.
    `Phi` has full column rank, and R > 0 bounds the squared norm.
    """

    def too_long(lam: float) -> bool:
        theta = ridge(Phi, y, lam)
        return theta @ theta > R

    if not too_long(0.0):
        return ridge(Phi, y, 0.0), 0.0
    # ‖θ‖ falls as λ rises and is at most ‖Φᵀy‖/λ, so the answer lies between these two.
    low, high = 0.0, float(np.linalg.norm(Phi.T @ y) / np.sqrt(R))
    for _ in range(50):
        middle = (low + high) / 2
        if too_long(middle):
            low = middle
        else:
            high = middle
    return ridge(Phi, y, high), high


def ridge_with_intercept(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Minimise ½‖Xw + b - y‖² + ½λ‖w‖², and return (w, b). The intercept b is not penalised.

    `X` is (n, d), of any rank and not centred; `w` is (d,); λ > 0.
    """
    x_mean, y_mean = X.mean(axis=0), y.mean()
    # Whatever w is, the best b puts the fit through the means. Centring therefore removes b from the problem.
    w = ridge(X - x_mean, y - y_mean, lam)
    return w, y_mean - x_mean @ w


def select_lambda(Phi: np.ndarray, y: np.ndarray, lams: np.ndarray, folds: list[np.ndarray]) -> float:
    """Return the value in `lams` with the least cross-validation error.

    `folds` is a list of arrays of row numbers that partition the rows; their sizes may differ by one. For each
    fold, fit `ridge` on all other rows and add up the squared errors on the fold's own rows. The error of a λ is
    the total over all folds. `lams` is positive and in no particular order. A tie may go either way.
    """

    def held_out_error(lam: float) -> float:
        total = 0.0
        for test in folds:
            train = np.ones(len(y), dtype=bool)
            train[test] = False
            theta = ridge(Phi[train], y[train], lam)
            total += np.sum((Phi[test] @ theta - y[test]) ** 2)
        return total

    return min(lams, key=held_out_error)
