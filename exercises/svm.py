"""Support vector machines: margins, the dual problem, SMO and the KKT conditions.

`X` is (n, d). `y` holds n labels, -1 or +1, and both occur. The score of a row is f(x) = wᵀx + b, and its margin is
y·f(x), not divided by ‖w‖. `K` is an (n, n) symmetric positive semidefinite matrix of inner products, such as XXᵀ,
so that f(xᵢ) = Σⱼ αⱼyⱼKᵢⱼ + b. The multipliers `alpha` are feasible if 0 ≤ α ≤ C and Σαy = 0; C > 0.

Vectors are 1-D, and inputs may have an integer dtype. Answers must be right to about four significant digits unless
an exercise says otherwise. Use NumPy and the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def geometric_margins(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return y(wᵀx + b)/‖w‖ for each row: its distance from the boundary, negative on the wrong side. w is not 0."""
    raise NotImplementedError


def hinge_loss(m: np.ndarray) -> np.ndarray:
    """Return max(0, 1 - m) for each entry of the 1-D array of margins `m`."""
    raise NotImplementedError


def primal_objective(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, C: float) -> float:
    """Return ½‖w‖² plus C times the sum of the rows' hinge losses. The intercept b is not penalised."""
    raise NotImplementedError


def dual_objective(K: np.ndarray, y: np.ndarray, alpha: np.ndarray) -> float:
    """Return Σᵢ αᵢ - ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ, the function that the dual problem maximises."""
    raise NotImplementedError


def smo_pair_update(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, i: int, j: int, C: float) -> np.ndarray:
    """Return the feasible α, of shape (n,), with the largest dual objective that differs from `alpha` only at i and j.

    `alpha` is a feasible float array, and i ≠ j. Rows i and j may be the same point, with the same label or not. The
    objective then has no curvature along the pair, and you must still return a best α.
    """
    raise NotImplementedError


def solve_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Return a feasible α, of shape (n,), whose dual objective is within 0.1% of the largest possible.

    Σαy may miss 0 by at most 1e-8·Σα, and α need not touch its bounds exactly. Any method will do. There are at most
    14 rows, which may overlap or repeat; C is from 0.05 to 10, and the entries of K are at most 50.
    """
    raise NotImplementedError


def recover_primal(X: np.ndarray, y: np.ndarray, alpha: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise the primal objective, given an optimal `alpha` for K = XXᵀ.

    Each α is exactly 0, exactly C, or at least 0.001·C away from both. There may be no α strictly between the bounds.
    Then a whole interval of b is optimal, and any b in it will do.
    """
    raise NotImplementedError


def kkt_violation(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, C: float) -> np.ndarray:
    """Return how far each row is from its KKT condition, with shape (n,).

    With m the row's margin, that is max(0, 1 - m) where α = 0, max(0, m - 1) where α = C, and |1 - m| in between.
    `alpha` is feasible, and an α at a bound is exactly so.
    """
    raise NotImplementedError


def hard_margin(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) of least ‖w‖ that gives every row a margin of at least 1.

    Your margins must be at least 0.99, and your ‖w‖ within 1% of the least. There are at most 14 rows, with entries
    of at most 6 in size, and some hyperplane separates the classes while staying 0.25 or more from every row.
    """
    raise NotImplementedError
