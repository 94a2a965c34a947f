"""Naive Bayes by indicator matrices and odds, where the solution counts class by class and shifts log scores."""

import numpy as np


def _indicators(codes: np.ndarray, size: int) -> np.ndarray:
    """(size, n): whether each row has each code."""
    return (np.arange(size)[:, None] == np.asarray(codes)).astype(float)


def _shares(totals: np.ndarray) -> np.ndarray:
    return totals / totals.sum(axis=-1, keepdims=True)


def _from_log_scores(log_scores: np.ndarray) -> np.ndarray:
    return np.exp(log_scores - np.logaddexp.reduce(log_scores, axis=1, keepdims=True))


def class_prior(labels: np.ndarray, k: int, lam: float) -> np.ndarray:
    return _shares(_indicators(labels, k).sum(axis=1) + lam)


def conditional_table(feature: np.ndarray, labels: np.ndarray, k: int, n_values: int, lam: float) -> np.ndarray:
    return _shares(_indicators(labels, k) @ _indicators(feature, n_values).T + lam)


def categorical_posterior(
    X: np.ndarray, labels: np.ndarray, k: int, n_values: np.ndarray, lam: float, X_new: np.ndarray
) -> np.ndarray:
    """No tables: count the rows of each class that agree with the query in each column."""
    members = _indicators(labels, k)
    agreeing = members @ (np.asarray(X_new)[:, None, :] == np.asarray(X))
    sizes = members.sum(axis=1)
    factors = (agreeing + lam) / (sizes[:, None] + lam * np.asarray(n_values))
    return _shares((sizes + lam) * factors.prod(axis=2))


def multinomial_parameters(counts: np.ndarray, labels: np.ndarray, k: int, alpha: float) -> np.ndarray:
    totals = _indicators(labels, k) @ counts
    return (totals + alpha) / (totals.sum(axis=1, keepdims=True) + alpha * totals.shape[1])


def multinomial_posterior(prior: np.ndarray, theta: np.ndarray, counts: np.ndarray) -> np.ndarray:
    log_odds = np.log(theta / theta[0]) * np.asarray(counts)[:, None, :]
    return _from_log_scores(np.log(prior / prior[0]) + log_odds.sum(axis=2))


def gaussian_moments(X: np.ndarray, labels: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The (k, d) means and variances."""
    averaging = _shares(_indicators(labels, k))
    means = averaging @ X
    return means, averaging @ (X - means[labels]) ** 2


def posterior_under(prior: np.ndarray, means: np.ndarray, variances: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    deviations = np.sqrt(variances)
    z = (np.asarray(X_new)[:, None, :] - means) / deviations
    return _from_log_scores(np.log(prior) - np.sum(np.log(deviations) + z * z / 2, axis=2))


def gaussian_posterior(X: np.ndarray, labels: np.ndarray, k: int, X_new: np.ndarray) -> np.ndarray:
    return posterior_under(class_prior(labels, k, 0), *gaussian_moments(X, labels, k), X_new)


def expected_losses(posterior: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """(m, k): the expected loss of each choice for each row."""
    return np.einsum("ij,rj->ri", loss, posterior)


def bayes_decision(posterior: np.ndarray, loss: np.ndarray) -> np.ndarray:
    return np.argsort(expected_losses(posterior, loss), axis=1, kind="stable")[:, 0]
