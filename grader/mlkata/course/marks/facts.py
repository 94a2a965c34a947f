"""What has happened. Facts are only ever added, and they are stored as JSON, so a new field needs a default.

`files` is always the hash of one attempt's files, or empty for a student who had handed in nothing.
"""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Literal

import msgspec

from mlkata.course.grade.basis import Basis
from mlkata.course.grade.receipt import Receipt
from mlkata.portable.result import Result
from mlkata.submission import Outline, Submission

# In place of an item's id.
TOTAL = "total"
# In place of a marker's name, since nbgrader keeps none.
FORMGRADER = "formgrader"


class Fact(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag=str.lower):
    at: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))


class Attempt(Fact, frozen=True):
    """A student's files, as they were first seen."""

    files: str
    # A hash of each file that may hold an answer, by its name.
    digests: dict[str, str] = {}
    receipt: Receipt = Receipt()
    # Why the folder cannot even be read.
    fault: str = ""


class Withdrawn(Fact, frozen=True):
    """The attempts so far were filed under the wrong student."""


class Graded(Fact, frozen=True, dict=True):
    """One run of an attempt, with all that is needed to show it and to repeat it."""

    files: str
    snapshot: str
    basis: Basis
    software: dict[str, str]
    # In the bank's points. The assignment's own are applied when it is read.
    result: Result
    modules: Submission
    # By topic and grade_id.
    written: dict[str, dict[str, str]] = {}
    # A hash of each file that only a person can read, by its name.
    unread: dict[str, str] = {}
    # What the host could not confine, under `confine = "if possible"`.
    unconfined: str = ""

    @cached_property
    def outline(self) -> Outline:
        exercises: dict[str, list[str]] = {}
        for each in self.result.exercises:
            exercises.setdefault(each.topic, []).append(each.name)
        return Outline(self.modules, exercises)


class Hold(Fact, frozen=True):
    """A run that gave no verdict."""

    files: str
    cause: str
    # For a fault of the files, the engine that could not read them. Any other fault is tried again by the next run.
    engine: str = ""


class Marked(Fact, frozen=True):
    """A person's mark for the answer that an attempt gave to one item, or for the whole of it."""

    item: str
    files: str
    score: float | None
    out_of: float
    extra_credit: float = 0
    reason: str = ""
    marker: str = ""
    # The points given for each criterion of a rubric.
    criteria: dict[str, float] = {}
    # The name of the table of marks that it came from.
    table: str = ""


class Cleared(Fact, frozen=True):
    """Takes back every earlier mark for an item, or for the whole."""

    item: str
    marker: str = ""


class Commented(Fact, frozen=True):
    item: str
    text: str
    marker: str = ""
    table: str = ""


class Extended(Fact, frozen=True):
    """More time, which replaces what the same source gave before. The longest of the sources counts."""

    by: timedelta = timedelta(0)
    until: datetime | None = None
    # A "standing" one is for every assignment.
    source: Literal["instructor", "lms", "standing"] = "instructor"


class Dated(Fact, frozen=True):
    """When an attempt came, or how long after the due date. It stands until the attempt's own time changes."""

    files: str
    instead_of: datetime | None
    time: datetime | None = None
    after_due: timedelta | None = None


class Removed(Fact, frozen=True):
    """A student has left the course, or is back."""

    is_back: bool = False


class Reported(Fact, frozen=True):
    """A score as it was last shown, and how it differed from the one before."""

    score: float | None
    items: dict[str, float | None] = {}
    late_penalty: float = 0
    override: float | None = None
    set_aside: list[str] = []
    change: str = ""


AnyFact = Attempt | Withdrawn | Graded | Hold | Marked | Cleared | Commented | Extended | Dated | Removed | Reported
