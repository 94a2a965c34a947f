"""Ensembles: bagging, random forests and boosting.

`X` is (n, d), with n ≥ 1, and may repeat values or whole rows. `y` holds ±1 for each row, perhaps all the same.
`labels` holds any integers, negative or with gaps. Inputs may have an integer dtype.

A stump is a tuple (feature, threshold, sign), with sign ±1. It predicts `sign` where X[:, feature] ≤ threshold and
`-sign` elsewhere, so a threshold of ±inf gives a constant stump. Any threshold that splits the rows the same way
will do, and every tie may go either way.

A `seed` is an integer from 0 up. The same seed must give the same answer, and different seeds independent ones. Any
generator will do. Answers must be right to about four significant digits. Use NumPy and the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

from typing import Any

import numpy as np

Stump = tuple[int, float, int]
Tree = dict[str, Any]


def bootstrap_sample(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (rows, out_of_bag): n independent, uniform draws from 0..n-1, and the numbers that were never drawn.

    `out_of_bag` lists each such number once, in any order, and may be empty. Here 1 ≤ n ≤ 1000.
    """
    raise NotImplementedError


def majority_vote(predictions: np.ndarray) -> np.ndarray:
    """Return the label with the most votes for each row, with shape (n,).

    `predictions` is (learners, n) and holds labels, which may be any integers. In a tie, any of the leaders will do.
    """
    raise NotImplementedError


def out_of_bag_error(predictions: np.ndarray, in_bag: np.ndarray, labels: np.ndarray) -> float:
    """Return the share of rows on which the vote of the learners that did not train on that row is wrong.

    `predictions` holds labels and `in_bag` booleans, both (learners, n). in_bag[b, i] says that learner b trained on
    row i. Rows that are in every bag do not count at all; at least one row counts. A tied vote may go to any leader.
    """
    raise NotImplementedError


def best_stump(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Stump:
    """Return a stump with the least weighted error: the total weight of the rows that it gets wrong.

    `weights` is (n,), non-negative, and sums to 1. Every feature, every cut and both signs are candidates. So are
    the two constant stumps, which may beat every cut.
    """
    raise NotImplementedError


def bagged_stumps(X: np.ndarray, y: np.ndarray, samples: list[np.ndarray]) -> list[Stump]:
    """Return a list with one stump for each of `samples`, in order: one that makes the fewest errors on that sample.

    A sample is a non-empty array of row numbers. A row that occurs twice in it counts twice. Constant stumps are
    candidates, as in `best_stump`.
    """
    raise NotImplementedError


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
    raise NotImplementedError


def adaboost_reweight(weights: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> tuple[float, np.ndarray]:
    """Return (alpha, new_weights) after a learner has made these ±1 `predictions`. All arrays are (n,).

    `weights` is positive and sums to 1, and the learner's weighted error e has 0 < e < ½. Then α = ½ ln((1 - e)/e),
    and each weight is multiplied by exp(-α·y·prediction). The new weights are scaled to sum to 1.
    """
    raise NotImplementedError


def adaboost(X: np.ndarray, y: np.ndarray, rounds: int) -> tuple[list[Stump], list[float]]:
    """Run `rounds` ≥ 1 rounds of AdaBoost from equal weights, and return the two lists (stumps, alphas).

    Each round takes a `best_stump` under the current weights, and then α and the next weights as `adaboost_reweight`
    gives them. There are only two exceptions. A stump that makes no error is returned alone, with α = 1. And once the
    best error is within 1e-9 of ½ you may stop without adding that stump, so the lists may be short or empty.
    """
    raise NotImplementedError


def boosted_scores(stumps: list[Stump], alphas: list[float], X: np.ndarray) -> np.ndarray:
    """Return f(x) = Σ α·stump(x) for each row of `X`, with shape (n,). This is the score itself, not its sign.

    The two lists have the same length. If they are empty, every score is 0.
    """
    raise NotImplementedError


def boosting_tree(x: np.ndarray, y: np.ndarray, rounds: int) -> list[tuple[float, float, float]]:
    """Return a list of `rounds` ≥ 1 regression stumps (threshold, left, right), whose sum approximates `y`.

    Here `x` and `y` are (n,) and hold any numbers. `x` is in no particular order, has at least two different values
    and may repeat them. A stump predicts `left` where x ≤ threshold and `right` elsewhere. The model starts at 0, and
    each stump is the least-squares fit to what the earlier ones leave of `y`. It is added in full, with no shrinkage.
    You may stop early only once no stump can lower the squared error.
    """
    raise NotImplementedError
