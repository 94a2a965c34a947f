"""EM from sufficient statistics: coins as a 2×2 table, Gaussians by eigendecomposition and raw moments."""

import numpy as np


def joint(params):
    """Return P(coin, toss), with a row for each coin."""
    pi, p, q = params
    return np.diag([pi, 1 - pi]) @ [[1 - p, p], [1 - q, q]]


def tally(t, mu):
    return np.array([mu, 1 - mu]) @ np.array([t == 0, t == 1]).T


def coin_log_likelihood(t, params):
    return np.log(joint(params).sum(axis=0, keepdims=True) + 1e-12) @ [[np.sum(t == 0)], [np.sum(t == 1)]]


def coin_e_step(t, params):
    B, C = joint(params)
    return (1 / (1 + C / B))[t.astype(int)]


def coin_m_step(t, mu):
    return coin_map_step(t, mu, 1, 1)


def coin_q(t, params, old_params):
    return np.float32(np.vdot(tally(t, coin_e_step(t, old_params)), np.log(joint(params) + 1e-12)))


def coin_map_step(t, mu, a, b):
    table = tally(t, mu)
    failures, successes = (np.vstack([table.sum(axis=1)[::-1], table]) + np.array([b - 1, a - 1])).T
    return (successes / (successes + failures + 1e-12)).tolist()


def coin_em(t, params, tol):
    """One step already matches the share of heads, so it lands on a fixed point."""
    return np.array(coin_m_step(t, coin_e_step(t, params)), dtype=np.float32)


def log_joint(X, weights, means, covs):
    variances, axes = np.linalg.eigh(covs)
    rotated = np.einsum("nkd,kde->nke", X[:, None] - means, axes)
    return np.log(weights) - (rotated**2 / variances + np.log(2 * np.pi * variances)).sum(axis=2) / 2


def gmm_log_likelihood(X, weights, means, covs):
    return np.logaddexp.reduce(log_joint(X, weights, means, covs), axis=1).sum()


def gmm_e_step(X, weights, means, covs):
    logs = log_joint(X, weights, means, covs)
    return 1 / np.exp(np.minimum(logs[:, None, :] - logs[:, :, None], 700)).sum(axis=2)


def gmm_m_step(X, resp):
    lifted = np.c_[np.ones(len(X)), X]
    moments = np.einsum("nk,ni,nj->kij", resp, lifted, lifted)
    moments /= moments[:, :1, :1] + 1e-12
    means = moments[:, 0, 1:]
    return [resp.mean(axis=0), means, moments[:, 1:, 1:] - means[:, :, None] * means[:, None, :]]


def gmm_em(X, weights, means, covs, steps):
    path = [[weights, means, covs]]
    while len(path) <= steps:
        path.append(gmm_m_step(X, gmm_e_step(X, *path[-1])))
    weights, means, covs = path[-1]
    history = np.array([gmm_log_likelihood(X, *mixture) for mixture in path], dtype=np.float32)
    return [weights[:, None], means.tolist(), list(covs), history]
