"""Grading a submission against recorded cases."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from mlkata.bank import Bank, Topic
from mlkata.judge.experiments import Experiments
from mlkata.judge.recorded import RecordedExercise, Recording
from mlkata.judge.replay import Replay
from mlkata.judge.runners import Runner
from mlkata.judge.shrinking import shrunk
from mlkata.judge.standins import StandIns
from mlkata.portable.attempt import failure_of
from mlkata.portable.explaining import lacks_explanation
from mlkata.portable.faults import SLOW_OR_ENDLESS, Fault
from mlkata.portable.replay import CheckRun, faults_in
from mlkata.portable.result import CheckResult, ExerciseResult, Result, Status
from mlkata.portable.scoring import Task, diagnosed, scored, unwritten
from mlkata.portable.values import printable
from mlkata.submission import Reading
from mlkata.wire import Reach

_MOST_REMARKS = 4
_CHANGED_ARGUMENTS = "Your function changes an array that it is given. That costs nothing here, but copy it first."
_CHANGED_AND_WRONG = (
    "Your function changes an array that it is given. Copy it first, as floats: "
    "an array of integers drops the fractions that are written into it."
)
_MAY_BE_ENDLESS = re.compile(r"\b(while|itertools|count|cycle|repeat|iter)\b(?<!\.count)(?<!\.repeat)")
_TOO_SLOW = "It has no `while` loop, so it is most likely just too slow. Try fewer candidates or steps, or use arrays."


def judge(
    bank: Bank,
    recordings: Sequence[Recording],
    runner: Runner,
    *,
    known: Iterable[ExerciseResult] = (),
    carry: bool = True,
    shrink: bool = False,
) -> Result:
    """Grade every recorded exercise, in order.

    `known` holds results that still stand, so those exercises are not run again. With `carry`, one mistake
    costs once: an exercise that calls a wrong earlier function is tried again with the reference answering
    those calls. With `shrink`, live Hypothesis looks for a smaller counterexample than the recorded ones.
    """
    results = {result.id: result for result in known}
    keys, trials = [], {}
    for recording in recordings:
        topic = bank.topic(recording.topic)
        for name, recorded in recording.exercises.items():
            key = f"{topic.name}.{name}"
            if key not in results:
                earlier = [results[other] for other in _earlier(topic, name) if carry and other in results]
                # One that passed only with a stand-in is still wrong for whatever calls it.
                wrong = {other.id: other.status for other in earlier if other.status != "passed" or other.carried}
                drafted = [other.id for other in earlier if other.id not in wrong and _has_drafts(other, runner)]
                trials[key] = _Trial(bank, topic, recorded, wrong, drafted, recording.seed if shrink else None)
                result = trials[key].best(runner)
                results[key] = replace(result, to_fix=_to_fix(result, results))
            keys.append(key)
    # Experiments call the student's code again, so they wait until every verdict is in.
    graded = [trials[key].explained(results[key], runner) if key in trials else results[key] for key in keys]
    notes = [printable(note[:500]) for note in runner.loaded.notes[:20]]
    return Result.of(graded, recordings[0].seed if recordings else 0, notes)


def _earlier(topic: Topic, exercise: str) -> list[str]:
    """What an answer may fairly build on: the topic's earlier exercises, and their declared prerequisites."""
    names = list(topic.exercises)
    before = names[: names.index(exercise)]
    required = [other for name in [*before, exercise] for other in topic.prerequisites(name)]
    return list(dict.fromkeys([f"{topic.name}.{name}" for name in before] + required))


def _to_fix(result: ExerciseResult, results: dict[str, ExerciseResult]) -> list[str]:
    found = []
    for key in result.carried:
        other = results[key]
        found += other.to_fix + [key] * (other.status != "passed" or not other.to_fix)
    return list(dict.fromkeys(found))


def _has_drafts(result: ExerciseResult, runner: Runner) -> bool:
    outline = runner.outline
    return result.topic in outline.exercises and len(outline.readings(result.topic, result.name)) > 1


class _Unexplained(NamedTuple):
    """A replay that no known mistake accounts for."""

    checks: list[CheckResult]
    task: Task
    runs: list[CheckRun]
    # What gave its answers, unless stand-ins took part.
    runner: Runner | None


@dataclass(frozen=True)
class _Trial:
    """One exercise of one submission."""

    bank: Bank
    topic: Topic
    recorded: RecordedExercise
    # The earlier exercises that the reference may stand in for.
    wrong: dict[str, Status]
    # And those that passed in one reading of several, since this exercise may be left with a wrong draft of them.
    drafted: list[str]
    shrink_seed: int | None
    _unexplained: list[_Unexplained] = field(default_factory=list)

    def explained(self, result: ExerciseResult, runner: Runner) -> ExerciseResult:
        """The same score, with what experiments can say about a wrong answer that has no name yet."""
        if result.status == "timeout" and not any(_MAY_BE_ENDLESS.search(each.text) for each in result.code):
            return replace(result, checks=[_merely_slow(check) for check in result.checks])
        for checks, task, runs, own in self._unexplained:
            if checks is result.checks:
                in_order = sorted(result.code, key=lambda each: each.first_line)
                # The workers of other readings have ended by now.
                experiments = Experiments(self.topic, self.recorded, task, runs, runner if own is runner else None)
                return diagnosed(result, task, runs, experiments.diagnosis("\n".join(each.text for each in in_order)))
        return result

    def best(self, runner: Runner) -> ExerciseResult:
        """The result of the best reading. Of equally good ones, it is the one that the student likeliest saw."""
        outline = runner.outline
        readings = outline.readings(self.topic.name, self.recorded.name)
        tried: list[tuple[ExerciseResult, Reading]] = []
        for reading in sorted(readings, key=lambda each: not each.is_whole):  # that one is loaded already
            with nullcontext(runner) if reading.is_whole else closing(runner.sibling(outline, reading)) as own:
                tried.append((self._in_reading(own, reading), reading))
            if tried[-1][0].status == "passed" and not tried[-1][0].carried:
                break
        result, reading = max(tried, key=lambda pair: (*_merit(pair[0]), -readings.index(pair[1])))
        is_passed = result.status == "passed"
        return replace(
            result,
            notes=[
                *map(printable, islice(outline.remarks(reading, is_passed=is_passed), _MOST_REMARKS)),
                *result.notes,
            ],
            code=outline.excerpts(reading),
            doubt="" if is_passed else next((each.doubt for each, _ in tried if each.doubt), ""),
        )

    def _in_reading(self, runner: Runner, reading: Reading) -> ExerciseResult:
        name = self.recorded.name
        if name in runner.loaded.written.get(self.topic.name, ()):
            result = self._with_stand_ins_if_better(runner, reading)
        else:
            result = unwritten(self._task(runner))
        lost = [pair for own in runner.loaded.broken.values() for pair in own.items() if pair[1].version_gap]
        missed = [fault for lost_name, fault in lost if runner.outline.may_use(reading, lost_name)]
        return replace(result, doubt=result.doubt or _version_doubt(missed))

    def _with_stand_ins_if_better(self, runner: Runner, reading: Reading) -> ExerciseResult:
        suspects = [*self.wrong, *self.drafted]
        called = runner.reach(Reach(self.topic.name, self.recorded.name, suspects)) if suspects else []
        # Waiting once more for a loop that is known to be endless could not improve on a pass.
        is_endless = any(self.wrong.get(each) == "timeout" for each in called)
        carried = self._carried(runner, reading, called) if is_endless else None
        if carried and carried.status == "passed":
            return carried
        result = self._replayed(runner, Replay(self.topic, self.recorded.name, runner))
        if result.status == "passed" or not called:
            return result
        carried = carried or self._carried(runner, reading, called)
        # For the same score, the stand-in's run is the one that shows this exercise's own mistake.
        is_clearer = carried.status == "failed" and any(each in self.wrong for each in carried.carried)
        is_better = carried.carried and (carried.score, is_clearer) > (result.score, False)
        return replace(carried, doubt=carried.doubt or result.doubt) if is_better else result

    def _carried(self, runner: Runner, reading: Reading, called: list[str]) -> ExerciseResult:
        replaced = {each: self.bank.topic(each.partition(".")[0]).parameters(each.partition(".")[2]) for each in called}
        # A cache would still hold what the wrong function gave.
        with (
            closing(runner.sibling(runner.outline, reading)) if reading.keeps_state else nullcontext(runner) as own,
            closing(StandIns(self.bank, own, called)) as stand_ins,
        ):
            result = self._replayed(own, Replay(self.topic, self.recorded.name, own, replaced, stand_ins.answer))
        return replace(result, carried=list(stand_ins.used))

    def _replayed(self, runner: Runner, replay: Replay) -> ExerciseResult:
        task, runs = self._task(runner), replay.all_checks(self.recorded)
        result = scored(task, runs, ((mistake.named, mistake.failures) for mistake in self.recorded.mistakes))
        if lacks_explanation(result):
            self._unexplained.append(_Unexplained(result.checks, task, runs, runner if replay.is_own_work else None))
        if self.shrink_seed is not None:
            result = self._shrunk(self.explained(result, runner), task, runs, replay, self.shrink_seed)
        note = _CHANGED_ARGUMENTS if result.status == "passed" else _CHANGED_AND_WRONG
        notes = [note] if replay.changed_arguments else []
        return replace(result, notes=notes, doubt=_version_doubt(faults_in(runs)))

    def _shrunk(
        self, result: ExerciseResult, task: Task, runs: list[CheckRun], replay: Replay, seed: int
    ) -> ExerciseResult:
        """Only the example changes: the verdict and the diagnosis stay those of the recorded cases."""
        shown = result.first_failure
        # Where there are two faults, the smallest inputs tend to show the one in the corner.
        if result.has_second_fault or not (shown and shown.failure and shown.failure.calls):
            return result
        index = result.checks.index(shown)
        run, code = runs[index], [call.code for call in shown.failure.calls]
        check = next(each for each in self.topic.checks[task.name] if each.name == shown.name)
        for failed in run.failed.values():
            if [call.code for call in failure_of(failed, task.name, ()).calls] == code:
                with self.topic.supplies.at_hand():
                    tried = shrunk(replay, check, failed, seed)
                smaller = failure_of(tried, task.name, task.parameters, task.parts)
                failure = replace(smaller, safe_to_show=shown.failure.safe_to_show, is_corner=shown.failure.is_corner)
                checks = [replace(shown, failure=failure) if each is shown else each for each in result.checks]
                return result if tried is failed else replace(result, checks=checks)
        return result

    def _task(self, runner: Runner) -> Task:
        topic, name = self.topic, self.recorded.name
        # What failed in the topic's own file comes last, so it wins over a helper module's name.
        modules = sorted(runner.loaded.broken.items(), key=lambda item: item[0] == topic.name)
        graded = runner.loaded.written.keys() - {topic.name}
        broken = {key: fault for module, own in modules if module not in graded for key, fault in own.items()}
        points, checks = topic.exercises[name].points, topic.checks[name]
        return Task(topic.name, name, points, topic.parameters(name), checks, broken, topic.parts(name))


def _merely_slow(check: CheckResult) -> CheckResult:
    failure = check.failure
    if failure is None or failure.cause != "timeout":
        return check
    return replace(check, failure=replace(failure, message=failure.message.replace(SLOW_OR_ENDLESS, _TOO_SLOW)))


def _merit(result: ExerciseResult) -> tuple[float, bool, bool]:
    return result.score, result.status == "passed" and not result.carried, result.status != "not_attempted"


def _version_doubt(faults: list[Fault]) -> str:
    """A line that also fails in a way that every version would is wrong whatever the version."""
    surely_wrong = {fault.lines[-1] for fault in faults if fault.lines and not fault.version_gap}
    for fault in faults:
        if fault.version_gap and surely_wrong.isdisjoint(fault.lines[-1:]):
            return f"This may be right on another version of Python or NumPy. {printable(fault.version_gap[:300])}"
    return ""
