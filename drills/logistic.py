"""Pencil-and-paper questions on logistic and softmax regression."""

import math

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("logistic_gradient")
def slope_at_zero(dice: Dice) -> Calculation:
    x, y = dice.integers(-3, 4, 3), np.array([1, -1, dice.choice([1, -1])])
    dice.require(x @ y != 0)
    return Calculation(
        question=f"The points {x.tolist()} have the labels {y.tolist()}. "
        "With one parameter and no intercept, what is the slope of Σ log(1 + exp(-yθx)) at θ = 0?",
        arguments=(x[:, None], y, np.zeros(1), 0.0),
        pick=lambda gradient: gradient[0],
        steps=["The slope is -Σ σ(-m)·y·x", "Every margin m is 0, so σ(-m) = ½", f"Σ y·x = {x @ y}; multiply by -½"],
        result=-(x @ y) / 2,
    )


@by_hand("sgd_epoch")
def one_stochastic_step(dice: Dice) -> Calculation:
    row, t, rate = dice.integers(1, 3, 2), dice.integer(0, 1), dice.choice([0.1, 0.5, 0.2])
    theta = dice.choice([1, -1]) * np.array([row[1], -row[0]])
    error = 0.5 - t
    return Calculation(
        question=f"From θ = {theta.tolist()}, take one stochastic gradient step with the rate {rate} on the row "
        f"φ = {row.tolist()}, whose 0/1 label is {t}. What is the first entry of the new θ?",
        arguments=(row[None], np.array([t]), theta, rate, np.array([0])),
        pick=lambda new: new[0],
        steps=["θᵀφ = 0, so p = ½", f"The error p - t is {error}", f"{theta[0]} - {rate}·({error})·{row[0]}"],
        result=theta[0] - rate * error * row[0],
    )


@by_hand("softmax")
def share_of_first_class(dice: Dice) -> Calculation:
    weights, level = dice.permutation(5)[:3] + 1, dice.choice([10, 100, 1000])
    scores = ", ".join(f"{level} + ln {weight}" for weight in weights)
    return Calculation(
        question=f"Three classes have the scores {scores}. What probability does softmax give the first?",
        arguments=(level + np.log(weights)[None],),
        pick=lambda P: P[0, 0],
        steps=[
            f"Subtracting {level} from every score changes nothing",
            f"The exponentials are then {weights.tolist()}, which sum to {weights.sum()}",
            f"{weights[0]}/{weights.sum()}",
        ],
        result=weights[0] / weights.sum(),
    )


@by_hand("cross_entropy")
def mean_surprise(dice: Dice) -> Calculation:
    p, t = dice.permutation(9)[:2] + 1, dice.permutation(2)
    given = np.where(t == 1, p, 10 - p) / 10
    return Calculation(
        question=f"A model gives two rows the probabilities {(p / 10).tolist()} of being positive. Their labels are "
        f"{t.tolist()}. What is the mean cross-entropy, with natural logs and no penalty?",
        arguments=(np.log(p / (10 - p))[:, None], t, np.ones(1), 0.0),
        steps=[
            f"The true labels get the probabilities {given.tolist()}",
            f"Their product, the likelihood, is {given.prod():g}",
            f"-ln({given.prod():g})/2",
        ],
        result=-math.log(given.prod()) / 2,
    )
