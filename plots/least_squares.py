"""Pictures of least squares."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("The loss and its minimum")
def loss_contours(axes: Axes, code: Any) -> None:
    Phi, y = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 2.0, 4.0])
    intercepts, slopes = np.linspace(-2, 3.5, 19), np.linspace(-1, 4, 19)
    losses = [[np.ravel(code.squared_loss(Phi, y, np.array([b, w])))[0] for b in intercepts] for w in slopes]
    axes.clabel(axes.contour(intercepts, slopes, losses, levels=[1, 2, 4, 8, 16, 32], colors="grey"), fmt="%g")
    path = [np.array([-1.5, -0.5])]
    for _ in range(20):
        path.append(path[-1] - 0.08 * np.ravel(code.squared_loss_gradient(Phi, y, path[-1])))
    axes.plot(*np.transpose(path), marker=".", label="20 gradient steps")
    axes.plot(*np.ravel(code.normal_equations(Phi, y)), "*", markersize=14, label="normal equations")
    axes.set(xlabel="θ0", ylabel="θ1", xlim=(-2, 3.5), ylim=(-1, 4))
    axes.legend(loc="upper right")


@picture("Projection onto a line")
def shadows(axes: Axes, code: Any) -> None:
    a = np.array([2.0, 1.0])
    points = np.array([[1.0, 3.0], [3.0, -1.0], [-2.0, 1.5], [-1.0, -2.5], [3.0, 3.0], [0.5, -1.5]])
    projections = np.array([np.ravel(code.project_onto_vector(a, point)) for point in points])
    axes.axline((0, 0), (a[0], a[1]), color="black", linewidth=1, label="multiples of a")
    for point, projection in zip(points, projections):
        axes.plot(*np.transpose([point, projection]), color="grey", linestyle=":")
    axes.scatter(*points.T, label="b", zorder=3)
    axes.scatter(*projections.T, marker="s", label="its projection", zorder=3)
    axes.set(aspect="equal", xlim=(-5, 5), ylim=(-4, 5))
    axes.legend(loc="upper left")
