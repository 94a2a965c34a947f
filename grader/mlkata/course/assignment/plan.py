"""An assignment as `assign` and `policy` left it. These shapes are stored as JSON, so a new field needs a default."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from mlkata.bank.manifest import Criterion
from mlkata.course.assignment.policy import Policy
from mlkata.errors import UserError, unknown

_MOST_POINTS = 1000


class Item(msgspec.Struct, frozen=True):
    """Something that earns points: an exercise, or a written question."""

    topic: str
    name: str
    kind: Literal["exercise", "written"]
    points: float
    # A dropped item is still checked, but counts towards neither the score nor the maximum.
    dropped: bool = False
    # An exercise's RecordedExercise.version.
    version: str = ""
    question: str = ""
    # Its points add up to the item's.
    rubric: list[Criterion] = []

    @property
    def id(self) -> str:
        """`ridge.ridge_gradient`, as in a Result, or `ridge.written-units_matter`."""
        return f"{self.topic}.{self.answer_cell}"

    @property
    def answer_cell(self) -> str:
        return self.name if self.kind == "exercise" else f"written-{self.name}"

    @property
    def graded_cell(self) -> str:
        return f"check-{self.name}" if self.kind == "exercise" else self.answer_cell

    @property
    def max_score(self) -> float:
        return 0 if self.dropped else self.points

    def worth(self, points: float) -> "Item":
        rubric = [msgspec.structs.replace(each, points=each.points * points / self.points) for each in self.rubric]
        return msgspec.structs.replace(self, points=points, rubric=rubric)


class Plan(msgspec.Struct, frozen=True):
    seed: int
    # For making up the secret that nbgrader files feedback under, when a submission brings none.
    key: str
    snapshot: str
    items: list[Item]
    titles: dict[str, str]
    policy: Policy = Policy()
    # Private banks beyond those in the settings, relative to the course.
    banks: list[str] = []
    # Those that `assign --packages` named, and all that answers may use: those and the topics' own.
    extra_packages: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()


def with_points(items: list[Item], points: Mapping[str, float]) -> list[Item]:
    chosen = {find_item(items, name).id: value for name, value in points.items()}
    for id, value in chosen.items():
        if not 0 < value <= _MOST_POINTS or value != round(value, 2):
            raise UserError(
                f"The points of {id} must be from 0.01 to {_MOST_POINTS}, with two decimals at most. "
                "To count it for nothing, use `mlkata policy NAME --drop EXERCISE`."
            )
    return [item.worth(chosen[item.id]) if item.id in chosen else item for item in items]


def find_item(items: list[Item], name: str) -> Item:
    """By its id, or by any shorter name that only one item has."""
    for spelling in (
        lambda item: (item.id,),
        lambda item: (item.name, item.answer_cell, f"{item.topic}.{item.name}"),
    ):
        if len(found := [item for item in items if name in spelling(item)]) == 1:
            return found[0]
    raise unknown("exercise or written question in this assignment", name, [item.id for item in items])
