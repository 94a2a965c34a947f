"""What the judge needs from a submission, and the way to run trusted code without a worker."""

from dataclasses import replace
from typing import Protocol

from mlkata.portable.faults import SHOWN_LINES, Fault
from mlkata.portable.result import Line
from mlkata.portable.values import printable
from mlkata.submission import Submission
from mlkata.wire import Cell, Loaded, Reach, Returned, Run
from mlkata.worker.program import Program
from mlkata.worker.running import StandIn, reachable, run

_LONGEST_LINE = 200


class Runner(Protocol):
    submission: Submission
    loaded: Loaded

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        """A reply for each call, or for those up to the first with a final fault."""

    def reach(self, request: Reach) -> list[str]:
        """The candidates that the function might call."""

    def begin_exercise(self) -> None:
        """Start the clock for an exercise."""

    def trusted(self, topic: str, source: str) -> "Runner":
        """A runner of the same kind for code of the bank's own."""

    def close(self) -> None: ...


class InProcess:
    """Runs a bank's own solutions, variants and mistakes. There are no limits, so never a submission."""

    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.program = Program(submission)
        self.loaded = self.program.load(list(submission))

    @classmethod
    def trusted(cls, topic: str, source: str) -> "InProcess":
        return cls(one_module(topic, source))

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        return list(run(self.program, request, stand_in or no_stand_in))

    def reach(self, request: Reach) -> list[str]:
        return reachable(self.program, request)

    def begin_exercise(self) -> None:
        pass

    def close(self) -> None:
        pass


def one_module(topic: str, source: str) -> Submission:
    return {topic: [Cell(f"{topic}.py", source)]}


def no_stand_in(function: str, arguments: bytes) -> Returned:
    return Returned(b"", Fault("exception", "no function has been replaced"))


def with_source(fault: Fault, submission: Submission) -> Fault:
    """Fill in the text of a fault's lines from the submission itself. A worker's word for it is not taken."""
    cells = {cell.place: cell for cells in submission.values() for cell in cells}
    lines = []
    for line in fault.lines[-SHOWN_LINES:]:
        source = cells[line.place].source.split("\n") if line.place in cells else []
        if 0 < line.number <= len(source):
            lines.append(Line(line.place, line.number, printable(source[line.number - 1].strip()[:_LONGEST_LINE])))
    return replace(fault, message=printable(fault.message[:1000]), lines=lines)
