"""From the runs of an exercise's checks to its status, score and feedback."""

import hashlib
import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from .attempt import Attempt, failure_of
from .diagnosis import Diagnosis, Failures, failures_in, known_mistake
from .faults import Fault
from .replay import CheckRun, Described, faults_in, is_final
from .result import CheckResult, ExerciseResult, Failure, NamedMistake, Status
from .values import printable, show

_CASES_IN_A_BEHAVIOUR = 4
_RESERVED_SHARE = 0.25
_CORE_SHARE = 0.75


class Task(NamedTuple):
    """An exercise, as far as its verdict depends on it."""

    topic: str
    name: str
    points: float
    parameters: Sequence[str]
    checks: Sequence[Described]
    # The student's names whose definition failed.
    broken: Mapping[str, Fault]
    # The names of the parts of its answer.
    parts: Sequence[str] = ()


def unwritten(task: Task) -> ExerciseResult:
    """The result for a function that is missing, still a stub, or lost to an error where it is defined."""
    checks = [
        CheckResult(check.name, check.description, check.kind, "skipped", None, check.tier) for check in task.checks
    ]
    failure = _definition_failure(task, task.name)
    if failure:
        checks[0] = replace(checks[0], status="failed", failure=failure)
    return ExerciseResult(task.topic, task.name, "error" if failure else "not_attempted", 0, task.points, checks=checks)


def scored(task: Task, runs: list[CheckRun], known: Iterable[tuple[NamedMistake, Failures]]) -> ExerciseResult:
    problems = [failed.problem for run in runs for failed in run.failed.values()]
    if problems and not any(run.passed for run in runs) and all(_is_own_stub(each, task.name) for each in problems):
        return unwritten(task)
    checks = [_check_result(task, run) for run in runs]
    result = ExerciseResult(task.topic, task.name, "passed", task.points, task.points, checks=checks)
    if not problems:
        return result
    failures = failures_in(runs)
    # Nothing counts without a passed pin, or with a broken rule.
    has_evidence = any(run.passed and (run.check.kind, run.check.tier) == ("pin", "core") for run in runs)
    earns = has_evidence and not any(fault.cause == "rule" for fault in faults_in(runs))
    result = replace(
        result,
        status=_status(result),
        score=partial_credit(task.points, checks) if earns else 0.0,
        behaviour=_behaviour(failures),
    )
    diagnosis = None if is_final(problems[-1]) else known_mistake(runs, failures, list(known))
    return diagnosed(result, task, runs, diagnosis)


def diagnosed(result: ExerciseResult, task: Task, runs: list[CheckRun], found: Diagnosis | None) -> ExerciseResult:
    """The same score with the mistake named, and shown on inputs where it is the cause."""
    if found is None:
        return result
    checks = [
        check if run.failed.keys() <= found.cases else _check_result(task, run, found.cases)
        for run, check in zip(runs, result.checks)
    ]
    others = sum(case not in found.cases for run in runs for case in run.failed)
    result = replace(result, mistake=found.mistake, checks=checks, has_second_fault=others > 0)
    return replace(result, status=_status(result))


def partial_credit(points: float, checks: Sequence[CheckResult]) -> float:
    """An answer that is right on ordinary inputs beats any that is not. Rounding is down, so only a pass earns all."""
    core, edges = ([check.status == "passed" for check in checks if check.tier == tier] for tier in ("core", "edge"))
    share = sum(core) / len(core)
    if edges:
        share = _CORE_SHARE * share + (1 - _CORE_SHARE) * all(core) * sum(edges) / len(edges)
    return math.floor(100 * points * share + 1e-9) / 100


def _status(result: ExerciseResult) -> Status:
    check = result.first_failure
    assert check and check.failure
    cause = check.failure.cause
    return "timeout" if cause == "timeout" else "failed" if cause in ("wrong", "rule") else "error"


def _is_own_stub(problem: object, exercise: str) -> bool:
    return isinstance(problem, Fault) and problem.cause == "unwritten" and problem.missing == exercise


def _check_result(task: Task, run: CheckRun, explained: Container[int] | None = None) -> CheckResult:
    check = run.check
    if not run.failed:
        return CheckResult(
            check.name, check.description, check.kind, "passed" if run.finished else "skipped", None, check.tier
        )

    def oddness(case: int) -> tuple[bool, bool]:
        return explained is not None and case not in explained, check.kind != "public" and case in run.fixed

    last = max(run.failed)
    # A fixed input can be shown in full, where one that is held in reserve cannot.
    showable = [case for case in run.failed if case not in _reserved(run) or check.kind == "public"] or run.failed
    shown = last if is_final(run.failed[last].problem) else min(showable, key=oddness)
    failure = _failure(task, run.failed[shown])
    failure = replace(failure, safe_to_show=_safe_to_show(run, shown), is_corner=any(oddness(shown)))
    return CheckResult(check.name, check.description, check.kind, "failed", failure, check.tier)


def _safe_to_show(run: CheckRun, shown: int) -> Literal["all", "input", "nothing"]:
    """A check passes only as a whole. So an expected value is safe while one that is never shown is missed too."""
    if run.check.kind == "public":
        return "all"
    if shown == run.numbers[-1] and len(run.numbers) > 1:
        return "nothing"
    reserved = _reserved(run)
    is_covered = shown not in reserved and max(run.failed) in reserved
    return "all" if is_covered or isinstance(run.failed[shown].problem, Fault) else "input"


def _reserved(run: CheckRun) -> range:
    return run.numbers[-math.ceil(len(run.numbers) * _RESERVED_SHARE) :]


def _failure(task: Task, failed: Attempt) -> Failure:
    if isinstance(failed.problem, Fault) and (failure := _definition_failure(task, failed.problem.missing)):
        return failure
    failure = failure_of(failed, task.name, task.parameters, task.parts)
    return replace(failure, calls=[replace(call, printed=printable(call.printed[:1000])) for call in failure.calls])


def _definition_failure(task: Task, name: str) -> Failure | None:
    fault = task.broken.get(name)
    if fault is None:
        return None
    # This was found while loading, before any hidden input was sent, so the summary can say it all.
    message = f"`{printable(name)}` could not be defined. {fault.message}"
    return Failure("syntax" if fault.cause == "syntax" else "exception", message, message, [], fault.lines)


def _behaviour(failures: Failures) -> str:
    largest_cases = list(failures)[-_CASES_IN_A_BEHAVIOUR:]
    shown = list(failures), [show(failures[case][0]) for case in largest_cases]
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
