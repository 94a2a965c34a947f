"""Grading a submission against recorded cases."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache

from mlkata.bank import Bank, Topic
from mlkata.judge.recorded import RecordedExercise, Recording
from mlkata.judge.replay import Replay
from mlkata.judge.runners import Runner
from mlkata.judge.scoring import scored, unwritten
from mlkata.judge.shrinking import shrunk
from mlkata.judge.standins import StandIns
from mlkata.portable.result import ExerciseResult, Result, Status
from mlkata.portable.values import printable
from mlkata.wire import Reach

_CHANGED_ARGUMENTS = "Your function changes an array that it is given. That costs nothing here, but copy it first."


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
    graded = []
    for recording in recordings:
        topic = bank.topic(recording.topic)
        for name, recorded in recording.exercises.items():
            key = f"{topic.name}.{name}"
            if key not in results:
                earlier = [results[other] for other in _earlier(topic, name) if carry and other in results]
                # One that passed only with a stand-in is still wrong for whatever calls it.
                wrong = {other.id: other.status for other in earlier if other.status != "passed" or other.carried}
                results[key] = _judge_exercise(bank, topic, recorded, runner, wrong, recording.seed if shrink else None)
            graded.append(results[key])
    notes = [printable(note[:500]) for note in runner.loaded.notes[:20]]
    return Result.of(graded, recordings[0].seed if recordings else 0, notes)


def _earlier(topic: Topic, exercise: str) -> list[str]:
    """What an answer may fairly build on: the topic's earlier exercises, and their declared prerequisites."""
    names = list(topic.exercises)
    before = names[: names.index(exercise)]
    required = [other for name in [*before, exercise] for other in topic.prerequisites(name)]
    return list(dict.fromkeys([f"{topic.name}.{name}" for name in before] + required))


def _judge_exercise(
    bank: Bank, topic: Topic, recorded: RecordedExercise, runner: Runner, wrong: dict[str, Status], seed: int | None
) -> ExerciseResult:
    """`wrong` holds the earlier exercises that the reference may stand in for, and `seed` is for shrinking."""
    name = recorded.name
    if name not in runner.loaded.written.get(topic.name, ()):
        return unwritten(topic, name, runner)
    called = runner.reach(Reach(topic.name, name, list(wrong))) if wrong else []

    @cache
    def carried() -> ExerciseResult:
        with closing(StandIns(bank, runner, called)) as stand_ins:
            result = _replayed(topic, recorded, runner, Replay(topic, name, runner, called, stand_ins.answer), seed)
        return replace(result, carried=list(stand_ins.used))

    # Waiting once more for a loop that is known to be endless could not improve on a pass.
    if any(wrong[other] == "timeout" for other in called) and carried().status == "passed":
        return carried()
    result = _replayed(topic, recorded, runner, Replay(topic, name, runner), seed)
    if result.status == "passed" or not called or not carried().carried:
        return result
    # For the same score, the stand-in's run is the one that shows this exercise's own mistake.
    is_better = (carried().score, carried().status == "failed") > (result.score, False)
    return carried() if is_better else result


def _replayed(
    topic: Topic, recorded: RecordedExercise, runner: Runner, replay: Replay, shrink_seed: int | None
) -> ExerciseResult:
    runs = replay.all_checks(recorded)
    result = scored(topic, recorded, runs, runner)
    shown = result.first_failure
    if shrink_seed is not None and shown and shown.failure and shown.failure.calls:
        run = next(run for run in runs if run.check.name == shown.name)
        case, failed = next(iter(run.failed.items()))
        run.failed[case] = shrunk(replay, run.check, failed, shrink_seed)
        # Only the example changes: the verdict and the diagnosis stay those of the recorded cases.
        result = replace(result, checks=scored(topic, recorded, runs, runner).checks)
    return replace(result, notes=[_CHANGED_ARGUMENTS]) if replay.changed_arguments else result
