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

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

Tree = dict[str, Any]


def _children(node: Tree) -> dict[Any, Tree]:
    """The children of any kind of node, by their value or their side. A leaf has none."""
    if "left" in node:
        return {"left": node["left"], "right": node["right"]}
    return node.get("children", {})


def _with_children(node: Tree, children: dict[Any, Tree]) -> Tree:
    """A copy of the node with other children, so that the caller's tree stays as it was."""
    return node | ({"children": children} if "children" in node else children)


def _collapsed(node: Tree) -> Tree:
    return {key: node[key] for key in ("value", "n", "counts")}


def _leaf(labels: np.ndarray) -> Tree:
    counts = Counter(labels.tolist())
    return {"value": max(counts, key=lambda label: counts[label]), "n": len(labels), "counts": dict(counts)}


def _total_entropy(counts: Iterable[int]) -> float:
    """N·H for rows with these class counts."""
    counts = list(counts)
    return -sum(count * math.log2(count / sum(counts)) for count in counts)


def _routes(node: Tree, X: np.ndarray) -> dict[Any, np.ndarray]:
    """For each child of an inner node, which rows go to it."""
    x = X[:, node["feature"]]
    if "children" in node:
        return {value: x == value for value in node["children"]}
    left = x == node["equals"] if "equals" in node else x <= node["threshold"]
    return {"left": left, "right": ~left}


def _hits(node: Tree, X: np.ndarray, labels: np.ndarray) -> int:
    """How many of these rows the subtree gets right."""
    hits, stopped = 0, np.full(len(labels), True)
    if _children(node):
        for key, rows in _routes(node, X).items():
            hits += _hits(_children(node)[key], X[rows], labels[rows])
            stopped &= ~rows
    return hits + int(np.sum(labels[stopped] == node["value"]))


def tree_cost(tree: Tree, alpha: float) -> float:
    """Return the cost Σ NₜHₜ + α·(number of leaves), for α ≥ 0.

    The sum is over the leaves t. Nₜ is a leaf's number of rows, and Hₜ the entropy of its "counts".
    """
    if not _children(tree):
        return _total_entropy(tree["counts"].values()) + alpha
    return sum(tree_cost(child, alpha) for child in _children(tree).values())


def merge_leaves(tree: Tree, alpha: float) -> Tree:
    """Return the tree pruned by the bottom-up rule, for α ≥ 0.

    Collapse any node whose children are all leaves if `tree_cost` does not rise by that, and go on until there is no
    such node. So an equal cost (within 1e-9) collapses, and a node that keeps an inner node as a child never does.
    """
    children = {key: merge_leaves(child, alpha) for key, child in _children(tree).items()}
    kept, leaf = _with_children(tree, children), _collapsed(tree)
    if any(_children(child) for child in children.values()):
        return kept
    return leaf if tree_cost(leaf, alpha) <= tree_cost(kept, alpha) + 1e-9 else kept


def optimal_prune(tree: Tree, alpha: float) -> Tree:
    """Return a tree with the least `tree_cost` among all that can be made by collapsing nodes of this one, for α ≥ 0.

    Any node may be collapsed, the root too. If several trees have the least cost, any of them will do.
    """
    children = {key: optimal_prune(child, alpha) for key, child in _children(tree).items()}
    return min(_collapsed(tree), _with_children(tree, children), key=lambda option: tree_cost(option, alpha))


def pre_pruned_tree(X: np.ndarray, labels: np.ndarray, X_val: np.ndarray, labels_val: np.ndarray) -> Tree:
    """Return the many-way tree that ID3 grows on the categorical `X` when every split must raise validation accuracy.

    A node is a leaf if its training labels are all equal or its training rows are all the same. Otherwise try only one
    column, the unused one with the largest information gain, with a leaf for each value that the node's training rows
    have. If strictly more validation rows are then right, keep the split and treat each child in the same way. If not,
    the node is a leaf. A tie between gains, or between most common labels, may go any way.
    """

    def entropy_left(j: int) -> float:
        parts = [labels[X[:, j] == value] for value in set(X[:, j].tolist())]
        return sum(_total_entropy(Counter(part.tolist()).values()) for part in parts)

    # The least entropy left is the largest gain. A split that changes no prediction fails the test below, so pure
    # nodes and constant columns need no rule of their own.
    leaf, feature = _leaf(labels), min(range(X.shape[1]), key=entropy_left)
    parts = {value: X[:, feature] == value for value in sorted(set(X[:, feature].tolist()))}
    split = leaf | {"feature": feature, "children": {value: _leaf(labels[rows]) for value, rows in parts.items()}}
    if _hits(split, X_val, labels_val) <= _hits(leaf, X_val, labels_val):
        return leaf
    children = {
        value: pre_pruned_tree(X[parts[value]], labels[parts[value]], X_val[rows], labels_val[rows])
        for value, rows in _routes(split, X_val).items()
    }
    return _with_children(split, children)


def post_prune(tree: Tree, X_val: np.ndarray, labels_val: np.ndarray) -> Tree:
    """Return the tree after visiting every inner node, children before parents, and collapsing where that helps.

    Collapse a node exactly when the tree, as pruned so far, then gets strictly more validation rows right. Its children
    need not be leaves. So a subtree stays on a tie, and also when no validation row reaches it.
    """
    if not _children(tree):
        return tree
    # Only the rows that reach a node can be affected by collapsing it.
    children = {
        key: post_prune(_children(tree)[key], X_val[rows], labels_val[rows])
        for key, rows in _routes(tree, X_val).items()
    }
    kept, leaf = _with_children(tree, children), _collapsed(tree)
    return leaf if _hits(leaf, X_val, labels_val) > _hits(kept, X_val, labels_val) else kept


def prune_rule(conditions: dict[int, int], label: int, X_val: np.ndarray, labels_val: np.ndarray) -> dict[int, int]:
    """Return the conditions, as {feature: value}, that are left after pruning the rule "if all of these, then `label`".

    A rule covers the validation rows that meet all its conditions: every row, if it has none. Its precision is the
    share of those that have `label`, or 0 if it covers nothing. Drop the one condition whose removal gives the highest
    precision, provided that this is strictly higher than before, and repeat. A tie between conditions may go any way.
    The rule may start or end with no conditions.
    """

    def precision(rule: dict[int, int]) -> float:
        covered = np.all(X_val[:, list(rule)] == list(rule.values()), axis=1)
        return np.mean(labels_val[covered] == label) if covered.any() else 0.0

    while conditions:
        shorter = [{j: value for j, value in conditions.items() if j != dropped} for dropped in conditions]
        best = max(shorter, key=precision)
        if precision(best) <= precision(conditions):
            break
        conditions = best
    return conditions
