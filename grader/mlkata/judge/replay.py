"""Running an exercise's checks on their cases, with a runner answering for the student."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlkata.authoring.checks import Check
from mlkata.bank import Topic
from mlkata.errors import BankError
from mlkata.judge.launcher import WorkerLost
from mlkata.judge.recorded import Case, RecordedExercise
from mlkata.judge.runners import Runner
from mlkata.portable.attempt import Arguments, Attempt, attempt
from mlkata.portable.calling import Reply
from mlkata.portable.faults import Fault
from mlkata.portable.replay import CheckRun, replay
from mlkata.portable.scripts import called
from mlkata.portable.values import NotPlain, plain
from mlkata.wire import UNDECODABLE, Returned, Run, pack, unpack
from mlkata.worker.running import StandIn

_GARBLED = Fault("crash", "your code interfered with the grader's connection to it")


class Reference:
    """Answers from a case's recorded values, and from the reference itself for anything else."""

    def __init__(self, topic: Topic, case: Case, keep: bool) -> None:
        self._topic = topic
        self._case = case
        self._keep = keep

    def recorded(self, name: str, arguments: Arguments) -> Any:
        """The value that was recorded for this call, or None."""
        return self._case.reference_values.get((name, _packed(arguments, self._case)))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def function(*arguments: Any) -> Any:
            packed = _packed(arguments, self._case)
            values = self._case.reference_values
            if (name, packed) in values:
                return values[name, packed]
            with self._topic.supplies.at_hand():
                value = plain(called(getattr(self._topic.module("reference"), name), unpack(packed)))
            if self._keep:
                self._case.remember(name, packed, value)
            return value

        return function


def _packed(arguments: Arguments, case: Case) -> bytes:
    inputs = case.inputs
    if len(arguments) == len(inputs) and all(map(operator.is_, arguments, inputs)):
        return case.packed_inputs
    return pack(plain(arguments))


class Replay:
    """One exercise of one submission."""

    def __init__(
        self,
        topic: Topic,
        exercise: str,
        runner: Runner,
        replaced: dict[str, list[str]] | None = None,
        stand_in: StandIn | None = None,
    ) -> None:
        self.changed_arguments = False
        self.is_own_work = not replaced
        self._topic = topic
        self._exercise = exercise
        self._runner = runner
        self._replaced = replaced or {}
        self._stand_in = stand_in
        self._calls_made = 0

    def all_checks(self, recorded: RecordedExercise, *, keep_reference: bool = False) -> list[CheckRun]:
        """Every check on every case, up to the first final fault."""
        names = [check.name for check in recorded.checks]
        checks = [check for check in self._topic.checks[self._exercise] if check.name in names or not check.phrase]
        if [check.name for check in checks] != names:
            raise BankError(f"The cases of {self._topic.name}.{self._exercise} were recorded for other checks.")
        self._runner.begin_exercise()
        sent_ahead = iter(
            self._send([call for check in recorded.checks for case in check.cases for call in case.calls])
        )
        cases = [check.cases for check in recorded.checks]
        return replay(checks, cases, lambda check, case: self.one_case(check, case, sent_ahead, keep_reference))

    def one_case(
        self, check: Check, case: Case, sent_ahead: Iterator[Returned], keep_reference: bool = False
    ) -> Attempt:
        # In reverse, so that the next one due can be popped.
        ready = list(zip(case.calls, sent_ahead))[::-1]

        def ask(arguments: Arguments) -> Reply:
            packed = _packed(arguments, case)
            return self._reply(ready.pop()[1] if ready and ready[-1][0] == packed else self._send([packed])[0])

        try:
            return attempt(
                check.function, self._exercise, case.inputs, ask, Reference(self._topic, case, keep_reference)
            )
        except (BankError, WorkerLost):
            raise
        except Exception as error:
            where = self._topic.importer.located(error)
            raise BankError(f"The check {self._topic.name}.{check.name} broke: {where}") from error

    def replies(self, calls: list[Arguments]) -> list[Reply]:
        """The answers to calls that belong to no check, up to the first final fault."""
        return [self._reply(returned) for returned in self._send([pack(arguments) for arguments in calls])]

    def _send(self, calls: list[bytes]) -> list[Returned]:
        if not calls:
            return []
        banned = self._topic.exercises[self._exercise].banned
        request = Run(self._topic.name, self._exercise, banned, calls, self._calls_made, self._replaced)
        self._calls_made += len(calls)
        return self._runner.run(request, self._stand_in)

    def _reply(self, returned: Returned) -> Reply:
        self.changed_arguments |= returned.changed_arguments
        if returned.fault:
            return Reply(None, returned.fault, returned.printed)
        try:
            value = unpack(returned.value)
            # A worker is not trusted to have kept to plain values and their limits.
            return Reply(value if type(value) in (float, np.ndarray) else plain(value), None, returned.printed)
        except (*UNDECODABLE, NotPlain):
            return Reply(None, _GARBLED)
