"""Known wrong answers for support vector machines. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.svm import hinge_loss, recover_primal, smo_pair_update, solve_dual


@mistake("geometric_margins")
def functional_margins(X, y, w, b):
    """the functional margin y·f(x). Divide it by ‖w‖ to get a distance."""
    return y * (X @ w + b)


@mistake("geometric_margins")
def divided_by_squared_norm(X, y, w, b):
    """dividing by ‖w‖². A distance needs ‖w‖ itself."""
    return y * (X @ w + b) / (w @ w)


@mistake("geometric_margins")
def unsigned_distances(X, y, w, b):
    """taking the absolute value of the score. Multiply by y instead, so that a wrong side shows as negative."""
    return np.abs(X @ w + b) / np.linalg.norm(w)


@mistake("geometric_margins")
def intercept_subtracted(X, y, w, b):
    """the convention wᵀx - b. Here the score is wᵀx + b."""
    return y * (X @ w - b) / np.linalg.norm(w)


@mistake("geometric_margins")
def intercept_in_the_norm(X, y, w, b):
    """dividing by the length of (w, b). The intercept only shifts the boundary, so divide by ‖w‖ alone."""
    return y * (X @ w + b) / np.linalg.norm(np.append(w, b))


@mistake("hinge_loss")
def reducing_maximum(m):
    """`np.max`, which reduces an array along an axis. The entry-by-entry maximum is `np.maximum`."""
    return np.max(0, 1 - m)


@mistake("hinge_loss")
def perceptron_loss(m):
    """max(0, -m), which charges only for mistakes. The hinge also charges for margins between 0 and 1."""
    return np.maximum(0, -m)


@mistake("hinge_loss")
def losses_summed(m):
    """adding up the losses. Return one for each margin."""
    return np.sum(np.maximum(0, 1 - m))


@mistake("primal_objective")
def losses_averaged(X, y, w, b, C):
    """averaging the hinge losses. This objective sums them."""
    return 0.5 * w @ w + C * np.mean(hinge_loss(y * (X @ w + b)))


@mistake("primal_objective")
def c_on_the_penalty(X, y, w, b, C):
    """using C like ridge's λ. In an SVM it multiplies the losses: ½‖w‖² + C Σ hinge."""
    return 0.5 * C * w @ w + np.sum(hinge_loss(y * (X @ w + b)))


@mistake("primal_objective")
def hinge_of_geometric_margins(X, y, w, b, C):
    """taking the hinge of margins divided by ‖w‖. The loss uses y·f(x) as it is."""
    return 0.5 * w @ w + C * np.sum(hinge_loss(y * (X @ w + b) / np.linalg.norm(w)))


@mistake("primal_objective")
def norm_not_squared(X, y, w, b, C):
    """½‖w‖ in place of ½‖w‖². `np.linalg.norm` has already taken a square root."""
    return 0.5 * np.linalg.norm(w) + C * np.sum(hinge_loss(y * (X @ w + b)))


@mistake("dual_objective")
def dual_negated(K, y, alpha):
    """the form that some books minimise. Here the dual is maximised: the quadratic term is subtracted from Σα."""
    return 0.5 * (alpha * y) @ K @ (alpha * y) - np.sum(alpha)


@mistake("dual_objective")
def labels_left_out(K, y, alpha):
    """leaving yᵢyⱼ out of the quadratic term. It is ½ (αy)ᵀ K (αy)."""
    return np.sum(alpha) - 0.5 * alpha @ K @ alpha


@mistake("dual_objective")
def inner_product_left_out(K, y, alpha):
    """a double sum without its inner product, which the notes cut short. Each term ends in xᵢᵀxⱼ, that is Kᵢⱼ."""
    return np.sum(alpha) - 0.5 * np.sum(np.outer(alpha * y, alpha * y))


def segment(y, alpha, i, j, C):
    """The least and the greatest feasible new α_j."""
    if y[i] == y[j]:
        return max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    return max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])


def moved(y, alpha, i, j, new_j):
    """α with α_j set, and α_i changed so that Σαy stays as it was."""
    new = alpha.copy()
    new[i] += y[i] * y[j] * (alpha[j] - new_j)
    new[j] = new_j
    return new


@mistake("smo_pair_update")
def errors_in_wrong_order(K, y, alpha, i, j, C):
    """a step in the wrong direction. With E = f(x) - y and η = Kᵢᵢ + Kⱼⱼ - 2Kᵢⱼ, αⱼ moves by +yⱼ(Eᵢ - Eⱼ)/η."""
    errors = K @ (alpha * y) - y
    eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    new_j = alpha[j] + y[j] * (errors[j] - errors[i]) / eta
    return moved(y, alpha, i, j, np.clip(new_j, *segment(y, alpha, i, j, C)))


@mistake("smo_pair_update")
def only_one_multiplier_clipped(K, y, alpha, i, j, C):
    """clipping αⱼ to [0, C] alone. Its partner must stay in the box too, which narrows the interval."""
    errors = K @ (alpha * y) - y
    eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    new_j = alpha[j] + y[j] * (errors[i] - errors[j]) / eta
    return moved(y, alpha, i, j, np.clip(new_j, 0, C))


@mistake("smo_pair_update")
def zero_curvature_divides(K, y, alpha, i, j, C):
    """dividing by a curvature of 0 when the two rows are the same point. Go to the better end of the segment."""
    errors = K @ (alpha * y) - y
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    new_j = alpha[j] + y[j] * (errors[i] - errors[j]) / eta
    return moved(y, alpha, i, j, np.clip(new_j, *segment(y, alpha, i, j, C)))


@mistake("smo_pair_update")
def zero_curvature_skipped(K, y, alpha, i, j, C):
    """giving up when the curvature is 0. The objective is then a line, and its best point is an end of the segment."""
    errors = K @ (alpha * y) - y
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    if eta < 1e-12:
        return alpha
    new_j = alpha[j] + y[j] * (errors[i] - errors[j]) / eta
    return moved(y, alpha, i, j, np.clip(new_j, *segment(y, alpha, i, j, C)))


def worst_pair(K, y, alpha, C):
    """The two rows that most disagree about b, and by how much."""
    wanted = y - K @ (alpha * y)
    lower = np.where(np.where(y > 0, alpha < C - 1e-9, alpha > 1e-9), wanted, -np.inf)
    upper = np.where(np.where(y > 0, alpha > 1e-9, alpha < C - 1e-9), wanted, np.inf)
    return np.argmax(lower), np.argmin(upper), lower.max() - upper.min()


@mistake("solve_dual")
def infeasible_start(K, y, C):
    """starting with every α at 1, or at C if that is less. Pair updates keep Σαy as it is, so start from 0."""
    alpha = np.full(len(y), min(1.0, C))
    for _ in range(300):
        i, j, disagreement = worst_pair(K, y, alpha, C)
        if disagreement < 1e-3:
            break
        alpha = smo_pair_update(K, y, alpha, i, j, C)
    return alpha


@mistake("solve_dual")
def one_sweep(K, y, C):
    """stopping after one sweep over the pairs. Later updates undo earlier ones; go on until the KKT conditions hold."""
    alpha = np.zeros(len(y))
    for i in range(len(y)):
        for j in range(i + 1, len(y)):
            alpha = smo_pair_update(K, y, alpha, i, j, C)
    return alpha


@mistake("solve_dual")
def last_row_never_chosen(K, y, C):
    """never choosing the last row, so its α stays 0. Check the upper end of your range."""
    alpha = np.zeros(len(y))
    for _ in range(300):
        i, j, disagreement = worst_pair(K[:-1, :-1], y[:-1], alpha[:-1], C)
        if disagreement < 1e-3:
            break
        alpha = smo_pair_update(K, y, alpha, i, j, C)
    return alpha


@mistake("solve_dual")
def equality_constraint_ignored(K, y, C):
    """keeping α in the box but not Σαy at 0, which solves a machine without an intercept. Move two at a time."""
    alpha = np.zeros(len(y))
    for _ in range(60):
        for i in range(len(y)):
            slope = 1 - y[i] * K[i] @ (alpha * y)
            alpha[i] = min(max(alpha[i] + slope / max(K[i, i], 1e-12), 0), C)
    return alpha


@mistake("solve_dual")
def stuck_on_one_pair(K, y, C):
    """always taking the first violator and one best partner. When that pair cannot move, try another."""
    alpha = np.zeros(len(y))
    for _ in range(100):
        scores = K @ (alpha * y)
        free = (alpha > 1e-9) & (alpha < C - 1e-9)
        errors = scores + (np.mean((y - scores)[free]) if free.any() else 0) - y
        violating = ((y * errors < -1e-3) & (alpha < C - 1e-9)) | ((y * errors > 1e-3) & (alpha > 1e-9))
        i = np.argmax(violating)
        j = np.argmax(np.abs(errors - errors[i]))
        if not violating.any() or i == j:
            break
        alpha = smo_pair_update(K, y, alpha, i, j, C)
    return alpha


@mistake("recover_primal")
def intercept_from_first_support_vector(X, y, alpha, C):
    """taking b from any row with α > 0, as the notes do. Only rows with 0 < α < C have the margin 1."""
    w = X.T @ (alpha * y)
    first = np.flatnonzero(alpha > 0)[0]
    return w, y[first] - X[first] @ w


@mistake("recover_primal")
def intercept_from_all_support_vectors(X, y, alpha, C):
    """averaging y - wᵀx over all rows with α > 0. Those at C may lie inside the margin; use 0 < α < C."""
    w = X.T @ (alpha * y)
    return w, np.mean((y - X @ w)[alpha > 0])


@mistake("recover_primal")
def intercept_from_all_rows(X, y, alpha, C):
    """averaging y - wᵀx over all the rows. Only rows with 0 < α < C have the margin 1."""
    w = X.T @ (alpha * y)
    return w, np.mean(y - X @ w)


@mistake("recover_primal")
def assumes_a_free_support_vector(X, y, alpha, C):
    """averaging over no rows when every α is 0 or C. Each row then bounds b on one side; take a b within them."""
    w = X.T @ (alpha * y)
    free = (alpha > 0) & (alpha < C)
    return w, np.sum((y - X @ w)[free]) / np.sum(free)


@mistake("kkt_violation")
def every_support_vector_on_the_margin(K, y, alpha, b, C):
    """demanding m = 1 wherever α > 0. A row at C may have any margin up to 1."""
    m = y * (K @ (alpha * y) + b)
    return np.where(alpha == 0, np.maximum(0, 1 - m), np.abs(1 - m))


@mistake("kkt_violation")
def bounds_exchanged(K, y, alpha, b, C):
    """exchanging the two bounds' conditions. α = 0 needs m ≥ 1, and α = C needs m ≤ 1."""
    m = y * (K @ (alpha * y) + b)
    return np.select([alpha == 0, alpha == C], [np.maximum(0, m - 1), np.maximum(0, 1 - m)], np.abs(1 - m))


@mistake("kkt_violation")
def margin_divided_by_norm(K, y, alpha, b, C):
    """dividing the margin by ‖w‖, as the notes' symbol suggests. The KKT conditions use m = y·f(x)."""
    scores = K @ (alpha * y)
    m = y * (scores + b) / np.sqrt(scores @ (alpha * y))
    return np.select([alpha == 0, alpha == C], [np.maximum(0, 1 - m), np.maximum(0, m - 1)], np.abs(1 - m))


@mistake("kkt_violation")
def score_used_as_margin(K, y, alpha, b, C):
    """comparing the score f(x) with 1. The margin is y·f(x), so multiply by the row's own label."""
    m = K @ (alpha * y) + b
    return np.select([alpha == 0, alpha == C], [np.maximum(0, 1 - m), np.maximum(0, m - 1)], np.abs(1 - m))


@mistake("kkt_violation")
def labels_left_out_of_the_score(K, y, alpha, b, C):
    """the score Kα + b. Each multiplier carries its own row's label, so the score is K(αy) + b."""
    m = y * (K @ alpha + b)
    return np.select([alpha == 0, alpha == C], [np.maximum(0, 1 - m), np.maximum(0, m - 1)], np.abs(1 - m))


@mistake("hard_margin")
def soft_margin(X, y):
    """a soft margin with C = 1. In a narrow gap the multipliers need to be larger, so C must be too."""
    return recover_primal(X, y, solve_dual(X @ X.T, y, 1.0), 1.0)


@mistake("hard_margin")
def unit_normal(X, y):
    """scaling w to length 1. Scale it so that the closest rows have the margin 1."""
    w, b = recover_primal(X, y, solve_dual(X @ X.T, y, 100), 100)
    return w / np.linalg.norm(w), b / np.linalg.norm(w)
