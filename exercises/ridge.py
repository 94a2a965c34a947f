"""Ridge regression: least squares that also keeps the parameters small.

`Phi` is an (n, b) design matrix, `y` holds the n targets and `theta` the b parameters. Vectors are 1-D, and
inputs may have an integer dtype. No intercept is added unless an exercise says so. Answers must be right to
about four significant digits. Use NumPy and the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def ridge_objective(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """Return J(θ) = ½‖Φθ - y‖² + ½λ‖θ‖², for λ ≥ 0. The errors are summed, not averaged."""
    raise NotImplementedError


def ridge_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """Return the gradient of J(θ) = ½‖Φθ - y‖² + ½λ‖θ‖² at `theta`, with shape (b,). Here λ ≥ 0."""
    raise NotImplementedError


def ridge(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the θ, of shape (b,), that minimises ½‖Φθ - y‖² + ½λ‖θ‖².

    Here λ > 0. `Phi` may be tall or wide and may have any rank.
    """
    raise NotImplementedError


def ridge_svd(U: np.ndarray, s: np.ndarray, Vt: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the ridge solution, of shape (b,), from a thin SVD Φ = U diag(s) Vt.

    `U` is (n, r), `s` is (r,) and `Vt` is (r, b), with r = min(n, b). Here λ ≥ 0. A singular value is either
    exactly 0 or at least 0.01. Those that are 0 contribute nothing, so λ = 0 gives the least-squares solution
    of least norm.
    """
    raise NotImplementedError


def generalized_ridge(Phi: np.ndarray, y: np.ndarray, lam: float, G: np.ndarray) -> np.ndarray:
    """Return the θ, of shape (b,), that minimises ½‖Φθ - y‖² + ½λθᵀGθ.

    Here λ > 0, and `G` is (b, b), symmetric and positive definite. `Phi` may have any shape or rank.
    """
    raise NotImplementedError


def constrained_ridge(Phi: np.ndarray, y: np.ndarray, R: float) -> tuple[np.ndarray, float]:
    """Minimise ½‖Φθ - y‖² subject to ‖θ‖² ≤ R, and return (theta, lam).

    `theta` is the ridge solution at `lam`. If the least-squares solution already has ‖θ‖² ≤ R, then `lam` is 0.
    Otherwise `lam` > 0 is such that ‖θ‖² is within 1e-4·R of R; it may be anywhere from 1e-4 to 1e6.
    `Phi` has full column rank, and R > 0 bounds the squared norm.
    """
    raise NotImplementedError


def ridge_with_intercept(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Minimise ½‖Xw + b - y‖² + ½λ‖w‖², and return (w, b). The intercept b is not penalised.

    `X` is (n, d), of any rank and not centred; `w` is (d,); λ > 0.
    """
    raise NotImplementedError


def select_lambda(Phi: np.ndarray, y: np.ndarray, lams: np.ndarray, folds: list[np.ndarray]) -> float:
    """Return the value in `lams` with the least cross-validation error.

    `folds` is a list of arrays of row numbers that partition the rows; their sizes may differ by one. For each
    fold, fit `ridge` on all other rows and add up the squared errors on the fold's own rows. The error of a λ is
    the total over all folds. `lams` is positive and in no particular order. A tie may go either way.
    """
    raise NotImplementedError
