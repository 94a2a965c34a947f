"""Pictures of impurity and gain."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("Impurity of two classes")
def impurity_curves(axes: Axes, code: Any) -> None:
    n = 40
    samples = [(np.arange(n) < positives).astype(int) for positives in range(n + 1)]
    share = np.linspace(0, 1, n + 1)
    axes.plot(share, [code.entropy(labels) / 2 for labels in samples], label="half the entropy")
    axes.plot(share, [code.gini(labels) for labels in samples], label="Gini")
    axes.plot(share, np.minimum(share, 1 - share), color="grey", linestyle=":", label="error rate")
    axes.set(xlabel="share of the positive class", ylabel="impurity")
    axes.legend()


@picture("Gain along a numeric feature")
def gain_by_threshold(axes: Axes, code: Any) -> None:
    labels = np.repeat([0, 1], 15)
    x = np.random.default_rng(4).normal(2.0 * labels, 1)
    cuts = np.sort(x)
    gains = [code.information_gain((x <= cut).astype(int), labels) for cut in cuts]
    axes.step(cuts, gains, where="post", color="black")
    for label in (0, 1):
        axes.scatter(x[labels == label], np.full(15, -0.03 * (1 + label)), marker="|", label=f"class {label}")
    axes.axvline(code.best_threshold(x, labels)[0], color="C3", linestyle="--", label="best threshold")
    axes.set(xlabel="threshold", ylabel="information gain (bits)")
    axes.legend()
