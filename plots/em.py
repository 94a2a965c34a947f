"""Pictures of EM on a mixture of Gaussians."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture

_STEPS = 25
_STARTS = {"a lucky start": [[-1, 2], [0, -2], [2, 1]], "an unlucky start": [[4.5, 1.5], [3.5, 0], [-1, 0]]}


def _points() -> np.ndarray:
    shapes = [[[0.9, 0.5], [0, 0.4]], [[1.0, -0.3], [0, 0.4]], [[0.4, 0], [0, 1.0]]]
    clusters = np.random.default_rng(1).normal(size=(3, 40, 2)) @ shapes + [[[-2, 2]], [[-1, -2]], [[4, 1]]]
    return clusters.reshape(-1, 2)


def _fitted(code: Any, means: object) -> Any:
    return code.gmm_em(_points(), np.full(3, 1 / 3), np.array(means, dtype=float), np.array([np.eye(2)] * 3), _STEPS)


@picture("The likelihood never falls")
def likelihood(axes: Axes, code: Any) -> None:
    for label, means in _STARTS.items():
        axes.plot(np.ravel(_fitted(code, means)[3]), marker=".", label=label)
    axes.set(xlabel="step", ylabel="log-likelihood")
    axes.legend()


@picture("The fitted components, at one and two deviations")
def ellipses(axes: Axes, code: Any) -> None:
    _, means, covs, _ = _fitted(code, _STARTS["a lucky start"])
    across, up = _points().T
    axes.scatter(across, up, s=8, color="grey")
    angles = np.linspace(0, 2 * np.pi, 80)
    for j, (mean, cov) in enumerate(zip(means, covs)):
        outline = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.cholesky(cov).T
        for deviations in (1, 2):
            axes.plot(*(mean + deviations * outline).T, color=f"C{j}", linewidth=2 / deviations)
    axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
