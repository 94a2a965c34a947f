"""Support vector machines: margins, the dual problem, SMO and the KKT conditions.

`X` is (n, d). `y` holds n labels, -1 or +1, and both occur. The score of a row is f(x) = wᵀx + b, and its margin is
y·f(x), not divided by ‖w‖. `K` is an (n, n) symmetric positive semidefinite matrix of inner products, such as XXᵀ,
so that f(xᵢ) = Σⱼ αⱼyⱼKᵢⱼ + b. The multipliers `alpha` are feasible if 0 ≤ α ≤ C and Σαy = 0; C > 0.

Vectors are 1-D, and inputs may have an integer dtype. Answers must be right to about four significant digits unless
an exercise says otherwise. Use NumPy and the standard library only.
"""

import numpy as np


def geometric_margins(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return y(wᵀx + b)/‖w‖ for each row: its distance from the boundary, negative on the wrong side. w is not 0."""
    return y * (X @ w + b) / np.linalg.norm(w)


def hinge_loss(m: np.ndarray) -> np.ndarray:
    """Return max(0, 1 - m) for each entry of the 1-D array of margins `m`."""
    return np.maximum(0, 1 - m)


def primal_objective(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, C: float) -> float:
    """Return ½‖w‖² plus C times the sum of the rows' hinge losses. The intercept b is not penalised."""
    return 0.5 * w @ w + C * np.sum(hinge_loss(y * (X @ w + b)))


def dual_objective(K: np.ndarray, y: np.ndarray, alpha: np.ndarray) -> float:
    """Return Σᵢ αᵢ - ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ, the function that the dual problem maximises."""
    signed = alpha * y
    return np.sum(alpha) - 0.5 * signed @ K @ signed


def smo_pair_update(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, i: int, j: int, C: float) -> np.ndarray:
    """Return the feasible α, of shape (n,), with the largest dual objective that differs from `alpha` only at i and j.

    `alpha` is a feasible float array, and i ≠ j. Rows i and j may be the same point, with the same label or not. The
    objective then has no curvature along the pair, and you must still return a best α.
    """
    # Adding a step to αᵢyᵢ and taking it from αⱼyⱼ keeps Σαy. Each αy must stay between these bounds.
    signed, floor, ceiling = alpha * y, np.minimum(0, C * y), np.maximum(0, C * y)
    least = max(floor[i] - signed[i], signed[j] - ceiling[j])
    most = min(ceiling[i] - signed[i], signed[j] - floor[j])
    # The objective changes by slope·step - ½·curvature·step².
    slope = y[i] - y[j] - (K[i] - K[j]) @ signed
    curvature = K[i, i] + K[j, j] - 2 * K[i, j]
    # With no curvature it is a straight line. A tiny divisor then sends the step to the higher end.
    step = min(max(slope / max(curvature, 1e-12), least), most)
    signed[i] += step
    signed[j] -= step
    return signed * y


def _intercept_bounds(scores: np.ndarray, y: np.ndarray, alpha: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """The lower and the upper bound that the KKT conditions put on b, from each row. `scores` leaves out b."""
    on_margin = y - scores  # the b that gives a row the margin 1
    below_c, above_zero = alpha < C - 1e-9, alpha > 1e-9  # such rows need a margin ≥ 1, and a margin ≤ 1
    lower = np.where(np.where(y > 0, below_c, above_zero), on_margin, -np.inf)
    upper = np.where(np.where(y > 0, above_zero, below_c), on_margin, np.inf)
    return lower, upper


def solve_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Return a feasible α, of shape (n,), whose dual objective is within 0.1% of the largest possible.

    Σαy may miss 0 by at most 1e-8·Σα, and α need not touch its bounds exactly. Any method will do. There are at most
    14 rows, which may overlap or repeat; C is from 0.05 to 10, and the entries of K are at most 50.
    """
    alpha = np.zeros(len(y))
    while True:
        lower, upper = _intercept_bounds(K @ (alpha * y), y, alpha, C)
        # α is optimal once some b suits every row. Until then, mend the two rows that disagree most.
        i, j = int(np.argmax(lower)), int(np.argmin(upper))
        if lower[i] - upper[j] < 1e-3:
            return alpha
        alpha = smo_pair_update(K, y, alpha, i, j, C)


def recover_primal(X: np.ndarray, y: np.ndarray, alpha: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise the primal objective, given an optimal `alpha` for K = XXᵀ.

    Each α is exactly 0, exactly C, or at least 0.001·C away from both. There may be no α strictly between the bounds.
    Then a whole interval of b is optimal, and any b in it will do.
    """
    w = X.T @ (alpha * y)
    lower, upper = _intercept_bounds(X @ w, y, alpha, C)
    return w, (lower.max() + upper.min()) / 2


def kkt_violation(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, C: float) -> np.ndarray:
    """Return how far each row is from its KKT condition, with shape (n,).

    With m the row's margin, that is max(0, 1 - m) where α = 0, max(0, m - 1) where α = C, and |1 - m| in between.
    `alpha` is feasible, and an α at a bound is exactly so.
    """
    m = y * (K @ (alpha * y) + b)
    too_small = np.where(alpha < C, hinge_loss(m), 0)
    too_large = np.where(alpha > 0, np.maximum(0, m - 1), 0)
    return too_small + too_large


def hard_margin(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) of least ‖w‖ that gives every row a margin of at least 1.

    Your margins must be at least 0.99, and your ‖w‖ within 1% of the least. There are at most 14 rows, with entries
    of at most 6 in size, and some hyperplane separates the classes while staying 0.25 or more from every row.
    """
    # At the optimum Σα = ‖w‖² ≤ 1/0.25², so this C never binds and the soft margin is the hard one.
    C = 100
    return recover_primal(X, y, solve_dual(X @ X.T, y, C), C)
