"""Pictures of boosting."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("Twelve rounds of AdaBoost: larger points weigh more")
def boosting_weights(axes: Axes, code: Any) -> None:
    # No two stumps tie in any round on these points, so every right answer draws the same picture.
    X = np.round(np.random.default_rng(1).uniform(-1, 1, (40, 2)), 2)
    y = np.where(X.sum(axis=1) > 0, 1, -1)
    stumps, alphas = code.adaboost(X, y, 12)
    across, up = np.meshgrid(np.linspace(-1.1, 1.1, 70), np.linspace(-1.1, 1.1, 70))
    scores = np.reshape(code.boosted_scores(stumps, alphas, np.column_stack([across.ravel(), up.ravel()])), up.shape)
    axes.contourf(across, up, np.sign(scores), levels=[-2, 0, 2], colors=["C0", "C1"], alpha=0.15)
    # The rounds' factors multiply up to exp(-y·f(x)).
    weights = np.exp(-y * np.ravel(code.boosted_scores(stumps, alphas, X)))
    areas = 6 + 2500 * weights / weights.sum()
    for sign, colour, marker in ((-1, "C0", "o"), (1, "C1", "s")):
        across, up = X[y == sign].T
        axes.scatter(across, up, s=areas[y == sign], color=colour, marker=marker, edgecolors="black", alpha=0.8)
    axes.set(xlabel="first feature", ylabel="second feature")


@picture("A boosting tree, as stumps are added")
def staircase(axes: Axes, code: Any) -> None:
    x, grid = np.linspace(0, 6, 25), np.linspace(0, 6, 400)
    y = np.sin(x) + np.random.default_rng(2).normal(0, 0.1, 25)
    stumps = code.boosting_tree(x, y, 30)
    axes.scatter(x, y, color="black", s=15, zorder=3)
    for rounds in (1, 4, 30):
        fitted = np.sum([np.where(grid <= cut, left, right) for cut, left, right in stumps[:rounds]], axis=0)
        axes.plot(grid, fitted, label=f"after round {rounds}")
    axes.set(xlabel="x", ylabel="y")
    axes.legend()
