"""Information from pairs of rows and joint entropies, with guarded logarithms and last-wins ties."""

import numpy as np


def same(values):
    return values[:, None] == values


def surprise(matches, weights=None):
    """Return the entropy of a partition: the mean of -log₂(the share of rows that match a row)."""
    shares = np.average(matches, axis=1, weights=weights)
    return -np.average(np.log2(shares + 1e-12), weights=weights)


def entropy(labels):
    return surprise(same(labels))


def gini(labels):
    return np.mean(~same(labels), keepdims=True)


def conditional_entropy(feature, labels):
    return surprise(same(feature) & same(labels)) - entropy(feature)


def information_gain(feature, labels):
    return entropy(labels) - conditional_entropy(feature, labels)


def gain_ratio(feature, labels):
    return information_gain(feature, labels) / entropy(feature) if np.ptp(feature) else 0


def gini_index(feature, labels):
    return np.float32(np.mean((same(feature) & ~same(labels)).sum(axis=1) / same(feature).sum(axis=1)))


def binary_gini_index(feature, labels, value):
    return gini_index(feature != value, labels)


def best_threshold(x, labels):
    def bits(counts):
        return -(counts * np.log2(counts / counts.sum(axis=1, keepdims=True) + 1e-12)).sum(axis=1)

    order = np.argsort(x)
    running = np.cumsum(labels[order, None] == np.unique(labels), axis=0)
    cuts = np.flatnonzero(np.diff(x[order]))[::-1]
    gains = entropy(labels) - (bits(running[cuts]) + bits(running[-1] - running[cuts])) / len(x)
    return [x[order][cuts[gains.argmax()]], np.float32(gains.max())]


def gain_with_missing(feature, labels, weights):
    known = np.isfinite(feature)
    A, D, w = same(feature[known]), same(labels[known]), weights[known]
    return (surprise(A, w) + surprise(D, w) - surprise(A & D, w)) * np.average(known, weights=weights)


def c45_choose(X, labels):
    gains = {j: information_gain(X[:, j], labels) for j in np.flatnonzero(np.ptp(X, axis=0))}
    bar = np.mean(list(gains.values())) - 1e-9
    return max((gain >= bar, gain / entropy(X[:, j]), j) for j, gain in gains.items())[-1]
