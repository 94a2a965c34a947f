"""Pencil-and-paper questions on the lasso and the elastic net."""

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("lasso")
def one_feature_lasso(dice: Dice) -> Calculation:
    x, y, lam = dice.integers(1, 3, 2), dice.integers(-5, 5, 2), dice.integer(1, 5)
    pull = x @ y
    dice.require(abs(pull) > lam)
    shrunk = pull - lam * np.sign(pull)
    return Calculation(
        question=f"One feature has the values {x.tolist()} and the targets are {y.tolist()}. "
        f"Which θ minimises ½‖Φθ - y‖² + {lam}|θ|?",
        arguments=(x[:, None], y, float(lam)),
        pick=lambda theta: theta[0],
        steps=[
            f"φᵀy = {pull}, and the soft threshold by {lam} makes it {shrunk}",
            f"Divide by φᵀφ = {x @ x} to get θ = {shrunk}/{x @ x}",
        ],
        result=shrunk / (x @ x),
    )


@by_hand("lasso_lambda_max")
def penalty_that_empties_the_model(dice: Dice) -> Calculation:
    Phi, y = dice.integers(-3, 3, (2, 2)), dice.integers(1, 4, 2)
    pulls = Phi.T @ y
    dice.require(pulls.all())
    return Calculation(
        question=f"Φ has the columns {Phi[:, 0].tolist()} and {Phi[:, 1].tolist()}, and y = {y.tolist()}. "
        "What is the least λ at which θ = 0 minimises ½‖Φθ - y‖² + λ‖θ‖₁?",
        arguments=(Phi, y),
        steps=[
            f"At θ = 0 the residual is y, and the columns pull with Φᵀy = {pulls.tolist()}",
            f"λ must match the largest pull in either direction, {np.abs(pulls).max()}",
        ],
        result=np.abs(pulls).max(),
    )


@by_hand("lasso_reweighted_step")
def one_reweighted_step(dice: Dice) -> Calculation:
    x, y, lam = dice.integer(1, 2), dice.integer(1, 6), dice.integer(1, 4)
    theta = dice.choice([1, 2, 3, -2, -3])
    top, bottom = abs(theta) * x * y, abs(theta) * x**2 + lam
    return Calculation(
        question=f"There is one row, with Φ = {x} and y = {y}. "
        f"With λ = {lam}, where does one reweighted ridge step for the lasso take θ = {theta}?",
        arguments=(np.array([[x]]), np.array([y]), np.array([theta]), float(lam)),
        pick=lambda new: new[0],
        steps=[
            f"Θ = |θ| = {abs(theta)}, so ΦΘΦᵀ + λ = {x}·{abs(theta)}·{x} + {lam} = {bottom}",
            f"ΘΦᵀy = {abs(theta)}·{x}·{y} = {top}, so the new θ is {top}/{bottom}",
        ],
        result=top / bottom,
    )


@by_hand("elastic_net")
def one_feature_net(dice: Dice) -> Calculation:
    x, y, lam, tau = dice.integer(1, 3), dice.integer(2, 9), dice.choice([4, 8]), dice.choice([0.25, 0.75])
    l1, l2 = round(lam * (1 - tau)), round(lam * tau)
    dice.require(x * y > l1)
    return Calculation(
        question=f"There is one row, with Φ = {x} and y = {y}. For λ = {lam} and τ = {tau}, "
        "which θ minimises ½(Φθ - y)² + λ((1 - τ)|θ| + ½τθ²)?",
        arguments=(np.array([[x]]), np.array([y]), float(lam), tau),
        pick=lambda theta: theta[0],
        steps=[
            f"The soft threshold of Φy = {x * y} by λ(1 - τ) = {l1} is {x * y - l1}",
            f"Divide by Φ² + λτ = {x**2} + {l2} to get θ = {x * y - l1}/{x**2 + l2}",
        ],
        result=(x * y - l1) / (x**2 + l2),
    )
