"""Known wrong answers for pruning. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.pruning import merge_leaves, optimal_prune, post_prune, pre_pruned_tree, tree_cost


def children(node):
    return {side: node[side] for side in ("left", "right")} if "left" in node else node.get("children", {})


def rebuilt(node, new_children):
    return node | ({"children": new_children} if "children" in node else new_children)


def collapsed(node):
    return {"value": node["value"], "n": node["n"], "counts": node["counts"]}


def leaves(node):
    return [leaf for child in children(node).values() for leaf in leaves(child)] or [node]


def entropy(counts):
    p = np.array(list(counts.values())) / sum(counts.values())
    return -np.sum(p * np.log2(p))


def branch(node, row):
    x = row[node["feature"]]
    if "children" in node:
        return x
    return "left" if (x == node["equals"] if "equals" in node else x <= node["threshold"]) else "right"


def predict(node, row):
    child = children(node).get(branch(node, row)) if children(node) else None
    return node["value"] if child is None else predict(child, row)


def hits(node, X, labels):
    return sum(predict(node, row) == label for row, label in zip(X, labels))


def with_pruned_children(node, X_val, labels_val):
    pruned = {}
    for key, child in children(node).items():
        rows = [i for i, row in enumerate(X_val) if branch(node, row) == key]
        pruned[key] = post_prune(child, X_val[rows], labels_val[rows])
    return rebuilt(node, pruned)


def new_leaf(labels):
    classes, counts = np.unique(labels, return_counts=True)
    return {"value": classes[counts.argmax()], "n": len(labels), "counts": dict(zip(classes, counts))}


def stump(X, labels, j):
    below = {v: new_leaf(labels[X[:, j] == v]) for v in np.unique(X[:, j])}
    return new_leaf(labels) | {"feature": j, "children": below}


def best_stump(X, labels):
    return min((stump(X, labels, j) for j in range(X.shape[1])), key=lambda tree: tree_cost(tree, 0))


def grown_further(node, X, labels, X_val, labels_val):
    x, x_val = X[:, node["feature"]], X_val[:, node["feature"]]
    parts = {v: (X[x == v], labels[x == v], X_val[x_val == v], labels_val[x_val == v]) for v in node["children"]}
    return node | {"children": {v: pre_pruned_tree(*part) for v, part in parts.items()}}


def can_split(X, labels):
    return len(set(labels)) > 1 and np.any(X[0] != X)


def covered(conditions, X):
    return np.array([all(row[j] == value for j, value in conditions.items()) for row in X])


def precision(conditions, label, X, labels):
    rows = covered(conditions, X)
    return np.mean(labels[rows] == label) if rows.any() else 0


def without(conditions, dropped):
    return {j: value for j, value in conditions.items() if j != dropped}


@mistake("tree_cost")
def entropies_not_weighted(tree, alpha):
    """adding the leaves' bare entropies, as the notes' expanded formula does. It should be -ΣΣ Nₜₖ log₂(Nₜₖ/Nₜ)."""
    return sum(entropy(leaf["counts"]) + alpha for leaf in leaves(tree))


@mistake("tree_cost")
def cost_in_nats(tree, alpha):
    """using the natural logarithm. Entropies here are in bits, and that changes what α is worth."""
    return sum(alpha - sum(c * np.log(c / leaf["n"]) for c in leaf["counts"].values()) for leaf in leaves(tree))


@mistake("tree_cost")
def every_node_is_charged(tree, alpha):
    """charging α for every node. Only the leaves count."""
    if not children(tree):
        return tree["n"] * entropy(tree["counts"]) + alpha
    return alpha + sum(tree_cost(child, alpha) for child in children(tree).values())


@mistake("tree_cost")
def entropies_averaged(tree, alpha):
    """weighting each leaf by its share of the rows. Weight it by its number of rows."""
    return sum(leaf["n"] / tree["n"] * entropy(leaf["counts"]) + alpha for leaf in leaves(tree))


@mistake("tree_cost")
def binary_nodes_taken_for_leaves(tree, alpha):
    """treating every node without "children" as a leaf. A binary node has "left" and "right" instead."""
    if "children" not in tree:
        return tree["n"] * entropy(tree["counts"]) + alpha
    return sum(tree_cost(child, alpha) for child in tree["children"].values())


@mistake("merge_leaves")
def equal_cost_is_kept(tree, alpha):
    """merging only when the cost falls. The rule merges whenever it does not rise."""
    kept = rebuilt(tree, {key: merge_leaves(child, alpha) for key, child in children(tree).items()})
    if any(children(child) for child in children(kept).values()):
        return kept
    return collapsed(tree) if tree_cost(collapsed(tree), alpha) < tree_cost(kept, alpha) else kept


@mistake("merge_leaves")
def lowest_level_only(tree, alpha):
    """merging only the original leaves. A merge makes a new leaf, so look at its parent afterwards."""
    if any(children(child) for child in children(tree).values()):
        return rebuilt(tree, {key: merge_leaves(child, alpha) for key, child in children(tree).items()})
    return collapsed(tree) if tree_cost(collapsed(tree), alpha) <= tree_cost(tree, alpha) + 1e-9 else tree


@mistake("merge_leaves")
def whole_subtrees_merged(tree, alpha):
    """collapsing nodes that still have inner nodes below them. That is `optimal_prune`, not the bottom-up rule."""
    kept = rebuilt(tree, {key: merge_leaves(child, alpha) for key, child in children(tree).items()})
    return collapsed(tree) if tree_cost(collapsed(tree), alpha) <= tree_cost(kept, alpha) + 1e-9 else kept


@mistake("merge_leaves")
def one_leaf_saved(tree, alpha):
    """counting a saving of α for each merge. Merging c leaves into one saves (c - 1)·α."""
    kept = rebuilt(tree, {key: merge_leaves(child, alpha) for key, child in children(tree).items()})
    if any(children(child) for child in children(kept).values()):
        return kept
    return collapsed(tree) if tree_cost(collapsed(tree), 0) - tree_cost(kept, 0) <= alpha + 1e-9 else kept


@mistake("optimal_prune")
def only_sibling_leaves_merge(tree, alpha):
    """collapsing a node only when its children are leaves. Whatever the notes say, that can stall above the minimum."""
    kept = rebuilt(tree, {key: optimal_prune(child, alpha) for key, child in children(tree).items()})
    if any(children(child) for child in children(kept).values()):
        return kept
    return collapsed(tree) if tree_cost(collapsed(tree), alpha) <= tree_cost(kept, alpha) else kept


@mistake("optimal_prune")
def compared_with_unpruned_subtree(tree, alpha):
    """comparing the leaf with the subtree as it was. Prune the children first: that may make keeping them cheaper."""
    if tree_cost(collapsed(tree), alpha) <= tree_cost(tree, alpha):
        return collapsed(tree)
    return rebuilt(tree, {key: optimal_prune(child, alpha) for key, child in children(tree).items()})


@mistake("optimal_prune")
def new_leaf_is_free(tree, alpha):
    """leaving α out of the collapsed node's cost. It is a leaf too."""
    kept = rebuilt(tree, {key: optimal_prune(child, alpha) for key, child in children(tree).items()})
    return collapsed(tree) if tree["n"] * entropy(tree["counts"]) <= tree_cost(kept, alpha) else kept


@mistake("optimal_prune")
def penalty_per_child(tree, alpha):
    """charging a kept node α for each of its children. It pays α for every leaf below it, however deep."""
    kept = rebuilt(tree, {key: optimal_prune(child, alpha) for key, child in children(tree).items()})
    kept_cost = tree_cost(kept, 0) + alpha * len(children(kept))
    return collapsed(tree) if tree_cost(collapsed(tree), alpha) <= kept_cost else kept


@mistake("pre_pruned_tree")
def splits_on_equal_accuracy(X, labels, X_val, labels_val):
    """splitting unless accuracy falls. It must strictly rise."""
    split = best_stump(X, labels)
    if not can_split(X, labels) or len(split["children"]) == 1:
        return new_leaf(labels)
    if hits(split, X_val, labels_val) < hits(new_leaf(labels), X_val, labels_val):
        return new_leaf(labels)
    return grown_further(split, X, labels, X_val, labels_val)


@mistake("pre_pruned_tree")
def validation_rows_not_routed(X, labels, X_val, labels_val):
    """judging every node on all the validation rows. A child sees only those that have its value."""
    split = best_stump(X, labels)
    if hits(split, X_val, labels_val) <= hits(new_leaf(labels), X_val, labels_val):
        return new_leaf(labels)
    x = X[:, split["feature"]]
    return split | {"children": {v: pre_pruned_tree(X[x == v], labels[x == v], X_val, labels_val) for v in set(x)}}


@mistake("pre_pruned_tree")
def unseen_values_count_as_wrong(X, labels, X_val, labels_val):
    """counting a validation row with no child as wrong after the split. It still gets the node's own value."""
    split = best_stump(X, labels)
    x_val = X_val[:, split["feature"]]
    after = sum(np.sum(labels_val[x_val == v] == child["value"]) for v, child in split["children"].items())
    if after <= np.sum(labels_val == split["value"]):
        return new_leaf(labels)
    return grown_further(split, X, labels, X_val, labels_val)


@mistake("pre_pruned_tree")
def column_chosen_on_validation(X, labels, X_val, labels_val):
    """choosing the column by validation accuracy. The gain chooses, and validation only says yes or no."""
    split = max((stump(X, labels, j) for j in range(X.shape[1])), key=lambda tree: hits(tree, X_val, labels_val))
    if hits(split, X_val, labels_val) <= hits(new_leaf(labels), X_val, labels_val):
        return new_leaf(labels)
    return grown_further(split, X, labels, X_val, labels_val)


@mistake("post_prune")
def collapses_on_a_tie(tree, X_val, labels_val):
    """collapsing unless accuracy falls. It must strictly rise."""
    kept = with_pruned_children(tree, X_val, labels_val)
    return collapsed(tree) if hits(collapsed(tree), X_val, labels_val) >= hits(kept, X_val, labels_val) else kept


@mistake("post_prune")
def unreached_subtrees_collapse(tree, X_val, labels_val):
    """collapsing a subtree that no validation row reaches. That does not raise accuracy, so it stays."""
    if len(labels_val) == 0:
        return collapsed(tree)
    kept = with_pruned_children(tree, X_val, labels_val)
    return collapsed(tree) if hits(collapsed(tree), X_val, labels_val) > hits(kept, X_val, labels_val) else kept


@mistake("post_prune")
def only_parents_of_leaves(tree, X_val, labels_val):
    """trying a node only when its children are all leaves. Try every inner node."""
    kept = with_pruned_children(tree, X_val, labels_val)
    if any(children(child) for child in children(kept).values()):
        return kept
    return collapsed(tree) if hits(collapsed(tree), X_val, labels_val) > hits(kept, X_val, labels_val) else kept


@mistake("post_prune")
def parents_before_children(tree, X_val, labels_val):
    """comparing a node with its unpruned subtree. Prune the children first, and compare with the result."""
    if hits(collapsed(tree), X_val, labels_val) > hits(tree, X_val, labels_val):
        return collapsed(tree)
    return with_pruned_children(tree, X_val, labels_val)


@mistake("post_prune")
def leaf_labelled_by_validation(tree, X_val, labels_val):
    """labelling the new leaf from the validation rows. It keeps the node's own value, from the training rows."""
    if not children(tree) or len(labels_val) == 0:
        return tree
    kept = with_pruned_children(tree, X_val, labels_val)
    leaf = collapsed(tree) | {"value": new_leaf(labels_val)["value"]}
    return leaf if hits(leaf, X_val, labels_val) > hits(kept, X_val, labels_val) else kept


@mistake("prune_rule")
def first_helpful_condition_dropped(conditions, label, X_val, labels_val):
    """dropping the first condition whose removal helps. Score them all, and drop the best."""
    while True:
        now = precision(conditions, label, X_val, labels_val)
        helpful = [j for j in conditions if precision(without(conditions, j), label, X_val, labels_val) > now]
        if not helpful:
            return conditions
        conditions = without(conditions, helpful[0])


@mistake("prune_rule")
def drops_on_equal_precision(conditions, label, X_val, labels_val):
    """dropping a condition when precision stays the same. It must strictly rise."""
    while conditions:
        best = max((without(conditions, j) for j in conditions), key=lambda c: precision(c, label, X_val, labels_val))
        if precision(best, label, X_val, labels_val) < precision(conditions, label, X_val, labels_val):
            break
        conditions = best
    return conditions


@mistake("prune_rule")
def one_round_only(conditions, label, X_val, labels_val):
    """dropping at most one condition. After each drop, try those that are left again."""
    options = [conditions, *(without(conditions, j) for j in conditions)]
    return max(options, key=lambda c: precision(c, label, X_val, labels_val))


@mistake("prune_rule")
def last_condition_is_kept(conditions, label, X_val, labels_val):
    """never dropping the last condition. A rule with none covers every row, and may be the more precise."""
    while len(conditions) > 1:
        best = max((without(conditions, j) for j in conditions), key=lambda c: precision(c, label, X_val, labels_val))
        if precision(best, label, X_val, labels_val) <= precision(conditions, label, X_val, labels_val):
            break
        conditions = best
    return conditions


@mistake("prune_rule")
def accuracy_for_precision(conditions, label, X_val, labels_val):
    """scoring a rule on all the rows. Precision looks only at the rows that the rule covers."""

    def accuracy(rule):
        return np.mean(covered(rule, X_val) == (labels_val == label))

    while conditions:
        best = max((without(conditions, j) for j in conditions), key=accuracy)
        if accuracy(best) <= accuracy(conditions):
            break
        conditions = best
    return conditions
