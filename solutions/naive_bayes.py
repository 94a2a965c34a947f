"""Naive Bayes: a classifier that takes the features to be independent within each class.

`labels` holds the classes of n ≥ 1 training rows, as integers from 0 to k - 1. Answers list the classes in that
order. Tables of rows are always 2-D, even with a single row, and inputs may have an integer dtype. Answers must be
right to about four significant digits. Use NumPy and the standard library only.
"""

import numpy as np


def _normalised(log_scores: np.ndarray) -> np.ndarray:
    """Each row of log scores as probabilities that sum to 1."""
    # Shifting a row changes no ratio, and with its largest entry at 0 the exponentials cannot all underflow.
    scores = np.exp(log_scores - log_scores.max(axis=1, keepdims=True))
    return scores / scores.sum(axis=1, keepdims=True)


def class_prior(labels: np.ndarray, k: int, lam: float) -> np.ndarray:
    """Return the smoothed prior, of shape (k,): a class with N_c of the N rows gets (N_c + λ)/(N + kλ).

    λ ≥ 0 need not be whole. When λ > 0, a class may have no rows.
    """
    return (np.bincount(labels, minlength=k) + lam) / (len(labels) + k * lam)


def conditional_table(feature: np.ndarray, labels: np.ndarray, k: int, n_values: int, lam: float) -> np.ndarray:
    """Return the (k, n_values) table whose entry [c, v] is P(value v | class c) = (N_cv + λ)/(N_c + n_values·λ).

    `feature` holds an integer from 0 to n_values - 1 for each row; some values may never occur. N_cv of the N_c
    rows of class c have the value v. λ ≥ 0 need not be whole. When λ > 0, a class may have no rows.
    """
    # Each class's row is the same smoothed count as the prior, taken over values instead of classes.
    return np.array([class_prior(feature[labels == c], n_values, lam) for c in range(k)])


def categorical_posterior(
    X: np.ndarray, labels: np.ndarray, k: int, n_values: np.ndarray, lam: float, X_new: np.ndarray
) -> np.ndarray:
    """Return the (m, k) probabilities P(class | row) for the rows of `X_new`, learnt from `X` and `labels`.

    `X` is (n, d) and `X_new` is (m, d), with d ≤ 10. In both, column j holds integers from 0 to n_values[j] - 1.
    The same λ > 0 smooths the prior, as in `class_prior`, and every column's table, as in `conditional_table`.
    A class or a value may be absent from the training rows.
    """
    log_scores = np.log(class_prior(labels, k, lam))
    for j, size in enumerate(n_values):
        table = conditional_table(X[:, j], labels, k, size, lam)
        log_scores = log_scores + np.log(table[:, X_new[:, j]].T)
    return _normalised(log_scores)


def multinomial_parameters(counts: np.ndarray, labels: np.ndarray, k: int, alpha: float) -> np.ndarray:
    """Return the (k, words) table whose entry [c, w] is P(word w | class c) = (T_cw + α)/(T_c + words·α).

    `counts` is (n, words): how often each word occurs in each document. Counts are non-negative and may be
    fractional, as tf-idf weights are. T_cw is the total of word w in the documents of class c, and T_c the total of
    all words in them. α > 0 need not be whole, and a class may have no documents.
    """
    smoothed = np.array([counts[labels == c].sum(axis=0) for c in range(k)]) + alpha
    return smoothed / smoothed.sum(axis=1, keepdims=True)


def multinomial_posterior(prior: np.ndarray, theta: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the (m, k) probabilities P(class c | document), proportional to prior[c] · Π_w theta[c, w]^count_w.

    `prior` is (k,) and `theta` is (k, words); both are positive. `counts` is (m, words), non-negative and perhaps
    fractional. A document may be empty, or thousands of words long, so that the product underflows to 0.
    """
    return _normalised(np.log(prior) + counts @ np.log(theta).T)


def gaussian_posterior(X: np.ndarray, labels: np.ndarray, k: int, X_new: np.ndarray) -> np.ndarray:
    """Return the (m, k) probabilities P(class | row) for `X_new`, when each feature is normal within each class.

    `X` is (n, d) and `X_new` is (m, d). Use maximum-likelihood estimates, with no smoothing: the prior is N_c/N, and
    each class has its own mean and variance (divided by N_c, not N_c - 1) for each feature. Every class occurs, and
    every such variance is at least 0.001. A query may be so far away that its density underflows in every class.
    """
    log_scores = []
    for c in range(k):
        members = X[labels == c]
        mean, variance = members.mean(axis=0), members.var(axis=0)
        # The log of the normal density, less the constant ½ ln 2π that all classes share.
        log_densities = -0.5 * (np.log(variance) + (X_new - mean) ** 2 / variance)
        log_scores.append(np.log(np.mean(labels == c)) + log_densities.sum(axis=1))
    return _normalised(np.column_stack(log_scores))


def bayes_decision(posterior: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """Return, for each row of `posterior`, the class whose expected loss is least. The shape is (m,).

    `posterior` is (m, k), with rows that sum to 1. `loss` is (k, k), and loss[i, j] ≥ 0 is the cost of choosing i
    when the truth is j. It need not be symmetric, nor 0 on the diagonal. A tie may go either way.
    """
    return np.argmin(posterior @ loss.T, axis=1)
