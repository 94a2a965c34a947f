"""Pruning in place on a copy, judged by the whole tree: weakest links, and accuracy recounted row by row."""

import copy
import math
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

Tree = dict[str, Any]


def _below(node: Tree) -> list[Tree]:
    return [node["left"], node["right"]] if node.get("left") else list(node.get("children", {}).values())


def _nodes(tree: Tree) -> list[Tree]:
    """Every node, each before its children."""
    nodes = [tree]
    for node in nodes:
        nodes += _below(node)
    return nodes


def _collapse(node: Tree) -> Tree:
    """Make the node a leaf, and return the keys that were taken from it."""
    return {key: node.pop(key) for key in list(node) if key not in ("value", "n", "counts")}


def _fit(node: Tree) -> float:
    counts = [count for count in node["counts"].values() if count]
    return sum(counts) * math.log2(sum(counts)) - sum(count * math.log2(count) for count in counts)


def _price(node: Tree) -> float:
    """The α at which collapsing an inner node leaves the cost as it is."""
    leaves = [other for other in _nodes(node) if not _below(other)]
    return (_fit(node) - sum(map(_fit, leaves))) / (len(leaves) - 1) if len(leaves) > 1 else 0.0


def _predict(node: Tree, row: list[float]) -> int:
    while _below(node):
        x = row[node["feature"]]
        if "children" not in node:
            node = node["right" if (x != node["equals"] if "equals" in node else x > node["threshold"]) else "left"]
        elif x in node["children"]:
            node = node["children"][x]
        else:
            break
    return node["value"]


def _right(tree: Tree, X: np.ndarray, labels: np.ndarray) -> int:
    return sum(_predict(tree, row) == label for row, label in zip(X.tolist(), labels.tolist()))


def _summary(labels: np.ndarray) -> Tree:
    counts = Counter(labels.tolist())
    return {"value": counts.most_common(1)[0][0], "n": len(labels), "counts": dict(sorted(counts.items()))}


def tree_cost(tree: Tree, alpha: float) -> float:
    return math.fsum(_fit(node) + alpha for node in _nodes(tree) if not _below(node))


def merge_prices(tree: Tree) -> list[float]:
    """For each inner node, the α from which it would collapse if its children were leaves."""
    inner = [node for node in _nodes(tree) if _below(node)]
    return [(_fit(node) - sum(map(_fit, _below(node)))) / (len(_below(node)) - 1) for node in inner]


def merge_leaves(tree: Tree, alpha: float) -> Tree:
    tree = copy.deepcopy(tree)
    for node in reversed(_nodes(tree)):
        if not any(map(_below, _below(node))) and _price(node) < alpha + 1e-9:
            _collapse(node)
    return tree


def optimal_prune(tree: Tree, alpha: float) -> Tree:
    tree = copy.deepcopy(tree)
    while _below(tree):
        weakest = min(filter(_below, _nodes(tree)), key=_price)
        if _price(weakest) > alpha:
            break
        _collapse(weakest)
    return tree


def column_gains(X: np.ndarray, labels: np.ndarray) -> dict[int, float]:
    """The information gain of each column that varies."""
    classes, gains = labels.tolist(), {}
    before = _fit({"counts": Counter(classes)})
    for j, column in enumerate(X.T.tolist()):
        if len(set(column)) > 1:
            shared = before + _fit({"counts": Counter(column)}) - _fit({"counts": Counter(zip(column, classes))})
            gains[j] = max(0.0, shared / len(classes))
    return gains


def pre_pruned_tree(X: np.ndarray, labels: np.ndarray, X_val: np.ndarray, labels_val: np.ndarray) -> Tree:
    tree = _summary(labels)
    queue, best = [(tree, X, labels)], _right(tree, X_val, labels_val)
    for node, rows, classes in queue:
        if len(node["counts"]) == 1 or not (gains := column_gains(rows, classes)):
            continue
        node["feature"] = max(gains, key=gains.__getitem__)
        x = rows[:, node["feature"]]
        node["children"] = {value: _summary(classes[x == value]) for value in sorted(set(x.tolist()))}
        if (right := _right(tree, X_val, labels_val)) > best:
            best = right
            queue += [(child, rows[x == value], classes[x == value]) for value, child in node["children"].items()]
        else:
            _collapse(node)
    return tree


def post_prune(tree: Tree, X_val: np.ndarray, labels_val: np.ndarray) -> Tree:
    tree = copy.deepcopy(tree)
    best = _right(tree, X_val, labels_val)
    for node in reversed(list(filter(_below, _nodes(tree)))):
        taken = _collapse(node)
        if (right := _right(tree, X_val, labels_val)) > best:
            best = right
        else:
            node.update(taken)
    return tree


def rule_outcomes(conditions: dict[int, int], label: int, X_val: np.ndarray, labels_val: np.ndarray) -> list[list[int]]:
    """The columns left at the end, for every way of breaking ties."""
    failed = [{j for j, value in conditions.items() if row[j] != value} for row in X_val.tolist()]

    def precision(kept: frozenset[int]) -> Fraction:
        covered = [truth for unmet, truth in zip(failed, labels_val.tolist()) if not unmet & kept]
        return Fraction(covered.count(label), len(covered) or 1)

    outcomes, rules = [], {frozenset(conditions)}
    while rules:
        next_rules = set()
        for rule in rules:
            shorter = {rule - {j}: precision(rule - {j}) for j in rule}
            best = max(shorter.values(), default=0)
            if best > precision(rule):
                next_rules |= {option for option, score in shorter.items() if score == best}
            else:
                outcomes.append(sorted(rule))
        rules = next_rules
    return sorted(outcomes)


def prune_rule(conditions: dict[int, int], label: int, X_val: np.ndarray, labels_val: np.ndarray) -> dict[int, int]:
    return {j: conditions[j] for j in rule_outcomes(conditions, label, X_val, labels_val)[0]}
