"""Pictures of the regions that least-squares learners give to three classes in a row."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from mlkata.authoring import picture

_LABELS = np.repeat([0, 1, 2], 8)
_X = np.outer(_LABELS - 1, [2.2, 1.6]) + np.random.default_rng(5).normal(0, 0.5, (24, 2))
_SIDE = 100
_GRID = np.stack(np.meshgrid(*[np.linspace(-4, 4, _SIDE)] * 2), axis=-1).reshape(-1, 2)


def _draw_regions(axes: Axes, predicted: Any) -> None:
    regions, colours = np.reshape(predicted, (_SIDE, _SIDE)), ListedColormap(["C0", "C1", "C2"])
    axes.imshow(regions, colours, vmin=0, vmax=2, alpha=0.2, origin="lower", extent=(-4, 4, -4, 4))
    for label, marker in enumerate("os^"):
        axes.scatter(*_X[label == _LABELS].T, marker=marker, color=f"C{label}", label=f"class {label}")
    axes.set(xlabel="x₁", ylabel="x₂")
    axes.legend(loc="upper left", fontsize="small")


@picture("One against the rest loses the middle")
def against_the_rest(axes: Axes, code: Any) -> None:
    Theta = np.linalg.lstsq(np.column_stack([_X, np.ones(len(_X))]), 2 * np.eye(3)[_LABELS] - 1)[0]
    _draw_regions(axes, code.one_vs_rest_predict(_GRID @ Theta[:2] + Theta[2], np.arange(3)))


@picture("One against one, as an output code")
def one_against_one(axes: Axes, code: Any) -> None:
    _draw_regions(axes, code.ecoc_classify(_X, _LABELS, np.asarray(code.one_vs_one_code(3)), _GRID))
