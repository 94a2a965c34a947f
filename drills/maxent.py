"""Pencil-and-paper questions on maximum entropy."""

import math

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("max_entropy_distribution")
def share_outside_a_group(dice: Dice) -> Calculation:
    k, size, tenths = dice.integer(5, 8), dice.integer(2, 3), dice.integer(1, 8)
    dice.require(tenths * k != 10 * size)
    total = tenths / 10
    return Calculation(
        question=(
            f"Of {k} outcomes, the first {size} have the total probability {total}. "
            "What probability does maximum entropy give the last one?"
        ),
        arguments=((np.arange(k) < size)[None] * 1, np.array([total])),
        steps=[
            f"The other {k - size} outcomes have {1 - total:.1f} between them",
            f"Nothing tells them apart, so each gets {1 - total:.1f}/{k - size}",
        ],
        result=(1 - total) / (k - size),
        pick=lambda p: p[-1],
    )


@by_hand("conditional_distribution")
def probability_from_weights(dice: Dice) -> Calculation:
    a, b = (dice.permutation(4)[:2] + 2).tolist()
    F = dice.integers(0, 1, (3, 2))
    dice.require(len(np.unique(F, axis=0)) == 3)
    terms = np.prod(np.array([a, b]) ** F, axis=1)
    return Calculation(
        question=(
            f"The weights are (ln {a}, ln {b}). With the classes 0, 1 and 2, a row has the feature values "
            f"{', '.join(str(tuple(f)) for f in F.tolist())}. What is P(0 | x)?"
        ),
        arguments=(F[None], np.log([a, b])),
        steps=[
            f"exp(wᵀf) is {a}^f₁·{b}^f₂, which gives {terms.tolist()}",
            f"Z(x) is their sum, so P(0 | x) = {terms[0]}/{terms.sum()}",
        ],
        result=terms[0] / terms.sum(),
        pick=lambda P: P[0, 0],
    )


@by_hand("iterative_scaling_step")
def first_scaling_step(dice: Dice) -> Calculation:
    k, n, height = dice.integer(2, 4), dice.integer(4, 6), dice.integer(1, 2)
    hits = dice.integer(1, n - 1)
    dice.require(hits * k != n)
    F = np.zeros((n, k, 1))
    F[:, 0] = height
    return Calculation(
        question=(
            f"There are {k} classes and one feature, which is {height} for class 0 and otherwise 0. "
            f"Of {n} rows, class 0 has {hits}. What is the weight after one scaling step from 0?"
        ),
        arguments=(F, (np.arange(n) >= hits) * 1, np.zeros(1)),
        steps=[
            f"The empirical expectation is {height}·{hits}/{n}",
            f"At w = 0 the model is uniform, so it expects {height}/{k}",
            f"M = {height}, so the weight is ln({hits * k}/{n})/{height}",
        ],
        result=math.log(hits * k / n) / height,
        pick=lambda w: w[0],
    )
