"""Pencil-and-paper questions on ridge regression."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("ridge")
def one_feature_fit(dice: Dice) -> Calculation:
    x, y, lam = dice.integers(1, 3, 3), dice.integers(1, 6, 3), dice.integer(4, 7)
    return Calculation(
        question=f"One feature has the values {x.tolist()} and the targets are {y.tolist()}. "
        f"With λ = {lam} and no intercept, what is the ridge solution θ?",
        arguments=(x[:, None], y, float(lam)),
        pick=lambda theta: theta[0],
        steps=[
            f"ΦᵀΦ = {x[0]}² + {x[1]}² + {x[2]}² = {x @ x}",
            f"Φᵀy = {x[0]}·{y[0]} + {x[1]}·{y[1]} + {x[2]}·{y[2]} = {x @ y}",
            f"θ = Φᵀy / (ΦᵀΦ + λ) = {x @ y}/{x @ x + lam}",
        ],
        result=x @ y / (x @ x + lam),
    )


@by_hand("ridge_gradient")
def slope_of_objective(dice: Dice) -> Calculation:
    x, y, theta, lam = dice.integer(1, 4), dice.integer(1, 9), dice.integer(1, 3), dice.integer(1, 5)
    residual = x * theta - y
    dice.require(residual != 0 and theta != lam)
    return Calculation(
        question=f"There is one row, with Φ = {x} and y = {y}. "
        f"What is the derivative of ½(Φθ - y)² + ½λθ² at θ = {theta}, for λ = {lam}?",
        arguments=(np.array([[x]]), np.array([y]), np.array([theta]), float(lam)),
        pick=lambda gradient: gradient[0],
        steps=[
            f"The residual is Φθ - y = {x}·{theta} - {y} = {residual}",
            f"The derivative is Φ·residual + λθ = {x}·({residual}) + {lam}·{theta}",
        ],
        result=x * residual + lam * theta,
    )


@by_hand("ridge_svd")
def one_singular_direction(dice: Dice) -> Calculation:
    s, along_u, lam = dice.integer(2, 4), dice.integer(1, 9), dice.integer(1, 6)
    return Calculation(
        question=f"Φ has a singular value s = {s}, and y has the coordinate uᵀy = {along_u} along its left "
        f"singular vector. With λ = {lam}, what is the ridge solution's coordinate along v?",
        arguments=(np.eye(1), np.array([float(s)]), np.eye(1), np.array([float(along_u)]), float(lam)),
        pick=lambda theta: theta[0],
        steps=[
            f"The factor is s/(s² + λ) = {s}/({s**2} + {lam}) = {s}/{s**2 + lam}",
            f"Times uᵀy, that is {s * along_u}/{s**2 + lam}",
        ],
        result=s * along_u / (s**2 + lam),
    )
