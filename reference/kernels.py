"""Kernels entry by entry or through eigenvectors, and the kernel machine by splitting its primal problem."""

import math
from itertools import combinations

import numpy as np


def polynomial_kernel(X: np.ndarray, Z: np.ndarray, c: float, p: int) -> np.ndarray:
    return np.array([[math.pow(sum(a * b for a, b in zip(x, z)) + c, p) for z in Z.tolist()] for x in X.tolist()])


def gaussian_kernel(X: np.ndarray, Z: np.ndarray, h: float) -> np.ndarray:
    return np.array([[math.exp(-((math.dist(x, z) / h) ** 2) / 2) for z in Z.tolist()] for x in X.tolist()])


def quadratic_features(X: np.ndarray, c: float) -> np.ndarray:
    """One feature for each distinct monomial."""
    columns = list(np.transpose(X))
    crossed = [math.sqrt(2) * first * second for first, second in combinations(columns, 2)]
    return np.column_stack([np.square(X), *crossed, math.sqrt(2 * c) * X, np.full(len(X), c)])


def kernel_decision(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float) -> np.ndarray:
    return alpha[y > 0] @ K[y > 0] - alpha[y < 0] @ K[y < 0] + b


def kernel_hinge_objective(K: np.ndarray, y: np.ndarray, theta: np.ndarray, b: float, C: float) -> float:
    terms = K * theta
    margins = (y * (terms.sum(axis=1) + b)).tolist()
    return float(C * sum(1 - m for m in margins if m < 1) + np.sum(terms.T * theta) / 2)


def fit_kernel_hinge(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """ADMM: fit kernel ridge with an intercept to some targets, and move each target to lower its own hinge loss."""
    n = len(y)
    lam = 1 / math.sqrt(C)
    fit = np.linalg.inv(np.block([[K + lam * np.eye(n), np.ones((n, 1))], [np.ones(n), np.zeros(1)]]))[:, :n]
    # Twice the fitted margins less the targets, as a map of targets that are given as margins too.
    reflect = np.eye(n) - 2 * lam * fit[:n] * np.outer(y, y)
    state = targets = np.zeros(n)
    for _ in range(5000):
        wanted = np.minimum(np.maximum(state, 1), state + C * lam)
        targets = 2 * wanted - state
        move = (reflect @ targets - state) * 0.8
        state = state + move
        if move @ move < 1e-14:
            break
    parameters = fit @ (y * targets)
    return parameters[:n], float(parameters[n])


def kernel_ridge(K: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(K)
    return vectors @ (y @ vectors / (values + lam))
