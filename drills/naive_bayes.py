"""Pencil-and-paper questions on naive Bayes."""

from fractions import Fraction

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("class_prior")
def smoothed_prior(dice: Dice) -> Calculation:
    sizes, lam = dice.integers(1, 7, 3), dice.integer(1, 3)
    n = int(sizes.sum())
    dice.require(3 * sizes[0] != n)
    return Calculation(
        question=f"Three classes have {sizes[0]}, {sizes[1]} and {sizes[2]} rows. "
        f"With λ = {lam}, what is the smoothed prior of the first?",
        arguments=(np.repeat(np.arange(3), sizes), 3, float(lam)),
        pick=lambda prior: prior[0],
        steps=[
            f"N = {n}, and each of the k = 3 classes gains λ = {lam} rows",
            f"(N_c + λ)/(N + kλ) = ({sizes[0]} + {lam})/({n} + 3·{lam}) = {sizes[0] + lam}/{n + 3 * lam}",
        ],
        result=(sizes[0] + lam) / (n + 3 * lam),
    )


@by_hand("categorical_posterior")
def smoothed_posterior(dice: Dice) -> Calculation:
    a, b = dice.integer(2, 6), dice.integer(2, 6)
    red_a, red_b = dice.integer(0, a), dice.integer(0, b)
    dice.require(a != b)
    score_a, score_b = (Fraction(n + 1, a + b + 2) * Fraction(red + 1, n + 3) for n, red in ((a, red_a), (b, red_b)))
    posterior = score_a / (score_a + score_b)
    colours = np.repeat([0, 1, 0, 2], [red_a, a - red_a, red_b, b - red_b])
    return Calculation(
        question=f"The only feature is red, green or blue. It is red in {red_a} of the {a} rows of class A, and in "
        f"{red_b} of the {b} rows of class B. With λ = 1 for prior and table, what is P(A | red)?",
        arguments=(colours[:, None], np.repeat([0, 1], [a, b]), 2, np.array([3]), 1.0, np.array([[0]])),
        pick=lambda posteriors: posteriors[0][0],
        steps=[
            f"A scores P(A)·P(red | A) = {a + 1}/{a + b + 2} · {red_a + 1}/{a + 3} = {score_a}",
            f"B scores P(B)·P(red | B) = {b + 1}/{a + b + 2} · {red_b + 1}/{b + 3} = {score_b}",
            f"A's share of the two scores is {posterior}",
        ],
        result=float(posterior),
    )


@by_hand("multinomial_parameters")
def word_probability(dice: Dice) -> Calculation:
    counts, alpha = dice.integers(0, 4, (2, 3)), dice.integer(1, 2)
    totals = counts.sum(axis=0)
    dice.require(totals.all())
    return Calculation(
        question=f"There are three words, and a class has two documents with the counts {counts[0].tolist()} and "
        f"{counts[1].tolist()}. With α = {alpha}, what is the probability of the first word in this class?",
        arguments=(counts, np.array([0, 0]), 1, float(alpha)),
        pick=lambda theta: theta[0][0],
        steps=[
            f"The words' totals are {totals.tolist()}, which makes {totals.sum()} in all",
            f"({totals[0]} + {alpha})/({totals.sum()} + 3·{alpha}) = {totals[0] + alpha}/{totals.sum() + 3 * alpha}",
        ],
        result=(totals[0] + alpha) / (totals.sum() + 3 * alpha),
    )


@by_hand("multinomial_posterior")
def spam_odds(dice: Dice) -> Calculation:
    prior_odds, ratio, times = Fraction(1, dice.integer(2, 4)), dice.integer(2, 4), dice.integer(1, 3)
    prior, odds = prior_odds / (1 + prior_odds), prior_odds * ratio**times
    theta = np.array([[ratio / 10, 1 - ratio / 10], [0.1, 0.9]])
    return Calculation(
        question=f"The prior of spam is {prior}. The word 'free' has the probability {ratio / 10} in spam and 0.1 in "
        f"other mail. A whole message reads '{' '.join(['free'] * times)}'. What is the posterior of spam?",
        arguments=(np.array([float(prior), float(1 - prior)]), theta, np.array([[times, 0]])),
        pick=lambda posteriors: posteriors[0][0],
        steps=[
            f"The prior odds of spam are {prior_odds}, and each 'free' multiplies them by {ratio / 10}/0.1 = {ratio}",
            f"That gives the odds {odds}, and the probability odds/(1 + odds) = {odds / (1 + odds)}",
        ],
        result=float(odds / (1 + odds)),
    )
