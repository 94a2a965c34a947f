"""Pictures of the lasso."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("Weights reach zero as the penalty grows")
def lasso_path(axes: Axes, code: Any) -> None:
    rng = np.random.default_rng(3)
    Phi = 0.5 * rng.normal(size=(12, 1)) + rng.normal(size=(12, 5))
    y = Phi @ [3.0, -2.0, 1.0, 0.0, 2.0] + rng.normal(size=12)
    lams = np.geomspace(0.5, 150, 30)
    path = np.array([np.ravel(code.lasso(Phi, y, lam)) for lam in lams])
    for j, weights in enumerate(path.T):
        axes.semilogx(lams, weights, label=f"θ{j}")
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.set(xlabel="λ", ylabel="weight")
    axes.legend()


@picture("Unit balls: pointed for p ≤ 1, convex for p ≥ 1")
def unit_balls(axes: Axes, code: Any) -> None:
    angles = np.linspace(0, 2 * np.pi, 73)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    for p in (0.5, 1.0, 2.0, np.inf):
        sizes = np.array([np.ravel(code.lp_norm(direction, p)) for direction in directions])
        axes.plot(*(directions / sizes).T, label=f"p = {p:g}")
    axes.set(xlabel="θ0", ylabel="θ1", aspect="equal", xlim=(-1.2, 2.1), ylim=(-1.2, 1.2))
    axes.legend(loc="upper right")
