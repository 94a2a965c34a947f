"""Pictures of ridge regression."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("Weights as the penalty grows")
def ridge_path(axes: Axes, code: Any) -> None:
    rng = np.random.default_rng(3)
    Phi = rng.normal(size=(20, 1)) + 0.4 * rng.normal(size=(20, 5))
    y = Phi @ [3.0, -2.0, 1.0, 0.0, 2.0] + rng.normal(size=20)
    lams = np.logspace(-2, 4, 40)
    path = np.array([np.ravel(code.ridge(Phi, y, lam)) for lam in lams])
    for j, weights in enumerate(path.T):
        axes.semilogx(lams, weights, label=f"θ{j}")
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.set(xlabel="λ", ylabel="weight")
    axes.legend()


@picture("A polynomial of degree 9 through ten points")
def tamed_polynomial(axes: Axes, code: Any) -> None:
    x, grid = np.linspace(-1, 1, 10), np.linspace(-1, 1, 200)
    y = np.sin(np.pi * x) + np.random.default_rng(6).normal(0, 0.3, 10)
    axes.scatter(x, y, color="black", zorder=3)
    for lam in (1e-8, 0.01, 3):
        theta = np.ravel(code.ridge(np.vander(x, 10), y, lam))
        axes.plot(grid, np.vander(grid, 10) @ theta, label=f"λ = {lam:g}")
    axes.set(xlabel="x", ylabel="y", ylim=(-2.5, 2.5))
    axes.legend()
