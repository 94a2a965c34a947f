"""Pencil-and-paper questions on kernels."""

import math

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("polynomial_kernel")
def polynomial_value(dice: Dice) -> Calculation:
    (x, z), c, p = dice.integers(-2, 3, (2, 2)), dice.integer(2, 3), dice.integer(2, 3)
    inner = int(x @ z)
    dice.require(inner != 0 and 2 <= abs(inner + c) <= 6)
    return Calculation(
        question=f"What is the polynomial kernel of x = {x.tolist()} and z = {z.tolist()}, with c = {c} and p = {p}?",
        arguments=(x[None], z[None], c, p),
        pick=lambda K: K[0, 0],
        steps=[f"xᵀz = {inner}", f"xᵀz + c = {inner + c}", f"Raise that to the power {p}"],
        result=(inner + c) ** p,
    )


@by_hand("gaussian_kernel")
def gaussian_value(dice: Dice) -> Calculation:
    (x, z), h = dice.integers(-2, 3, (2, 2)), dice.choice([2, 1, 5])
    squared = int(np.sum((x - z) ** 2))
    exponent = squared / (2 * h**2)
    dice.require(squared > 1 and 0.1 <= exponent <= 2.5)
    return Calculation(
        question=f"What is the Gaussian kernel of x = {x.tolist()} and z = {z.tolist()}, with the bandwidth h = {h}?",
        arguments=(x[None], z[None], h),
        pick=lambda K: K[0, 0],
        steps=[f"‖x - z‖² = {squared}", f"2h² = {2 * h**2}", f"exp(-{squared}/{2 * h**2}) = exp(-{exponent:g})"],
        result=math.exp(-exponent),
    )


@by_hand("kernel_decision")
def score_of_query(dice: Dice) -> Calculation:
    values, halves = dice.integers(1, 6, 3), dice.integers(1, 3, 2) / 2
    alpha, y, b = np.append(halves, halves.sum()), dice.choice([1, -1]) * np.array([1, 1, -1]), dice.choice([1, -1, 2])
    terms = alpha * y * values
    return Calculation(
        question=f"Three support vectors have α = {alpha.tolist()} and y = {y.tolist()}, and b = {b}. "
        f"Their kernel values with a query are {values.tolist()}. What is the query's score?",
        arguments=(values[:, None], y, alpha, b),
        pick=lambda scores: scores[0],
        steps=[f"The terms αyK are {terms.tolist()}", f"They sum to {terms.sum():g}", f"Add b = {b}"],
        result=terms.sum() + b,
    )


@by_hand("kernel_ridge")
def first_coefficient(dice: Dice) -> Calculation:
    diagonal, lam, y = dice.integer(2, 3), dice.integer(1, 2), dice.integers(-2, 4, 2)
    K, lifted = np.array([[diagonal, 1], [1, diagonal]]), diagonal + lam
    determinant = lifted**2 - 1
    dice.require(y.all())
    return Calculation(
        question=f"Kernel ridge has K = {K.tolist()}, y = {y.tolist()} and λ = {lam}. What is its first coefficient?",
        arguments=(K, y, lam),
        pick=lambda coefficients: coefficients[0],
        steps=[
            f"K + λI = [[{lifted}, 1], [1, {lifted}]], whose determinant is {determinant}",
            f"The first row of its inverse is [{lifted}, -1]/{determinant}",
            f"Times y, that is {lifted * y[0] - y[1]}/{determinant}",
        ],
        result=(lifted * y[0] - y[1]) / determinant,
    )
