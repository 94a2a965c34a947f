"""Model-written wrong answers, from the stub alone."""

import numpy as np


def lp_norm(theta, p):
    """Writes ** 1 / p, which divides by p instead of taking the root."""
    if p == 0:
        return float(np.count_nonzero(theta))
    if p == np.inf:
        return float(np.abs(theta).max())
    return float(np.sum(np.abs(theta) ** p) ** 1 / p)


def soft_threshold(z, lam):
    """Subtracts lambda from the negative entries too, moving them away from 0.

    Corner: the result is an array like z, so it is truncated for an integer dtype.
    """
    out = np.zeros_like(z)
    for i, v in enumerate(z):
        if abs(v) > lam:
            out[i] = v - lam
    return out


def lasso_objective(Phi, y, theta, lam):
    """Takes the absolute value of the sum instead of the sum of the absolute values."""
    r = y - Phi @ theta
    return 0.5 * r @ r + lam * abs(sum(theta))


def lasso_lambda_max(Phi, y):
    """Divides by n, as for a loss that is averaged."""
    return np.max(np.abs(Phi.T @ y)) / Phi.shape[0]


def lasso_reweighted_step(Phi, y, theta, lam):
    """Builds the diagonal matrix from theta without the absolute value.

    Corner: it uses the form that inverts that matrix, which raises when an entry of theta is 0.
    """
    T = np.diag(theta)
    return np.linalg.solve(Phi.T @ Phi + lam * np.linalg.inv(T), Phi.T @ y)


def lasso(Phi, y, lam):
    """Thresholds by lambda instead of by the step size times lambda."""
    step = 1 / np.linalg.norm(Phi, 2) ** 2
    theta = np.zeros(Phi.shape[1])
    for _ in range(2000):
        z = theta - step * Phi.T @ (Phi @ theta - y)
        theta = np.sign(z) * np.maximum(np.abs(z) - lam, 0)
    return theta


def constrained_lasso(Phi, y, R):
    """Rescales onto the L1 ball instead of projecting onto it."""
    L = np.linalg.svd(Phi, compute_uv=False)[0] ** 2
    w = np.zeros(Phi.shape[1])
    for _ in range(2000):
        w = w + Phi.T @ (y - Phi @ w) / L
        size = np.abs(w).sum()
        if size > R:
            w = w * R / size
    return w


def elastic_net(Phi, y, lam, tau):
    """Swaps the roles of tau and 1 - tau.

    Corner: theta has the dtype of Phi, so it is truncated for an integer design matrix.
    """
    theta = np.zeros_like(Phi[0])
    for _ in range(500):
        for j in range(len(theta)):
            col = Phi[:, j]
            rho = col @ (y - Phi @ theta + col * theta[j])
            theta[j] = np.sign(rho) * max(abs(rho) - lam * tau, 0) / (col @ col + lam * (1 - tau))
    return theta
