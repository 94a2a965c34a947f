"""Pencil-and-paper questions on pruning."""

import math
from typing import Any

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand

Tree = dict[str, Any]


def _node(*counts: int) -> Tree:
    occurring = {label: count for label, count in enumerate(counts) if count}
    return {"value": counts.index(max(counts)), "n": sum(counts), "counts": occurring}


def _stump(*leaves: tuple[int, int]) -> Tree:
    children = {value: _node(*counts) for value, counts in enumerate(leaves)}
    return _node(*map(sum, zip(*leaves))) | {"feature": 0, "children": children}


def _fit(counts: tuple[int, ...]) -> float:
    return sum(count * math.log2(sum(counts) / count) for count in counts if count)


def _leaf_count(tree: Tree) -> int:
    return sum(map(_leaf_count, tree.get("children", {}).values())) or 1


@by_hand("tree_cost")
def cost_of_a_stump(dice: Dice) -> Calculation:
    leaves = [dice.choice([(1, 1), (2, 2), (3, 1), (1, 2)]), dice.choice([(0, 3), (4, 0), (3, 3)])]
    alpha = dice.choice([0.5, 1, 2, 3])
    return Calculation(
        question=f"Two leaves have the class counts {leaves[0]} and {leaves[1]}. What is the cost at α = {alpha}?",
        arguments=(_stump(*leaves), alpha),
        steps=[
            *(
                f"{c} has {sum(c)} rows of entropy {_fit(c) / sum(c):.4f} bits, which adds {_fit(c):.4f}"
                for c in leaves
            ),
            f"Two leaves add 2·{alpha}",
        ],
        result=sum(map(_fit, leaves)) + 2 * alpha,
    )


@by_hand("merge_leaves")
def leaves_after_merging(dice: Dice) -> Calculation:
    pure, mixed, alpha = dice.integer(1, 3), dice.integer(0, 3), dice.integer(1, 4)
    leaves = [(pure, 0), (0, pure), *[(1, 1)] * mixed]
    rows, kept = 2 * (pure + mixed), 2 * mixed + len(leaves) * alpha
    merges = rows + alpha <= kept
    return Calculation(
        question=(
            f"A root's children are all leaves, with the class counts {', '.join(map(str, leaves))}. "
            f"How many leaves does the bottom-up rule leave at α = {alpha}?"
        ),
        arguments=(_stump(*leaves), alpha),
        steps=[
            f"As it stands, the tree costs {2 * mixed} + {len(leaves)}·{alpha} = {kept}",
            f"The root has {rows} rows of entropy 1 bit, so as a leaf it costs {rows} + {alpha} = {rows + alpha}",
            "The cost does not rise, so the leaves merge" if merges else "The cost would rise, so the leaves stay",
        ],
        result=1 if merges else len(leaves),
        pick=_leaf_count,
    )


@by_hand("post_prune")
def validation_rows_after_pruning(dice: Dice) -> Calculation:
    a, b, c, d = dice.integers(1, 5, 4).tolist()
    x, labels = np.repeat([0, 0, 1, 1], [a, b, c, d]), np.repeat([0, 1, 0, 1], [a, b, c, d])

    def rows_right(tree: Tree) -> int:
        return sum(tree.get("children", {}).get(value, tree)["value"] == label for value, label in zip(x, labels))

    return Calculation(
        question=(
            "A root with the value 0 has two leaves, which predict 0 and 1. The validation rows have the class counts "
            f"({a}, {b}) in the first and ({c}, {d}) in the second. How many of them are right after post-pruning?"
        ),
        arguments=(_stump((3, 0), (0, 2)), x[:, None], labels),
        steps=[
            f"The split gets {a} + {d} = {a + d} right",
            f"The root as a leaf predicts 0, and gets {a} + {c} = {a + c} right",
            "That is more, so it collapses" if c > d else "That is no more, so the split stays",
        ],
        result=a + max(c, d),
        pick=rows_right,
    )
