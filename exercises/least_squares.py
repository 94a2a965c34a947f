"""Least squares: the normal equations, the SVD, the pseudo-inverse and projections.

`Phi` is an (n, b) design matrix, `y` holds the n targets and `theta` the b parameters. Vectors are 1-D, and inputs
may have an integer dtype. No intercept is added. Answers must be right to about four significant digits unless an
exercise says otherwise; compute in float64. Use NumPy and the standard library only.

Where a matrix may have "any rank", it may be tall, square or wide, and its singular values under 1e-12 of the largest
count as 0. None comes near that line: each is either 0 but for rounding, or more than 1e-10 of the largest.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def squared_loss(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Return J(θ) = ½‖Φθ - y‖². The errors are summed, not averaged."""
    raise NotImplementedError


def squared_loss_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the gradient of J(θ) = ½‖Φθ - y‖² at `theta`, with shape (b,)."""
    raise NotImplementedError


def normal_equations(Phi: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the θ, of shape (b,), that minimises ½‖Φθ - y‖².

    `Phi` has full column rank, and its condition number (largest singular value over smallest) is at most 1000.

    Not allowed here: np.linalg.lstsq, np.linalg.pinv.
    """
    raise NotImplementedError


def svd_from_eigen(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a thin SVD (U, s, Vt), with A = U diag(s) Vt, by way of `np.linalg.eigh`.

    `A` is (n, b): tall, square or wide. With r = min(n, b), `U` is (n, r) with orthonormal columns, `s` is (r,) and
    runs from largest to smallest, and `Vt` is (r, b) with orthonormal rows. The r singular values are positive and
    within a factor of 1000 of each other, and some may be equal. Any valid choice of singular vectors will do.

    Not allowed here: np.linalg.svd, np.linalg.svdvals.
    """
    raise NotImplementedError


def pseudo_inverse(Phi: np.ndarray) -> np.ndarray:
    """Return the Moore-Penrose pseudo-inverse Φ⁺, of shape (b, n).

    `Phi` has any rank, and may be all zeros. Singular values under 1e-12 of the largest count as 0, and the largest
    may be anywhere from 1e-15 to 1e12. Use `np.linalg.svd`: an SVD from eigenvalues is too coarse for that cutoff.

    Not allowed here: np.linalg.lstsq, np.linalg.pinv.
    """
    raise NotImplementedError


def min_norm_solution(Phi: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Among all the θ that minimise ‖Φθ - y‖², return the one of least norm, with shape (b,).

    `Phi` is as in `pseudo_inverse`. On NIST's Longley data, whose condition number is about 5e9, every entry must be
    right to six significant digits.

    Not allowed here: np.linalg.lstsq, np.linalg.pinv.
    """
    raise NotImplementedError


def project_onto_vector(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the projection of `b` on `a`: the multiple of `a` that is nearest to `b`. Both are (n,), and a ≠ 0."""
    raise NotImplementedError


def projection_matrix(Phi: np.ndarray) -> np.ndarray:
    """Return the (n, n) matrix that projects orthogonally onto the range of Φ, the span of its columns.

    `Phi` is as in `pseudo_inverse`.
    """
    raise NotImplementedError


def subspace_least_squares(Phi: np.ndarray, y: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Minimise ‖Φθ - y‖² subject to Pθ = θ, and return the minimiser of least norm, with shape (b,).

    `P` is a (b, b) orthogonal projector: it is symmetric and P² = P, but it need not be diagonal. `Phi` and ΦP have
    any rank, except that ΦP is not all zeros.
    """
    raise NotImplementedError
