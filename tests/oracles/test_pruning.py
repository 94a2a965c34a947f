"""The reference pruners against brute force and the textbooks."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy

from mlkata.authoring import Dice
from reference import pruning
from reference.trees import tree_predict
from tests.hidden.pruning import MELON_TREE, MELON_VAL, XOR_TREE
from tests.hidden.tree_problems import KINDS, children_of, classification_tree, digits, fork, nodes_of, rows_from, table

seeds = pytest.mark.parametrize("seed", range(10))


def prunings(node):
    yield {key: node[key] for key in ("value", "n", "counts")}
    if children_of(node):
        for below in product(*map(prunings, children_of(node))):
            many_way = "children" in node
            yield node | (
                {"children": dict(zip(node["children"], below))} if many_way else dict(zip(("left", "right"), below))
            )


def cost(tree, alpha):
    leaves = [node for node in nodes_of(tree) if not children_of(node)]
    return sum(leaf["n"] * entropy(list(leaf["counts"].values()), base=2) + alpha for leaf in leaves)


def hits(tree, X, labels):
    return np.sum(tree_predict(tree, X) == labels)


def test_cost_weights_entropies_by_rows():
    assert pruning.tree_cost(fork(0, (3, 1), (1, 3)), 0) == pytest.approx(6.490, abs=5e-4)


def test_merging_stalls_on_xor():
    assert pruning.merge_leaves(XOR_TREE, 1.8) == XOR_TREE
    assert cost(pruning.optimal_prune(XOR_TREE, 1.8), 1.8) == pytest.approx(6.65, abs=5e-3)


@seeds
def test_optimum_matches_brute_force(seed):
    tree, _, _ = classification_tree(Dice(np.random.default_rng(seed)), KINDS)
    alpha = 0.5 + seed / 3
    assert pruning.tree_cost(tree, alpha) == pytest.approx(cost(tree, alpha))
    least = min(pruning.tree_cost(option, alpha) for option in prunings(tree))
    assert cost(pruning.optimal_prune(tree, alpha), alpha) == pytest.approx(least)


@seeds
def test_post_pruning_is_best_on_validation(seed):
    dice = Dice(np.random.default_rng(seed))
    tree, columns, classes = classification_tree(dice, KINDS)
    X, labels = rows_from(dice, columns, 20), dice.rng.choice(classes, 20)
    best = max(hits(option, X, labels) for option in prunings(tree))
    assert hits(pruning.post_prune(tree, X, labels), X, labels) == best


def test_zhous_watermelons():
    # Navel comes first, because the book breaks its tie with colour that way.
    order = [4, 0, 1, 2, 3, 5]
    X = table("0110102120", "0001121100", "0100021001", "0000101021", "0001120121", "0001110100")[:, order]
    X_val, labels_val = MELON_VAL
    pre_pruned = pruning.pre_pruned_tree(X, digits("1111100000"), X_val[:, order], labels_val)
    assert hits(MELON_TREE, X_val, labels_val) == 3
    assert hits(pre_pruned, X_val[:, order], labels_val) == 5
    assert hits(pruning.post_prune(MELON_TREE, X_val, labels_val), X_val, labels_val) == 5


def test_rule_ties_give_every_outcome():
    assert pruning.rule_outcomes({0: 0, 1: 0}, 1, table("0101", "0011"), digits("0110")) == [[0], [1]]
