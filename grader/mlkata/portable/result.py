"""The one Result that every renderer, gradebook and export reads."""

from dataclasses import dataclass, field, replace
from typing import Literal

Status = Literal["passed", "failed", "not_attempted", "error", "timeout"]
CheckKind = Literal["public", "pin", "invariant"]
# Core checks see ordinary inputs, and edges see corners.
Tier = Literal["core", "edge"]
Cause = Literal["wrong", "exception", "unwritten", "rule", "syntax", "memory", "crash", "timeout"]


@dataclass(frozen=True)
class Line:
    """A line of the student's own code."""

    place: str
    number: int
    text: str = ""


@dataclass(frozen=True)
class Excerpt:
    """A top-level statement of the student's own code."""

    place: str
    first_line: int
    text: str


@dataclass(frozen=True)
class Call:
    """One call of the student's function, as text."""

    arguments: dict[str, str]
    code: str
    returned: str | None = None
    printed: str = ""


@dataclass(frozen=True)
class Failure:
    """Why a check failed. `summary` says it without any text that has been near a hidden input."""

    cause: Cause
    message: str
    summary: str
    calls: list[Call] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    # How much of it can be shown before copying from feedback could pass the check.
    safe_to_show: Literal["all", "input", "nothing"] = "all"
    # Whether its input is a fixed hidden one, or fails for another reason than the mistake that was named.
    is_corner: bool = False
    # The tree that was returned, with the wrong node marked, and then the expected one if the check has it.
    trees: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CheckResult:
    name: str
    description: str
    kind: CheckKind
    status: Literal["passed", "failed", "skipped"]
    failure: Failure | None = None
    tier: Tier = "core"


@dataclass(frozen=True)
class NamedMistake:
    id: str
    explanation: str


@dataclass(frozen=True)
class ExerciseResult:
    topic: str
    name: str
    status: Status
    score: float
    max_score: float
    mistake: NamedMistake | None = None
    checks: list[CheckResult] = field(default_factory=list)
    # The student's wrong earlier functions, as topic.name, that the reference stood in for.
    carried: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Equal for wrong answers that behave alike on one recording.
    behaviour: str = ""
    # What was graded: the function, and then the student's own helpers that it uses.
    code: list[Excerpt] = field(default_factory=list)
    # Why the work may be worth more than `score`. A course leaves such a score open.
    doubt: str = ""
    # Where the faults behind `carried` are, since a right function is carried too if it calls a wrong one.
    to_fix: list[str] = field(default_factory=list)
    # Whether some failed cases were not traced to `mistake`.
    has_second_fault: bool = False

    @property
    def id(self) -> str:
        return f"{self.topic}.{self.name}"

    @property
    def first_failure(self) -> CheckResult | None:
        """The failed check that is best to show: a short, ordinary input, and an edge only if the core holds."""
        failed = [check for check in self.checks if check.failure]
        failed = [
            each for each in failed if each.failure and (each.tier == "core" or each.failure.cause == "rule")
        ] or failed
        return min(failed, key=_input_length, default=None)


@dataclass(frozen=True)
class Result:
    score: float
    max_score: float
    seed: int
    exercises: list[ExerciseResult]
    # Top-level statements that were left out while loading. They cost nothing by themselves.
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, exercises: list[ExerciseResult], seed: int, notes: list[str]) -> "Result":
        score = round(sum(exercise.score for exercise in exercises), 2)
        return cls(score, round(sum(exercise.max_score for exercise in exercises), 2), seed, exercises, notes)

    @property
    def passed(self) -> bool:
        return all(exercise.status == "passed" for exercise in self.exercises)

    def concealed(self) -> "Result":
        """The same verdict with no hidden input, expected value or seed, for use before a deadline.

        Whatever the student's code returned, printed or raised goes too, even on public checks: it could
        repeat a hidden input that the code saw earlier.
        """
        exercises = [
            replace(
                exercise,
                behaviour="",
                checks=[_concealed(check) for check in exercise.checks],
                doubt=exercise.doubt and "Your work may be worth more than the checks could see.",
            )
            for exercise in self.exercises
        ]
        return replace(self, seed=0, exercises=exercises)

    def guarded(self) -> "Result":
        """The same verdict with only those examples that would earn nothing if they were copied into an answer."""
        exercises = [replace(each, checks=[_guarded(check) for check in each.checks]) for each in self.exercises]
        return replace(self, seed=0, exercises=exercises)


def _guarded(check: CheckResult) -> CheckResult:
    failure = check.failure
    if failure is None or failure.safe_to_show == "all":
        return check
    if failure.safe_to_show == "nothing":
        return _concealed(check)
    return replace(check, failure=replace(failure, message=failure.summary, trees=[]))


def _concealed(check: CheckResult) -> CheckResult:
    failure = check.failure
    if failure is None:
        return check
    # A later call's arguments may be made from an earlier answer, so only the first is safe.
    calls = [Call(call.arguments, call.code) for call in failure.calls[:1] if check.kind == "public"]
    failure = replace(failure, message=failure.summary, calls=calls, lines=failure.lines[-1:], trees=[])
    return replace(check, failure=failure)


def _input_length(check: CheckResult) -> tuple[int, ...]:
    assert check.failure
    calls = check.failure.calls
    # What stopped the exercise matters most, and a failure with an input says more than one without.
    stopped = check.failure.cause in ("rule", "memory", "crash", "timeout")
    is_withheld = check.failure.message == check.failure.summary
    return not stopped, not calls, check.failure.is_corner, is_withheld, sum(len(call.code) for call in calls)
