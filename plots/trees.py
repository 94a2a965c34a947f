"""Pictures of grown trees."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlkata.authoring import picture

# Li Hang, Statistical Learning Methods, Table 5.1, one string of codes per column.
_LOANS = {"age": "000001111122222", "job": "001100010000110", "house": "000100011111000", "credit": "011000112221120"}
_APPROVED = "001100011111110"


@picture("ID3 on Li Hang's loan table")
def loan_tree(axes: Axes, code: Any) -> None:
    def draw(node: dict[str, Any], low: float, high: float, depth: int) -> None:
        centre, children = (low + high) / 2, sorted((node.get("children") or {}).items())
        if children:
            text, colour = f"{list(_LOANS)[int(node['feature'])]}?", "white"
        else:
            text, colour = ("approve", "#cde8cd") if node["value"] else ("refuse", "#f6d0cc")
        box = {"boxstyle": "round", "facecolor": colour}
        axes.text(centre, -depth, f"{text}\nn = {node['n']}", ha="center", va="center", bbox=box)
        edges = np.linspace(low, high, len(children) + 1)
        for (value, child), left, right in zip(children, edges, edges[1:]):
            below = (left + right) / 2
            axes.plot([centre, below], [-depth, -depth - 1], color="grey")
            axes.text((centre + below) / 2, -depth - 0.5, f"= {value:g}", ha="center", backgroundcolor="white")
            draw(child, left, right, depth + 1)

    X = np.array([list(map(int, column)) for column in _LOANS.values()]).T
    draw(code.id3(X, np.array(list(map(int, _APPROVED))), 0.0), 0, 1, 0)
    axes.margins(0.15)
    axes.set_axis_off()


@picture("Regression trees on a noisy sine")
def sine_steps(axes: Axes, code: Any) -> None:
    rng = np.random.default_rng(1)
    x = np.linspace(0, 6, 40)
    y = np.sin(x) + rng.normal(0, 0.25, len(x))
    axes.scatter(x, y, color="grey", s=12)
    for depth in (2, 5):
        fitted = code.tree_predict(code.cart_regressor(x[:, None], y, depth), x[:, None])
        axes.step(x, fitted, where="mid", linewidth=2.5 if depth == 2 else 1.2, label=f"max_depth = {depth}")
    axes.set(xlabel="x", ylabel="y")
    axes.legend()
