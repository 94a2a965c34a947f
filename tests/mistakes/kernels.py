"""Known wrong answers for kernels. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake


@mistake("polynomial_kernel")
def constant_left_out(X, Z, c, p):
    """leaving out c. Without it there are no terms of lower degree, and an even p cannot tell x from -x."""
    return (X @ Z.T) ** p


@mistake("polynomial_kernel")
def constant_outside_the_power(X, Z, c, p):
    """adding c after taking the power. The kernel is (xᵀz + c)ᵖ."""
    return (X @ Z.T) ** p + c


@mistake("polynomial_kernel")
def constant_always_one(X, Z, c, p):
    """adding 1 whatever c is."""
    return (X @ Z.T + 1) ** p


@mistake("polynomial_kernel")
def matrix_transposed(X, Z, c, p):
    """the transpose. The rows of the answer belong to X, and its columns to Z."""
    return (Z @ X.T + c) ** p


def squared_distances(X, Z):
    return np.sum((X[:, None] - Z) ** 2, axis=2)


@mistake("gaussian_kernel")
def factor_two_missing(X, Z, h):
    """dividing by h². The convention here is 2h²."""
    return np.exp(-squared_distances(X, Z) / h**2)


@mistake("gaussian_kernel")
def brackets_missing(X, Z, h):
    """`/ 2 * h**2`, which multiplies by h². Put brackets round the whole divisor."""
    return np.exp(-squared_distances(X, Z) / 2 * h**2)


@mistake("gaussian_kernel")
def distance_not_squared(X, Z, h):
    """using the distance ‖x - z‖. The exponent has its square."""
    return np.exp(-np.linalg.norm(X[:, None] - Z, axis=2) / (2 * h**2))


@mistake("gaussian_kernel")
def bandwidth_as_gamma(X, Z, h):
    """the form exp(-γ‖x - z‖²) with h for γ. Here h is a width, and γ = 1/(2h²)."""
    return np.exp(-h * squared_distances(X, Z))


@mistake("gaussian_kernel")
def exponential_taken_twice(X, Z, h):
    """applying the exponential twice. A point's kernel with itself should be 1, not e."""
    K = np.exp(-squared_distances(X, Z) / (2 * h**2))
    return np.exp(K)


@mistake("quadratic_features")
def cross_terms_counted_once(X, c):
    """one unscaled feature xᵢxⱼ for each pair. The square has that term twice, so scale it by √2 or list it twice."""
    i, j = np.triu_indices(X.shape[1])
    return np.column_stack([X[:, i] * X[:, j], np.sqrt(2 * c) * X, np.full(len(X), c)])


@mistake("quadratic_features")
def cross_terms_missing(X, c):
    """squaring each coordinate alone. The square of xᵀz also has the terms xᵢxⱼ·zᵢzⱼ for i ≠ j."""
    return np.column_stack([X**2, np.sqrt(2 * c) * X, np.full(len(X), c)])


@mistake("quadratic_features")
def features_for_c_of_one(X, c):
    """the map for c = 1. In general the linear features are √(2c)·xᵢ, and the constant one is c."""
    products = [np.outer(x, x).ravel() for x in X]
    return np.column_stack([products, np.sqrt(2) * X, np.ones(len(X))])


@mistake("quadratic_features")
def constant_feature_rooted(X, c):
    """√c as the constant feature. The inner product needs the term c², so the feature is c."""
    products = [np.outer(x, x).ravel() for x in X]
    return np.column_stack([products, np.sqrt(2 * c) * X, np.full(len(X), np.sqrt(c))])


@mistake("quadratic_features")
def monomials_not_scaled(X, c):
    """the plain monomials of degree up to 2. The cross terms need the factor √2, and the linear ones √(2c)."""
    i, j = np.triu_indices(X.shape[1])
    return np.column_stack([X[:, i] * X[:, j], X, np.full(len(X), c)])


@mistake("kernel_decision")
def sign_returned(K, y, alpha, b):
    """returning the predicted label. Return the score itself."""
    return np.sign(K.T @ (alpha * y) + b)


@mistake("kernel_decision")
def labels_left_out(K, y, alpha, b):
    """weighting by α alone. A negative training point must pull the score down, so its weight is αy."""
    return K.T @ alpha + b


@mistake("kernel_decision")
def sums_over_the_queries(K, y, alpha, b):
    """multiplying by K instead of Kᵀ. The sum runs over the training points, which are K's rows."""
    return K @ (alpha * y) + b


@mistake("kernel_decision")
def intercept_in_every_term(K, y, alpha, b):
    """adding b inside the sum, once for each training point. Add it once, after the sum."""
    return np.sum((alpha * y)[:, None] * K + b, axis=0)


@mistake("kernel_decision")
def intercept_subtracted(K, y, alpha, b):
    """the convention that subtracts b. Here it is added."""
    return K.T @ (alpha * y) - b


@mistake("kernel_hinge_objective")
def plain_norm_penalised(K, y, theta, b, C):
    """the penalty ½‖θ‖². The weights are w = Σθψ(x), so ½‖w‖² is ½θᵀKθ."""
    return C * np.sum(np.maximum(0, 1 - y * (K @ theta + b))) + 0.5 * theta @ theta


@mistake("kernel_hinge_objective")
def theta_multiplied_by_labels(K, y, theta, b, C):
    """treating θ as α and multiplying it by y. θ already carries the signs: f = Kθ + b."""
    signed = theta * y
    return C * np.sum(np.maximum(0, 1 - y * (K @ signed + b))) + 0.5 * signed @ K @ signed


@mistake("kernel_hinge_objective")
def losses_averaged(K, y, theta, b, C):
    """averaging the hinge losses. This objective sums them."""
    return C * np.mean(np.maximum(0, 1 - y * (K @ theta + b))) + 0.5 * theta @ K @ theta


@mistake("kernel_hinge_objective")
def c_on_the_penalty(K, y, theta, b, C):
    """using C like ridge's λ. It multiplies the losses: C Σ hinge + ½θᵀKθ."""
    return np.sum(np.maximum(0, 1 - y * (K @ theta + b))) + 0.5 * C * theta @ K @ theta


def solve_dual(K, y, C):
    """The SVM's multipliers α, by SMO."""
    alpha = np.zeros(len(y))
    for _ in range(500):
        errors = K @ (alpha * y) - y
        room_up, room_down = np.where(y > 0, C - alpha, alpha), np.where(y > 0, alpha, C - alpha)
        i = np.argmin(np.where(room_up > 1e-9, errors, np.inf))
        j = np.argmax(np.where(room_down > 1e-9, errors, -np.inf))
        if errors[j] - errors[i] < 1e-5:
            break
        step = min((errors[j] - errors[i]) / (K[i, i] + K[j, j] - 2 * K[i, j] + 1e-12), room_up[i], room_down[j])
        alpha[i] += y[i] * step
        alpha[j] -= y[j] * step
    return alpha


def best_intercept(scores, y):
    return min(y - scores, key=lambda b: np.sum(np.maximum(0, 1 - y * (scores + b))))


@mistake("fit_kernel_hinge")
def multipliers_returned(K, y, C):
    """returning the dual's α. The coefficients are θ = αy, with the sign of each label."""
    alpha = solve_dual(K, y, C)
    return alpha, best_intercept(K @ (alpha * y), y)


@mistake("fit_kernel_hinge")
def intercept_left_at_zero(K, y, C):
    """solving the dual and leaving b at 0. Choose the b with the least total hinge loss."""
    return solve_dual(K, y, C) * y, 0.0


@mistake("fit_kernel_hinge")
def intercept_from_all_support_vectors(K, y, C):
    """averaging y - Kθ over all rows with α > 0. Only those with α < C as well have the margin 1."""
    alpha = solve_dual(K, y, C)
    theta = alpha * y
    return theta, np.mean((y - K @ theta)[alpha > 1e-8])


@mistake("fit_kernel_hinge")
def assumes_a_free_support_vector(K, y, C):
    """averaging over no rows when every α is 0 or C. Try each y - Kθ as b, and keep the least hinge loss."""
    alpha = solve_dual(K, y, C)
    theta, free = alpha * y, (alpha > 1e-8) & (alpha < C - 1e-8)
    return theta, np.sum((y - K @ theta)[free]) / np.sum(free)


@mistake("fit_kernel_hinge")
def mean_loss_minimised(K, y, C):
    """minimising C times the mean hinge loss, which is the machine for C/n. The losses are summed."""
    theta = solve_dual(K, y, C / len(y)) * y
    return theta, best_intercept(K @ theta, y)


@mistake("kernel_ridge")
def lambda_added_everywhere(K, y, lam):
    """`K + lam`, which adds λ to every entry. It belongs on the diagonal only."""
    return np.linalg.pinv(K + lam) @ y


@mistake("kernel_ridge")
def kernel_as_design_matrix(K, y, lam):
    """ridge with K as the design matrix, which penalises ‖a‖². The penalty aᵀKa gives (K + λI)a = y."""
    return np.linalg.solve(K.T @ K + lam * np.eye(len(y)), K.T @ y)


@mistake("kernel_ridge")
def lambda_scaled_by_rows(K, y, lam):
    """the convention K + nλI, which goes with a mean squared error. Here the errors are summed."""
    return np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@mistake("kernel_ridge")
def fitted_values_returned(K, y, lam):
    """returning the fitted values Ka. Return the coefficients a."""
    return K @ np.linalg.solve(K + lam * np.eye(len(y)), y)


@mistake("kernel_ridge")
def penalty_truncated(K, y, lam):
    """writing K's diagonal plus λ into an integer array, which drops the fraction. Use `K + lam * np.eye(n)`."""
    system = K.copy()
    np.fill_diagonal(system, np.diag(K) + lam)
    return np.linalg.pinv(system) @ y
