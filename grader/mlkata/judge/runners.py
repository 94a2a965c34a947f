"""What the judge needs from a submission, and the way to run code without a worker."""

from collections.abc import Collection
from typing import Protocol

from mlkata.portable.faults import Fault
from mlkata.portable.reach import reachable
from mlkata.portable.scope import Scope
from mlkata.submission import Outline, Reading, one_module
from mlkata.submission.supplies import NO_SUPPLIES, Supplies
from mlkata.wire import Loaded, Reach, Returned, Run
from mlkata.worker.program import Program
from mlkata.worker.running import StandIn, run


class Runner(Protocol):
    outline: Outline
    loaded: Loaded

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        """A reply for each call, or for those up to the first with a final fault."""

    def reach(self, request: Reach) -> list[str]:
        """The candidates that the function might call."""

    def begin_exercise(self) -> None:
        """Start the clock for an exercise."""

    def sibling(self, outline: Outline, reading: Reading | None = None) -> "Runner":
        """A runner of the same kind with a program of its own: another reading, or the bank's code."""

    def close(self) -> None: ...


class InProcess:
    """Runs a bank's own code, or a learner's in their own kernel. Nothing confines it, so never a submission."""

    def __init__(
        self, outline: Outline, reading: Reading | None = None, *, live: tuple[Scope, Loaded] | None = None
    ) -> None:
        """`live` is for functions that exist already, as those in a notebook's cells do."""
        self.outline = outline
        # A learner's own functions load data from the learner's folder.
        self._supplies = NO_SUPPLIES if live else outline.supplies
        if not live:
            program = Program(outline.plan(reading))
            with outline.supplies.at_hand():
                live = program, program.load()
        self.scope, self.loaded = live

    @classmethod
    def trusted(cls, topic: str, source: str, supplies: Supplies = NO_SUPPLIES) -> "InProcess":
        return cls(outline_of(topic, source, supplies=supplies))

    def sibling(self, outline: Outline, reading: Reading | None = None) -> "InProcess":
        return InProcess(outline, reading)

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        with self._supplies.at_hand():
            return list(run(self.scope, request, stand_in or no_stand_in))

    def reach(self, request: Reach) -> list[str]:
        return reachable(self.scope, request.function, request.candidates)

    def begin_exercise(self) -> None:
        pass

    def close(self) -> None:
        pass


def outline_of(topic: str, source: str, exercises: Collection[str] = (), supplies: Supplies = NO_SUPPLIES) -> Outline:
    return Outline(one_module(topic, source), {topic: exercises}, supplies)


def no_stand_in(function: str, arguments: bytes) -> Returned:
    return Returned(b"", Fault("exception", "no function has been replaced"))
