"""Pictures of maximum-entropy distributions and of iterative scaling."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture


@picture("A die of which only the mean is known")
def loaded_dice(axes: Axes, code: Any) -> None:
    faces = np.arange(1, 7)
    for offset, mean in ((-0.27, 2.5), (0, 3.5), (0.27, 4.5)):
        # Centred and halved, to stay within the stated range of A.
        p = code.max_entropy_distribution((faces[None] - 3.5) / 2, np.array([(mean - 3.5) / 2]))
        axes.bar(faces + offset, np.ravel(p), 0.27, label=f"mean {mean}")
    axes.set(xlabel="face", ylabel="probability")
    axes.legend()


@picture("Iterative scaling closes the duality gap")
def scaling_path(axes: Axes, code: Any) -> None:
    # Li Hang's five outcomes, with the groups {A, B} and {A, C}.
    F = np.tile([[1, 1], [1, 0], [0, 1], [0, 0], [0, 0]], (10, 1, 1))
    labels = np.array([0, 0, 1, 2, 2, 2, 3, 3, 4, 4])
    path = [np.zeros(2)]
    for _ in range(15):
        path.append(np.ravel(code.iterative_scaling_step(F, labels, path[-1])))
    axes.plot([code.dual_function(F, labels, w) for w in path], marker="o", label="Ψ(w)")
    p = np.ravel(code.max_entropy_distribution(F[0].T, np.array([0.3, 0.5])))
    axes.axhline(float(p @ np.log(p)), color="grey", linestyle="--", label="minus the greatest entropy")
    axes.set(xlabel="step", ylabel="nats")
    axes.legend()
