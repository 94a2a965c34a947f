"""Pencil-and-paper questions on linear models."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


def _three_points(dice: Dice) -> tuple[np.ndarray, np.ndarray, str]:
    """Evenly spaced x, so that the mean is whole, and targets with a slope."""
    x = dice.integer(1, 3) + dice.integer(1, 2) * np.arange(3)
    y = dice.integers(0, 9, 3)
    dice.require(y[0] != y[2])
    return x, y, ", ".join(f"({a}, {b})" for a, b in zip(x, y))


@by_hand("simple_regression")
def slope_of_line(dice: Dice) -> Calculation:
    x, y, points = _three_points(dice)
    centred = x - x[1]
    return Calculation(
        question=f"What is the slope of the least-squares line wx + b through the points {points}?",
        arguments=(x, y),
        pick=lambda line: line[0],
        steps=[
            f"x̄ = {x[1]}, so the centred inputs are {centred.tolist()}",
            f"Σ y(x - x̄) = {centred[2]}·({y[2]} - {y[0]}) = {centred @ y}, and Σ (x - x̄)² = {centred @ centred}",
            f"w = {centred @ y}/{centred @ centred}",
        ],
        result=centred @ y / (centred @ centred),
    )


@by_hand("simple_regression")
def intercept_of_line(dice: Dice) -> Calculation:
    x, y, points = _three_points(dice)
    dice.require(y.sum() % 3 == 0)
    w = (y[2] - y[0]) / (x[2] - x[0])
    return Calculation(
        question=f"The least-squares line through {points} has the slope {w:g}. What is its intercept?",
        arguments=(x, y),
        pick=lambda line: line[1],
        steps=[
            f"The line passes through the means, x̄ = {x[1]} and ȳ = {y.mean():g}",
            f"b = ȳ - w·x̄ = {y.mean():g} - ({w:g})·{x[1]}",
        ],
        result=y.mean() - w * x[1],
    )


@by_hand("tanh_basis")
def tanh_from_exponential(dice: Dice) -> Calculation:
    k = dice.integer(2, 7)
    return Calculation(
        question=f"A tanh basis function has the centre 0 and the width 1. What is its value at x = ln {k}?",
        arguments=(np.log([k]), np.zeros(1), 1.0),
        pick=lambda table: table[0, 0],
        steps=[
            f"exp(-2x) = 1/{k}² = 1/{k**2}, so σ(2x) = 1/(1 + 1/{k**2}) = {k**2}/{k**2 + 1}",
            f"tanh x = 2σ(2x) - 1 = {k**2 - 1}/{k**2 + 1}",
        ],
        result=(k**2 - 1) / (k**2 + 1),
    )


@by_hand("gaussian_basis")
def exponent_of_bump(dice: Dice) -> Calculation:
    x, center, s = dice.integer(0, 7), dice.integer(0, 4), dice.integer(2, 4)
    dice.require(x != center)
    return Calculation(
        question=f"A Gaussian basis function has the centre {center} and the width s = {s}. "
        f"What is the natural logarithm of its value at x = {x}?",
        arguments=(np.array([x]), np.array([center]), float(s)),
        pick=lambda table: np.log(table[0, 0]),
        steps=[
            "The logarithm is the exponent, -(x - u)²/(2s²)",
            f"That is -({x} - {center})²/(2·{s}²) = -{(x - center) ** 2}/{2 * s**2}",
        ],
        result=-((x - center) ** 2) / (2 * s**2),
    )
