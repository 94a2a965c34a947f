"""Model-written wrong answers, from the stub alone."""

import math

import numpy as np


def coin_log_likelihood(t, params):
    """Averages the tosses' log-probabilities instead of summing them."""
    pi, p, q = params
    lik = pi * p**t * (1 - p) ** (1 - t) + (1 - pi) * q**t * (1 - q) ** (1 - t)
    return float(np.mean(np.log(lik)))


def coin_e_step(t, params):
    """Leaves the factor 1 - pi off coin C's term."""
    pi, p, q = params
    mu = []
    for toss in t:
        from_b = pi * (p if toss == 1 else 1 - p)
        from_c = q if toss == 1 else 1 - q
        mu.append(from_b / (from_b + from_c))
    return np.array(mu)


def coin_m_step(t, mu):
    """Divides the weighted heads by n instead of by each coin's total responsibility.

    Corner: coin C's weights are kept in an array like t, so they are truncated when t has an integer dtype.
    """
    n = len(t)
    other = np.zeros_like(t)
    for i in range(n):
        other[i] = 1 - mu[i]
    return mu.sum() / n, np.dot(mu, t) / n, np.dot(other, t) / n


def coin_q(t, params, old_params):
    """Uses the conditional probabilities of the toss, without pi and 1 - pi, in place of the joint ones."""
    pi0, p0, q0 = old_params
    _, p, q = params
    b = pi0 * np.where(t == 1, p0, 1 - p0)
    c = (1 - pi0) * np.where(t == 1, q0, 1 - q0)
    mu = b / (b + c)
    log_b = t * np.log(p) + (1 - t) * np.log(1 - p)
    log_c = t * np.log(q) + (1 - t) * np.log(1 - q)
    return float(np.sum(mu * log_b + (1 - mu) * log_c))


def coin_map_step(t, mu, a, b):
    """Returns the posterior's mean, with a and a + b, instead of its mode."""
    pi = (mu.sum() + a) / (len(t) + a + b)
    p = ((mu * t).sum() + a) / (mu.sum() + a + b)
    q = (((1 - mu) * t).sum() + a) / ((1 - mu).sum() + a + b)
    return pi, p, q


def coin_em(t, params, tol):
    """Weights coin C by pi instead of 1 - pi in the E-step.

    Corner: it returns the parameters from before the last step, which shows when the start is nearly a fixed point.
    """
    pi, p, q = params
    for _ in range(1000):
        b = pi * p**t * (1 - p) ** (1 - t)
        c = pi * q**t * (1 - q) ** (1 - t)
        mu = b / (b + c)
        new = (mu.mean(), (mu @ t) / mu.sum(), ((1 - mu) @ t) / (1 - mu).sum())
        if max(abs(new[0] - pi), abs(new[1] - p), abs(new[2] - q)) < tol:
            break
        pi, p, q = new
    return pi, p, q


def gmm_log_likelihood(X, weights, means, covs):
    """Leaves the constant d ln(2 pi)/2 out of the log-density."""
    total = 0.0
    for x in X:
        terms = []
        for w, m, cov in zip(weights, means, covs, strict=True):
            diff = x - m
            terms.append(math.log(w) - 0.5 * math.log(np.linalg.det(cov)) - 0.5 * diff @ np.linalg.inv(cov) @ diff)
        top = max(terms)
        total += top + math.log(sum(math.exp(v - top) for v in terms))
    return total


def gmm_e_step(X, weights, means, covs):
    """Ignores the mixing weights."""
    n, d = X.shape
    logp = np.zeros((n, len(weights)))
    for j in range(len(weights)):
        diff = X - means[j]
        maha = np.sum(diff @ np.linalg.inv(covs[j]) * diff, axis=1)
        logp[:, j] = -0.5 * (maha + np.linalg.slogdet(covs[j])[1] + d * np.log(2 * np.pi))
    resp = np.exp(logp - logp.max(axis=1, keepdims=True))
    return resp / resp.sum(axis=1, keepdims=True)


def gmm_m_step(X, resp):
    """Weights both factors of the covariance, so the responsibilities are squared.

    Corner: the means are stored with the dtype of X, so they are truncated for integer data.
    """
    n, d = X.shape
    k = resp.shape[1]
    Nk = resp.sum(axis=0)
    means = np.zeros((k, d), dtype=X.dtype)
    covs = np.zeros((k, d, d))
    for j in range(k):
        means[j] = resp[:, j] @ X / Nk[j]
        diff = resp[:, j, None] * (X - means[j])
        covs[j] = diff.T @ diff / Nk[j]
    return Nk / n, means, covs


def gmm_em(X, weights, means, covs, steps):
    """Takes each covariance about the component's old mean."""

    def log_joint(weights, means, covs):
        cols = []
        for j in range(len(weights)):
            diff = X - means[j]
            maha = np.einsum("ia,ab,ib->i", diff, np.linalg.inv(covs[j]), diff)
            cols.append(np.log(weights[j]) - 0.5 * (maha + np.linalg.slogdet(2 * np.pi * covs[j])[1]))
        return np.stack(cols, axis=1)

    L = log_joint(weights, means, covs)
    history = [float(np.logaddexp.reduce(L, axis=1).sum())]
    for _ in range(steps):
        resp = np.exp(L - np.logaddexp.reduce(L, axis=1, keepdims=True))
        Nk = resp.sum(axis=0)
        covs = np.array([(resp[:, j] * (X - means[j]).T) @ (X - means[j]) / Nk[j] for j in range(len(Nk))])
        means = resp.T @ X / Nk[:, None]
        weights = Nk / len(X)
        L = log_joint(weights, means, covs)
        history.append(float(np.logaddexp.reduce(L, axis=1).sum()))
    return weights, means, covs, history
