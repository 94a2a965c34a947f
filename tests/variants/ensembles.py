"""Ensembles by sorting and running sums, with the `random` module, cuts at data values and last-wins ties."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np


def leader(votes):
    return max((count, label) for label, count in Counter(votes).items())[1]


def bootstrap_sample(n, seed):
    rows = random.Random(int(seed)).choices(range(n), k=n)
    return [rows, sorted(set(range(n)) - set(rows), reverse=True)]


def majority_vote(predictions):
    return [[leader(votes)] for votes in predictions.T.tolist()]


def out_of_bag_error(predictions, in_bag, labels):
    juries = [votes[~trained].tolist() for votes, trained in zip(predictions.T, in_bag.T)]
    return np.float32(1 - np.mean([leader(jury) == label for jury, label in zip(juries, labels) if jury]))


def best_stump(X, y, weights):
    """Maximise the size of the edge Σ weight·y·prediction. A cut at a column's largest value is a constant stump."""
    order = np.argsort(X, axis=0)
    values, running = np.sort(X, axis=0), np.cumsum((weights * y)[order], axis=0)
    edges = 2 * running - running[-1]
    sizes = np.where(np.diff(values, axis=0, append=np.inf) > 0, abs(edges), -1)
    row, feature = np.argwhere(sizes == sizes.max())[-1]
    return [feature, values[row, feature], 1 if edges[row, feature] > 0 else -1]


def bagged_stumps(X, y, samples):
    return tuple(best_stump(X, y, np.bincount(rows, minlength=len(y)) / len(rows)) for rows in samples)


def cuts(rows, feature, counts):
    """Yield (purity, feature, threshold) for each cut: the higher the purity, the lower the Gini index."""
    ranked = sorted((row[feature], row[-1]) for row in rows)
    left, right = dict.fromkeys(counts, 0), dict(counts)
    left_squares, right_squares = 0, sum(count**2 for count in counts.values())
    for size, ((value, label), (following, _)) in enumerate(pairwise(ranked), 1):
        left_squares, right_squares = left_squares + 2 * left[label] + 1, right_squares - 2 * right[label] + 1
        left[label], right[label] = left[label] + 1, right[label] - 1
        if value < following:
            yield left_squares / size + right_squares / (len(rows) - size), feature, value


def grow(rows, max_features, rng):
    *columns, labels = zip(*rows)
    node = {"value": leader(labels), "n": len(rows), "counts": Counter(labels)}
    varying = [j for j, column in enumerate(columns) if len(set(column)) > 1]
    if len(node["counts"]) == 1 or not varying:
        return node
    rng.shuffle(varying)
    _, feature, threshold = max(cut for j in varying[:max_features] for cut in cuts(rows, j, node["counts"]))
    right = grow([row for row in rows if row[feature] > threshold], max_features, rng)
    left = grow([row for row in rows if row[feature] <= threshold], max_features, rng)
    return node | {"feature": feature, "threshold": threshold, "left": left, "right": right}


def random_forest(X, labels, n_trees, max_features, seed):
    rng = random.Random(int(seed))
    table = [(*row, label) for row, label in zip(X.tolist(), labels.tolist())]
    samples = [sorted(rng.choices(range(len(X)), k=len(X))) for _ in range(n_trees)]
    return [[grow([table[i] for i in rows], max_features, rng), rows] for rows in samples]


def adaboost_reweight(weights, y, predictions):
    """The right rows and the wrong rows each end up with half of the weight."""
    agreement = y * predictions
    edge = weights @ agreement
    return [np.arctanh(edge), (weights / (1 + edge * agreement))[:, None]]


def adaboost(X, y, rounds):
    stumps, alphas = [], []
    margins = np.zeros(len(y))
    for _ in range(rounds):
        weights = np.exp(-margins - np.logaddexp.reduce(-margins))
        stump = best_stump(X, y, weights)
        agreement = y * boosted_scores([stump], [1], X).ravel()
        if agreement.min() > 0:
            return [[stump], [1]]
        if weights @ agreement < 1.9e-9:
            break
        stumps.append(stump)
        alphas.append(np.arctanh(weights @ agreement))
        margins += alphas[-1] * agreement
    return [stumps, np.array(alphas)]


def boosted_scores(stumps, alphas, X):
    features, thresholds, signs = np.reshape(stumps, (-1, 3)).T
    return (1 - 2 * (X[:, features.astype(int)] > thresholds)) @ (signs * alphas)[:, None]


def boosting_tree(x, y, rounds):
    """Rows with one value of x always move together, so keep only each value's total residual."""
    values, group, sizes = np.unique(x, return_inverse=True, return_counts=True)
    totals, before = np.bincount(group, weights=y), sizes.cumsum()[:-1]
    stumps = []
    for _ in range(rounds):
        running = totals.cumsum()[:-1]
        left, right = running / before, (totals.sum() - running) / (len(x) - before)
        drops = before * left**2 + (len(x) - before) * right**2
        cut = np.argsort(drops, kind="stable")[-1]
        if drops[cut] < 1e-24:
            break
        stumps.append([values[cut], left[cut], right[cut]])
        totals = totals - sizes * np.where(values <= values[cut], left[cut], right[cut])
    return stumps
