"""Plain loops: counts in nested lists, a tiny floor under the variances, and first-wins ties."""

import math


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def normalise(scores):
    """Probabilities in proportion to exp(score)."""
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]


def smooth(counts, lam):
    total = sum(counts) + lam * len(counts) + 1e-10
    return [(count + lam) / total for count in counts]


def class_prior(labels, k, lam):
    labels = labels.tolist()
    return smooth([labels.count(c) for c in range(k)], lam)


def conditional_table(feature, labels, k, n_values, lam):
    counts = [[0] * n_values for _ in range(k)]
    for value, label in zip(feature.tolist(), labels.tolist()):
        counts[label][value] += 1
    return [smooth(row, lam) for row in counts]


def categorical_posterior(X, labels, k, n_values, lam, X_new):
    prior = class_prior(labels, k, lam)
    tables = [conditional_table(X[:, j], labels, k, size, lam) for j, size in enumerate(n_values.tolist())]
    posterior = []
    for row in X_new.tolist():
        joint = prior[:]
        for table, value in zip(tables, row):
            for c in range(k):
                joint[c] *= table[c][value]
        posterior.append([p / sum(joint) for p in joint])
    return posterior


def multinomial_parameters(counts, labels, k, alpha):
    totals = [[0] * counts.shape[1] for _ in range(k)]
    for document, label in zip(counts.tolist(), labels.tolist()):
        for word, count in enumerate(document):
            totals[label][word] += count
    return [smooth(row, alpha) for row in totals]


def multinomial_posterior(prior, theta, counts):
    log_theta = [[math.log(p + 1e-10) for p in row] for row in theta.tolist()]
    posterior = []
    for document in counts.tolist():
        posterior.append(normalise([math.log(p) + dot(document, logs) for p, logs in zip(prior.tolist(), log_theta)]))
    return posterior


def mean_and_variance(values):
    mean = sum(values) / len(values)
    return mean, sum((value - mean) ** 2 for value in values) / len(values) + 1e-10


def gaussian_posterior(X, labels, k, X_new):
    queries = X_new.tolist()
    scores = [[] for _ in queries]
    for c in range(k):
        members = [row for row, label in zip(X.tolist(), labels.tolist()) if label == c]
        normals = [mean_and_variance(column) for column in zip(*members)]
        print("class", c, normals)
        for query, row in zip(queries, scores):
            score = math.log(len(members) / len(X))
            for value, (mean, variance) in zip(query, normals):
                score -= (value - mean) ** 2 / (2 * variance) + math.log(2 * math.pi * variance) / 2
            row.append(score)
    return [normalise(row) for row in scores]


def bayes_decision(posterior, loss):
    choices = []
    for row in posterior.tolist():
        risks = [dot(costs, row) for costs in loss.tolist()]
        choices.append(float(risks.index(min(risks))))
    return choices
