"""What an audit found in one topic."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, get_args

Gate = Literal["complete", "fair", "sharp", "mutants", "drills"]
GATES: tuple[Gate, ...] = get_args(Gate)


@dataclass
class Findings:
    topic: str
    # Each fault by its gate and subject, so that one seen on many seeds is told once.
    faults: dict[tuple[Gate, str], list[str]] = field(default_factory=dict)
    # Shortfalls that stay within the gates' margins.
    remarks: list[str] = field(default_factory=list)
    # What each optional part that a private topic lacks would add.
    advice: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def fault(self, gate: Gate, subject: str, detail: str = "") -> None:
        self.faults.setdefault((gate, subject), []).append(detail)

    def require(self, condition: object, gate: Gate, subject: str) -> None:
        if not condition:
            self.fault(gate, subject)
