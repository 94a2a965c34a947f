"""What the private store keeps. These shapes are stored as JSON, so a new field needs a default."""

from datetime import datetime, timedelta
from typing import Literal

import msgspec

from mlkata.course.assignment.policy import Policy
from mlkata.portable.result import Result
from mlkata.submission import Submission
from mlkata.wire import Limits


class Item(msgspec.Struct, frozen=True):
    """Something that earns points: an exercise, or a written question."""

    topic: str
    name: str
    kind: Literal["exercise", "written"]
    points: float
    # A dropped item is still checked, but counts towards neither the score nor the maximum.
    dropped: bool = False
    # An exercise's RecordedExercise.version, or a written question's text.
    version: str = ""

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


class Plan(msgspec.Struct, frozen=True):
    """An assignment as `assign` and `policy` left it."""

    seed: int
    # For making up the secret that nbgrader files feedback under, when a submission brings none.
    key: str
    snapshot: str
    items: list[Item]
    titles: dict[str, str]
    policy: Policy = Policy()
    # Private banks beyond those in the settings, relative to the course.
    banks: list[str] = []


class Rules(msgspec.Struct, frozen=True):
    """The course's settings that can change a verdict."""

    carry_forward: bool
    limits: Limits


class Graded(msgspec.Struct, frozen=True, tag="graded"):
    """One run of a submission, with all that is needed to show it and to repeat it."""

    files_hash: str
    snapshot: str
    versions: dict[str, str]
    rules: Rules
    software: dict[str, str]
    time: datetime
    # In the bank's points. The assignment's own are applied when it is read.
    result: Result
    modules: Submission
    written: dict[str, dict[str, str]]


class Hold(msgspec.Struct, frozen=True, tag="hold"):
    files_hash: str
    cause: str
    # A fault of the files stands until they change. Any other is tried again by the next run.
    is_in_files: bool


class Override(msgspec.Struct, frozen=True):
    score: float
    out_of: float
    reason: str
    # An override of the total is for this submission only. It is empty for a student who had none.
    files_hash: str = ""


class Standing(msgspec.Struct, frozen=True):
    """A student's score as it was last reported, to tell what has changed since."""

    score: float | None
    items: dict[str, float | None] = {}
    late_penalty: float = 0
    override: float | None = None


class Record(msgspec.Struct):
    """One student's part in one assignment."""

    # Kept through a hold, to tell which answers the next readable submission changes.
    graded: Graded | None = None
    hold: Hold | None = None
    # One granted before the gradebook has a row to keep it in.
    early_extension: timedelta | None = None
    # By item id, or TOTAL. An item's score is a manual mark in the gradebook; its reason is here.
    overrides: dict[str, Override] = {}
    standing: Standing | None = None
    history: list[tuple[datetime, str]] = []


TOTAL = "total"
