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

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np

Coins = tuple[float, float, float]
Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]


def coin_log_likelihood(t: np.ndarray, params: Coins) -> float:
    """Return the log-probability of the tosses: the sum over them of ln P(toss), with the hidden coin summed out."""
    raise NotImplementedError


def coin_e_step(t: np.ndarray, params: Coins) -> np.ndarray:
    """Return `mu`, of shape (n,): for each toss, P(coin B given its outcome)."""
    raise NotImplementedError


def coin_m_step(t: np.ndarray, mu: np.ndarray) -> Coins:
    """Return the (pi, p, q) that maximise the expected complete log-likelihood, given `mu`."""
    raise NotImplementedError


def coin_q(t: np.ndarray, params: Coins, old_params: Coins) -> float:
    """Return Q = Σ [mu ln P(B, toss) + (1 - mu) ln P(C, toss)], summed over the tosses.

    `mu` comes from `old_params`, and the joint probabilities from `params`.
    """
    raise NotImplementedError


def coin_map_step(t: np.ndarray, mu: np.ndarray, a: float, b: float) -> Coins:
    """Return the M-step's (pi, p, q) when each of the three has a Beta(a, b) prior, with a, b ≥ 1.

    The prior density of a parameter x is proportional to x^(a-1) (1-x)^(b-1). Return the posterior's mode.
    """
    raise NotImplementedError


def coin_em(t: np.ndarray, params: Coins, tol: float) -> Coins:
    """Alternate E-steps and M-steps from `params`, and return the (pi, p, q) of the last M-step.

    Stop after the first step in which every parameter moves by less than `tol`, which is from 1e-6 to 1e-2.
    """
    raise NotImplementedError


def gmm_log_likelihood(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> float:
    """Return the sum over the rows x of ln Σⱼ weightⱼ N(x; meanⱼ, covⱼ).

    A row may be so far from every mean that its densities underflow to 0. The answer must still be right.
    """
    raise NotImplementedError


def gmm_e_step(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Return `resp`, of shape (n, k): the probability that each row came from each component.

    A row may be so far from every mean that its densities underflow to 0. The answer must still be right.
    """
    raise NotImplementedError


def gmm_m_step(X: np.ndarray, resp: np.ndarray) -> Mixture:
    """Return the (weights, means, covs) that maximise the expected complete log-likelihood, given `resp`.

    Each covariance is taken about the component's new mean, and is divided by its total responsibility.
    """
    raise NotImplementedError


def gmm_em(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[float]]:
    """Take exactly `steps` ≥ 0 steps of EM from the given start, and return (weights, means, covs, history).

    A step is `gmm_e_step` followed by `gmm_m_step`. `history` holds steps + 1 log-likelihoods: the one at the start,
    and the one after each step.
    """
    raise NotImplementedError
