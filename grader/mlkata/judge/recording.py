"""Recording an exercise: its cases, the reference's values, and how each known mistake fails."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from mlkata.authoring.checks import Check
from mlkata.bank import Topic
from mlkata.bank.mistakes import Mistake
from mlkata.errors import BankError
from mlkata.judge.cases import draw_cases
from mlkata.judge.recorded import Case, RecordedCheck, RecordedExercise, RecordedMistake, Recording
from mlkata.judge.replay import Reference, Replay
from mlkata.judge.runners import InProcess
from mlkata.judge.versions import check_version, exercise_version
from mlkata.portable.attempt import Arguments, attempt, failure_of
from mlkata.portable.bans import python_function
from mlkata.portable.calling import Reply
from mlkata.portable.diagnosis import failures_in
from mlkata.portable.replay import CheckRun
from mlkata.portable.values import plain
from mlkata.submission.supplies import NO_SUPPLIES, Supplies
from mlkata.wire import pack


def record(
    topic: Topic,
    seed: int,
    exercises: Iterable[str] | None = None,
    *,
    previous: Recording | None = None,
    mistakes: bool = True,
) -> Recording:
    """Record a topic or some of its exercises. Checks that have not changed since `previous` keep their cases."""
    kept = previous.exercises if previous else {}
    recorded = {
        name: record_exercise(topic, name, seed, previous=kept.get(name), mistakes=mistakes)
        for name in (topic.exercises if exercises is None else exercises)
    }
    return Recording(topic.name, seed, recorded)


def record_exercise(
    topic: Topic, exercise: str, seed: int, *, previous: RecordedExercise | None = None, mistakes: bool = True
) -> RecordedExercise:
    _require_gradable(topic, exercise)
    version = exercise_version(topic, exercise)
    if previous and previous.version == version:
        return previous
    kept = {check.version: check for check in previous.checks} if previous else {}
    checks = [
        kept.get(check_version(topic, check)) or _record_check(topic, check, seed) for check in topic.checks[exercise]
    ]
    recorded = RecordedExercise(exercise, version, [check for check in checks if check.cases], [])
    solution = trusted(topic.name, topic.solution, topic.supplies)
    runs = Replay(topic, exercise, solution).all_checks(recorded, keep_reference=True)
    _require_passed(topic, exercise, seed, runs)
    if mistakes:
        recorded.mistakes = [_record_mistake(topic, m, recorded) for m in topic.mistakes if m.exercise == exercise]
    return recorded


@lru_cache(maxsize=256)
def trusted(topic: str, source: str, supplies: Supplies = NO_SUPPLIES) -> InProcess:
    """A module of the bank's own, loaded once."""
    return InProcess.trusted(topic, source, supplies)


def _require_gradable(topic: Topic, exercise: str) -> None:
    if not any((check.kind, check.tier) == ("pin", "core") for check in topic.checks[exercise]):
        kinds = f", or give the contract a kind for each of: {', '.join(topic.parameters(exercise))}"
        raise BankError(
            f"{topic.name}.{exercise} has no pinning check, so no answer could earn a point. "
            f"Write one{kinds * (exercise not in topic.classes)}."
        )
    for shortcut in topic.exercises[exercise].banned:
        try:
            python_function(shortcut)
        except (ImportError, AttributeError, TypeError) as error:
            raise BankError(f"{topic.name}.{exercise} cannot ban {shortcut}: {error}") from error


def _record_check(topic: Topic, check: Check, seed: int) -> RecordedCheck:
    try:
        with topic.supplies.at_hand():
            cases = [Case(inputs, [], []) for inputs in draw_cases(check, seed)]
    except Exception as error:
        raise BankError(
            f"Drawing cases for {topic.name}.{check.name} broke: {topic.importer.located(error)}"
        ) from error
    # A contract offers every edge to every exercise, and some have no fair case.
    if not cases and not check.phrase:
        raise BankError(f"{topic.name}.{check.name} has no cases: every drawn problem was rejected.")
    for case in cases:
        case.calls = _independent_calls(topic, check, case)
    return RecordedCheck(check.name, check_version(topic, check), cases)


class _Unknown:
    """An answer that cannot be looked at: the check stops as soon as it tries."""

    def __bool__(self) -> bool:
        raise TypeError


def _independent_calls(topic: Topic, check: Check, case: Case) -> list[bytes]:
    """The calls that a check makes before it uses any answer. Later ones could give an answer away."""
    calls = []

    def ask(arguments: Arguments) -> Reply:
        calls.append(pack(plain(arguments)))
        return Reply(_Unknown())

    with suppress(Exception), np.errstate(all="ignore"):
        attempt(check.function, check.exercise, case.inputs, ask, Reference(topic, case, keep=True))
    return calls


def _require_passed(topic: Topic, exercise: str, seed: int, runs: list[CheckRun]) -> None:
    for run in runs:
        for failed in run.failed.values():
            failure = failure_of(failed, exercise, topic.parameters(exercise))
            calls = "".join(f"\n  {call.code}\n  returned {call.returned}" for call in failure.calls)
            raise BankError(
                f"The solution fails {topic.name}.{run.check.name} with seed {seed}: {failure.message}{calls}"
            )


def _record_mistake(topic: Topic, mistake: Mistake, recorded: RecordedExercise) -> RecordedMistake:
    runner = trusted(topic.name, mistake.applied_to(topic.solution), topic.supplies)
    failures = failures_in(Replay(topic, mistake.exercise, runner).all_checks(recorded))
    return RecordedMistake(mistake.named, {case: pack(outcomes) for case, outcomes in failures.items()})
