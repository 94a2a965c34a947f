"""Pencil-and-paper questions on support vector machines."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("geometric_margins")
def distance_to_boundary(dice: Dice) -> Calculation:
    w, norm = dice.choice([((3, 4), 5), ((4, -3), 5), ((-6, 8), 10), ((5, 12), 13)])
    x, b, y = dice.integers(-2, 3, 2), dice.integer(-5, 5), dice.choice([1, -1])
    score = x @ w + b
    dice.require(score != 0 and b != 0)
    return Calculation(
        question=f"A machine has w = {list(w)} and b = {b}. What is the geometric margin of x = {x.tolist()}, "
        f"whose label is {y:+}?",
        arguments=(x[None], np.array([y]), np.array(w), b),
        pick=lambda margins: margins[0],
        steps=[f"f(x) = wᵀx + b = {x @ w} + ({b}) = {score}", f"‖w‖ = {norm}", f"y·f(x)/‖w‖ = {y * score}/{norm}"],
        result=y * score / norm,
    )


@by_hand("primal_objective")
def cost_of_machine(dice: Dice) -> Calculation:
    x, y = dice.permutation(6)[:3] - 2, np.array([1, -1, dice.choice([1, -1])])
    w, b, C = dice.choice([0.5, 2.0]), dice.integer(-1, 1), dice.integer(2, 4)
    margins = y * (w * x + b) + 0.0
    losses = np.maximum(0, 1 - margins)
    dice.require(losses.any())
    return Calculation(
        question=f"The points {x.tolist()} have the labels {y.tolist()}. "
        f"What is ½w² + C Σ hinge for w = {w:g}, b = {b} and C = {C}?",
        arguments=(x[:, None], y, np.array([w]), b, C),
        steps=[
            f"The margins y(wx + b) are {margins.tolist()}",
            f"Their hinge losses are {losses.tolist()}, {losses.sum():g} in all",
            f"½·{w:g}² + {C}·{losses.sum():g}",
        ],
        result=w**2 / 2 + C * losses.sum(),
    )


@by_hand("smo_pair_update")
def first_smo_step(dice: Dice) -> Calculation:
    X, C = dice.integers(0, 3, (2, 2)), dice.choice([1, 0.5, 2])
    eta = int(np.sum((X[0] - X[1]) ** 2))
    dice.require(eta > 0)
    return Calculation(
        question=f"The point {X[0].tolist()} is positive and {X[1].tolist()} is negative. From α = 0, with C = {C} "
        "and the linear kernel, what do both multipliers become after one SMO update?",
        arguments=(X @ X.T, np.array([1, -1]), np.zeros(2), 0, 1, C),
        pick=lambda alpha: alpha[0],
        steps=[
            "Σαy = 0 keeps the two equal, so the dual objective is 2α - ½ηα²",
            f"η = K₁₁ + K₂₂ - 2K₁₂ = ‖x₁ - x₂‖² = {eta}",
            f"The peak is at 2/η = {2 / eta:.4g}, which is {'clipped to C' if 2 / eta > C else 'inside the box'}",
        ],
        result=min(2 / eta, C),
    )
