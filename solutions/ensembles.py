"""Ensembles: bagging, random forests and boosting.

`X` is (n, d), with n ≥ 1, and may repeat values or whole rows. `y` holds ±1 for each row, perhaps all the same.
`labels` holds any integers, negative or with gaps. Inputs may have an integer dtype.

A stump is a tuple (feature, threshold, sign), with sign ±1. It predicts `sign` where X[:, feature] ≤ threshold and
`-sign` elsewhere, so a threshold of ±inf gives a constant stump. Any threshold that splits the rows the same way
will do, and every tie may go either way.

A `seed` is an integer from 0 up. The same seed must give the same answer, and different seeds independent ones. Any
generator will do. Answers must be right to about four significant digits. Use NumPy and the standard library only.
"""

from collections import Counter
from typing import Any

import numpy as np

Stump = tuple[int, float, int]
Tree = dict[str, Any]


def _midpoints(x: np.ndarray) -> np.ndarray:
    """One threshold for each way to cut the values in two."""
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def _predict(stump: Stump, X: np.ndarray) -> np.ndarray:
    feature, threshold, sign = stump
    return np.where(X[:, feature] <= threshold, sign, -sign)


def bootstrap_sample(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (rows, out_of_bag): n independent, uniform draws from 0..n-1, and the numbers that were never drawn.

    `out_of_bag` lists each such number once, in any order, and may be empty. Here 1 ≤ n ≤ 1000.
    """
    rows = np.random.default_rng(seed).integers(n, size=n)
    return rows, np.setdiff1d(np.arange(n), rows)


def majority_vote(predictions: np.ndarray) -> np.ndarray:
    """Return the label with the most votes for each row, with shape (n,).

    `predictions` is (learners, n) and holds labels, which may be any integers. In a tie, any of the leaders will do.
    """
    return np.array([Counter(votes).most_common()[0][0] for votes in predictions.T])


def out_of_bag_error(predictions: np.ndarray, in_bag: np.ndarray, labels: np.ndarray) -> float:
    """Return the share of rows on which the vote of the learners that did not train on that row is wrong.

    `predictions` holds labels and `in_bag` booleans, both (learners, n). in_bag[b, i] says that learner b trained on
    row i. Rows that are in every bag do not count at all; at least one row counts. A tied vote may go to any leader.
    """
    wrong = []
    for i, label in enumerate(labels):
        voters = ~in_bag[:, i]
        if voters.any():
            wrong.append(majority_vote(predictions[voters])[i] != label)
    return float(np.mean(wrong))


def best_stump(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Stump:
    """Return a stump with the least weighted error: the total weight of the rows that it gets wrong.

    `weights` is (n,), non-negative, and sums to 1. Every feature, every cut and both signs are candidates. So are
    the two constant stumps, which may beat every cut.
    """
    stumps = [
        (feature, threshold, sign)
        for feature, column in enumerate(X.T)
        for threshold in [*_midpoints(column), np.inf]
        for sign in (1, -1)
    ]
    return min(stumps, key=lambda stump: weights @ (_predict(stump, X) != y))


def bagged_stumps(X: np.ndarray, y: np.ndarray, samples: list[np.ndarray]) -> list[Stump]:
    """Return a list with one stump for each of `samples`, in order: one that makes the fewest errors on that sample.

    A sample is a non-empty array of row numbers. A row that occurs twice in it counts twice. Constant stumps are
    candidates, as in `best_stump`.
    """
    return [best_stump(X[rows], y[rows], np.ones(len(rows)) / len(rows)) for rows in samples]


def _impurity(labels: np.ndarray) -> float:
    """Gini times the number of rows, so that the two sides of a split can simply be added."""
    return len(labels) - sum(count**2 for count in Counter(labels.tolist()).values()) / len(labels)


def _grow(X: np.ndarray, labels: np.ndarray, max_features: int, rng: np.random.Generator) -> Tree:
    counts = Counter(labels.tolist())
    node: Tree = {"value": counts.most_common()[0][0], "n": len(labels), "counts": dict(counts)}
    varying = np.flatnonzero(X.min(axis=0) < X.max(axis=0))
    if len(counts) == 1 or len(varying) == 0:
        return node

    def impurity_after(split: tuple[int, float]) -> float:
        left = X[:, split[0]] <= split[1]
        return _impurity(labels[left]) + _impurity(labels[~left])

    drawn = rng.permutation(varying)[:max_features].tolist()
    feature, threshold = min(((j, cut) for j in drawn for cut in _midpoints(X[:, j])), key=impurity_after)
    left = X[:, feature] <= threshold
    return node | {
        "feature": feature,
        "threshold": threshold,
        "left": _grow(X[left], labels[left], max_features, rng),
        "right": _grow(X[~left], labels[~left], max_features, rng),
    }


def random_forest(
    X: np.ndarray, labels: np.ndarray, n_trees: int, max_features: int, seed: int
) -> list[tuple[Tree, np.ndarray]]:
    """Return a list of `n_trees` pairs (tree, rows): a fresh bootstrap sample of n row numbers, and a tree grown on it.

    A tree is a dict. Every node has "value" (a majority label), "n" (its number of rows) and "counts" ({label: rows}),
    all counting a row as often as it was drawn. An inner node adds "feature" (a column of `X`), "threshold", "left"
    (the node for x ≤ threshold) and "right".

    A node is a leaf exactly when it is pure or no column varies among its rows. Any other node draws afresh, without
    replacement, `max_features` ≥ 1 of the columns that vary among its rows, or takes them all if there are fewer. Of
    their cuts, it makes the one with the least size-weighted Gini index, even if that gains nothing. There are at
    most 30 rows and 100 trees.
    """
    # One generator serves the whole forest. Seeding it again would repeat its draws.
    rng = np.random.default_rng(seed)
    samples = rng.integers(len(X), size=(n_trees, len(X)))
    return [(_grow(X[rows], labels[rows], max_features, rng), rows) for rows in samples]


def adaboost_reweight(weights: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> tuple[float, np.ndarray]:
    """Return (alpha, new_weights) after a learner has made these ±1 `predictions`. All arrays are (n,).

    `weights` is positive and sums to 1, and the learner's weighted error e has 0 < e < ½. Then α = ½ ln((1 - e)/e),
    and each weight is multiplied by exp(-α·y·prediction). The new weights are scaled to sum to 1.
    """
    error = weights[predictions != y].sum()
    alpha = 0.5 * np.log((1 - error) / error)
    new_weights = weights * np.exp(np.where(predictions == y, -alpha, alpha))
    return alpha, new_weights / new_weights.sum()


def adaboost(X: np.ndarray, y: np.ndarray, rounds: int) -> tuple[list[Stump], list[float]]:
    """Run `rounds` ≥ 1 rounds of AdaBoost from equal weights, and return the two lists (stumps, alphas).

    Each round takes a `best_stump` under the current weights, and then α and the next weights as `adaboost_reweight`
    gives them. There are only two exceptions. A stump that makes no error is returned alone, with α = 1. And once the
    best error is within 1e-9 of ½ you may stop without adding that stump, so the lists may be short or empty.
    """
    weights = np.full(len(y), 1 / len(y))
    stumps, alphas = [], []
    for _ in range(rounds):
        stump = best_stump(X, y, weights)
        predictions = _predict(stump, X)
        if np.all(predictions == y):
            return [stump], [1.0]
        if weights @ (predictions != y) > 0.5 - 1e-9:
            break
        alpha, weights = adaboost_reweight(weights, y, predictions)
        stumps.append(stump)
        alphas.append(alpha)
    return stumps, alphas


def boosted_scores(stumps: list[Stump], alphas: list[float], X: np.ndarray) -> np.ndarray:
    """Return f(x) = Σ α·stump(x) for each row of `X`, with shape (n,). This is the score itself, not its sign.

    The two lists have the same length. If they are empty, every score is 0.
    """
    scores = np.zeros(len(X))
    for stump, alpha in zip(stumps, alphas):
        scores += alpha * _predict(stump, X)
    return scores


def _regression_stump(x: np.ndarray, targets: np.ndarray) -> tuple[float, float, float]:
    def squared_error(threshold: float) -> float:
        left = x <= threshold
        return sum(np.sum((side - side.mean()) ** 2) for side in (targets[left], targets[~left]))

    threshold = min(_midpoints(x), key=squared_error)
    left = x <= threshold
    return threshold, targets[left].mean(), targets[~left].mean()


def boosting_tree(x: np.ndarray, y: np.ndarray, rounds: int) -> list[tuple[float, float, float]]:
    """Return a list of `rounds` ≥ 1 regression stumps (threshold, left, right), whose sum approximates `y`.

    Here `x` and `y` are (n,) and hold any numbers. `x` is in no particular order, has at least two different values
    and may repeat them. A stump predicts `left` where x ≤ threshold and `right` elsewhere. The model starts at 0, and
    each stump is the least-squares fit to what the earlier ones leave of `y`. It is added in full, with no shrinkage.
    You may stop early only once no stump can lower the squared error.
    """
    stumps, residuals = [], y
    for _ in range(rounds):
        threshold, left, right = _regression_stump(x, residuals)
        stumps.append((threshold, left, right))
        residuals = residuals - np.where(x <= threshold, left, right)
    return stumps
