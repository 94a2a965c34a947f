"""Model-written wrong answers, from the stub alone."""

import math
from collections import Counter

import numpy as np


def tree_predict(tree, X):
    """Sends the rows that pass a binary node's test to the right instead of the left."""

    def walk(node, x):
        if "feature" not in node:
            return node["value"]
        v = x[node["feature"]]
        if "children" in node:
            return walk(node["children"][v], x) if v in node["children"] else node["value"]
        passed = v == node["equals"] if "equals" in node else v <= node["threshold"]
        return walk(node["right"] if passed else node["left"], x)

    return np.array([walk(tree, x) for x in X])


def id3(X, labels, min_gain):
    """Deletes the used column before recursing, so deeper nodes number the columns of the reduced table."""

    def grow(X, labels, min_gain):
        def H(y):
            return -sum(c / len(y) * math.log2(c / len(y)) for c in Counter(y.tolist()).values())

        counts = Counter(labels.tolist())
        node = {"value": counts.most_common(1)[0][0], "n": len(labels), "counts": dict(counts)}
        if len(counts) == 1 or all(len(set(col)) == 1 for col in X.T):
            return node
        gains = [H(labels) - sum(np.mean(col == v) * H(labels[col == v]) for v in set(col)) for col in X.T]
        j = int(np.argmax(gains))
        if gains[j] < min_gain - 1e-12:
            return node
        rest = np.delete(X, j, axis=1)
        node["feature"] = j
        node["children"] = {int(v): grow(rest[X[:, j] == v], labels[X[:, j] == v], min_gain) for v in set(X[:, j])}
        return node

    return grow(X, labels, min_gain)


def c45(X, labels, min_gain):
    """Takes the largest gain ratio of all the varying columns, without the filter by mean gain.

    Corner: a gain equal to min_gain makes a leaf, so a split that gains nothing is refused at min_gain = 0.
    """

    def build(X, labels, min_gain):
        def H(a):
            p = np.unique(a, return_counts=True)[1] / len(a)
            return -np.sum(p * np.log2(p))

        counts = dict(Counter(labels.tolist()))
        node = {"value": max(counts, key=counts.get), "n": len(labels), "counts": counts}
        gains = {}
        for j, col in enumerate(X.T):
            if len(set(col)) > 1:
                gains[j] = H(labels) - sum(np.mean(col == v) * H(labels[col == v]) for v in set(col))
        if len(counts) == 1 or not gains or max(gains.values()) <= min_gain:
            return node
        j = max(gains, key=lambda j: gains[j] / H(X[:, j]))
        node["feature"] = j
        node["children"] = {int(v): build(X[X[:, j] == v], labels[X[:, j] == v], min_gain) for v in np.unique(X[:, j])}
        return node

    return build(X, labels, min_gain)


def cart_classifier(X, labels, max_depth):
    """Stops when the depth exceeds max_depth, so it grows one level too many."""

    def gini(y):
        return 1 - sum((c / len(y)) ** 2 for c in Counter(y.tolist()).values())

    def build(A, y, depth):
        counts = Counter(y.tolist())
        node = {"value": counts.most_common(1)[0][0], "n": len(y), "counts": dict(counts)}
        if len(counts) == 1 or depth > max_depth:
            return node
        tests = []
        for j in range(A.shape[1]):
            for v in np.unique(A[:, j]):
                m = A[:, j] == v
                if not m.all():
                    tests.append((m.mean() * gini(y[m]) + (~m).mean() * gini(y[~m]), j, int(v)))
        if tests:
            _, j, v = min(tests)
            m = A[:, j] == v
            node.update(feature=j, equals=v, left=build(A[m], y[m], depth + 1), right=build(A[~m], y[~m], depth + 1))
        return node

    return build(X, labels, 0)


def best_regression_split(X, y):
    """Adds the two sides' variances instead of their sums of squares."""
    best, least = None, float("inf")
    for j in range(X.shape[1]):
        for s in np.unique(X[:, j])[:-1]:
            err = np.var(y[X[:, j] <= s]) + np.var(y[X[:, j] > s])
            if err < least:
                best, least = (j, float(s)), err
    return best


def cart_regressor(X, y, max_depth):
    """Passes max_depth on unchanged, so the limit works only when it is 0.

    Corner: it raises when the targets differ but no column varies.
    """

    def grow(X, y, max_depth):
        node = {"value": float(np.mean(y)), "n": len(y)}
        if max_depth == 0 or np.all(y == y[0]):
            return node
        splits = []
        for j, col in enumerate(X.T):
            for s in np.unique(col)[:-1]:
                a, b = y[col <= s], y[col > s]
                splits.append((len(a) * a.var() + len(b) * b.var(), j, float(s)))
        _, node["feature"], node["threshold"] = min(splits)
        left = X[:, node["feature"]] <= node["threshold"]
        node["left"] = grow(X[left], y[left], max_depth)
        node["right"] = grow(X[~left], y[~left], max_depth)
        return node

    return grow(X, y, max_depth)


def split_with_missing(feature, weights):
    """Takes a value's share of the whole weight instead of the known weight."""
    missing = np.isnan(feature)
    result = {}
    for v in np.unique(feature[~missing]):
        share = weights[feature == v].sum() / weights.sum()
        result[float(v)] = weights * (feature == v) + weights * missing * share
    return result


def tree_to_rules(tree):
    """Shares one dict of conditions among all the rules instead of copying it."""
    rules = []

    def walk(node, conditions):
        if "children" not in node:
            rules.append((conditions, node["value"]))
            return
        for value, child in node["children"].items():
            conditions[node["feature"]] = value
            walk(child, conditions)

    walk(tree, {})
    return rules


def oblique_split(X, y):
    """Moves the perceptron's intercept the wrong way.

    Corner: it gives up after 100 passes, which is too few for a narrow margin.
    """
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(100):
        mistakes = 0
        for xi, yi in zip(X, y, strict=True):
            if yi * (w @ xi + b) <= 0:
                w += yi * xi
                b -= yi
                mistakes += 1
        if mistakes == 0:
            break
    return w, b
