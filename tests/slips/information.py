"""Model-written wrong answers, from the stub alone."""

import math
from collections import Counter

import numpy as np


def entropy(labels):
    """Uses the natural logarithm instead of base 2."""
    n = len(labels)
    return -sum(c / n * math.log(c / n) for c in Counter(labels.tolist()).values())


def gini(labels):
    """Puts the 1 - inside the sum."""
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return float(np.sum(1 - p**2))


def conditional_entropy(feature, labels):
    """Averages the parts' entropies without weighting them by size.

    Corner: bincount raises on negative labels.
    """
    parts = []
    for v in np.unique(feature):
        counts = np.bincount(labels[feature == v])
        p = counts[counts > 0] / counts.sum()
        parts.append(-np.sum(p * np.log2(p)))
    return float(np.mean(parts))


def information_gain(feature, labels):
    """Starts from the entropy of the feature instead of that of the labels."""

    def H(a):
        p = np.unique(a, return_counts=True)[1] / len(a)
        return -(p * np.log2(p)).sum()

    gain = H(feature)
    for v in set(feature):
        gain -= np.mean(feature == v) * H(labels[feature == v])
    return gain


def gain_ratio(feature, labels):
    """Divides by the entropy of the labels instead of that of the feature."""

    def ent(values):
        return -sum(c / len(values) * math.log2(c / len(values)) for c in Counter(values).values())

    cond = sum(c / len(labels) * ent(labels[feature == v]) for v, c in Counter(feature).items())
    split_info = ent(labels)
    if split_info == 0:
        return 0.0
    return (ent(labels) - cond) / split_info


def gini_index(feature, labels):
    """Takes the class shares within a part over all n rows instead of the part's rows.

    Corner: it loops over range(max + 1), so rows with a negative feature value are skipped.
    """
    n = len(labels)
    total = 0.0
    for v in range(int(feature.max()) + 1):
        part = labels[feature == v]
        counts = np.unique(part, return_counts=True)[1]
        total += len(part) / n * (1 - np.sum((counts / n) ** 2))
    return total


def binary_gini_index(feature, labels, value):
    """Adds the two sides' Gini values without their weights."""

    def g(part):
        if len(part) == 0:
            return 0.0
        return 1 - sum((c / len(part)) ** 2 for c in Counter(part).values())

    return g(labels[feature == value]) + g(labels[feature != value])


def best_threshold(x, labels):
    """Sorts x but not the labels."""

    def H(a):
        p = np.unique(a, return_counts=True)[1] / len(a)
        return -np.sum(p * np.log2(p))

    xs = np.sort(x)
    n = len(xs)
    best = (None, -1.0)
    for i in range(1, n):
        if xs[i] == xs[i - 1]:
            continue
        gain = H(labels) - i / n * H(labels[:i]) - (n - i) / n * H(labels[i:])
        if gain > best[1]:
            best = ((xs[i - 1] + xs[i]) / 2, gain)
    return best


def gain_with_missing(feature, labels, weights):
    """Takes rho as the share of rows instead of the share of weight.

    Corner: a class that is absent from a part gives 0 log 0, which is NaN.
    """
    known = ~np.isnan(feature)
    f, y, w = feature[known], labels[known], weights[known]
    classes = np.unique(y)

    def H(mask):
        p = np.array([w[mask & (y == c)].sum() for c in classes]) / w[mask].sum()
        return -np.sum(p * np.log2(p))

    gain = H(np.ones(len(y), dtype=bool))
    for v in np.unique(f):
        gain -= w[f == v].sum() / w.sum() * H(f == v)
    return float(known.mean() * gain)


def c45_choose(X, labels):
    """Returns the position within the shortlist instead of the column's number."""

    def H(a):
        p = np.unique(a, return_counts=True)[1] / len(a)
        return -np.sum(p * np.log2(p))

    cols = [c for c in X.T if len(set(c)) > 1]
    gains = np.array([H(labels) - sum(np.mean(c == v) * H(labels[c == v]) for v in set(c)) for c in cols])
    ratios = gains / np.array([H(c) for c in cols])
    return int(np.argmax(ratios[gains >= gains.mean() - 1e-9]))
