"""Pencil-and-paper questions on growing trees."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("cart_regressor")
def left_leaf_of_a_stump(dice: Dice) -> Calculation:
    y = dice.integers(0, 9, 4)
    errors = [cut * y[:cut].var() + (4 - cut) * y[cut:].var() for cut in (1, 2, 3)]
    dice.require(np.diff(np.sort(errors))[0] > 0.4)
    best = int(np.argmin(errors)) + 1
    return Calculation(
        question=f"At x = 1, 2, 3, 4 the targets are {y.tolist()}. What does a CART stump predict on its left?",
        arguments=(np.arange(1, 5)[:, None], y, 1),
        steps=[
            *(
                f"x ≤ {cut}.5 has the means {y[:cut].mean():.4g} and {y[cut:].mean():.4g}, and the error {error:.4g}"
                for cut, error in enumerate(errors, 1)
            ),
            f"The least is at x ≤ {best}.5, so the left leaf predicts the mean of {y[:best].tolist()}",
        ],
        result=float(y[:best].mean()),
        pick=lambda tree: tree["left"]["value"],
    )


@by_hand("split_with_missing")
def share_of_a_missing_row(dice: Dice) -> Calculation:
    a, b, c, missing = dice.integers(1, 5, 4).tolist()
    return Calculation(
        question=(
            f"Four rows have the values 0, 1, 1 and missing, and the weights {a}, {b}, {c} and {missing}. "
            "What weight does the last row have in the child for the value 1?"
        ),
        arguments=(np.array([0, 1, 1, np.nan]), np.array([a, b, c, missing])),
        steps=[
            f"The known weight is {a + b + c}, of which the value 1 has {b + c}",
            f"The row takes that share of its own weight: {missing}·{b + c}/{a + b + c}",
        ],
        result=missing * (b + c) / (a + b + c),
        pick=lambda children: children[1][3],
    )


@by_hand("tree_predict")
def follow_a_row(dice: Dice) -> Calculation:
    first, second = dice.integers(1, 4, 2).tolist()
    a, b, c = (dice.permutation(9)[:3] + 1).tolist()
    row = [first + dice.choice([0, 0, -1, 1]), second + dice.choice([0, -1, 1])]
    leaves = [{"value": value, "n": 1} for value in (a, b, c)]
    inner = {"value": (a + b) / 2, "n": 2, "feature": 1, "threshold": second, "left": leaves[0], "right": leaves[1]}
    tree = {"value": (a + b + c) / 3, "n": 3, "feature": 0, "threshold": first, "left": inner, "right": leaves[2]}
    if row[0] > first:
        steps, result = [f"{row[0]} > {first}, so the row goes right, to a leaf"], c
    else:
        sign, side, result = ("≤", "left", a) if row[1] <= second else (">", "right", b)
        steps = [f"{row[0]} ≤ {first}, so the row goes left", f"{row[1]} {sign} {second}, so it then goes {side}"]
    return Calculation(
        question=(
            f"A tree's root tests column 0 with the threshold {first}. Its right child is the leaf {c}. Its left child "
            f"tests column 1 with the threshold {second}, and has the leaves {a} (left) and {b} (right). "
            f"What does it predict for the row {row}?"
        ),
        arguments=(tree, np.array([row])),
        steps=steps,
        result=result,
        pick=lambda values: values[0],
    )
