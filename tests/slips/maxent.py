"""Model-written wrong answers, from the stub alone."""

import numpy as np


def empirical_expectation(F, labels):
    """Indexes with F[:, labels], which pairs every row with every label."""
    return F[:, labels].mean(axis=(0, 1))


def conditional_distribution(F, w):
    """Normalises over the rows instead of over the classes.

    Corner: squeezing the scores loses the row axis when there is one row.
    """
    scores = np.squeeze(F @ w.reshape(-1, 1))
    return np.exp(scores) / np.exp(scores).sum(axis=0)


def model_expectation(F, w):
    """Sums over the rows and forgets to divide by n."""
    n, k, m = F.shape
    total = np.zeros(m)
    for i in range(n):
        p = np.exp(F[i] @ w)
        p /= p.sum()
        for c in range(k):
            total += p[c] * F[i, c]
    return total


def model_entropy(F, w):
    """Takes the mean over the classes too, instead of summing over them."""
    P = np.exp(F @ w)
    P /= P.sum(axis=1, keepdims=True)
    return float(-np.mean(P * np.log(P)))


def dual_function(F, labels, w):
    """Adds the entropy instead of subtracting it.

    Corner: the empirical sum has the dtype of F and is divided in place, which raises for integer features.
    """
    n = len(labels)
    P = np.exp(F @ w)
    P /= P.sum(axis=1, keepdims=True)
    H = -np.sum(P * np.log(P)) / n
    emp = F[np.arange(n), labels].sum(axis=0)
    emp /= n
    model = np.einsum("ik,ikm->m", P, F) / n
    return float(H + w @ (emp - model))


def iterative_scaling_step(F, labels, w):
    """Takes M as the number of features instead of the largest sum of them."""
    n, _, M = F.shape
    P = np.exp(F @ w)
    P /= P.sum(axis=1, keepdims=True)
    emp = np.mean([F[i, labels[i]] for i in range(n)], axis=0)
    model = (P[:, :, None] * F).sum(axis=1).mean(axis=0)
    return w + np.log(emp / model) / M


def fit_maxent(F, labels):
    """Stops as soon as any one feature's expectation matches, instead of all of them."""
    n, _, m = F.shape
    emp = F[np.arange(n), labels].mean(axis=0)
    M = F.sum(axis=2).max()
    w = np.zeros(m)
    for _ in range(2000):
        P = np.exp(F @ w)
        P /= P.sum(axis=1, keepdims=True)
        model = np.einsum("ik,ikm->m", P, F) / n
        if np.any(np.abs(emp - model) < 1e-3):
            break
        w += np.log(emp / model) / M
    return w


def max_entropy_distribution(A, targets):
    """Solves the constraints for the p of least norm instead of the one of greatest entropy.

    Corner: it inverts the constraints' Gram matrix, which is singular when a row is redundant.
    """
    B = np.vstack([A, np.ones(A.shape[1])])
    return B.T @ np.linalg.inv(B @ B.T) @ np.append(targets, 1)
