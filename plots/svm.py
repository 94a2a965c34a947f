"""Pictures of margins and support vectors."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


def _draw_machine(axes: Axes, code: Any, C: float) -> None:
    y = np.repeat([1, -1], 7)
    X = np.random.default_rng(8).normal(size=(14, 2)) + np.outer(y, [1.0, 0.8])
    alpha = np.ravel(code.solve_dual(X @ X.T, y, C))
    w, b = code.recover_primal(X, y, alpha, C)
    grid = np.stack(np.meshgrid(*[np.linspace(-4, 4, 9)] * 2), axis=-1)
    scores = grid @ np.ravel(w) + b
    axes.contour(grid[..., 0], grid[..., 1], scores, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"])
    for label, marker in ((1, "o"), (-1, "s")):
        axes.scatter(*X[y == label].T, marker=marker, label=f"y = {label:+}")
    support = X[alpha > 1e-3 * C]
    axes.scatter(support[:, 0], support[:, 1], s=170, facecolors="none", edgecolors="black", label="support vector")
    axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    axes.legend(loc="upper left", fontsize="small")


@picture("Cheap slack: C = 0.1")
def wide_margin(axes: Axes, code: Any) -> None:
    _draw_machine(axes, code, 0.1)


@picture("Dear slack: C = 10")
def narrow_margin(axes: Axes, code: Any) -> None:
    _draw_machine(axes, code, 10.0)
