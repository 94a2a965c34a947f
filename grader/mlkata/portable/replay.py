"""The one loop over an exercise's checks and cases, for the grader, the audit and a handout alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy as np

from .attempt import Attempt
from .faults import FINAL, Fault
from .result import CheckKind, Tier


class Described(Protocol):
    """What a verdict needs to know about a check."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def kind(self) -> CheckKind: ...
    @property
    def tier(self) -> Tier: ...
    @property
    def examples(self) -> Sequence[Any]: ...


Check = TypeVar("Check", bound=Described)
Case = TypeVar("Case")


@dataclass
class CheckRun:
    check: Described
    # The failed attempts by case number, smallest case first. Cases are numbered through the exercise.
    failed: dict[int, Attempt] = field(default_factory=dict)
    finished: bool = False
    # The numbers of all its cases.
    numbers: range = range(0)
    # Every attempt, passed or not.
    tried: list[Attempt] = field(default_factory=list)

    @property
    def fixed(self) -> range:
        """The numbers of the cases that the author wrote out, which are often corners."""
        return self.numbers[: len(self.check.examples)]

    @property
    def passed(self) -> bool:
        return self.finished and not self.failed


def replay(
    checks: list[Check], cases: Iterable[Sequence[Case]], try_case: Callable[[Check, Case], Attempt]
) -> list[CheckRun]:
    """Every check on each of its own cases, up to the first final fault."""
    runs = [CheckRun(check) for check in checks]
    number = 0
    with np.errstate(all="ignore"):
        for run, check, own_cases in zip(runs, checks, cases):
            run.numbers = range(number, number + len(own_cases))
            for case in own_cases:
                tried = try_case(check, case)
                run.tried.append(tried)
                if tried.problem:
                    run.failed[number] = tried
                    if is_final(tried.problem):
                        return runs
                number += 1
            run.finished = True
    return runs


def core_first(runs: list[CheckRun]) -> list[CheckRun]:
    """The runs to look for the main fault in: the edges count only if the core holds."""
    core = [run for run in runs if run.check.tier == "core"]
    return core if any(run.failed for run in core) else runs


def faults_in(runs: list[CheckRun]) -> list[Fault]:
    return [failed.problem for run in runs for failed in run.failed.values() if isinstance(failed.problem, Fault)]


def is_final(problem: object) -> bool:
    return isinstance(problem, Fault) and problem.cause in FINAL
