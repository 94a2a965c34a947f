"""Model-written wrong answers, from the stub alone."""

import copy
import math
from collections import Counter

import numpy as np


def tree_cost(tree, alpha):
    """Does not weight a leaf's entropy by its number of rows.

    Corner: it recognises a binary node only by "threshold", so an "equals" node is taken for a leaf.
    """

    def cost(tree, alpha):
        if "children" in tree:
            return sum(cost(child, alpha) for child in tree["children"].values())
        if "threshold" in tree:
            return cost(tree["left"], alpha) + cost(tree["right"], alpha)
        p = np.array(list(tree["counts"].values())) / tree["n"]
        return float(-np.sum(p * np.log2(p)) + alpha)

    return cost(tree, alpha)


def merge_leaves(tree, alpha):
    """Charges alpha for the children's leaves but not for the collapsed leaf."""

    def loss(node):
        return -sum(c * math.log2(c / node["n"]) for c in node["counts"].values())

    def visit(node):
        if "feature" not in node:
            return
        kids = list(node["children"].values()) if "children" in node else [node["left"], node["right"]]
        for kid in kids:
            visit(kid)
        before = sum(loss(kid) for kid in kids) + alpha * len(kids)
        if all("feature" not in kid for kid in kids) and loss(node) <= before + 1e-9:
            for key in ("feature", "children", "equals", "threshold", "left", "right"):
                node.pop(key, None)

    tree = copy.deepcopy(tree)
    visit(tree)
    return tree


def optimal_prune(tree, alpha):
    """Measures entropy in nats instead of bits."""

    def best(node):
        leaf = {key: node[key] for key in ("value", "n", "counts")}
        leaf_cost = alpha - sum(c * math.log(c / node["n"]) for c in node["counts"].values())
        if "feature" not in node:
            return leaf, leaf_cost
        kept = dict(node)
        if "children" in node:
            results = {v: best(child) for v, child in node["children"].items()}
            kept["children"] = {v: r[0] for v, r in results.items()}
        else:
            results = {side: best(node[side]) for side in ("left", "right")}
            kept.update({side: r[0] for side, r in results.items()})
        cost = sum(r[1] for r in results.values())
        return (leaf, leaf_cost) if leaf_cost <= cost else (kept, cost)

    return best(tree)[0]


def pre_pruned_tree(X, labels, X_val, labels_val):
    """Keeps a split when the validation accuracy merely ties.

    Corner: a validation row whose value has no child is counted as wrong after the split.
    """

    def H(y):
        return -sum(c / len(y) * math.log2(c / len(y)) for c in Counter(y.tolist()).values())

    def mode(y):
        return Counter(y.tolist()).most_common(1)[0][0]

    def grow(A, y, V, yv, unused):
        node = {"value": mode(y), "n": len(y), "counts": dict(Counter(y.tolist()))}
        if len(set(y)) == 1 or (A[0] == A).all():
            return node
        j = min(unused, key=lambda j: sum(np.mean(A[:, j] == v) * H(y[A[:, j] == v]) for v in set(A[:, j])))
        values = np.unique(A[:, j]).tolist()
        after = sum(np.sum(yv[V[:, j] == v] == mode(y[A[:, j] == v])) for v in values)
        if after < np.sum(yv == node["value"]):
            return node
        node["feature"] = j
        node["children"] = {}
        for v in values:
            a, b = A[:, j] == v, V[:, j] == v
            node["children"][v] = grow(A[a], y[a], V[b], yv[b], unused - {j})
        return node

    return grow(X, labels, X_val, labels_val, set(range(X.shape[1])))


def post_prune(tree, X_val, labels_val):
    """Judges every node on all the validation rows instead of those that reach it."""

    def predict(node, x):
        while "feature" in node:
            v = x[node["feature"]]
            if "children" in node:
                if v not in node["children"]:
                    break
                node = node["children"][v]
            elif "equals" in node:
                node = node["left"] if v == node["equals"] else node["right"]
            else:
                node = node["left"] if v <= node["threshold"] else node["right"]
        return node["value"]

    def prune(node):
        if "feature" not in node:
            return node
        if "children" in node:
            node["children"] = {v: prune(child) for v, child in node["children"].items()}
        else:
            node["left"], node["right"] = prune(node["left"]), prune(node["right"])
        right = np.sum(np.array([predict(node, x) for x in X_val]) == labels_val)
        if np.sum(labels_val == node["value"]) > right:
            return {"value": node["value"], "n": node["n"], "counts": node["counts"]}
        return node

    return prune(copy.deepcopy(tree))


def prune_rule(conditions, label, X_val, labels_val):
    """Divides the rule's right rows by all the validation rows instead of by those that it covers."""

    def precision(rule):
        covered = np.ones(len(X_val), dtype=bool)
        for f, v in rule.items():
            covered &= X_val[:, f] == v
        return np.mean(covered & (labels_val == label))

    rule = dict(conditions)
    while rule:
        best = max(({f: v for f, v in rule.items() if f != drop} for drop in rule), key=precision)
        if precision(best) <= precision(rule):
            break
        rule = best
    return rule
