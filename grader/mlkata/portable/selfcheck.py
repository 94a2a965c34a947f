"""The handout's `self_check`: the public checks, run in the student's own kernel."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from .attempt import Arguments, Attempt, attempt, failure_of
from .calling import Printout, Reply, call, quietly, refuse_input, seed_generators
from .diagnosis import Failures, name_mistake, outcomes
from .expect import Mismatch, expect_close
from .faults import FINAL, Fault
from .result import CheckResult, ExerciseResult, NamedMistake
from .rules import Namespace, allowed_packages_only, banning
from .values import as_code, plain
from .wording import feedback, headline

# The name of a reference function, its arguments and its value.
ReferenceCall = tuple[str, Arguments, Any]
# Inputs, and what the check asks of the reference about them.
Case = tuple[Arguments, list[ReferenceCall]]

_NOT_THE_GRADER = (
    "No points were given: a self-check cannot grade. "
    "nbgrader ran this notebook without mlkata's engine, so check the course's nbgrader_config.py."
)


class PublicExercise(NamedTuple):
    parameters: list[str]
    banned: list[str]
    # Each check's name, description, source and cases.
    checks: list[tuple[str, str, str, list[Case]]]
    # Each known mistake's id, explanation and failures.
    mistakes: list[tuple[str, str, Failures]]


class NotPassed(Exception):
    """`nbgrader validate` shows a cell's error and nothing else, so there the feedback is one."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class OutOfTime(BaseException):
    pass


class SelfCheck:
    def __init__(self, namespace: Namespace, exercises: dict[str, dict[str, Any]], call_seconds: float) -> None:
        self._namespace = namespace
        self._exercises = {name: PublicExercise(**fields) for name, fields in exercises.items()}
        self._call_seconds = call_seconds

    def __call__(self, name: str, points: float = 1) -> float:
        """Try an exercise on its public examples. Returns `points` if all pass, else 0. It is not the grade."""
        # nbgrader gives full marks for any result but a builtin float.
        stage = os.environ.get("NBGRADER_EXECUTION")
        if stage == "autograde":  # public examples can be memorised, so they must never decide a grade
            print(_NOT_THE_GRADER)
            return 0.0
        result = self.result(name)
        if result.status != "passed" and stage == "validate":
            raise NotPassed(_report(result))
        print(_report(result))
        return float(points) if result.status == "passed" else 0.0

    def result(self, name: str) -> ExerciseResult:
        if name not in self._exercises:
            raise ValueError(f"There is no exercise called {name!r}. Choose from: {', '.join(self._exercises)}.")
        exercise = self._exercises[name]
        unwritten = ExerciseResult("", name, "not_attempted", 0, 0)
        if not callable(self._namespace.get(name)):
            return replace(unwritten, notes=[f"`{name}` is not defined. Run the cell above first."])
        failed = dict(self._failed_cases(name))
        problems = [tried.problem for _, tried in failed.values()]
        if problems and all(isinstance(p, Fault) and (p.cause, p.missing) == ("unwritten", name) for p in problems):
            return unwritten
        shown = {}
        for description, tried in failed.values():
            if description not in shown or _is_final(tried):
                shown[description] = failure_of(tried, name, exercise.parameters)
        known = [(NamedMistake(id, explanation), failures) for id, explanation, failures in exercise.mistakes]
        return replace(
            unwritten,
            status="failed" if failed else "passed",
            checks=[CheckResult("", text, "public", "failed", failure) for text, failure in shown.items()],
            mistake=name_mistake({number: outcomes(tried) for number, (_, tried) in failed.items()}, known),
        )

    def _failed_cases(self, name: str) -> list[tuple[int, tuple[str, Attempt]]]:
        exercise, printout, failed = self._exercises[name], Printout(), []
        cases = [
            (function, description, case)
            for check, description, source, own_cases in exercise.checks
            for function in [_compiled(check, source)]
            for case in own_cases
        ]
        with (
            quietly(printout),
            allowed_packages_only(self._namespace),
            as_when_graded(self._namespace),
            banning(exercise.banned, self._is_students),
        ):
            ask = partial(self._ask, self._namespace[name], printout)
            for number, (function, description, (inputs, reference_calls)) in enumerate(cases):
                seed_generators(number)
                tried = attempt(function, name, inputs, ask, _Reference(reference_calls))
                if tried.problem:
                    failed.append((number, (description, tried)))
                if _is_final(tried):
                    break
        return failed

    def _ask(self, function: Callable[..., Any], printout: Printout, arguments: Arguments) -> Reply:
        reply = call(time_limited(function, self._call_seconds), plain(arguments), printout, self._is_students)
        fault = reply.fault
        if fault is None:
            return reply
        if fault.exception == OutOfTime.__name__:
            fault = Fault("timeout", f"one call took more than {self._call_seconds:g} s of CPU time", fault.lines)
        # A kernel calls a cell by the name of a temporary file.
        return reply._replace(fault=replace(fault, lines=[replace(line, place="your cell") for line in fault.lines]))

    def _is_students(self, frame: FrameType) -> bool:
        return frame.f_globals is self._namespace


class _Reference:
    """Answers from the recorded values. Arguments that a check computes may round differently here."""

    def __init__(self, calls: list[ReferenceCall]) -> None:
        self._calls = calls

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def function(*arguments: Any) -> Any:
            arguments = plain(arguments)
            for called, recorded, value in self._calls:
                if called == name and _are_alike(arguments, recorded):
                    return value
            raise LookupError(f"This handout lacks a value of {name}. That is no fault of yours: tell your instructor.")

        return function


def _are_alike(ours: Arguments, recorded: Arguments) -> bool:
    try:
        expect_close(ours, recorded, rtol=1e-9, atol=1e-12)
    except Mismatch:
        return as_code(ours) == as_code(recorded)  # nan is close to nothing
    return True


def _compiled(name: str, source: str) -> Callable[..., None]:
    helpers = sys.modules[Mismatch.__module__]
    scope: Namespace = {"np": np} | {helper: getattr(helpers, helper) for helper in helpers.__all__}
    exec(source, scope)
    check: Callable[..., None] = scope[name]
    return check


def _is_final(tried: Attempt) -> bool:
    return isinstance(tried.problem, Fault) and tried.problem.cause in FINAL


def time_limited(function: Callable[..., Any], seconds: float) -> Callable[..., Any]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return function

    def interrupt(*details: object) -> None:
        raise OutOfTime

    def limited(*arguments: Any) -> Any:
        before = signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            return function(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, before)

    return limited


@contextmanager
def as_when_graded(namespace: Namespace) -> Iterator[None]:
    """In a kernel, `exit()` would end the session and `input()` would wait for ever."""
    stand_ins = {"input": refuse_input, "exit": sys.exit, "quit": sys.exit}
    hidden = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            namespace.pop(name, None)
        namespace.update(hidden)


def _report(result: ExerciseResult) -> str:
    if result.status == "passed":
        return f"✓ {result.name} passes the public examples. Hidden checks decide your grade."
    return f"{'·' if result.status == 'not_attempted' else '✗'} {result.name}   {feedback_text(result)}"


def feedback_text(result: ExerciseResult) -> str:
    """The headline and the feedback below it, as plain text."""
    lines = [headline(result)]
    for row in feedback(result):
        gap = "\n" if "\n" in row.text else " " if row.label.endswith((":", "returned", "but")) else "   "
        lines.append(f"    {row.label}" + f"{gap}{row.text}".replace("\n", "\n      "))
    return "\n".join(lines)
