"""From the runs of an exercise's checks to its status, score and feedback."""

import math
from dataclasses import replace

from mlkata.bank import Topic
from mlkata.judge.recorded import RecordedExercise
from mlkata.judge.replay import CheckRun, failures_in, is_final
from mlkata.judge.runners import Runner, with_source
from mlkata.judge.versions import digest
from mlkata.portable.attempt import Attempt, failure_of
from mlkata.portable.diagnosis import Failures, name_mistake
from mlkata.portable.faults import Fault
from mlkata.portable.result import CheckResult, ExerciseResult, Failure, Status
from mlkata.portable.values import printable, show

_CASES_IN_A_BEHAVIOUR = 4


def unwritten(topic: Topic, exercise: str, runner: Runner) -> ExerciseResult:
    """The result for a function that is missing, still a stub, or lost to an error where it is defined."""
    checks = [CheckResult(check.name, check.description, check.kind, "skipped") for check in topic.checks[exercise]]
    failure = _definition_failure(topic, exercise, runner)
    if failure:
        checks[0] = replace(checks[0], status="failed", failure=failure)
    status: Status = "error" if failure else "not_attempted"
    return ExerciseResult(topic.name, exercise, status, 0, topic.exercises[exercise].points, checks=checks)


def scored(topic: Topic, recorded: RecordedExercise, runs: list[CheckRun], runner: Runner) -> ExerciseResult:
    name, points = recorded.name, topic.exercises[recorded.name].points
    problems = [failed.problem for run in runs for failed in run.failed.values()]
    if not any(run.passed for run in runs) and all(_is_own_stub(problem, name) for problem in problems):
        return unwritten(topic, name, runner)
    checks = [_check_result(topic, run, runner) for run in runs]
    if not problems:
        return ExerciseResult(topic.name, name, "passed", points, points, checks=checks)
    failures = failures_in(runs)
    known = [(mistake.named, mistake.failures) for mistake in recorded.mistakes]
    result = ExerciseResult(topic.name, name, "failed", points * _share(runs), points, checks=checks)
    return replace(
        result,
        status=_status(result),
        score=math.floor(100 * result.score + 1e-9) / 100,
        mistake=None if is_final(problems[-1]) else name_mistake(failures, known),
        behaviour=_behaviour(failures),
    )


def _share(runs: list[CheckRun]) -> float:
    """Checks weigh the same, but nothing counts without a passed pin or with a broken rule."""
    faults = [failed.problem for run in runs for failed in run.failed.values() if isinstance(failed.problem, Fault)]
    has_evidence = any(run.passed and run.check.kind == "pin" for run in runs)
    if not has_evidence or any(fault.cause == "rule" for fault in faults):
        return 0
    return sum(run.passed for run in runs) / len(runs)


def _status(result: ExerciseResult) -> Status:
    check = result.first_failure
    assert check and check.failure
    cause = check.failure.cause
    return "timeout" if cause == "timeout" else "failed" if cause in ("wrong", "rule") else "error"


def _is_own_stub(problem: object, exercise: str) -> bool:
    return isinstance(problem, Fault) and problem.cause == "unwritten" and problem.missing == exercise


def _check_result(topic: Topic, run: CheckRun, runner: Runner) -> CheckResult:
    check = run.check
    if not run.failed:
        return CheckResult(check.name, check.description, check.kind, "passed" if run.finished else "skipped")
    first, *_, last = [*run.failed.values()] * 2
    failure = _failure(topic, check.exercise, last if is_final(last.problem) else first, runner)
    return CheckResult(check.name, check.description, check.kind, "failed", failure)


def _failure(topic: Topic, exercise: str, failed: Attempt, runner: Runner) -> Failure:
    if isinstance(failed.problem, Fault):
        if failure := _definition_failure(topic, failed.problem.missing, runner):
            return failure
        failed = failed._replace(problem=with_source(failed.problem, runner.submission))
    failure = failure_of(failed, exercise, topic.parameters(exercise))
    return replace(failure, calls=[replace(call, printed=printable(call.printed[:1000])) for call in failure.calls])


def _definition_failure(topic: Topic, name: str, runner: Runner) -> Failure | None:
    fault = runner.loaded.broken.get(topic.name, {}).get(name)
    if fault is None:
        return None
    fault = with_source(fault, runner.submission)
    # This was found while loading, before any hidden input was sent, so the summary can say it all.
    message = f"`{printable(name)}` could not be defined. {fault.message}"
    return Failure("syntax" if fault.cause == "syntax" else "exception", message, message, [], fault.lines)


def _behaviour(failures: Failures) -> str:
    largest_cases = list(failures)[-_CASES_IN_A_BEHAVIOUR:]
    return digest(list(failures), [show(failures[case][0]) for case in largest_cases])
