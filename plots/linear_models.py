"""Pictures of linear models."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("Basis functions at the centres -2, 0 and 2")
def basis_functions(axes: Axes, code: Any) -> None:
    grid, centers = np.linspace(-4, 4, 200), np.array([-2.0, 0.0, 2.0])
    bases = {"Gaussian": code.gaussian_basis, "sigmoid": code.sigmoid_basis, "tanh": code.tanh_basis}
    for number, (name, basis) in enumerate(bases.items()):
        lines = axes.plot(grid, np.asarray(basis(grid, centers, 0.5)), color=f"C{number}")
        lines[0].set_label(name)
    axes.set(xlabel="x", ylabel="φ(x)")
    axes.legend(loc="lower right")


@picture("One linear method, three bases")
def basis_fits(axes: Axes, code: Any) -> None:
    x, grid, centers = np.linspace(-3, 3, 30), np.linspace(-3, 3, 200), np.linspace(-3, 3, 7)
    y = np.sinc(x / 1.5) + 0.1 * x + np.random.default_rng(1).normal(0, 0.05, len(x))
    axes.scatter(x, y, color="black", s=12, zorder=3)
    bases: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "line": lambda points: points[:, None],
        # The regression adds the constant column itself.
        "degree 4": lambda points: np.asarray(code.polynomial_basis(points, 5))[:, 1:],
        "7 Gaussian bumps": lambda points: np.asarray(code.gaussian_basis(points, centers, 0.7)),
    }
    for name, basis in bases.items():
        w, b = code.multiple_regression(basis(x), y)
        axes.plot(grid, basis(grid) @ np.ravel(w) + np.ravel(b), label=name)
    axes.set(xlabel="x", ylabel="y")
    axes.legend(loc="upper left")
