"""Model-written wrong answers, from the stub alone."""

import numpy as np


def class_prior(labels, k, lam):
    """Adds lambda once to the denominator instead of k times."""
    return np.array([(np.sum(labels == c) + lam) / (len(labels) + lam) for c in range(k)])


def conditional_table(feature, labels, k, n_values, lam):
    """Smooths the denominator with k instead of n_values.

    Corner: it loops over the classes that occur, so an absent class keeps a row of zeros.
    """
    table = np.zeros((k, n_values))
    for c in np.unique(labels):
        values = feature[labels == c]
        for v in range(n_values):
            table[c, v] = (np.sum(values == v) + lam) / (len(values) + k * lam)
    return table


def categorical_posterior(X, labels, k, n_values, lam, X_new):
    """Smooths the tables but not the prior."""
    post = np.zeros((len(X_new), k))
    for c in range(k):
        rows = X[labels == c]
        prior = len(rows) / len(X)
        for i, x in enumerate(X_new):
            post[i, c] = prior * np.prod(((rows == x).sum(axis=0) + lam) / (len(rows) + n_values * lam))
    return post / post.sum(axis=1, keepdims=True)


def multinomial_parameters(counts, labels, k, alpha):
    """Divides by the class's number of documents instead of its total of words."""
    words = counts.shape[1]
    table = []
    for c in range(k):
        docs = counts[labels == c]
        table.append((docs.sum(axis=0) + alpha) / (len(docs) + words * alpha))
    return np.array(table)


def multinomial_posterior(prior, theta, counts):
    """Adds the prior itself to the log-likelihood instead of its logarithm.

    Corner: the largest score is not subtracted, so a long document underflows to 0/0.
    """
    joint = np.exp(counts @ np.log(theta).T + prior)
    return joint / joint.sum(axis=1, keepdims=True)


def gaussian_posterior(X, labels, k, X_new):
    """Uses the standard deviation where the density needs the variance."""
    logp = np.empty((len(X_new), k))
    for c in range(k):
        Xc = X[labels == c]
        mean, var = Xc.mean(axis=0), Xc.std(axis=0)
        density = -0.5 * np.log(2 * np.pi * var) - (X_new - mean) ** 2 / (2 * var)
        logp[:, c] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    p = np.exp(logp - logp.max(axis=1, keepdims=True))
    return p / p.sum(axis=1, keepdims=True)


def bayes_decision(posterior, loss):
    """Forgets to transpose the loss matrix."""
    return np.argmin(posterior @ loss, axis=1)
