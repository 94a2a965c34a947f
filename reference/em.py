"""Three coins from the 2×2 table of coin and outcome, and mixtures in each covariance's own axes."""

import numpy as np

Coins = tuple[float, float, float]
Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]


def _table(params: Coins) -> np.ndarray:
    """P(coin, outcome), with the rows B and C and the columns 0 and 1."""
    pi, p, q = params
    return np.array([[pi], [1 - pi]]) * [[1 - p, p], [1 - q, q]]


def _counts(t: np.ndarray, mu: np.ndarray) -> np.ndarray:
    """The expected number of tosses in each cell of the table."""
    return np.array([np.bincount(np.asarray(t, dtype=int), share, 2) for share in (mu, 1 - np.asarray(mu))])


def coin_log_likelihood(t: np.ndarray, params: Coins) -> float:
    return float(np.bincount(np.asarray(t, dtype=int), minlength=2) @ np.log(_table(params).sum(axis=0)))


def coin_e_step(t: np.ndarray, params: Coins) -> np.ndarray:
    table = _table(params)
    return (table[0] / table.sum(axis=0))[np.asarray(t, dtype=int)]


def coin_m_step(t: np.ndarray, mu: np.ndarray) -> Coins:
    return coin_map_step(t, mu, 1, 1)


def coin_q(t: np.ndarray, params: Coins, old_params: Coins) -> float:
    return float(np.sum(_counts(t, coin_e_step(t, old_params)) * np.log(_table(params))))


def coin_map_step(t: np.ndarray, mu: np.ndarray, a: float, b: float) -> Coins:
    counts = _counts(t, mu)
    failures, successes = (np.vstack([counts.sum(axis=1)[::-1], counts]) + np.array([b - 1, a - 1])).T
    pi, p, q = (successes / (successes + failures)).tolist()
    return pi, p, q


def coin_em(t: np.ndarray, params: Coins, tol: float) -> Coins:
    """One step matches the share of ones and keeps P(coin given outcome), so a second changes nothing."""
    table = _table(params)
    table *= np.array([1 - np.mean(t), np.mean(t)]) / table.sum(axis=0)
    return float(table[0].sum()), float(table[0, 1] / table[0].sum()), float(table[1, 1] / table[1].sum())


def log_joint(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """(n, k). Along its eigenvectors a Gaussian is a product of independent one-dimensional ones."""
    variances, axes = np.linalg.eigh(covs)
    coordinates = np.einsum("nkd,kde->nke", X[:, None] - means, axes)
    return np.log(weights) - np.sum(coordinates**2 / variances + np.log(2 * np.pi * variances), axis=2) / 2


def gmm_log_likelihood(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> float:
    return float(np.logaddexp.reduce(log_joint(X, weights, means, covs), axis=1).sum())


def gmm_e_step(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    logs = log_joint(X, weights, means, covs)
    return np.exp(-np.logaddexp.reduce(logs[:, None, :] - logs[:, :, None], axis=2))


def gmm_m_step(X: np.ndarray, resp: np.ndarray) -> Mixture:
    """A covariance is half the mean outer product of the differences between pairs of rows."""
    shares = resp / np.sum(resp, axis=0)
    differences = X[:, None] - X
    outer = differences[..., None] * differences[..., None, :]
    return np.mean(resp, axis=0), shares.T @ X, np.einsum("ik,jk,ijde->kde", shares, shares, outer) / 2


def gmm_path(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, steps: int) -> list[Mixture]:
    path = [(weights, means, covs)]
    while len(path) <= steps:
        path.append(gmm_m_step(X, gmm_e_step(X, *path[-1])))
    return path


def gmm_em(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    path = gmm_path(X, weights, means, covs, steps)
    return *path[-1], np.array([gmm_log_likelihood(X, *mixture) for mixture in path])
