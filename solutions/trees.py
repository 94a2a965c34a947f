"""Growing decision trees: ID3, C4.5 and CART.

A tree is a dict, and so is each of its nodes. Every node, inner or leaf, describes the training rows that reach it:

    "value"    their most common label, or in a regression tree their mean target
    "n"        how many there are
    "counts"   {label: number of rows}, in classification trees only

A leaf has no children. An inner node adds "feature", a column number of the original X, and one of:

    "children"                      {value of the column: node}, in a many-way node
    "equals", "left", "right"       x == equals goes left, and the rest go right
    "threshold", "left", "right"    x ≤ threshold goes left, and the rest go right

`X` is (n, d), with 1 ≤ n ≤ 40 and d ≥ 1, and may have an integer dtype. `labels` and categorical columns hold any
integers, negative or with gaps. Equal rows may have different labels. A column varies at a node if the rows there have
two or more values in it. A tie between splits or labels may go any way. Entropies are in bits, and numbers must be
right to about four significant digits. Use NumPy and the standard library only: copy in what you need from your own
`information` answers.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

Tree = dict[str, Any]


def _leaf(labels: np.ndarray) -> Tree:
    counts = Counter(labels.tolist())
    return {"value": max(counts, key=lambda label: counts[label]), "n": len(labels), "counts": dict(counts)}


def _varying(X: np.ndarray) -> list[int]:
    """The columns that could split these rows. One that a many-way ancestor has used is constant by now."""
    return [j for j, column in enumerate(X.T) if column.min() < column.max()]


def _shares(labels: np.ndarray) -> np.ndarray:
    return np.array(list(Counter(labels.tolist()).values())) / len(labels)


def _entropy(labels: np.ndarray) -> float:
    p = _shares(labels)
    return -p @ np.log2(p)


def _gain(column: np.ndarray, labels: np.ndarray) -> float:
    parts = [labels[column == value] for value in set(column.tolist())]
    return _entropy(labels) - sum(len(part) * _entropy(part) for part in parts) / len(labels)


def _gini_index(left: np.ndarray, labels: np.ndarray) -> float:
    """The Gini index of a two-way split, times the number of rows."""
    return sum(len(part) * (1 - np.sum(_shares(part) ** 2)) for part in (labels[left], labels[~left]))


def _squared_error(left: np.ndarray, y: np.ndarray) -> float:
    return sum(np.sum((part - part.mean()) ** 2) for part in (y[left], y[~left]))


def _grow(
    X: np.ndarray, labels: np.ndarray, min_gain: float, choose: Callable[[np.ndarray, dict[int, float]], int]
) -> Tree:
    """A many-way tree. ID3 and C4.5 differ only in how they `choose` a column from the gains."""
    node = _leaf(labels)
    if len(node["counts"]) == 1:
        return node
    gains = {j: _gain(X[:, j], labels) for j in _varying(X)}
    # A gain of 0 can round to just below 0.
    if not gains or max(gains.values()) < min_gain - 1e-9:
        return node
    feature = choose(X, gains)
    children = {}
    for value in sorted(set(X[:, feature].tolist())):
        rows = X[:, feature] == value
        children[value] = _grow(X[rows], labels[rows], min_gain, choose)
    return node | {"feature": feature, "children": children}


def tree_predict(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Return, with shape (n,), the "value" of the node at which each row of `X` stops.

    A row stops at a leaf, or at a many-way node that has no child for its value. The tree may be a single leaf, and may
    mix all three kinds of inner node. Its values are labels or real numbers.
    """

    def predict(node: Tree, row: np.ndarray) -> float:
        if "children" in node:
            child = node["children"].get(row[node["feature"]])
            return node["value"] if child is None else predict(child, row)
        if "left" in node:
            x = row[node["feature"]]
            goes_left = x == node["equals"] if "equals" in node else x <= node["threshold"]
            return predict(node["left" if goes_left else "right"], row)
        return node["value"]

    return np.array([predict(tree, row) for row in X])


def id3(X: np.ndarray, labels: np.ndarray, min_gain: float) -> Tree:
    """Return the many-way tree that ID3 grows on the categorical columns of `X`.

    A node is a leaf exactly when its labels are all equal, or no column varies, or the largest information gain is less
    than `min_gain` ≥ 0. An equal gain is enough, so with `min_gain` = 0 a node splits even if that gains nothing.
    Any other node splits on the column of largest gain among those that no ancestor has used. It has a child for each
    value that its rows have in that column; other values need none.
    """

    def largest_gain(X: np.ndarray, gains: dict[int, float]) -> int:
        return max(gains, key=lambda j: gains[j])

    return _grow(X, labels, min_gain, largest_gain)


def c45(X: np.ndarray, labels: np.ndarray, min_gain: float) -> Tree:
    """Return the many-way tree that C4.5 grows on the categorical columns of `X`.

    Only the choice of column differs from `id3`. Of the columns that vary at the node, keep those whose gain is at
    least their mean gain (within 1e-9), and take the one with the largest gain ratio: its gain over its own entropy at
    the node. `min_gain` is still compared with the largest gain, not with a ratio or with the chosen column's gain.
    """

    def best_ratio(X: np.ndarray, gains: dict[int, float]) -> int:
        mean_gain = sum(gains.values()) / len(gains)
        candidates = [j for j in gains if gains[j] >= mean_gain - 1e-9]
        return max(candidates, key=lambda j: gains[j] / _entropy(X[:, j]))

    return _grow(X, labels, min_gain, best_ratio)


def cart_classifier(X: np.ndarray, labels: np.ndarray, max_depth: int) -> Tree:
    """Return the binary tree of "equals" nodes that CART grows on the categorical columns of `X`.

    A node is a leaf exactly when its labels are all equal, or no column varies, or its depth is `max_depth` ≥ 0. The
    root has depth 0. Any other node takes the test with the least Gini index (each side's Gini, weighted by its share
    of the rows), even if that improves nothing. Both sides must have rows. A column may be tested again further down.
    """
    node = _leaf(labels)
    if max_depth == 0 or len(node["counts"]) == 1 or not _varying(X):
        return node
    tests = {(j, value): X[:, j] == value for j in _varying(X) for value in set(X[:, j].tolist())}
    feature, value = min(tests, key=lambda test: _gini_index(tests[test], labels))
    left = tests[feature, value]
    return node | {
        "feature": feature,
        "equals": value,
        "left": cart_classifier(X[left], labels[left], max_depth - 1),
        "right": cart_classifier(X[~left], labels[~left], max_depth - 1),
    }


def best_regression_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float]:
    """Return (feature, threshold) for the test X[:, feature] ≤ threshold that leaves the least squared error.

    The error is the sum, over both sides, of (y - the mean of that side)². The columns are numeric, unsorted, and may
    repeat values; at least one varies. Both sides must have rows. Any threshold that gives a best split will do.
    """
    errors = {}
    for j, column in enumerate(X.T):
        values = np.unique(column)
        for midpoint in (values[:-1] + values[1:]) / 2:
            errors[j, float(midpoint)] = _squared_error(column <= midpoint, y)
    return min(errors, key=lambda split: errors[split])


def cart_regressor(X: np.ndarray, y: np.ndarray, max_depth: int) -> Tree:
    """Return the binary tree of "threshold" nodes that CART grows on the numeric columns of `X` and the targets `y`.

    A node is a leaf exactly when its targets are all equal, or no column varies, or its depth is `max_depth` ≥ 0. The
    root has depth 0. Any other node splits as `best_regression_split` does, even if that improves nothing.
    """
    node = {"value": float(y.mean()), "n": len(y)}
    if max_depth == 0 or y.min() == y.max() or not _varying(X):
        return node
    feature, threshold = best_regression_split(X, y)
    left = X[:, feature] <= threshold
    return node | {
        "feature": feature,
        "threshold": threshold,
        "left": cart_regressor(X[left], y[left], max_depth - 1),
        "right": cart_regressor(X[~left], y[~left], max_depth - 1),
    }


def split_with_missing(feature: np.ndarray, weights: np.ndarray) -> dict[float, np.ndarray]:
    """Return {value: the (n,) weights of the rows in that value's child}, for every value that occurs.

    `feature` is a float array of whole category codes in which NaN means missing; at least one value is known.
    `weights` are positive, may be integers and need not sum to 1. In a child, a row with its value keeps its weight,
    and a row with another value has 0. A missing row has its weight times that value's share of the total known weight.
    """
    missing = np.isnan(feature)
    children = {}
    for value in np.unique(feature[~missing]):
        own = feature == value
        share = weights[own].sum() / weights[~missing].sum()
        children[float(value)] = weights * np.where(missing, share, own)
    return children


def tree_to_rules(tree: Tree) -> list[tuple[dict[int, int], int]]:
    """Return one rule (conditions, label) for each leaf of a many-way tree, in a list of any order.

    `conditions` is {feature: value} for the tests on the way to the leaf, and `label` is the leaf's "value". No path
    tests a column twice. A tree that is a single leaf has one rule, with no conditions.
    """
    if "children" not in tree:
        return [({}, tree["value"])]
    return [
        ({tree["feature"]: value} | conditions, label)
        for value, child in tree["children"].items()
        for conditions, label in tree_to_rules(child)
    ]


def oblique_split(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (w, b), with w of shape (d,), such that y(wᵀx + b) > 0 for every row x: a test on all columns at once.

    `y` is ±1, and both classes occur. Any such hyperplane will do. The longest row has a length R between 1 and 6, and
    some hyperplane, not always through the origin, separates the classes and is at least 0.05 R from every row.
    """
    w, b = np.zeros(X.shape[1]), 0.0
    # The perceptron. Since the classes have a margin between them, it makes only finitely many corrections.
    while True:
        margins = y * (X @ w + b)
        worst = np.argmin(margins)
        if margins[worst] >= 1:  # not just above 0, where rounding could decide the side
            return w, b
        w, b = w + y[worst] * X[worst], b + y[worst]
