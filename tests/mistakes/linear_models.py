"""Known wrong answers for linear models. Each docstring completes "This looks like: ..."."""

import math

import numpy as np

from mlkata.authoring import mistake
from solutions.linear_models import multiple_regression, sigmoid


@mistake("sigmoid")
def minus_sign_lost(z):
    """1/(1 + exp(z)), which falls as z rises. The exponent is -z."""
    return 1 / (1 + np.exp(z))


@mistake("sigmoid")
def infinity_over_infinity(z):
    """exp(z)/(1 + exp(z)), which is inf/inf for a large z. There, use 1/(1 + exp(-z))."""
    return np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid")
def scalar_exp_overflows(z):
    """`math.exp(-z)` overflowing for a very negative z. There, use exp(z)/(1 + exp(z))."""
    return np.array([1 / (1 + math.exp(-value)) for value in z])


@mistake("sigmoid")
def stored_as_integers(z):
    """writing into an array of z's own dtype, which drops the fractions when z holds integers. Ask for floats."""
    result = np.zeros_like(z)
    result[:] = 1 / (1 + np.exp(-z))
    return result


@mistake("polynomial_basis")
def powers_start_at_one(x, b):
    """the powers 1 to b. They run from 0 to b - 1, so the first column is all ones."""
    return x[:, None] ** np.arange(1, b + 1)


@mistake("polynomial_basis")
def b_taken_as_degree(x, b):
    """taking b for the degree. It is the number of columns, so the highest power is b - 1."""
    return x[:, None] ** np.arange(b + 1)


@mistake("polynomial_basis")
def highest_power_first(x, b):
    """putting the highest power first. Column j holds the power j."""
    return np.column_stack([x ** (b - 1 - j) for j in range(b)])


@mistake("polynomial_basis")
def powers_as_rows(x, b):
    """giving each power a row. In a design matrix each value of x has a row, and each power a column."""
    return np.array([x**j for j in range(b)])


@mistake("gaussian_basis")
def two_left_out(x, centers, s):
    """dividing by s². The divisor is 2s²."""
    return np.exp(-((x[:, None] - centers) ** 2) / s**2)


@mistake("gaussian_basis")
def width_not_squared(x, centers, s):
    """dividing by 2s, as if s were a variance. It is a width, so the divisor is 2s²."""
    return np.exp(-((x[:, None] - centers) ** 2) / (2 * s))


@mistake("gaussian_basis")
def brackets_missing(x, centers, s):
    """`/ 2 * s**2`, which multiplies by s². Put brackets round the divisor."""
    return np.exp(-((x[:, None] - centers) ** 2) / 2 * s**2)


@mistake("gaussian_basis")
def normalised_as_density(x, centers, s):
    """the normal density. A basis function has no factor in front, so it is 1 at its centre."""
    return np.exp(-((x[:, None] - centers) ** 2) / (2 * s**2)) / (s * np.sqrt(2 * np.pi))


@mistake("sigmoid_basis")
def difference_reversed(x, centers, s):
    """σ((u - x)/s), a step that falls. Subtract the centre from x."""
    return sigmoid((centers - x[:, None]) / s)


@mistake("sigmoid_basis")
def width_multiplies(x, centers, s):
    """multiplying by s. A wider step is flatter, so divide by it."""
    return sigmoid((x[:, None] - centers) * s)


@mistake("sigmoid_basis")
def only_centre_divided(x, centers, s):
    """`x - u / s`, which divides only the centre. Put brackets round the difference."""
    return sigmoid(x[:, None] - centers / s)


@mistake("tanh_basis")
def inner_two_missing(x, centers, s):
    """the misprint 2σ(z) - 1 from the notes, which is tanh(z/2). The identity is tanh z = 2σ(2z) - 1."""
    return 2 * sigmoid((x[:, None] - centers) / s) - 1


@mistake("tanh_basis")
def exponentials_overflow(x, centers, s):
    """a ratio of exponentials, which is inf/inf far from the centre. Use `np.tanh`, or 2σ(2z) - 1."""
    z = (x[:, None] - centers) / s
    return (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))


@mistake("tanh_basis")
def width_ignored(x, centers, s):
    """leaving s unused. Divide the differences by it before applying tanh."""
    return np.tanh(x[:, None] - centers)


@mistake("simple_regression")
def slope_through_origin(x, y):
    """the slope Σxy/Σx² of a line through the origin. With an intercept, measure x from its mean."""
    w = np.sum(x * y) / np.sum(x**2)
    return w, np.mean(y - w * x)


@mistake("simple_regression")
def divisors_differ(x, y):
    """mixing `np.cov`, which divides by n - 1, with `np.var`, which divides by n. Use plain sums for both."""
    w = np.cov(x, y)[0, 1] / np.var(x)
    return w, y.mean() - w * x.mean()


@mistake("simple_regression")
def square_misplaced(x, y):
    """the divisor Σx² - (Σx²)/n. The second term squares the whole sum: Σx² - (Σx)²/n."""
    w = np.sum(y * (x - x.mean())) / (np.sum(x**2) - np.sum(x**2) / len(x))
    return w, np.mean(y - w * x)


@mistake("simple_regression")
def intercept_returned_first(x, y):
    """returning (b, w). The slope comes first."""
    w = np.sum(y * (x - x.mean())) / np.sum((x - x.mean()) ** 2)
    return y.mean() - w * x.mean(), w


@mistake("multiple_regression")
def slopes_from_uncentred_data(X, y):
    """fitting w with no column of ones and adding the mean residual afterwards. Fit w and b together."""
    w = np.linalg.solve(X.T @ X, X.T @ y)
    return w, np.mean(y - X @ w)


@mistake("multiple_regression")
def intercept_is_mean_target(X, y):
    """returning the intercept of the centred problem. In the original coordinates, b = ȳ - x̄ᵀw."""
    centred = X - X.mean(axis=0)
    return np.linalg.solve(centred.T @ centred, centred.T @ y), y.mean()


@mistake("multiple_regression")
def intercept_from_wrong_end(X, y):
    """putting the ones first but reading the intercept last. Take b from where the column of ones is."""
    Phi = np.column_stack([np.ones(len(X)), X])
    theta = np.linalg.solve(Phi.T @ Phi, Phi.T @ y)
    return theta[:-1], theta[-1]


@mistake("multiple_regression")
def features_fitted_separately(X, y):
    """fitting each column on its own. Correlated columns share the credit, so solve for all weights at once."""
    centred = X - X.mean(axis=0)
    w = centred.T @ y / np.sum(centred**2, axis=0)
    return w, np.mean(y - X @ w)


@mistake("multiple_regression")
def rising_loss_ends_descent(X, y):
    """gradient descent that stops too soon, even when a step raises the loss. Solve the normal equations instead."""
    Phi = np.column_stack([X, np.ones(len(X))])
    theta, old_loss = np.zeros(Phi.shape[1]), np.inf
    for _ in range(100):
        errors = Phi @ theta - y
        loss = errors @ errors / len(y)
        if old_loss - loss < 1e-6:
            break
        theta, old_loss = theta - 0.01 * Phi.T @ errors / len(y), loss
    return theta[:-1], theta[-1]


@mistake("log_linear_regression")
def logarithm_forgotten(X, y):
    """fitting y itself. The linear model is for ln y."""
    return multiple_regression(X, y)


@mistake("log_linear_regression")
def base_ten(X, y):
    """logarithms to base 10. The model predicts exp(wᵀx + b), so use the natural one, `np.log`."""
    return multiple_regression(X, np.log10(y))


@mistake("log_linear_regression")
def one_added_first(X, y):
    """fitting ln(1 + y). The targets are positive already, so take ln y."""
    return multiple_regression(X, np.log1p(y))


@mistake("log_linear_regression")
def intercept_exponentiated(X, y):
    """returning exp(b), the factor in front of the curve. Return b as it stands in ln y = wᵀx + b."""
    w, b = multiple_regression(X, np.log(y))
    return w, np.exp(b)
