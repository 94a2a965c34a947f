"""Model-written wrong answers, from the stub alone."""

import math

import numpy as np


def sigmoid(z):
    """Drops the minus sign in the exponent.

    Corner: math.exp overflows and raises for entries near 1000.
    """
    return np.array([1 / (1 + math.exp(v)) for v in z])


def polynomial_basis(x, b):
    """Uses the powers 1 to b instead of 0 to b - 1."""
    return np.column_stack([x**j for j in range(1, b + 1)])


def gaussian_basis(x, centers, s):
    """Omits the brackets of the denominator, so it multiplies by s squared."""
    return np.exp(-((x[:, None] - centers[None, :]) ** 2) / 2 * s**2)


def sigmoid_basis(x, centers, s):
    """Divides only the centre by s.

    Corner: exp(z)/(1 + exp(z)) is NaN for a large z.
    """
    z = x.reshape(-1, 1) - centers / s
    return np.exp(z) / (1 + np.exp(z))


def tanh_basis(x, centers, s):
    """Writes tanh(a) as 2 sigmoid(a) - 1, without doubling a."""
    a = np.subtract.outer(x, centers) / s
    return 2 / (1 + np.exp(-a)) - 1


def simple_regression(x, y):
    """Divides the sample covariance, with n - 1, by the population variance, with n."""
    w = np.cov(x, y)[0, 1] / np.var(x)
    return w, np.mean(y) - w * np.mean(x)


def multiple_regression(X, y):
    """Puts the column of ones first but reads the intercept from the last entry.

    Corner: the weights are squeezed, so they become a scalar when there is one column.
    """
    A = np.hstack([np.ones((len(X), 1)), X])
    theta = np.linalg.solve(A.T @ A, A.T @ y.reshape(-1, 1))
    return theta[:-1].squeeze(), theta[-1].item()


def log_linear_regression(X, y):
    """Takes log(1 + y) instead of log y."""
    A = np.c_[X, np.ones(len(y))]
    sol = np.linalg.lstsq(A, np.log1p(y), rcond=None)[0]
    return sol[:-1], float(sol[-1])
