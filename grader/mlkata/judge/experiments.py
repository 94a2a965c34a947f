"""Explanations that need further calls, of the solution or of the student's function. None touches a score."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from mlkata.bank import Topic
from mlkata.errors import BankError
from mlkata.judge.launcher import WorkerLost
from mlkata.judge.recorded import RecordedExercise
from mlkata.judge.replay import Reference, Replay
from mlkata.judge.runners import Runner, outline_of
from mlkata.judge.steps import with_more_steps
from mlkata.judge.variations import variations
from mlkata.judge.workbench import workbench
from mlkata.portable.attempt import Arguments, attempt
from mlkata.portable.calling import Reply
from mlkata.portable.diagnosis import Diagnosis, has_integers, real_positions
from mlkata.portable.evidence import Evidence, Numbers, Sample, are_varied, general
from mlkata.portable.explaining import explain
from mlkata.portable.faults import Fault
from mlkata.portable.replay import CheckRun, core_first, is_final
from mlkata.portable.scoring import Task
from mlkata.portable.scripts import asked_for
from mlkata.portable.values import plain

_INTEGERS = "integer arithmetic: your function passes once {} floats. "
_CONVERT = "Convert with `.astype(float)`, and beware of `zeros_like` and `+=`, which keep an integer dtype."
_IN_PLACE = "It writes into an array that it was given, which drops the fractions. Work on a copy made of floats."
_MORE_STEPS = 20
_RETRIED = 4
_UNCONVERGED = (
    f"a loop that stops before it has converged: with {_MORE_STEPS} times as many steps, it passes inputs that it "
    "fails now. Go on until the result stops changing."
)
_PROBES = 16
_LEAST_PROBES = 8


class _Stopped(Exception):
    """The student's function hung, crashed or went missing in an experiment."""


class Experiments:
    def __init__(
        self, topic: Topic, recorded: RecordedExercise, task: Task, runs: list[CheckRun], runner: Runner | None
    ) -> None:
        """Without a runner, the student's function is not called again."""
        self._topic, self._task, self._runs, self._runner = topic, task, core_first(runs), runner
        self._cases = [case for check in recorded.checks for case in check.cases]
        self._bench = workbench(topic, task.name)

    def diagnosis(self, source: str) -> Diagnosis | None:
        """`source` is the student's function with its helpers."""
        if self._task.name in self._topic.classes:  # a script has no arguments to vary one by one
            return explain(self._task._replace(parameters=()), self._runs, self._right_where_it_failed)
        guesses = partial(variations, self._bench, self._task)
        return explain(self._task, self._runs, self._bench.right, guesses, partial(self._on_student, source))

    def _right_where_it_failed(self, script: Arguments) -> Any:
        """A guess is about one method or attribute, and the class's others say nothing against it."""
        failed = (call for run in self._runs for tried in run.failed.values() for call, _ in tried.calls)
        return self._bench.right(script) if asked_for(script) == asked_for(next(failed)) else None

    def _on_student(self, source: str, evidence: Evidence) -> Diagnosis | None:
        if runner := self._runner:
            with suppress(_Stopped, WorkerLost, BankError):
                runner.begin_exercise()
                return self._integers(runner) or self._ignored_argument(runner, evidence) or self._steps(runner, source)
        return None

    def _replay(self, runner: Runner) -> Replay:
        return Replay(self._topic, self._task.name, runner)

    def _steps(self, runner: Runner, source: str) -> Diagnosis | None:
        """Longer runs are dear, so only a few of the failed cases are tried again."""
        failed = {case: tried for run in self._runs for case, tried in run.failed.items()}
        longer = with_more_steps(source, _MORE_STEPS)
        if not longer or any(isinstance(tried.problem, Fault) for tried in failed.values()):
            return None
        retried = list(failed)[:: max(1, len(failed) // _RETRIED)][:_RETRIED]
        helped = self._passed_by(runner, longer, retried)
        # The control shows that the code is still the student's after it was taken out of their files.
        is_confirmed = 2 * len(helped) >= len(retried) and not self._passed_by(runner, source, helped)
        return general("too_few_steps", _UNCONVERGED, failed) if is_confirmed else None

    def _passed_by(self, runner: Runner, source: str, cases: list[int]) -> list[int]:
        """The cases that pass with `source` put after the student's module, where its definitions win."""
        steps = runner.outline.plan(None).modules.get(self._topic.name, [])
        module = [step.text for step in steps if step.role != "demo" and not step.fault]
        outline = outline_of(self._topic.name, "\n".join([*module, source]), [self._task.name], runner.outline.supplies)
        with closing(runner.sibling(outline)) as own:
            if self._task.name not in own.loaded.written.get(self._topic.name, ()):
                raise _Stopped
            return [case for case in cases if self._passes(self._replay(own), case)]

    def _integers(self, runner: Runner) -> Diagnosis | None:
        failed = {case: tried for run in self._runs for case, tried in run.failed.items()}
        real = real_positions(arguments for run in self._runs for each in run.tried for arguments, _ in each.calls)
        arrays = {
            index
            for arguments, _ in next(iter(failed.values())).calls
            for index, each in enumerate(arguments)
            if isinstance(each, np.ndarray) and index not in real
        }
        for positions in [real, *(real | {index} for index in sorted(arrays))]:
            if not all(any(has_integers(call, positions) for call, _ in each.calls) for each in failed.values()):
                continue
            # The control shows that it was not luck, and whether the function writes into its arguments.
            replay, control = self._replay(runner), self._replay(runner)
            if all(self._passes(replay, case, positions) for case in failed) and not self._passes(control, min(failed)):
                named = [f"`{self._task.parameters[index]}` holds" for index in positions - real]
                words = _INTEGERS.format(named[0] if named else "its inputs are")
                return general("integer_dtype", words + (_IN_PLACE if control.changed_arguments else _CONVERT), failed)
        return None

    def _passes(self, replay: Replay, number: int, floats: Collection[int] = ()) -> bool:
        run = next(run for run in self._runs if number in run.numbers)
        check = next(check for check in self._topic.checks[self._task.name] if check.name == run.check.name)
        case = self._cases[number]

        def ask(arguments: Arguments) -> Reply:
            cast = [
                each * 1.0 if has_integers((each,), [0] * (i in floats)) else each for i, each in enumerate(arguments)
            ]
            return _replies(replay, [plain(tuple(cast))])[0]

        try:
            return not attempt(
                check.function, check.exercise, case.inputs, ask, Reference(self._topic, case, False)
            ).problem
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return False  # a check that breaks here must not hold up a grade that is already known

    def _ignored_argument(self, runner: Runner, evidence: Evidence) -> Diagnosis | None:
        """An argument that changes the right answer and never the student's, if there is just one."""
        if not evidence.wrong or not are_varied(evidence.wrong if evidence else evidence.samples):
            return None
        replay = self._replay(runner)
        # An argument may have no effect where the answer is wrong, and still have one where it is right.
        groups = evidence.wrong, [sample for sample in evidence.samples if not sample.is_wrong]

        def is_ignored(index: int) -> bool:
            probes = 0
            for group in groups:
                for sample, arguments in islice(self._probes(group, evidence, index), _PROBES):
                    if sample.numbers.distance(Numbers.of(_replies(replay, [arguments])[0].value)):
                        return False
                    probes += 1
            return probes >= _LEAST_PROBES

        ignored = [name for index, name in enumerate(self._task.parameters) if is_ignored(index)]
        if len(ignored) != 1:
            return None
        words = f"ignoring `{ignored[0]}`: changing it changes the right answer, but not yours."
        return general(f"{ignored[0]}_ignored", words, (sample.case for sample in evidence.wrong))

    def _probes(self, samples: Sequence[Sample], evidence: Evidence, index: int) -> Iterator[tuple[Sample, Arguments]]:
        """Cases with this one argument changed, so that the right answer is clearly another."""
        for sample in samples[:: -max(1, len(samples) // _PROBES)]:
            for value in _other_values(sample.arguments[index], [each.arguments[index] for each in evidence.samples]):
                arguments = plain((*sample.arguments[:index], value, *sample.arguments[index + 1 :]))
                right = self._bench.varied(sample.arguments, arguments)
                if right is not None and not Numbers.of(right).is_near(sample.right_numbers, 0.05):
                    yield sample, arguments


def _other_values(own: Any, seen: list[Any]) -> list[Any]:
    if isinstance(own, np.ndarray):
        # An answer may use an array only through its sum, so its values change and not just their order.
        return [np.concatenate([own[-1:], own[:-2], own[-1:]]), own[::-1]] if own.ndim else []
    if isinstance(own, int | float):
        alike = [each for each in seen if type(each) is type(own)]
        return [min(alike), max(alike)]
    return [each for each in seen if isinstance(each, tuple) and type(own) is tuple][-2:]


def _replies(replay: Replay, calls: list[Arguments]) -> list[Reply]:
    replies = replay.replies(calls)
    if any(is_final(reply.fault) for reply in replies):
        raise _Stopped
    return replies
