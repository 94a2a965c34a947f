"""Pencil-and-paper questions on expectation maximisation."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("coin_e_step")
def which_coin(dice: Dice) -> Calculation:
    pi, p, q = (dice.integers(1, 9, 3) / 10).tolist()
    toss = dice.integer(0, 1)
    dice.require(p != q and pi != 0.5)
    given_b, given_c = (p, q) if toss else (1 - p, 1 - q)
    via_b, via_c = pi * given_b, (1 - pi) * given_c
    return Calculation(
        question=f"Coin B is picked with probability π = {pi}. It shows 1 with probability p = {p}, and coin C with "
        f"q = {q}. A toss shows {toss}. What is the probability that it came from coin B?",
        arguments=(np.array([toss]), (pi, p, q)),
        pick=lambda mu: mu[0],
        steps=[
            f"P(B and {toss}) = {pi}·{given_b:.1f} = {via_b:.2f}",
            f"P(C and {toss}) = {1 - pi:.1f}·{given_c:.1f} = {via_c:.2f}",
            f"μ = {via_b:.2f}/({via_b:.2f} + {via_c:.2f})",
        ],
        result=via_b / (via_b + via_c),
    )


@by_hand("coin_m_step")
def new_bias(dice: Dice) -> Calculation:
    ones, zeros = dice.integer(1, 4), dice.integer(1, 4)
    mu_one, mu_zero = (dice.integers(1, 9, 2) / 10).tolist()
    expected_ones, expected_tosses = ones * mu_one, ones * mu_one + zeros * mu_zero
    return Calculation(
        question=f"Of {ones + zeros} tosses, {ones} showed 1. The E-step gives coin B the probability {mu_one} for "
        f"each 1 and {mu_zero} for each 0. What is the M-step's new p, the chance that coin B shows 1?",
        arguments=(np.repeat([1, 0], [ones, zeros]), np.repeat([mu_one, mu_zero], [ones, zeros])),
        pick=lambda params: params[1],
        steps=[
            f"Coin B's expected ones: {ones}·{mu_one} = {expected_ones:.1f}",
            f"Coin B's expected tosses: {expected_ones:.1f} + {zeros}·{mu_zero} = {expected_tosses:.1f}",
            f"p = {expected_ones:.1f}/{expected_tosses:.1f}",
        ],
        result=expected_ones / expected_tosses,
    )


@by_hand("gmm_m_step")
def new_variance(dice: Dice) -> Calculation:
    x = np.sort(dice.permutation(8)[:3])
    r = dice.integers(1, 4, 3) / 4
    mean = r @ x / r.sum()
    dice.require(r.min() < 1 and mean == round(mean))
    spread = r @ (x - mean) ** 2
    return Calculation(
        question=f"A component has the responsibilities {r.tolist()} for the points {x.tolist()}. "
        "What is its variance after the M-step?",
        arguments=(x[:, None].astype(float), np.column_stack([r, 1 - r])),
        pick=lambda mixture: mixture[2][0][0][0],
        steps=[
            f"Its total responsibility is {r.sum():g}",
            f"Its new mean is Σ r·x / {r.sum():g} = {r @ x:g}/{r.sum():g} = {mean:g}",
            f"Its variance is Σ r·(x - {mean:g})² / {r.sum():g} = {spread:g}/{r.sum():g}",
        ],
        result=spread / r.sum(),
    )
