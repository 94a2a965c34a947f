"""Trees grown from a queue by one function, with Counters, cuts at data values and last-wins ties."""

from collections import Counter, deque
from math import log2

import numpy as np


def tree_predict(tree, X):
    """Send all rows down together; each node overwrites its parent's answer."""
    answers, queue = np.empty((len(X), 1)), deque([(tree, np.ones(len(X), dtype=bool))])
    while queue:
        node, here = queue.popleft()
        answers[here] = node["value"]
        if "children" in node:
            queue.extend((child, here & (X[:, node["feature"]] == key)) for key, child in node["children"].items())
        elif "left" in node:
            column = X[:, node["feature"]]
            left = column == node["equals"] if "equals" in node else column <= node["threshold"]
            queue.extend([(node["left"], here & left), (node["right"], here & ~left)])
    return answers


def entropy(values):
    return log2(len(values)) - sum(count * log2(count) for count in Counter(values).values()) / len(values)


def describe_labels(labels):
    counts = Counter(labels.tolist())
    return {"value": max(sorted(counts, reverse=True), key=counts.get), "n": len(labels), "counts": counts}


def describe_targets(y):
    return {"value": np.float32(y.mean()), "n": len(y)}


def grow(X, y, describe, choose, max_depth=np.inf):
    """`choose` returns a node's test as a dict, or None for a leaf."""
    root = {}
    queue = deque([(root, X, y, 0)])
    while queue:
        node, X, y, depth = queue.popleft()
        node |= describe(y)
        if depth == max_depth or (y == y[0]).all() or (X[0] == X).all() or not (test := choose(X, y)):
            continue
        node |= test
        column = X[:, test["feature"]]
        if "children" in test:
            branches, parts = node["children"], {value: column == value for value in np.unique(column)[::-1]}
        else:
            left = column == test["equals"] if "equals" in test else column <= test["threshold"]
            branches, parts = node, {"right": ~left, "left": left}
        queue.extend((branches.setdefault(key, {}), X[rows], y[rows], depth + 1) for key, rows in parts.items())
    return root


def many_way(X, labels, min_gain, merit):
    def choose(X, labels):
        labels = labels.tolist()
        columns = {j: column for j, column in enumerate(X.T.tolist()) if len(set(column)) > 1}
        gains = {j: entropy(labels) + entropy(c) - entropy(list(zip(c, labels))) for j, c in columns.items()}
        if max(gains.values()) < min_gain - 1e-12:
            return None
        mean = sum(gains.values()) / len(gains)
        return {"feature": max(reversed(gains), key=lambda j: merit(gains[j], mean, columns[j])), "children": {}}

    return grow(X, labels, describe_labels, choose)


def id3(X, labels, min_gain):
    return many_way(X, labels, min_gain, lambda gain, mean, column: gain)


def c45(X, labels, min_gain):
    return many_way(X, labels, min_gain, lambda gain, mean, column: (gain >= mean - 1e-9, gain / entropy(column)))


def best_test(X, targets, compare):
    """Return the (feature, value) whose test explains the most variance of the columns of `targets`."""
    left = compare(X[:, :, None], X.T)
    sizes = left.sum(axis=2)
    explained = ((left @ (targets - targets.mean(axis=0))) ** 2).sum(axis=2) / np.maximum(sizes * (len(X) - sizes), 1)
    explained[sizes == len(X)] = -1
    row, feature = np.argwhere(explained == explained.max())[-1]
    return [feature, X[row, feature]]


def cart_classifier(X, labels, max_depth):
    """The Gini index is the variance of one-hot labels."""

    def choose(X, labels):
        return dict(zip(["feature", "equals"], best_test(X, labels[:, None] == np.unique(labels), np.equal)))

    return grow(X, labels, describe_labels, choose, max_depth)


def best_regression_split(X, y):
    return best_test(X, y[:, None], np.greater_equal)


def cart_regressor(X, y, max_depth):
    def choose(X, y):
        return dict(zip(["feature", "threshold"], best_regression_split(X, y)))

    return grow(X, y, describe_targets, choose, max_depth)


def split_with_missing(feature, weights):
    values = np.unique(feature[np.isfinite(feature)])[::-1]
    known = (feature == values[:, None]) * weights
    shared = np.outer(known.sum(axis=1) / known.sum(), np.isnan(feature) * weights)
    return {int(value): row.astype(np.float32)[:, None] for value, row in zip(values, known + shared)}


def tree_to_rules(tree):
    if "children" not in tree:
        return [[{}, tree["value"]]]
    return [
        [conditions | {tree["feature"]: value}, label]
        for value, child in reversed(tree["children"].items())
        for conditions, label in tree_to_rules(child)
    ]


def oblique_split(X, y):
    """Gilbert's walk towards the shortest difference between the classes' hulls, stopped once it separates them."""
    positive, negative = X[y > 0] * 1.0, X[y < 0] * 1.0
    w = positive.mean(axis=0) - negative.mean(axis=0)
    while True:
        near, far = positive[(positive @ w).argmin()], negative[(negative @ w).argmax()]
        if w @ (near - far) > 1e-3 * (w @ w):
            return [w[:, None], -w @ (near + far) / 2]
        move = near - far - w
        w = w + min(1, -(w @ move) / (move @ move)) * move
