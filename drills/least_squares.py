"""Pencil-and-paper questions on least squares."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("squared_loss")
def loss_of_one_weight(dice: Dice) -> Calculation:
    x, y, theta = dice.integers(1, 3, 3), dice.integers(1, 7, 3), dice.integer(1, 3)
    errors = x * theta - y
    dice.require(errors @ errors > 1)
    return Calculation(
        question=f"One feature has the values {x.tolist()} and the targets are {y.tolist()}. "
        f"What is ½‖Φθ - y‖² at θ = {theta}?",
        arguments=(x[:, None], y, np.array([theta])),
        steps=[
            f"The predictions are {(x * theta).tolist()}, so the errors are {errors.tolist()}",
            f"Their squares sum to {errors @ errors}, and the loss is half of that",
        ],
        result=errors @ errors / 2,
    )


@by_hand("project_onto_vector")
def shadow_on_a_line(dice: Dice) -> Calculation:
    a, b = dice.integers(1, 3, 2), dice.integers(-3, 5, 2)
    dice.require(a @ b != 0 and a[0] * b[1] != a[1] * b[0])
    return Calculation(
        question=f"What is the first entry of the projection of b = {b.tolist()} on a = {a.tolist()}?",
        arguments=(a, b),
        pick=lambda projection: projection[0],
        steps=[
            f"aᵀb = {a @ b} and aᵀa = {a @ a}",
            f"The projection is ({a @ b}/{a @ a})·a, whose first entry is {a @ b * a[0]}/{a @ a}",
        ],
        result=a @ b * a[0] / (a @ a),
    )


@by_hand("min_norm_solution")
def shortest_exact_fit(dice: Dice) -> Calculation:
    row, y = dice.integers(1, 4, 2), dice.integer(1, 9)
    return Calculation(
        question=f"Many θ satisfy {row[0]}·θ₀ + {row[1]}·θ₁ = {y}. What is θ₀ in the one of least norm?",
        arguments=(row[None, :], np.array([y])),
        pick=lambda theta: theta[0],
        steps=[
            f"A part perpendicular to the row would only add length, so θ = c·{row.tolist()}",
            f"The equation gives c·({row[0]}² + {row[1]}²) = {y}, so c = {y}/{row @ row}",
            f"θ₀ = c·{row[0]} = {y * row[0]}/{row @ row}",
        ],
        result=y * row[0] / (row @ row),
    )


@by_hand("svd_from_eigen")
def largest_singular_value(dice: Dice) -> Calculation:
    p, q = dice.integer(1, 5), -dice.integer(1, 4)
    diagonal, off = p**2 + q**2, 2 * p * q
    return Calculation(
        question=f"A has the rows [{p}, {q}] and [{q}, {p}]. What is its largest singular value?",
        arguments=(np.array([[p, q], [q, p]]),),
        pick=lambda factors: factors[1][0],
        steps=[
            f"AᵀA has {diagonal} on the diagonal and {off} off it",
            f"Its eigenvectors are (1, 1) and (1, -1), with the eigenvalues {diagonal + off} and {diagonal - off}",
            f"The largest singular value is √{diagonal - off} = {p - q}",
        ],
        result=p - q,
    )
