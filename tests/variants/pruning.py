"""Pruning by passes over a flat list of nodes, on a copy, rescoring the whole tree; ties go to the last."""

from collections import Counter
from copy import deepcopy
from math import log2

import numpy as np


def children(node):
    return [*node.get("children", {}).values(), *(node[side] for side in ("right", "left") if side in node)]


def bottom_up(tree):
    nodes = [tree]
    for node in nodes:
        nodes.extend(children(node))
    return nodes[::-1]


def collapse(node):
    """Make the node a leaf, and return the entries that would undo that."""
    return {key: node.pop(key) for key in list(node) if key not in ("value", "n", "counts")}


def bits(counts):
    total = sum(counts.values())
    return total * log2(total) - sum(count * log2(count) for count in counts.values())


def cost(tree, alpha):
    return sum(bits(node["counts"]) + alpha for node in bottom_up(tree) if not children(node))


def tree_cost(tree, alpha):
    return np.float32([[cost(tree, alpha)]])


def merge_leaves(tree, alpha):
    tree = deepcopy(tree)
    for node in bottom_up(tree):
        if not any(map(children, children(node))) and bits(node["counts"]) + alpha <= cost(node, alpha) + 1e-9:
            collapse(node)
    return tree


def optimal_prune(tree, alpha):
    """Breiman's weakest link: collapse the node that buys the least for each extra leaf, while that is under α."""

    def price(node):
        leaves = [leaf for leaf in bottom_up(node) if not children(leaf)]
        return (bits(node["counts"]) - sum(bits(leaf["counts"]) for leaf in leaves)) / (len(leaves) - 1)

    tree = deepcopy(tree)
    while children(tree) and price(weakest := min(filter(children, bottom_up(tree)), key=price)) < alpha:
        collapse(weakest)
    return tree


def predict(node, row):
    while "feature" in node:
        x = row[node["feature"]]
        if "children" not in node:
            node = node["left" if (x == node["equals"] if "equals" in node else x <= node["threshold"]) else "right"]
        elif x in node["children"]:
            node = node["children"][x]
        else:
            break
    return node["value"]


def hits(tree, X, labels):
    return sum(predict(tree, row) == label for row, label in zip(X.tolist(), labels.tolist()))


def leaf(labels):
    counts = Counter(labels.tolist())
    return {"value": max(sorted(counts, reverse=True), key=counts.get), "n": len(labels), "counts": counts}


def pre_pruned_tree(X, labels, X_val, labels_val):
    tree = leaf(labels)
    queue = [(tree, X, labels, set(range(X.shape[1])))]
    for node, rows, y, unused in queue:
        if len(node["counts"]) == 1 or (rows == rows[0]).all():
            continue
        left_over = {j: bits(Counter(zip(rows[:, j], y))) - bits(Counter(rows[:, j])) for j in unused}
        feature = min(sorted(unused, reverse=True), key=left_over.get)
        parts = {value: rows[:, feature] == value for value in np.unique(rows[:, feature])[::-1]}
        before = hits(tree, X_val, labels_val)
        node |= {"feature": feature, "children": {value: leaf(y[part]) for value, part in parts.items()}}
        if hits(tree, X_val, labels_val) > before:
            queue.extend((node["children"][v], rows[part], y[part], unused - {feature}) for v, part in parts.items())
        else:
            collapse(node)
    return tree


def post_prune(tree, X_val, labels_val):
    tree = deepcopy(tree)
    best = hits(tree, X_val, labels_val)
    for node in filter(children, bottom_up(tree)):
        split = collapse(node)
        if (score := hits(tree, X_val, labels_val)) > best:
            best = score
        else:
            node |= split
    return tree


def prune_rule(conditions, label, X_val, labels_val):
    meets = {feature: set(np.flatnonzero(X_val[:, feature] == value)) for feature, value in conditions.items()}
    right = set(np.flatnonzero(labels_val == label))

    def precision(features):
        covered = set(range(len(X_val))).intersection(*(meets[feature] for feature in features))
        return len(covered & right) / max(len(covered), 1)

    kept = list(conditions)[::-1]
    while (best := max([kept] + [[f for f in kept if f != dropped] for dropped in kept], key=precision)) is not kept:
        kept = best
    return {feature: conditions[feature] for feature in kept}
