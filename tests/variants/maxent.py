"""Maximum entropy through the log-partition function, with quasi-Newton and primal solvers that stop when allowed."""

import numpy as np


def log_partition(F, w):
    return np.logaddexp.reduce(F @ w, axis=1)


def empirical_expectation(F, labels):
    return np.tensordot(np.eye(F.shape[1])[labels], F)[:, None] / len(F)


def conditional_distribution(F, w):
    odds = np.exp((F[:, None] - F[:, :, None]) @ w)
    return 1 / odds.sum(axis=2)


def model_expectation(F, w):
    return np.tensordot(conditional_distribution(F, w), F) / len(F)


def model_entropy(F, w):
    return np.atleast_2d(log_partition(F, w).mean() - w @ model_expectation(F, w))


def dual_function(F, labels, w):
    """At its least, the Lagrangian is the mean log-likelihood."""
    return np.float32(w @ empirical_expectation(F, labels) - log_partition(F, w).mean())


def iterative_scaling_step(F, labels, w):
    ratios = empirical_expectation(F, labels).ravel() / model_expectation(F, w)
    return (w + np.log(ratios ** (1 / F.sum(axis=2).max()))).astype(np.float32)


def fit_maxent(F, labels):
    """BFGS with backtracking."""
    goal, identity = empirical_expectation(F, labels).ravel(), np.eye(F.shape[2])

    def loss(w):
        return log_partition(F, w).mean() - w @ goal

    w, inverse = np.full(len(goal), 0.1), identity
    gradient = model_expectation(F, w) - goal
    while abs(gradient).max() > 9e-4:
        step, before = -inverse @ gradient, loss(w)
        while loss(w + step) > before + 1e-4 * gradient @ step:
            step /= 2
        w = w + step
        change = model_expectation(F, w) - goal - gradient
        turn = identity - np.outer(step, change) / (step @ change)
        inverse, gradient = turn @ inverse @ turn.T + np.outer(step, step) / (step @ change), gradient + change
    return w[:, None]


def max_entropy_distribution(A, targets):
    """Newton's method on p itself, with the constraints made orthonormal and steps kept short of the boundary."""
    k = A.shape[1]
    U, s, Vt = np.linalg.svd(np.vstack([A, np.ones(k)]), full_matrices=False)
    kept = s > 1e-9 * s[0]
    rows, levels = Vt[kept], np.r_[targets, 1] @ U[:, kept] / s[kept]
    p = np.full(k, 1 / k)
    while True:
        multipliers = np.linalg.solve((rows * p) @ rows.T, levels - rows @ (p - p * np.log(p)))
        growth = multipliers @ rows - np.log(p)
        p = p * (1 + growth / max(1, -2 * growth.min()))
        if abs(growth).max() < 5e-3:
            return p.astype(np.float32)
