"""The results as a Markdown table."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from benchmarks.measuring import Cost

_MEETS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass(frozen=True)
class Figure:
    """A ratio or size, and the target that it has, if any."""

    value: float
    # Follows the value, as in "× by wall".
    unit: str
    bound: Literal["at least", "at most", "under"] | None = None
    target: float = 0

    def __str__(self) -> str:
        shown = f"{self.value:.0f}{self.unit}" if self.value >= 100 else f"{self.value:.3g}{self.unit}"
        if self.bound is None:
            return shown
        verdict = "met" if _MEETS[self.bound](self.value, self.target) else "**missed**"
        return f"{shown} ({self.bound} {self.target:g}: {verdict})"


@dataclass(frozen=True)
class Row:
    work: str
    wall: float | None = None
    cpu: float | None = None
    remarks: tuple[Figure | str, ...] = ()

    def __str__(self) -> str:
        times = ["" if t is None else f"{t:.0f}" if t >= 100 else f"{t:.3g}" for t in (self.wall, self.cpu)]
        return f"| {' | '.join([self.work, *times, '; '.join(map(str, self.remarks))])} |"


def row(work: str, cost: Cost, *remarks: Figure | str) -> Row:
    return Row(work, cost.wall, cost.cpu, remarks)


def table(rows: Iterable[Row]) -> str:
    return "\n".join(["| Work | Wall (s) | CPU (s) | Ratio and target |", "|---|--:|--:|---|", *map(str, rows)])
