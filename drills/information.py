"""Pencil-and-paper questions on split criteria."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


def _bits(counts: np.ndarray) -> float:
    p = counts[counts > 0] / counts.sum()
    return float(p @ np.log2(1 / p))


def _rows(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(feature, labels) with table[v, k] rows of value v and class k."""
    values, classes = np.indices(table.shape).reshape(2, -1)
    return np.repeat(values, table.ravel()), np.repeat(classes, table.ravel())


def _described(table: np.ndarray) -> str:
    (a, b), (c, d) = table
    return f"A split sends {a} positive and {b} negative rows left, and {c} positive and {d} negative rows right."


@by_hand("entropy")
def entropy_of_counts(dice: Dice) -> Calculation:
    counts = dice.integers(1, 4, dice.integer(2, 3))
    n = counts.sum()
    return Calculation(
        question=f"The classes of {n} rows have the counts {counts.tolist()}. What is the entropy, in bits?",
        arguments=(np.repeat(np.arange(len(counts)), counts),),
        steps=[f"A share of {c}/{n} adds ({c}/{n})·log₂({n}/{c}) = {c / n * np.log2(n / c):.4f}" for c in counts],
        result=_bits(counts),
    )


@by_hand("information_gain")
def gain_of_split(dice: Dice) -> Calculation:
    table = dice.integers(0, 4, (2, 2))
    sizes, n = table.sum(axis=1), table.sum()
    dice.require(sizes.all() and round(np.linalg.det(table)) != 0)
    before, left, right = _bits(table.sum(axis=0)), _bits(table[0]), _bits(table[1])
    after = (sizes[0] * left + sizes[1] * right) / n
    return Calculation(
        question=f"{_described(table)} What is the information gain, in bits?",
        arguments=_rows(table),
        steps=[
            f"Before the split the counts are {table.sum(axis=0).tolist()}, so H(D) = {before:.4f}",
            f"The left part has the entropy {left:.4f} and the right part {right:.4f}",
            f"H(D | A) = ({sizes[0]}/{n})·{left:.4f} + ({sizes[1]}/{n})·{right:.4f} = {after:.4f}",
            f"The gain is {before:.4f} - {after:.4f}",
        ],
        result=before - after,
    )


@by_hand("gini_index")
def gini_of_split(dice: Dice) -> Calculation:
    table = dice.integers(1, 4, (2, 2))
    sizes, n = table.sum(axis=1), table.sum()
    dice.require(sizes[0] != sizes[1])
    ginis = 2 * table.prod(axis=1) / sizes**2
    return Calculation(
        question=f"{_described(table)} What is the Gini index of the split?",
        arguments=_rows(table),
        steps=[
            *(
                f"The {side} part has Gini 2·({a}/{a + b})·({b}/{a + b}) = {gini:.4f}"
                for side, (a, b), gini in zip(("left", "right"), table, ginis)
            ),
            f"Weighted by size: ({sizes[0]}/{n})·{ginis[0]:.4f} + ({sizes[1]}/{n})·{ginis[1]:.4f}",
        ],
        result=sizes @ ginis / n,
    )
