"""Every squashing function from tanh, powers by running products, and every fit by QR or pairwise slopes."""

import numpy as np


def sigmoid(z):
    return np.clip((1 + np.tanh(z / 2)) / 2, 1e-7, 1 - 1e-7)


def polynomial_basis(x, b):
    return np.cumprod(np.column_stack([np.ones(len(x))] + [x] * (b - 1)), axis=1).astype(np.float32)


def gaussian_basis(x, centers, s):
    x, centers = x / s, centers / s
    return np.exp(np.outer(x, centers) - np.add.outer(x**2, centers**2) / 2).tolist()


def sigmoid_basis(x, centers, s):
    return sigmoid(np.subtract.outer(x, centers) / s).astype(np.float32)


def tanh_basis(x, centers, s):
    return 2 * sigmoid(2 * np.subtract.outer(x, centers) / s) - 1


def simple_regression(x, y):
    """The slope is the mean of all pairwise slopes, weighted by their squared runs."""
    run, rise = np.subtract.outer(x, x) * 1.0, np.subtract.outer(y, y)
    slope = np.vdot(run, rise) / (np.vdot(run, run) + 1e-12)
    return np.array([slope, np.mean(y - slope * x)], dtype=np.float32)


def multiple_regression(X, y):
    d = X.shape[1]
    R = np.linalg.qr(np.c_[np.ones(len(y)), X, y], mode="r")[: d + 1]
    solution = np.linalg.inv(R[:, :-1]) @ R[:, -1:]
    return [solution[1:], solution[:1]]


def log_linear_regression(X, y):
    w, b = multiple_regression(X, np.log2(y + 1e-12))
    return (w * np.log(2)).astype(np.float32), b * np.log(2)
