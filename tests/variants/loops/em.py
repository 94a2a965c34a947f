"""Plain loops: one toss or row at a time, a hand-written Cholesky factor, and small guards against zero."""

import math

TINY = 1e-10


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def joint(toss, params):
    """P(coin B, toss) and P(coin C, toss)."""
    pi, p, q = params
    if toss == 1:
        return pi * p, (1 - pi) * q
    return pi * (1 - p), (1 - pi) * (1 - q)


def coin_log_likelihood(t, params):
    return sum(math.log(sum(joint(toss, params)) + TINY) for toss in t.tolist())


def coin_e_step(t, params):
    mu = []
    for toss in t.tolist():
        from_b, from_c = joint(toss, params)
        mu.append(from_b / (from_b + from_c + TINY))
    return mu


def coin_m_step(t, mu):
    return coin_map_step(t, mu, 1, 1)


def coin_q(t, params, old_params):
    total = 0.0
    for toss, share in zip(t.tolist(), coin_e_step(t, old_params)):
        from_b, from_c = joint(toss, params)
        total += share * math.log(from_b + TINY) + (1 - share) * math.log(from_c + TINY)
    return total


def coin_map_step(t, mu, a, b):
    def mode(successes, trials):
        return (successes + a - 1) / (trials + a + b - 2 + TINY)

    t = t.tolist()
    tosses_of_b, heads_of_b = sum(mu), dot(mu, t)
    return [mode(tosses_of_b, len(t)), mode(heads_of_b, tosses_of_b), mode(sum(t) - heads_of_b, len(t) - tosses_of_b)]


def coin_em(t, params, tol):
    while True:
        old, params = params, coin_m_step(t, coin_e_step(t, params))
        print(params)
        if all(abs(before - after) < tol for before, after in zip(old, params)):
            return params


def cholesky(cov):
    """The rows of the lower triangle L with LLᵀ = cov."""
    lower = []
    for i in range(len(cov)):
        row = []
        for j in range(i):
            row.append((cov[i][j] - dot(row, lower[j])) / lower[j][j])
        row.append(math.sqrt(cov[i][i] - dot(row, row)))
        lower.append(row)
    return lower


def log_density(x, mean, lower):
    whitened = []
    total = 0.0
    for i, row in enumerate(lower):
        whitened.append((x[i] - mean[i] - dot(row, whitened)) / row[i])
        total -= whitened[i] ** 2 / 2 + math.log(row[i] * math.sqrt(2 * math.pi))
    return total


def expectation(X, weights, means, covs):
    """The responsibilities and the log-likelihood."""
    factors = [cholesky(cov) for cov in covs]
    resp, log_likelihood = [], 0.0
    for x in X:
        logs = [math.log(weight) + log_density(x, mean, lower) for weight, mean, lower in zip(weights, means, factors)]
        top = max(logs)
        scaled = [math.exp(value - top) for value in logs]
        total = sum(scaled)
        resp.append([value / total for value in scaled])
        log_likelihood += top + math.log(total)
    return resp, log_likelihood


def maximisation(X, resp):
    columns = list(zip(*X))
    weights, means, covs = [], [], []
    for shares in zip(*resp):
        total = sum(shares) + TINY
        mean = [dot(shares, column) / total for column in columns]
        centred = [[value - centre for value in column] for column, centre in zip(columns, mean)]
        weights.append(total / len(X))
        means.append(mean)
        covs.append([[sum(r * a * b for r, a, b in zip(shares, u, v)) / total for v in centred] for u in centred])
    return weights, means, covs


def gmm_log_likelihood(X, weights, means, covs):
    return expectation(X.tolist(), weights.tolist(), means.tolist(), covs.tolist())[1]


def gmm_e_step(X, weights, means, covs):
    return expectation(X.tolist(), weights.tolist(), means.tolist(), covs.tolist())[0]


def gmm_m_step(X, resp):
    return maximisation(X.tolist(), resp.tolist())


def gmm_em(X, weights, means, covs, steps):
    X, weights, means, covs = X.tolist(), weights.tolist(), means.tolist(), covs.tolist()
    resp, log_likelihood = expectation(X, weights, means, covs)
    history = [log_likelihood]
    for _ in range(steps):
        weights, means, covs = maximisation(X, resp)
        resp, log_likelihood = expectation(X, weights, means, covs)
        history.append(log_likelihood)
    return weights, means, covs, history
