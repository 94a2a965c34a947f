"""What the report is made from."""

from dataclasses import dataclass, field
from typing import Literal

from mlkata.portable.result import Excerpt, ExerciseResult


@dataclass(frozen=True)
class Item:
    """An exercise of the assignment."""

    id: str
    max_score: float
    starter: str = ""
    dropped: bool = False


@dataclass(frozen=True)
class Entry:
    """One student. Results, scores, code and links go by exercise id."""

    student: str
    state: Literal["graded", "missing", "held"]
    name: str = ""
    # Why a submission is held.
    cause: str = ""
    # As in the gradebook, after manual marks and any late penalty.
    score: float = 0
    results: dict[str, ExerciseResult] = field(default_factory=dict)
    code: dict[str, list[Excerpt]] = field(default_factory=dict)
    # Each topic's feedback page, relative to the report.
    links: dict[str, str] = field(default_factory=dict)
    unmarked_answers: int = 0


@dataclass(frozen=True)
class ClassResults:
    assignment: str
    max_score: float
    items: list[Item]
    entries: list[Entry]

    @property
    def graded(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.state == "graded"]
