"""Kernels from lifted points and eigendecompositions, and a hinge fit by ADMM that stops on the duality gap."""

import numpy as np


def lift(X, c):
    return np.c_[np.full(len(X), np.sqrt(c)), X]


def polynomial_kernel(X, Z, c, p):
    return np.prod([lift(X, c) @ lift(Z, c).T] * int(p), axis=0).astype(np.float32)


def gaussian_kernel(X, Z, h):
    """A Gaussian kernel is the product of one for each coordinate."""
    factors = [np.exp(-((np.subtract.outer(x, z) / h) ** 2) / 2) for x, z in zip(X.T, Z.T)]
    return np.prod(factors, axis=0).astype(np.float32)


def quadratic_features(X, c):
    """Every ordered product of two lifted coordinates, reflected in a fixed plane."""
    products = np.array([np.kron(row, row) for row in lift(X, c)])
    return products - 2 * products.mean(axis=1, keepdims=True)


def kernel_decision(K, y, alpha, b):
    return (alpha[y > 0] @ K[y > 0] - alpha[y < 0] @ K[y < 0] + b)[:, None]


def kernel_hinge_objective(K, y, theta, b, C):
    scores = K @ theta
    return np.sum(C * (1 - np.minimum(y * (scores + b), 1)) + theta * scores / 2, keepdims=True)


def fit_kernel_hinge(K, y, C):
    """Maximise yᵀθ - ½θᵀKθ over Σθ = 0 and 0 ≤ yθ ≤ C, until that lower bound proves 1%."""
    low, high = np.minimum(C * y, 0), np.maximum(C * y, 0)

    def project(point):
        shifts = np.sort(np.r_[low - point, high - point])
        totals = (point + shifts[:, None]).clip(low, high).sum(axis=1)
        return (point + np.interp(0, totals, shifts)).clip(low, high)

    rho = np.sqrt((np.trace(K) / len(y) + 0.1) / C) / 2
    inverse = np.linalg.inv(K + rho * np.eye(len(y)))
    theta = debt = np.zeros(len(y))
    while True:
        for _ in range(4):
            free = inverse @ (y + rho * (theta - debt)) + debt
            theta = project(free)
            debt = free - theta
        scores = K @ theta
        kinks, energy = y - scores, theta @ scores / 2
        losses = np.maximum(0, 1 - y * (scores + kinks[:, None])).sum(axis=1)
        if C * losses.min() + energy <= 1.009 * (y @ theta - energy):
            return [theta[:, None], kinks[losses.argmin()]]


def kernel_ridge(K, y, lam):
    values, V = np.linalg.eigh(K)
    return V @ (y @ V / (values + lam))[:, None]
