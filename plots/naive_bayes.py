"""Pictures of naive Bayes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("The Gaussian model's posterior for the orange class")
def gaussian_regions(axes: Axes, code: Any) -> None:
    rng = np.random.default_rng(1)
    labels = np.repeat([0, 1], [24, 14])
    X = rng.normal(size=(38, 2)) * np.array([[1.6, 1.2], [0.5, 0.8]])[labels] + np.array([[-0.8, 0], [1.5, 1]])[labels]
    across, up = np.meshgrid(np.linspace(-6, 4, 50), np.linspace(-4, 4, 40))
    posterior = np.asarray(code.gaussian_posterior(X, labels, 2, np.column_stack([across.ravel(), up.ravel()])))
    orange = posterior[:, 1].reshape(across.shape)
    axes.contourf(across, up, orange, levels=np.linspace(0, 1, 11), cmap="Oranges", alpha=0.5, extend="both")
    axes.clabel(axes.contour(across, up, orange, levels=[0.1, 0.5], colors="black", linewidths=[0.5, 1.2]))
    for c in (0, 1):
        axes.scatter(*X[labels == c].T, color=f"C{c}", marker="o^"[c], edgecolors="black", label=f"class {c}")
    axes.set(xlabel="first feature", ylabel="second feature")
    axes.legend(loc="lower left")


@picture("Smoothing pulls a class's table towards uniform")
def smoothing_path(axes: Axes, code: Any) -> None:
    counts = [6, 3, 1, 0]
    feature, labels = np.repeat(np.arange(4), counts), np.zeros(10, dtype=int)
    lams = np.logspace(-2, 3, 30)
    tables = np.array([np.ravel(code.conditional_table(feature, labels, 1, 4, lam)) for lam in lams])
    for count, probabilities in zip(counts, tables.T):
        axes.semilogx(lams, probabilities, label=f"a value in {count} of 10 rows")
    axes.axhline(0.25, color="grey", linewidth=0.5)
    axes.set(xlabel="λ", ylabel="P(value | class)")
    axes.legend()
