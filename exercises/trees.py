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

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

from typing import Any

import numpy as np

Tree = dict[str, Any]


def tree_predict(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Return, with shape (n,), the "value" of the node at which each row of `X` stops.

    A row stops at a leaf, or at a many-way node that has no child for its value. The tree may be a single leaf, and may
    mix all three kinds of inner node. Its values are labels or real numbers.
    """
    raise NotImplementedError


def id3(X: np.ndarray, labels: np.ndarray, min_gain: float) -> Tree:
    """Return the many-way tree that ID3 grows on the categorical columns of `X`.

    A node is a leaf exactly when its labels are all equal, or no column varies, or the largest information gain is less
    than `min_gain` ≥ 0. An equal gain is enough, so with `min_gain` = 0 a node splits even if that gains nothing.
    Any other node splits on the column of largest gain among those that no ancestor has used. It has a child for each
    value that its rows have in that column; other values need none.
    """
    raise NotImplementedError


def c45(X: np.ndarray, labels: np.ndarray, min_gain: float) -> Tree:
    """Return the many-way tree that C4.5 grows on the categorical columns of `X`.

    Only the choice of column differs from `id3`. Of the columns that vary at the node, keep those whose gain is at
    least their mean gain (within 1e-9), and take the one with the largest gain ratio: its gain over its own entropy at
    the node. `min_gain` is still compared with the largest gain, not with a ratio or with the chosen column's gain.
    """
    raise NotImplementedError


def cart_classifier(X: np.ndarray, labels: np.ndarray, max_depth: int) -> Tree:
    """Return the binary tree of "equals" nodes that CART grows on the categorical columns of `X`.

    A node is a leaf exactly when its labels are all equal, or no column varies, or its depth is `max_depth` ≥ 0. The
    root has depth 0. Any other node takes the test with the least Gini index (each side's Gini, weighted by its share
    of the rows), even if that improves nothing. Both sides must have rows. A column may be tested again further down.
    """
    raise NotImplementedError


def best_regression_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float]:
    """Return (feature, threshold) for the test X[:, feature] ≤ threshold that leaves the least squared error.

    The error is the sum, over both sides, of (y - the mean of that side)². The columns are numeric, unsorted, and may
    repeat values; at least one varies. Both sides must have rows. Any threshold that gives a best split will do.
    """
    raise NotImplementedError


def cart_regressor(X: np.ndarray, y: np.ndarray, max_depth: int) -> Tree:
    """Return the binary tree of "threshold" nodes that CART grows on the numeric columns of `X` and the targets `y`.

    A node is a leaf exactly when its targets are all equal, or no column varies, or its depth is `max_depth` ≥ 0. The
    root has depth 0. Any other node splits as `best_regression_split` does, even if that improves nothing.
    """
    raise NotImplementedError


def split_with_missing(feature: np.ndarray, weights: np.ndarray) -> dict[float, np.ndarray]:
    """Return {value: the (n,) weights of the rows in that value's child}, for every value that occurs.

    `feature` is a float array of whole category codes in which NaN means missing; at least one value is known.
    `weights` are positive, may be integers and need not sum to 1. In a child, a row with its value keeps its weight,
    and a row with another value has 0. A missing row has its weight times that value's share of the total known weight.
    """
    raise NotImplementedError


def tree_to_rules(tree: Tree) -> list[tuple[dict[int, int], int]]:
    """Return one rule (conditions, label) for each leaf of a many-way tree, in a list of any order.

    `conditions` is {feature: value} for the tests on the way to the leaf, and `label` is the leaf's "value". No path
    tests a column twice. A tree that is a single leaf has one rule, with no conditions.
    """
    raise NotImplementedError


def oblique_split(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (w, b), with w of shape (d,), such that y(wᵀx + b) > 0 for every row x: a test on all columns at once.

    `y` is ±1, and both classes occur. Any such hyperplane will do. The longest row has a length R between 1 and 6, and
    some hyperplane, not always through the origin, separates the classes and is at least 0.05 R from every row.
    """
    raise NotImplementedError
