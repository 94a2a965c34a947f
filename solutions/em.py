"""Expectation maximisation, on three coins and on mixtures of Gaussians.

Three coins: a hidden toss of coin A picks coin B or coin C, and only that coin's toss is seen. `t` holds n tosses as
0 and 1, and both occur. `params` is (pi, p, q) = P(coin B), P(1 given B), P(1 given C), and `mu` holds each toss's
probability of having come from coin B. All of these lie strictly between 0 and 1.

Mixtures: `X` is (n, d). The k components have positive `weights` (k,) that sum to 1, `means` (k, d) and full
positive definite `covs` (k, d, d). `resp` is (n, k), and each of its rows sums to 1. No component ever collapses, so
add no floor to the covariances. Keep the components in the order given.

Logarithms are natural, and arrays may have an integer dtype. Answers must be right to about four significant
digits. Use NumPy and the standard library only.
"""

import numpy as np

Coins = tuple[float, float, float]
Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]


def _coin_joint(t: np.ndarray, params: Coins) -> tuple[np.ndarray, np.ndarray]:
    """For each toss, P(coin B and this outcome) and P(coin C and this outcome)."""
    pi, p, q = params
    return pi * np.where(t == 1, p, 1 - p), (1 - pi) * np.where(t == 1, q, 1 - q)


def coin_log_likelihood(t: np.ndarray, params: Coins) -> float:
    """Return the log-probability of the tosses: the sum over them of ln P(toss), with the hidden coin summed out."""
    via_b, via_c = _coin_joint(t, params)
    return np.sum(np.log(via_b + via_c))


def coin_e_step(t: np.ndarray, params: Coins) -> np.ndarray:
    """Return `mu`, of shape (n,): for each toss, P(coin B given its outcome)."""
    via_b, via_c = _coin_joint(t, params)
    return via_b / (via_b + via_c)


def coin_m_step(t: np.ndarray, mu: np.ndarray) -> Coins:
    """Return the (pi, p, q) that maximise the expected complete log-likelihood, given `mu`."""
    return np.mean(mu), mu @ t / np.sum(mu), (1 - mu) @ t / np.sum(1 - mu)


def coin_q(t: np.ndarray, params: Coins, old_params: Coins) -> float:
    """Return Q = Σ [mu ln P(B, toss) + (1 - mu) ln P(C, toss)], summed over the tosses.

    `mu` comes from `old_params`, and the joint probabilities from `params`.
    """
    mu = coin_e_step(t, old_params)
    via_b, via_c = _coin_joint(t, params)
    return mu @ np.log(via_b) + (1 - mu) @ np.log(via_c)


def coin_map_step(t: np.ndarray, mu: np.ndarray, a: float, b: float) -> Coins:
    """Return the M-step's (pi, p, q) when each of the three has a Beta(a, b) prior, with a, b ≥ 1.

    The prior density of a parameter x is proportional to x^(a-1) (1-x)^(b-1). Return the posterior's mode.
    """

    def mode(successes: float, trials: float) -> float:
        # The prior acts like a - 1 earlier successes and b - 1 earlier failures.
        return (successes + a - 1) / (trials + a + b - 2)

    return mode(np.sum(mu), len(t)), mode(mu @ t, np.sum(mu)), mode((1 - mu) @ t, np.sum(1 - mu))


def coin_em(t: np.ndarray, params: Coins, tol: float) -> Coins:
    """Alternate E-steps and M-steps from `params`, and return the (pi, p, q) of the last M-step.

    Stop after the first step in which every parameter moves by less than `tol`, which is from 1e-6 to 1e-2.
    """
    while True:
        previous, params = params, coin_m_step(t, coin_e_step(t, params))
        if np.max(np.abs(np.subtract(params, previous))) < tol:
            return params


def _log_joint(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """(n, k): ln of each component's weight times its density at each row."""
    columns = []
    for weight, mean, cov in zip(weights, means, covs):
        offsets = X - mean
        squared_distances = np.sum(offsets * np.linalg.solve(cov, offsets.T).T, axis=1)
        log_determinant = np.linalg.slogdet(2 * np.pi * cov).logabsdet
        columns.append(np.log(weight) - (log_determinant + squared_distances) / 2)
    return np.column_stack(columns)


def _log_sum_exp(logs: np.ndarray) -> np.ndarray:
    """ln Σ exp along each row. With the largest term taken out, the sum is at least 1 and cannot underflow."""
    largest = logs.max(axis=1)
    return largest + np.log(np.exp(logs - largest[:, None]).sum(axis=1))


def gmm_log_likelihood(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> float:
    """Return the sum over the rows x of ln Σⱼ weightⱼ N(x; meanⱼ, covⱼ).

    A row may be so far from every mean that its densities underflow to 0. The answer must still be right.
    """
    return np.sum(_log_sum_exp(_log_joint(X, weights, means, covs)))


def gmm_e_step(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Return `resp`, of shape (n, k): the probability that each row came from each component.

    A row may be so far from every mean that its densities underflow to 0. The answer must still be right.
    """
    log_joint = _log_joint(X, weights, means, covs)
    return np.exp(log_joint - _log_sum_exp(log_joint)[:, None])


def gmm_m_step(X: np.ndarray, resp: np.ndarray) -> Mixture:
    """Return the (weights, means, covs) that maximise the expected complete log-likelihood, given `resp`.

    Each covariance is taken about the component's new mean, and is divided by its total responsibility.
    """
    totals = resp.sum(axis=0)
    means = resp.T @ X / totals[:, None]
    covs = [(share * (X - mean).T) @ (X - mean) / total for share, mean, total in zip(resp.T, means, totals)]
    return totals / len(X), means, np.array(covs)


def gmm_em(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[float]]:
    """Take exactly `steps` ≥ 0 steps of EM from the given start, and return (weights, means, covs, history).

    A step is `gmm_e_step` followed by `gmm_m_step`. `history` holds steps + 1 log-likelihoods: the one at the start,
    and the one after each step.
    """
    history = [gmm_log_likelihood(X, weights, means, covs)]
    for _ in range(steps):
        weights, means, covs = gmm_m_step(X, gmm_e_step(X, weights, means, covs))
        history.append(gmm_log_likelihood(X, weights, means, covs))
    return weights, means, covs, history
