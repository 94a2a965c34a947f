"""Pencil-and-paper questions on ensembles."""

import math
from fractions import Fraction

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


def _weighted_round(dice: Dice) -> tuple[str, tuple[np.ndarray, ...], list[int]]:
    """Four weights in tenths, of which the first two belong to wrong rows."""
    tenths = [dice.integer(1, 3), dice.integer(1, 2), dice.integer(1, 5)]
    tenths.append(10 - sum(tenths))
    dice.require(tenths[0] + tenths[1] < 5 and tenths[3] > 0)
    weights = np.array(tenths) / 10
    story = f"In AdaBoost, four rows have the weights {weights.tolist()}. A stump gets only the first two wrong."
    return story, (weights, np.array([1, -1, 1, -1]), np.array([-1, 1, 1, -1])), tenths


@by_hand("adaboost_reweight")
def say_of_a_stump(dice: Dice) -> Calculation:
    n = dice.integer(5, 12)
    wrong = dice.integer(1, (n - 1) // 2)
    odds = Fraction(n - wrong, wrong)
    return Calculation(
        question=f"In the first round of AdaBoost, a stump gets {wrong} of {n} rows wrong. What is its α?",
        arguments=(np.full(n, 1 / n), np.ones(n, dtype=int), np.repeat([-1, 1], [wrong, n - wrong])),
        pick=lambda answer: answer[0],
        steps=[
            f"The weights are equal, so e = {wrong}/{n} and (1 - e)/e = {odds}",
            f"α = ½ ln({odds}) = {math.log(odds) / 2:.4f}",
        ],
        result=math.log(odds) / 2,
    )


@by_hand("adaboost_reweight")
def next_weight(dice: Dice) -> Calculation:
    story, arguments, tenths = _weighted_round(dice)
    row, wrong = dice.choice([0, 2]), tenths[0] + tenths[1]
    name, kind, total = ("first", "wrong", wrong) if row == 0 else ("third", "right", 10 - wrong)
    return Calculation(
        question=f"{story} What is the {name} row's new weight, after scaling the weights to sum to 1?",
        arguments=arguments,
        pick=lambda answer: answer[1][row],
        steps=[
            f"e = {tenths[0] / 10} + {tenths[1] / 10} = {wrong / 10}",
            f"The {kind} rows weigh {total / 10} now, and will weigh ½ together",
            f"So the new weight is {tenths[row] / 10}/(2·{total / 10}) = {Fraction(tenths[row], 2 * total)}",
        ],
        result=tenths[row] / (2 * total),
    )


@by_hand("boosted_scores")
def weighted_vote(dice: Dice) -> Calculation:
    x = dice.integer(2, 4)
    stumps = [(0, float(dice.integer(1, 5)), dice.choice([1, -1])) for _ in range(3)]
    alphas = [dice.integer(2, 9) / 10 for _ in stumps]
    votes = [sign if x <= threshold else -sign for _, threshold, sign in stumps]
    rules = [f"{sign:+d} where x ≤ {cut:g} (α = {alpha})" for (_, cut, sign), alpha in zip(stumps, alphas)]
    terms = [vote * alpha for vote, alpha in zip(votes, alphas)]
    return Calculation(
        question=f"Three stumps predict {rules[0]}, {rules[1]} and {rules[2]}, and the opposite elsewhere. "
        f"What is the boosted score f(x) at x = {x}?",
        arguments=(stumps, alphas, np.array([[x]])),
        pick=lambda scores: scores[0],
        steps=[
            f"At x = {x} the stumps vote {', '.join(f'{vote:+d}' for vote in votes)}",
            f"f(x) = {' '.join(f'{term:+g}' for term in terms)} = {round(sum(terms), 1) + 0:g}",
        ],
        result=round(sum(terms), 1),
    )


@by_hand("boosting_tree")
def second_stump(dice: Dice) -> Calculation:
    low, half_gap = dice.integer(1, 5), dice.integer(1, 4)
    middle = low + 2 * half_gap
    y = np.array([low, middle, middle + 2 * half_gap + dice.integer(1, 5)])
    return Calculation(
        question=f"At x = 1, 2, 3 the targets are {y.tolist()}. A boosting tree's first stump cuts at 2.5, and its "
        "second at 1.5. What does the second stump predict for x > 1.5?",
        arguments=(np.array([1, 2, 3]), y, 2),
        pick=lambda stumps: stumps[1][2],
        steps=[
            f"The first stump predicts the means: {low + half_gap} on the left and {y[2]} on the right",
            f"The residuals are [{-half_gap}, {half_gap}, 0]",
            f"The mean of the last two is {half_gap}/2",
        ],
        result=half_gap / 2,
    )
