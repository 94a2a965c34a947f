"""Pictures of fitted probabilities."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


def _with_ones(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


@picture("The penalty flattens the sigmoid")
def fitted_sigmoids(axes: Axes, code: Any) -> None:
    x = np.array([-3.5, -2.8, -2.2, -1.6, -1.1, -0.5, 0.6, -0.1, 0.3, 1.0, 1.5, 2.1, 2.9, 3.6])
    y, grid = np.repeat([-1, 1], 7), np.linspace(-4, 4, 100)
    for lam, style in ((0.2, "-"), (2.0, "--"), (10.0, ":")):
        scores = _with_ones(grid) @ np.ravel(code.fit_logistic(_with_ones(x), y, lam))
        axes.plot(grid, (1 + np.tanh(scores / 2)) / 2, style, label=f"λ = {lam:g}")
    axes.scatter(x, y > 0, color="black", zorder=3)
    axes.set(xlabel="x", ylabel="P(y = +1)")
    axes.legend(loc="center left", fontsize="small")


@picture("Softmax regions, and the winner's probability")
def softmax_regions(axes: Axes, code: Any) -> None:
    labels = np.repeat([0, 1, 2], 5)
    X = np.array([[-1.6, -1.0], [1.6, -1.0], [0.0, 1.6]])[labels] + np.random.default_rng(4).normal(0, 0.7, (15, 2))
    Theta = np.asarray(code.fit_softmax(_with_ones(X), labels, 3, 0.5))
    across, up = np.meshgrid(*[np.linspace(-3.5, 3.5, 50)] * 2)
    P = np.asarray(code.softmax(_with_ones(np.column_stack([across.ravel(), up.ravel()])) @ Theta))
    for label, marker in enumerate("os^"):
        own, colour = P[:, label].reshape(across.shape), f"C{label}"
        lead = own - np.delete(P, label, axis=1).max(axis=1).reshape(across.shape)
        axes.contourf(across, up, lead, [0, 2], colors=colour, alpha=0.15)
        axes.clabel(axes.contour(across, up, own, [0.6, 0.9], colors=colour, linewidths=0.8), fontsize="small")
        axes.scatter(*X[labels == label].T, marker=marker, color=colour, label=f"class {label}")
    axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    axes.legend(loc="upper left", fontsize="small")
