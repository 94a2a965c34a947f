"""Pictures of what pruning keeps and what it costs."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture

Tree = dict[str, Any]


def _node(negatives: int, positives: int) -> Tree:
    counts = {label: count for label, count in enumerate((negatives, positives)) if count}
    return {"value": int(positives > negatives), "n": negatives + positives, "counts": counts}


def _fork(feature: int, *children: Tree) -> Tree:
    totals = (sum(child["counts"].get(label, 0) for child in children) for label in (0, 1))
    return _node(*totals) | {"feature": feature, "children": dict(enumerate(children))}


def _tree() -> Tree:
    """One branch is like XOR, with good splits below a useless one. The other fits a little noise."""
    like_xor = _fork(1, _fork(2, _node(3, 0), _node(0, 3)), _fork(2, _node(0, 3), _node(3, 0)))
    return _fork(0, like_xor, _fork(1, _fork(2, _node(4, 1), _node(5, 0)), _node(8, 0)))


def _leaves(node: Tree) -> int:
    return sum(map(_leaves, (node.get("children") or {}).values())) or 1


@picture("Leaves kept as α grows")
def leaves_by_alpha(axes: Axes, code: Any) -> None:
    alphas = np.linspace(0.15, 9.15, 31).tolist()
    for name, style in (("merge_leaves", "--"), ("optimal_prune", "-")):
        leaves = [_leaves(getattr(code, name)(_tree(), alpha)) for alpha in alphas]
        axes.step(alphas, leaves, style, where="mid", label=name)
    axes.set(xlabel="α", ylabel="leaves")
    axes.legend()


@picture("Cost as α grows")
def cost_by_alpha(axes: Axes, code: Any) -> None:
    alphas = np.linspace(0.15, 9.15, 31).tolist()
    for name, style in (("merge_leaves", "--"), ("optimal_prune", "-")):
        costs = [code.tree_cost(getattr(code, name)(_tree(), alpha), alpha) for alpha in alphas]
        axes.plot(alphas, costs, style, label=name)
    axes.plot(
        alphas[:21], [code.tree_cost(_tree(), alpha) for alpha in alphas[:21]], ":", color="grey", label="unpruned"
    )
    axes.set(xlabel="α", ylabel="cost (bits)")
    axes.legend()
