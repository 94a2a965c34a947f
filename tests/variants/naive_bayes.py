"""Naive Bayes by one-hot matrix products, with posteriors from pairwise odds, clipped and in float32."""

import numpy as np


def shares(counts):
    return counts / (counts.sum(axis=-1, keepdims=True) + 1e-12)


def from_logs(logs):
    odds = np.exp(np.minimum(logs[:, None, :] - logs[:, :, None], 50))
    return (1 / odds.sum(axis=2)).astype(np.float32)


def class_prior(labels, k, lam):
    return shares(np.diff(np.searchsorted(np.sort(labels), np.arange(k + 1))) + lam)[:, None]


def conditional_table(feature, labels, k, n_values, lam):
    return multinomial_parameters(np.eye(n_values)[feature], labels, k, lam).tolist()


def categorical_posterior(X, labels, k, n_values, lam, X_new):
    """Count only the training rows that match each query, with no tables."""
    members = np.eye(k)[labels]
    sizes = members.sum(axis=0)
    matches = np.einsum("mnd,nk->mkd", X_new[:, None] == X, members)
    return from_logs(np.log(sizes + lam) + np.log((matches + lam) / np.add.outer(sizes, lam * n_values)).sum(axis=2))


def multinomial_parameters(counts, labels, k, alpha):
    return shares(np.eye(k)[:, labels] @ counts + alpha).astype(np.float32)


def multinomial_posterior(prior, theta, counts):
    return from_logs(np.c_[np.ones(len(counts)), counts] @ np.log(np.c_[prior, theta]).T)


def gaussian_posterior(X, labels, k, X_new):
    """Each class's log-density is a quadratic in the centred query."""
    members = np.eye(k)[:, labels]
    X, X_new = X - X.mean(axis=0), X_new - X.mean(axis=0)
    average = members / members.sum(axis=1, keepdims=True)
    means = average @ X
    precisions = 1 / (average @ X**2 - means**2 + 1e-12)
    constant = np.log(members.sum(axis=1)) + (np.log(precisions) - means**2 * precisions).sum(axis=1) / 2
    return from_logs(constant + X_new @ (means * precisions).T - X_new**2 @ precisions.T / 2)


def bayes_decision(posterior, loss):
    savings = posterior @ (loss.max(axis=0) - loss).T
    return np.argsort(savings, axis=1, kind="stable")[:, -1:].astype(float)
