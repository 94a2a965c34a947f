"""Pictures of a kernel machine's boundary, and of what the bandwidth does."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("A Gaussian kernel solves XOR")
def xor_regions(axes: Axes, code: Any) -> None:
    corners = np.tile([[1, 1], [1, -1], [-1, 1], [-1, -1]], (3, 1))
    X, y = corners + np.random.default_rng(3).normal(0, 0.35, (12, 2)), corners.prod(axis=1)
    theta, b = code.fit_kernel_hinge(np.asarray(code.gaussian_kernel(X, X, 1.0)), y, 5.0)
    across, up = np.meshgrid(*[np.linspace(-2.5, 2.5, 40)] * 2)
    K = np.asarray(code.gaussian_kernel(X, np.column_stack([across.ravel(), up.ravel()]), 1.0))
    scores = (np.ravel(theta) @ K + b).reshape(across.shape)
    axes.contourf(across, up, scores, [-1e9, 0, 1e9], colors=["C1", "C0"], alpha=0.15)
    axes.contour(across, up, scores, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"], linewidths=1)
    for label, marker in ((1, "o"), (-1, "s")):
        axes.scatter(*X[y == label].T, marker=marker, label=f"y = {label:+}")
    axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    axes.legend(loc="upper left", fontsize="small")


@picture("Kernel ridge with three bandwidths")
def bandwidths(axes: Axes, code: Any) -> None:
    X, grid = np.linspace(-6, 6, 12)[:, None], np.linspace(-7, 7, 200)[:, None]
    y = np.sin(0.8 * X[:, 0]) + np.random.default_rng(1).normal(0, 0.25, 12)
    for h, style in ((0.2, ":"), (1.5, "-"), (8.0, "--")):
        theta = np.ravel(code.kernel_ridge(np.asarray(code.gaussian_kernel(X, X, h)), y, 0.1))
        axes.plot(grid, theta @ np.asarray(code.gaussian_kernel(X, grid, h)), style, label=f"h = {h:g}")
    axes.scatter(X, y, color="black", zorder=3)
    axes.set(xlabel="x", ylabel="y", ylim=(-1.6, 1.9))
    axes.legend(loc="upper center", ncols=3, fontsize="small")
