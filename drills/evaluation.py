"""Pencil-and-paper questions on evaluating models."""

from fractions import Fraction

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("precision_recall")
def rate_from_counts(dice: Dice) -> Calculation:
    tp, fp, fn, tn = (dice.integer(1, 9) for _ in range(4))
    dice.require(fp != fn)
    which = dice.integer(0, 1)
    name, other, others = (("precision", "FP", fp), ("recall", "FN", fn))[which]
    return Calculation(
        question=f"A filter flags {tp} of {tp + fn} spam messages, and {fp} of {fp + tn} real ones. "
        f"With spam as the positive class, what is its {name}?",
        arguments=(np.repeat([1, 0, 1, 0], [tp, fp, fn, tn]), np.repeat([1, 1, 0, 0], [tp, fp, fn, tn]), 1),
        pick=lambda rates: rates[which],
        steps=[f"TP = {tp}, FP = {fp} and FN = {fn}", f"The {name} is TP/(TP + {other}) = {tp}/{tp + others}"],
        result=tp / (tp + others),
    )


@by_hand("f_beta")
def weighted_f(dice: Dice) -> Calculation:
    shares = [Fraction(1, 2), Fraction(1, 4), Fraction(3, 4), Fraction(1, 5), Fraction(4, 5), Fraction(1)]
    p, r, beta = dice.choice(shares), dice.choice(shares), dice.integer(1, 3)
    dice.require(p != r)
    above, below = (1 + beta**2) * p * r, beta**2 * p + r
    return Calculation(
        question=f"The precision is {p} and the recall is {r}. What is F for β = {beta}?",
        arguments=(float(p), float(r), float(beta)),
        steps=[
            f"(1 + β²)PR = {1 + beta**2} · {p} · {r} = {above}",
            f"β²P + R = {beta**2} · {p} + {r} = {below}",
            f"Their quotient is {above / below}",
        ],
        result=float(above / below),
    )


@by_hand("roc_auc")
def pairs_in_order(dice: Dice) -> Calculation:
    positives, negatives = dice.integers(2, 6, 2), dice.integers(1, 5, 3)
    wins, ties = int(np.sum(positives[:, None] > negatives)), int(np.sum(positives[:, None] == negatives))
    dice.require(ties)
    return Calculation(
        question=f"Two positive rows have the scores {positives.tolist()}, and three negative ones "
        f"{negatives.tolist()}. What is the area under the ROC curve?",
        arguments=(np.array([1, 1, 0, 0, 0]), np.concatenate([positives, negatives])),
        steps=[
            f"Of the 2·3 = 6 pairs, the positive wins {wins} and ties {ties}",
            f"AUC = ({wins} + {ties}/2)/6 = {Fraction(2 * wins + ties, 12)}",
        ],
        result=(wins + ties / 2) / 6,
    )


@by_hand("cross_validate")
def leave_one_out(dice: Dice) -> Calculation:
    y = 2 * dice.integers(0, 4, 3)
    dice.require(np.ptp(y))
    predictions = (y.sum() - y) // 2
    squares = (y - predictions) ** 2
    return Calculation(
        question=f"The targets are {y.tolist()}, and the model is a constant (degree 0). "
        "What is its mean squared error under leave-one-out cross-validation?",
        arguments=(np.arange(3.0), y, np.array([0]), [np.array([row]) for row in range(3)]),
        pick=lambda errors: errors[0],
        steps=[
            f"Each row is predicted by the mean of the other two: {predictions.tolist()}",
            f"The squared errors are {squares.tolist()}, and their mean is {squares.sum()}/3",
        ],
        result=squares.sum() / 3,
    )
