"""Pictures of evaluating models."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("ROC curves, traced by your recall")
def roc_curves(axes: Axes, code: Any) -> None:
    t, noise = np.repeat([0, 1], 20), np.random.default_rng(5).normal(size=40)
    for name, gap in (("good", 2.0), ("weak", 0.6)):
        scores = np.round(2 * (noise + gap * t)) / 2
        calls = [(scores >= threshold).astype(int) for threshold in [np.inf, *np.unique(scores)[::-1]]]
        # The recall of the negative class is 1 less the false positive rate.
        kept, found = (np.array([code.precision_recall(t, called, c)[1] for called in calls]) for c in (0, 1))
        area = np.asarray(code.roc_auc(t, scores)).item()
        axes.plot(1 - kept, found, marker=".", label=f"a {name} model, AUC {area:.3f}")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":", label="guessing")
    axes.set(xlabel="false positive rate", ylabel="true positive rate")
    axes.legend(loc="lower right")


@picture("Training and cross-validation error by degree")
def validation_curve(axes: Axes, code: Any) -> None:
    x, degrees = np.linspace(-1.5, 1.5, 12), np.arange(5)
    y = x**2 + x + np.random.default_rng(3).normal(0, 0.5, 12)
    # Fixed folds, so that every right answer draws the same picture.
    folds = [np.arange(start, 12, 4) for start in range(4)]
    fits = [np.polyval(np.polyfit(x, y, degree), x) for degree in degrees]
    axes.plot(degrees, np.ravel([code.mean_squared_error(y, fit) for fit in fits]), marker="o", label="training")
    axes.plot(degrees, np.ravel(code.cross_validate(x, y, degrees, folds)), marker="s", label="cross-validation")
    axes.set(xlabel="degree", ylabel="mean squared error", xticks=degrees)
    axes.legend()
