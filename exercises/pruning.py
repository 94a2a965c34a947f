"""Pruning decision trees: by a penalty on leaves, and by validation rows.

Trees are the classification trees of the `trees` topic. Every node, inner or leaf, is a dict that describes the
training rows that reach it:

    "value"    their most common label
    "n"        how many there are
    "counts"   {label: number of rows}, for the labels that occur there

A leaf has no children. An inner node adds "feature", a column number, and one of:

    "children"                      {value of the column: node}, two or more, in a many-way node
    "equals", "left", "right"       x == equals goes left, and the rest go right
    "threshold", "left", "right"    x ≤ threshold goes left, and the rest go right

A tree that you are given may be a single leaf, or have inner nodes of any of these kinds. A row is predicted by the
"value" of its leaf, or of the many-way node that has no child for it. To collapse a node is to make it a leaf that
keeps its own "value", "n" and "counts". A function that prunes returns the pruned tree.

`X` and `X_val` have the same columns and 1 to 40 rows each. Labels and categorical columns hold any integers, negative
or with gaps, and validation rows may have values and labels that training rows lack. Entropies are in bits, and numbers
must be right to about four significant digits. Use NumPy and the standard library only: copy in what you need from your
own earlier answers.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

from typing import Any

import numpy as np

Tree = dict[str, Any]


def tree_cost(tree: Tree, alpha: float) -> float:
    """Return the cost Σ NₜHₜ + α·(number of leaves), for α ≥ 0.

    The sum is over the leaves t. Nₜ is a leaf's number of rows, and Hₜ the entropy of its "counts".
    """
    raise NotImplementedError


def merge_leaves(tree: Tree, alpha: float) -> Tree:
    """Return the tree pruned by the bottom-up rule, for α ≥ 0.

    Collapse any node whose children are all leaves if `tree_cost` does not rise by that, and go on until there is no
    such node. So an equal cost (within 1e-9) collapses, and a node that keeps an inner node as a child never does.
    """
    raise NotImplementedError


def optimal_prune(tree: Tree, alpha: float) -> Tree:
    """Return a tree with the least `tree_cost` among all that can be made by collapsing nodes of this one, for α ≥ 0.

    Any node may be collapsed, the root too. If several trees have the least cost, any of them will do.
    """
    raise NotImplementedError


def pre_pruned_tree(X: np.ndarray, labels: np.ndarray, X_val: np.ndarray, labels_val: np.ndarray) -> Tree:
    """Return the many-way tree that ID3 grows on the categorical `X` when every split must raise validation accuracy.

    A node is a leaf if its training labels are all equal or its training rows are all the same. Otherwise try only one
    column, the unused one with the largest information gain, with a leaf for each value that the node's training rows
    have. If strictly more validation rows are then right, keep the split and treat each child in the same way. If not,
    the node is a leaf. A tie between gains, or between most common labels, may go any way.
    """
    raise NotImplementedError


def post_prune(tree: Tree, X_val: np.ndarray, labels_val: np.ndarray) -> Tree:
    """Return the tree after visiting every inner node, children before parents, and collapsing where that helps.

    Collapse a node exactly when the tree, as pruned so far, then gets strictly more validation rows right. Its children
    need not be leaves. So a subtree stays on a tie, and also when no validation row reaches it.
    """
    raise NotImplementedError


def prune_rule(conditions: dict[int, int], label: int, X_val: np.ndarray, labels_val: np.ndarray) -> dict[int, int]:
    """Return the conditions, as {feature: value}, that are left after pruning the rule "if all of these, then `label`".

    A rule covers the validation rows that meet all its conditions: every row, if it has none. Its precision is the
    share of those that have `label`, or 0 if it covers nothing. Drop the one condition whose removal gives the highest
    precision, provided that this is strictly higher than before, and repeat. A tie between conditions may go any way.
    The rule may start or end with no conditions.
    """
    raise NotImplementedError
