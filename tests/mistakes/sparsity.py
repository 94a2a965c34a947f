"""Known wrong answers for the lasso and the elastic net. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.sparsity import lasso, soft_threshold


@mistake("lp_norm")
def root_forgotten(theta, p):
    """returning Σ|θ|ᵖ. The norm is its p-th root."""
    if p == 0:
        return np.count_nonzero(theta)
    if p == np.inf:
        return np.max(np.abs(theta))
    return np.sum(np.abs(theta) ** p)


@mistake("lp_norm")
def signs_kept(theta, p):
    """raising the entries to the power with their signs. Take absolute values first."""
    if p == 0:
        return np.count_nonzero(theta)
    if p == np.inf:
        return np.max(np.abs(theta))
    return np.sum(theta**p) ** (1 / p)


@mistake("lp_norm")
def largest_signed_entry(theta, p):
    """taking the largest entry for p = inf. It is the largest absolute value, which a negative entry may have."""
    if p == 0:
        return np.count_nonzero(theta)
    if p == np.inf:
        return np.max(theta)
    return np.sum(np.abs(theta) ** p) ** (1 / p)


@mistake("lp_norm")
def zeros_counted(theta, p):
    """summing |θ|⁰ for p = 0. In NumPy 0⁰ is 1, so the zeros count too; count the entries that are not 0."""
    if p == 0:
        return np.sum(np.abs(theta) ** 0)
    if p == np.inf:
        return np.max(np.abs(theta))
    return np.sum(np.abs(theta) ** p) ** (1 / p)


@mistake("lp_norm")
def tiny_entries_not_counted(theta, p):
    """counting only the entries above a tolerance for p = 0. Every entry that is not exactly 0 counts."""
    if p == 0:
        return np.sum(np.abs(theta) > 1e-8)
    if p == np.inf:
        return np.max(np.abs(theta))
    return np.sum(np.abs(theta) ** p) ** (1 / p)


@mistake("soft_threshold")
def hard_threshold(z, lam):
    """a hard threshold. The entries that survive must also move towards 0 by λ."""
    return np.where(np.abs(z) > lam, z, 0)


@mistake("soft_threshold")
def negatives_dropped(z, lam):
    """max(z - λ, 0), which removes every negative entry. Shrink |z|, and put the sign back."""
    return np.maximum(z - lam, 0)


@mistake("soft_threshold")
def overshoots_zero(z, lam):
    """moving every entry by the whole of λ, so that small ones cross 0. They stop there."""
    return z - lam * np.sign(z)


@mistake("soft_threshold")
def sign_not_restored(z, lam):
    """returning only the shrunken size. Multiply it by the sign of z."""
    return np.maximum(np.abs(z) - lam, 0)


@mistake("lasso_objective")
def euclidean_penalty(Phi, y, theta, lam):
    """the default `np.linalg.norm`, which is Euclidean. ‖θ‖₁ is the sum of absolute values: 7 for (3, 4), not 5."""
    return 0.5 * np.sum((Phi @ theta - y) ** 2) + lam * np.linalg.norm(theta)


@mistake("lasso_objective")
def penalty_halved(Phi, y, theta, lam):
    """adding ½λ‖θ‖₁. Unlike ridge's, this penalty has no half."""
    return 0.5 * np.sum((Phi @ theta - y) ** 2) + 0.5 * lam * np.sum(np.abs(theta))


@mistake("lasso_objective")
def weights_summed_with_signs(Phi, y, theta, lam):
    """summing the weights with their signs, so that negative ones earn a reward. Sum their absolute values."""
    return 0.5 * np.sum((Phi @ theta - y) ** 2) + lam * np.sum(theta)


@mistake("lasso_objective")
def errors_averaged(Phi, y, theta, lam):
    """averaging the squared errors, as scikit-learn does. This objective sums them."""
    return 0.5 * np.mean((Phi @ theta - y) ** 2) + lam * np.sum(np.abs(theta))


@mistake("lasso_lambda_max")
def negative_pulls_missed(Phi, y):
    """the largest entry of Φᵀy. A weight can also leave 0 downwards, so take absolute values first."""
    return np.max(Phi.T @ y)


@mistake("lasso_lambda_max")
def absolute_value_taken_last(Phi, y):
    """the absolute value of the largest entry of Φᵀy. Take absolute values first, and then the largest."""
    return np.abs(np.max(Phi.T @ y))


@mistake("lasso_lambda_max")
def divided_by_n(Phi, y):
    """the value for a mean squared error. Here the errors are summed, so do not divide by n."""
    return np.max(np.abs(Phi.T @ y)) / len(y)


@mistake("lasso_lambda_max")
def euclidean_length(Phi, y):
    """the length of Φᵀy. Each weight leaves 0 on its own, so only the largest absolute entry matters."""
    return np.linalg.norm(Phi.T @ y)


@mistake("lasso_reweighted_step")
def zero_weights_go_free(Phi, y, theta, lam):
    """the notes' (ΦᵀΦ + λΘ⁺)⁻¹Φᵀy, which leaves a zero weight unpenalised. Use ΘΦᵀ(ΦΘΦᵀ + λI)⁻¹y, which keeps it 0."""
    Theta = np.diag(np.abs(theta))
    return np.linalg.solve(Phi.T @ Phi + lam * np.linalg.pinv(Theta), Phi.T @ y)


@mistake("lasso_reweighted_step")
def signed_weights(Phi, y, theta, lam):
    """Θ = diag(θ), with the signs kept. Its diagonal holds the absolute values."""
    Theta = np.diag(theta)
    return Theta @ Phi.T @ np.linalg.solve(Phi @ Theta @ Phi.T + lam * np.eye(len(y)), y)


@mistake("lasso_reweighted_step")
def large_weights_penalised(Phi, y, theta, lam):
    """ridge with the penalty λΘ. It is the small weights that pay most, as in λΘ⁻¹: use ΘΦᵀ(ΦΘΦᵀ + λI)⁻¹y."""
    return np.linalg.solve(Phi.T @ Phi + lam * np.diag(np.abs(theta)), Phi.T @ y)


def descend(Phi, y, best_weight):
    theta, squares = np.zeros(Phi.shape[1]), np.sum(Phi**2, axis=0)
    for _ in range(300):
        before = theta.copy()
        for j in np.flatnonzero(squares):
            pull = Phi[:, j] @ (y - Phi @ theta) + squares[j] * theta[j]
            theta[j] = best_weight(pull, squares[j])
        if np.max(np.abs(theta - before)) < 1e-5:
            break
    return theta


@mistake("lasso")
def invented_closed_form(Phi, y, lam):
    """solving ΦᵀΦθ = Φᵀy - λ, which holds only if every weight is positive. The lasso has no closed form: iterate."""
    return np.linalg.pinv(Phi.T @ Phi) @ (Phi.T @ y - lam)


@mistake("lasso")
def least_squares_thresholded(Phi, y, lam):
    """soft-thresholding the least-squares solution, which is right only for orthonormal columns. Iterate instead."""
    return soft_threshold(np.linalg.pinv(Phi) @ y, lam)


@mistake("lasso")
def divided_before_threshold(Phi, y, lam):
    """dividing by the column's squared length and then thresholding by λ. Threshold first, and divide afterwards."""
    return descend(Phi, y, lambda pull, square: soft_threshold(pull / square, lam))


@mistake("lasso")
def one_sweep_only(Phi, y, lam):
    """stopping after one sweep. Is the test for stopping reversed, or is the old θ the same array and not a copy?"""
    theta, squares = np.zeros(Phi.shape[1]), np.sum(Phi**2, axis=0)
    for _ in range(1000):
        before = theta
        for j in np.flatnonzero(squares):
            pull = Phi[:, j] @ (y - Phi @ theta) + squares[j] * theta[j]
            theta[j] = soft_threshold(pull, lam) / squares[j]
        if np.max(np.abs(theta - before)) < 1e-8:
            break
    return theta


@mistake("lasso")
def lambda_times_n(Phi, y, lam):
    """the lasso for a mean squared error, whose threshold is nλ. Here the errors are summed, so it is λ."""
    return descend(Phi, y, lambda pull, square: soft_threshold(pull, len(y) * lam) / square)


@mistake("lasso")
def threshold_halved(Phi, y, lam):
    """thresholding by λ/2, which suits an error with no half in front. Here the threshold is λ."""
    return descend(Phi, y, lambda pull, square: soft_threshold(pull, lam / 2) / square)


@mistake("lasso")
def columns_standardised(Phi, y, lam):
    """rescaling the columns to length 1, which changes what each weight pays. Solve with Φ as it is."""
    lengths = np.maximum(np.linalg.norm(Phi, axis=0), 1e-12)
    return descend(Phi / lengths, y, lambda pull, square: soft_threshold(pull, lam)) / lengths


@mistake("lasso")
def rows_normalised(Phi, y, lam):
    """scaling each row to length 1, which makes it another problem. Solve with Φ as it is."""
    lengths = np.maximum(np.linalg.norm(Phi, axis=1, keepdims=True), 1e-12)
    return descend(Phi / lengths, y, lambda pull, square: soft_threshold(pull, lam) / square)


@mistake("constrained_lasso")
def least_squares_rescaled(Phi, y, R):
    """scaling the least-squares solution back to the ball. The best point of the ball has other proportions."""
    theta = np.linalg.pinv(Phi) @ y
    return theta * min(1, R / np.sum(np.abs(theta)))


@mistake("constrained_lasso")
def budget_used_as_price(Phi, y, R):
    """passing R to the lasso as its λ. R is a budget and λ a price: a larger R means a smaller λ."""
    return lasso(Phi, y, R)


@mistake("constrained_lasso")
def projected_only_once(Phi, y, R):
    """projecting least squares onto the ball once. The nearest θ is not the best fit; project after each step."""
    theta = np.linalg.pinv(Phi) @ y
    sizes = np.sort(np.abs(theta))[::-1]
    level = np.max((np.cumsum(sizes) - R) / np.arange(1, len(theta) + 1))
    return soft_threshold(theta, max(level, 0))


@mistake("constrained_lasso")
def rescaled_after_each_step(Phi, y, R):
    """returning to the ball by rescaling θ. The nearest point of an L1 ball comes from a soft threshold."""
    theta, step = np.zeros(Phi.shape[1]), 1 / np.linalg.norm(Phi, 2) ** 2
    for _ in range(2000):
        before = theta
        theta = theta - step * Phi.T @ (Phi @ theta - y)
        theta = theta * min(1, R / np.abs(theta).sum())
        if np.abs(theta - before).max() < 1e-5:
            break
    return theta


@mistake("elastic_net")
def mix_reversed(Phi, y, lam, tau):
    """giving τ to the L1 part, as scikit-learn's `l1_ratio` does. Here τ is the share of the L2 part."""
    return descend(Phi, y, lambda pull, square: soft_threshold(pull, lam * tau) / (square + lam * (1 - tau)))


@mistake("elastic_net")
def l2_part_doubled(Phi, y, lam, tau):
    """adding 2λτ to the divisor. The L2 part is ½λτ‖θ‖², and its half cancels the 2."""
    return descend(Phi, y, lambda pull, square: soft_threshold(pull, lam * (1 - tau)) / (square + 2 * lam * tau))


@mistake("elastic_net")
def l2_part_forgotten(Phi, y, lam, tau):
    """a plain lasso at λ(1 - τ). The L2 part adds λτ to each column's squared length in the divisor."""
    return descend(Phi, y, lambda pull, square: soft_threshold(pull, lam * (1 - tau)) / square)


@mistake("elastic_net")
def data_centred(Phi, y, lam, tau):
    """centring Φ and y, which fits an intercept. This model has none, so use the data as it is."""
    Phi, y = Phi - Phi.mean(axis=0), y - y.mean()
    return descend(Phi, y, lambda pull, square: soft_threshold(pull, lam * (1 - tau)) / (square + lam * tau))
