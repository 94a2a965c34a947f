"""Known wrong answers for ridge regression. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.ridge import ridge


@mistake("ridge_objective")
def objective_without_halves(Phi, y, theta, lam):
    """leaving out both halves. The objective here is ½‖Φθ - y‖² + ½λ‖θ‖²."""
    return np.sum((Phi @ theta - y) ** 2) + lam * np.sum(theta**2)


@mistake("ridge_objective")
def penalty_without_half(Phi, y, theta, lam):
    """adding λ‖θ‖². The penalty has a half too: ½λ‖θ‖²."""
    return 0.5 * np.sum((Phi @ theta - y) ** 2) + lam * np.sum(theta**2)


@mistake("ridge_objective")
def penalty_not_squared(Phi, y, theta, lam):
    """penalising ‖θ‖ instead of ‖θ‖². `np.linalg.norm` has already taken a square root."""
    return 0.5 * np.sum((Phi @ theta - y) ** 2) + 0.5 * lam * np.linalg.norm(theta)


@mistake("ridge_objective")
def errors_averaged(Phi, y, theta, lam):
    """averaging the squared errors. This objective sums them."""
    return 0.5 * np.mean((Phi @ theta - y) ** 2) + 0.5 * lam * np.sum(theta**2)


@mistake("ridge_gradient")
def penalty_doubled(Phi, y, theta, lam):
    """differentiating ½λ‖θ‖² as 2λθ. The half cancels the 2."""
    return Phi.T @ (Phi @ theta - y) + 2 * lam * theta


@mistake("ridge_gradient")
def lambda_for_theta(Phi, y, theta, lam):
    """the misprint (ΦᵀΦ + λI)λ - Φᵀy from the notes. The matrix multiplies θ: (ΦᵀΦ + λI)θ - Φᵀy."""
    return (Phi.T @ Phi + lam * np.eye(len(theta))) @ np.full(len(theta), lam) - Phi.T @ y


@mistake("ridge_gradient")
def residual_reversed(Phi, y, theta, lam):
    """using the residual y - Φθ. The chain rule brings a minus sign with it, so the term is Φᵀ(Φθ - y)."""
    return Phi.T @ (y - Phi @ theta) + lam * theta


@mistake("ridge_gradient")
def penalty_forgotten(Phi, y, theta, lam):
    """the gradient of the squared error alone. The penalty adds λθ."""
    return Phi.T @ (Phi @ theta - y)


@mistake("ridge_gradient")
def gradient_averaged(Phi, y, theta, lam):
    """dividing the error term by n. This objective sums over the rows."""
    return Phi.T @ (Phi @ theta - y) / len(y) + lam * theta


@mistake("ridge")
def lambda_added_everywhere(Phi, y, lam):
    """adding λ to every entry of ΦᵀΦ. It belongs on the diagonal only: ΦᵀΦ + λI."""
    return np.linalg.solve(Phi.T @ Phi + lam, Phi.T @ y)


@mistake("ridge")
def lambda_doubled(Phi, y, lam):
    """solving with 2λ. Both terms of the objective carry a half, so the matrix is ΦᵀΦ + λI."""
    return np.linalg.solve(Phi.T @ Phi + 2 * lam * np.eye(Phi.shape[1]), Phi.T @ y)


@mistake("ridge")
def lambda_times_n(Phi, y, lam):
    """the solution for a mean squared error, which has nλ. Here the errors are summed, so use ΦᵀΦ + λI."""
    return np.linalg.solve(Phi.T @ Phi + len(y) * lam * np.eye(Phi.shape[1]), Phi.T @ y)


@mistake("ridge")
def lambda_squared(Phi, y, lam):
    """solving with λ². If you stack extra rows under Φ, they are √λ·I."""
    return np.linalg.solve(Phi.T @ Phi + lam**2 * np.eye(Phi.shape[1]), Phi.T @ y)


@mistake("ridge")
def plain_least_squares(Phi, y, lam):
    """plain least squares, with λ unused. Add λI to ΦᵀΦ before solving."""
    return np.linalg.pinv(Phi) @ y


@mistake("ridge")
def first_parameter_unpenalised(Phi, y, lam):
    """leaving the first parameter out of the penalty. There is no intercept here, so all of θ is penalised."""
    penalty = lam * np.eye(Phi.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(Phi.T @ Phi + penalty, Phi.T @ y)


@mistake("ridge")
def penalty_truncated(Phi, y, lam):
    """adding λ in place to an integer matrix, which drops its fraction. Build a new array: ΦᵀΦ + λI."""
    matrix = Phi.T @ Phi
    for j in range(len(matrix)):
        matrix[j, j] = matrix[j, j] + lam
    return np.linalg.solve(matrix, Phi.T @ y)


@mistake("ridge_svd")
def zero_over_zero(U, s, Vt, y, lam):
    """dividing 0 by 0 when a singular value and λ are both 0. Drop those directions first."""
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))


@mistake("ridge_svd")
def singular_value_not_squared(U, s, Vt, y, lam):
    """the factor 1/(s + λ). The eigenvalues of ΦᵀΦ are s², so it is s/(s² + λ)."""
    kept = s > 0
    return Vt[kept].T @ ((U[:, kept].T @ y) / (s[kept] + lam))


@mistake("ridge_svd")
def factor_of_fitted_values(U, s, Vt, y, lam):
    """the factor s²/(s² + λ), which shrinks the fitted values. For θ it is s/(s² + λ)."""
    kept = s > 0
    return Vt[kept].T @ (s[kept] ** 2 / (s[kept] ** 2 + lam) * (U[:, kept].T @ y))


@mistake("ridge_svd")
def vt_used_as_v(U, s, Vt, y, lam):
    """using Vt where V is needed. The singular vectors are the rows of Vt, so multiply by `Vt.T`."""
    factors = np.divide(s, s**2 + lam, out=np.zeros(len(s)), where=s > 0)
    return Vt @ (factors * (U.T @ y))


@mistake("generalized_ridge")
def g_ignored(Phi, y, lam, G):
    """ordinary ridge, with G unused. G takes the place of the identity: ΦᵀΦ + λG."""
    return ridge(Phi, y, lam)


@mistake("generalized_ridge")
def g_squared(Phi, y, lam, G):
    """penalising ‖Gθ‖², which gives GᵀG. The penalty here is θᵀGθ, so the matrix is ΦᵀΦ + λG."""
    return np.linalg.solve(Phi.T @ Phi + lam * G.T @ G, Phi.T @ y)


@mistake("generalized_ridge")
def only_diagonal_of_g(Phi, y, lam, G):
    """keeping only the diagonal of G. `G * np.eye(b)` multiplies entry by entry; add all of λG."""
    return np.linalg.solve(Phi.T @ Phi + lam * G * np.eye(len(G)), Phi.T @ y)


def least_lambda(Phi, y, fits, high=1e6):
    low = 0.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (low, middle) if fits(ridge(Phi, y, middle)) else (middle, high)
    return high


@mistake("constrained_ridge")
def r_taken_as_radius(Phi, y, R):
    """bounding ‖θ‖ by R, as the notes' picture does. R bounds ‖θ‖², so the radius is √R."""
    lam = least_lambda(Phi, y, lambda theta: np.linalg.norm(theta) <= R)
    return ridge(Phi, y, lam), lam


@mistake("constrained_ridge")
def least_squares_rescaled(Phi, y, R):
    """scaling the least-squares solution back to the ball. Ridge shrinks each direction by its own factor."""
    theta = ridge(Phi, y, 0.0)
    lam = least_lambda(Phi, y, lambda theta: theta @ theta <= R)
    return theta * min(1.0, np.sqrt(R / (theta @ theta))), lam


@mistake("constrained_ridge")
def search_ends_too_low(Phi, y, R):
    """searching for λ below a bound that is too low. It may be as large as 1e6."""
    lam = least_lambda(Phi, y, lambda theta: theta @ theta <= R, high=1e5)
    return ridge(Phi, y, lam), lam


@mistake("ridge_with_intercept")
def intercept_penalised(X, y, lam):
    """penalising the intercept with the slopes. Centre X and y first, or put 0 in its place on the diagonal."""
    theta = ridge(np.column_stack([X, np.ones(len(X))]), y, lam)
    return theta[:-1], theta[-1]


@mistake("ridge_with_intercept")
def slopes_from_uncentred_data(X, y, lam):
    """fitting w on uncentred data and adding the mean residual afterwards. Centre X and y before fitting."""
    w = ridge(X, y, lam)
    return w, np.mean(y - X @ w)


@mistake("ridge_with_intercept")
def intercept_is_mean_target(X, y, lam):
    """returning the intercept of the centred problem. In the original coordinates, b = ȳ - x̄ᵀw."""
    return ridge(X - X.mean(axis=0), y - y.mean(), lam), y.mean()


@mistake("ridge_with_intercept")
def intercept_left_out(X, y, lam):
    """fitting no intercept at all. Fit w on centred data, then set b = ȳ - x̄ᵀw."""
    return ridge(X, y, lam), 0.0


def held_out_residuals(Phi, y, lam, test):
    train = np.delete(np.arange(len(y)), test)
    return Phi[test] @ ridge(Phi[train], y[train], lam) - y[test]


@mistake("select_lambda")
def position_returned(Phi, y, lams, folds):
    """returning the position of the best λ. Return the value, `lams[best]`."""
    errors = [sum(np.sum(held_out_residuals(Phi, y, lam, test) ** 2) for test in folds) for lam in lams]
    return np.argmin(errors)


@mistake("select_lambda")
def trained_on_all_rows(Phi, y, lams, folds):
    """scoring rows that the fit has seen, so the smallest λ always wins. Fit without the fold's rows."""
    errors = [np.sum((Phi @ ridge(Phi, y, lam) - y) ** 2) for lam in lams]
    return lams[np.argmin(errors)]


@mistake("select_lambda")
def fold_means_averaged(Phi, y, lams, folds):
    """averaging each fold's mean error, which gives rows in small folds more say. Add up the squared errors."""
    errors = [np.mean([np.mean(held_out_residuals(Phi, y, lam, test) ** 2) for test in folds]) for lam in lams]
    return lams[np.argmin(errors)]


@mistake("select_lambda")
def only_last_fold_counts(Phi, y, lams, folds):
    """keeping only the last fold's error. Add each fold's error to the total instead of replacing it."""
    errors = []
    for lam in lams:
        for test in folds:
            error = np.sum(held_out_residuals(Phi, y, lam, test) ** 2)
        errors.append(error)
    return lams[np.argmin(errors)]
