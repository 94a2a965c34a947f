"""Checking one's own code. The verdict is the judge's; this records and runs no more than it has to."""

import random
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from mlkata.bank import Bank, Topic
from mlkata.errors import BankError
from mlkata.judge.grading import judge
from mlkata.judge.launcher import Launcher
from mlkata.judge.recorded import RecordedExercise, Recording
from mlkata.judge.recording import record, record_exercise
from mlkata.judge.runners import Runner
from mlkata.judge.session import Session
from mlkata.judge.versions import files_version
from mlkata.portable.faults import FINAL
from mlkata.portable.result import ExerciseResult, Failure, Result
from mlkata.submission import Outline, Submission
from mlkata.wire import Reach

# An input with no more digits than this can be worked by hand, so it is not worth shrinking.
_TINY_DIGITS = 24


class _Kept(msgspec.Struct):
    version: str
    recording: Recording


class Cases:
    """Each exercise's cases, as a Recording of its own.

    With a folder, they are kept between runs and a pass is confirmed on fresh ones. Without, they are those of `seed`.
    """

    def __init__(self, folder: Path | None = None, seed: int = 0) -> None:
        self.seed = seed
        self._folder = folder
        self._usual: dict[tuple[str, str], Recording] = {}
        self._spare: dict[tuple[str, str], Recording | None] = {}
        self._versions: dict[str, str] = {}

    def usual(self, topic: Topic, name: str) -> Recording:
        if (topic.name, name) not in self._usual:
            kept = self._read(topic, name)
            if kept and kept.version == self._version(topic):
                self._usual[topic.name, name] = kept.recording
            else:
                self.keep(topic, record(topic, kept.recording.seed if kept else self.seed, [name], mistakes=False))
        return self._usual[topic.name, name]

    def keep(self, topic: Topic, recording: Recording) -> None:
        """Make these the exercise's usual cases."""
        (name,) = recording.exercises
        self._usual[topic.name, name] = recording
        if self._folder:
            with suppress(OSError):  # checking works in a read-only folder too
                self._folder.mkdir(exist_ok=True)
                kept = _Kept(self._version(topic), recording)
                (self._folder / f"{topic.name}.{name}").write_bytes(msgspec.msgpack.encode(kept))

    def add_mistakes(self, topic: Topic, name: str) -> bool:
        """Record how the known mistakes fail, which only a wrong answer needs. False if there was nothing to do."""
        usual = self.usual(topic, name)
        recorded = usual.exercises[name]
        if recorded.mistakes or all(mistake.exercise != name for mistake in topic.mistakes):
            return False
        same_cases = msgspec.structs.replace(recorded, version="")
        diagnosing = record_exercise(topic, name, usual.seed, previous=same_cases)
        self.keep(topic, Recording(topic.name, usual.seed, {name: diagnosing}))
        return True

    def prepare_fresh(self, topic: Topic, name: str) -> None:
        if self._folder and (topic.name, name) not in self._spare:
            self._spare[topic.name, name] = None
            with suppress(BankError):  # cases that the solution itself fails prove nothing about the learner
                seed = random.SystemRandom().randrange(1, 10**6)
                self._spare[topic.name, name] = record(topic, seed, [name], mistakes=False)

    def fresh(self, topic: Topic, name: str) -> Recording | None:
        self.prepare_fresh(topic, name)
        return self._spare.pop((topic.name, name), None)

    def _version(self, topic: Topic) -> str:
        if topic.name not in self._versions:
            self._versions[topic.name] = files_version(topic)
        return self._versions[topic.name]

    def _read(self, topic: Topic, name: str) -> _Kept | None:
        if self._folder:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.msgpack.decode((self._folder / f"{topic.name}.{name}").read_bytes(), type=_Kept)
        return None


class Checker:
    """Verdicts on one state of the learner's code. Exercises are given as topic.name."""

    def __init__(self, bank: Bank, cases: Cases, runner: Runner) -> None:
        self.runner = runner
        self.notes = judge(bank, [], runner).notes
        self._bank = bank
        self._cases = cases
        self._results: dict[str, ExerciseResult] = {}
        self._order = ids(bank.select(runner.loaded.written))

    def check(self, selection: Mapping[str, Collection[str]]) -> Result:
        """The whole verdict. Its seed is one on which the first wrong answer fails."""
        results = [self.confirmed(exercise) for exercise in ids(selection)]
        wrong = [result for result in results if result.status != "passed" and self._is_written(result.id)]
        seed = self._cases.usual(*self._split(wrong[0].id)).seed if wrong else self._cases.seed
        return Result.of([self.shrunk(result) for result in results], seed, self.notes)

    def result(self, exercise: str) -> ExerciseResult:
        """The verdict on the usual cases."""
        if exercise not in self._results:
            result = self._judged(exercise)
            if failure_in(result) and self._calls_wrong_function(exercise):
                result = self._judged(exercise)
            if self._can_be_explained(result) and self._cases.add_mistakes(*self._split(exercise)):
                result = self._judged(exercise)
            self._results[exercise] = result
        return self._results[exercise]

    def confirmed(self, exercise: str) -> ExerciseResult:
        """The verdict, with a pass tried again on fresh cases. Those that expose a fault become the usual ones."""
        topic, name = self._split(exercise)
        fresh = self._cases.fresh(topic, name) if self.result(exercise).status == "passed" else None
        if fresh and self._judged(exercise, fresh).status != "passed":
            self._cases.keep(topic, fresh)
            del self._results[exercise]
        return self.result(exercise)

    def shrunk(self, result: ExerciseResult) -> ExerciseResult:
        """The same verdict with the smallest input that can be found."""
        failure = failure_in(result)
        if failure and self._can_be_explained(result):
            digits = sum(map(str.isdigit, "".join(text for call in failure.calls for text in call.arguments.values())))
            if digits > _TINY_DIGITS:
                smaller = self._judged(result.id, shrink=True)
                return replace(result, checks=smaller.checks) if smaller.status == result.status else result
        return result

    def _judged(self, exercise: str, recording: Recording | None = None, *, shrink: bool = False) -> ExerciseResult:
        topic, name = self._split(exercise)
        if not self._is_written(exercise):
            recording = Recording(topic.name, 0, {name: RecordedExercise(name, "", [], [])})
        known = [result for result in self._results.values() if result.id != exercise]
        recordings = [recording or self._cases.usual(topic, name)]
        return judge(self._bank, recordings, self.runner, known=known, shrink=shrink).exercises[0]

    def _calls_wrong_function(self, exercise: str) -> bool:
        """Judge the earlier exercises that this one calls, as a whole check would have by now."""
        unjudged = [other for other in self._order[: self._order.index(exercise)] if other not in self._results]
        if not unjudged or not self._is_written(exercise):
            return False
        topic, name = self._split(exercise)
        called = [self.result(other) for other in self.runner.reach(Reach(topic.name, name, unjudged))]
        return any(result.status != "passed" or result.carried for result in called)

    def _can_be_explained(self, result: ExerciseResult) -> bool:
        failure = failure_in(result)
        return bool(failure and failure.calls and failure.cause not in FINAL)

    def _is_written(self, exercise: str) -> bool:
        topic, _, name = exercise.partition(".")
        return name in self.runner.loaded.written.get(topic, ()) or len(self.runner.outline.readings(topic, name)) > 1

    def _split(self, exercise: str) -> tuple[Topic, str]:
        topic, _, name = exercise.partition(".")
        return self._bank.topic(topic), name


def ids(selection: Mapping[str, Collection[str]]) -> list[str]:
    return [f"{topic}.{name}" for topic, names in selection.items() for name in names]


def failure_in(result: ExerciseResult) -> Failure | None:
    check = result.first_failure
    return check.failure if check else None


def session_for(
    launcher: Launcher, bank: Bank, submission: Submission, topics: Collection[str], also_graded: Collection[str] = ()
) -> Session:
    """A worker with these topics loaded, and those of `also_graded` that they import."""
    imported = Outline(submission, {}).with_imports(topics)
    graded = [module for module in imported if module in topics or module in also_graded]
    exercises = {topic: bank.topic(topic).exercises for topic in graded}
    return Session(launcher, Outline(submission, exercises, bank.supplies(graded)))
