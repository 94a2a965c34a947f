"""The handout's `self_check`: the public checks, run in the student's own kernel."""

import itertools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .attempt import Arguments, Attempt, attempt
from .calling import Reply
from .diagnosis import Failures
from .expect import Mismatch, expect_close
from .explaining import explain, lacks_explanation
from .reach import reachable
from .replay import replay
from .result import CheckKind, ExerciseResult, NamedMistake, Tier
from .rules import Namespace
from .scope import Kernel
from .scoring import Task, diagnosed, scored, unwritten
from .scripts import Methods, with_classes
from .values import as_code, plain
from .wording import feedback_text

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
    parts: list[str]


class NotPassed(Exception):
    """`nbgrader validate` shows a cell's error and nothing else, so there the feedback is one."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _Check(NamedTuple):
    name: str
    description: str
    function: Callable[..., None]
    kind: CheckKind = "public"
    tier: Tier = "core"
    examples: tuple[Arguments, ...] = ()


class SelfCheck:
    def __init__(
        self,
        namespace: Namespace,
        exercises: dict[str, dict[str, Any]],
        call_seconds: float,
        allowed: tuple[str, ...],
        classes: dict[str, Methods],
    ) -> None:
        self._classes = classes
        self._namespace = namespace
        self._exercises = {name: PublicExercise(**fields) for name, fields in exercises.items()}
        self._kernel = Kernel("", namespace, call_seconds, allowed=allowed)

    def __call__(self, name: str) -> float | None:
        """Try an exercise on its public examples. It is not the grade."""
        stage = self._nbgrader_stage()
        if stage == "autograde":  # public examples can be memorised, so they must never decide a grade
            print(_NOT_THE_GRADER)
            return 0.0  # nbgrader gives full marks for any other result
        result = self.result(name)
        if result.status not in ("passed", "not_attempted"):
            result = replace(result, notes=self._earlier_failures(name))
        if result.status != "passed" and stage == "validate":
            raise NotPassed(_report(result))
        print(_report(result))
        return None

    def result(self, name: str) -> ExerciseResult:
        if name not in self._exercises:
            raise ValueError(f"There is no exercise called {name!r}. Choose from: {', '.join(self._exercises)}.")
        exercise, kernel = self._exercises[name], self._kernel
        checks = [_Check(check, text, _compiled(check, source)) for check, text, source, _ in exercise.checks]
        task = Task("", name, 0, exercise.parameters, checks, {}, exercise.parts)
        if not callable(self._namespace.get(name)):
            return replace(unwritten(task), notes=[f"`{name}` is not defined. Run its cell first."])
        function, numbers = kernel.function("", name), itertools.count()

        def ask(arguments: Arguments) -> Reply:
            return kernel.call(function, plain(arguments), next(numbers))

        def try_case(check: _Check, case: Case) -> Attempt:
            return attempt(with_classes(check.function, self._classes), name, case[0], ask, _Reference(case[1]))

        with kernel.calling(exercise.banned):
            runs = replay(checks, [cases for *_, cases in exercise.checks], try_case)
        known = [(NamedMistake(id, text), failures) for id, text, failures in exercise.mistakes]
        result = scored(task, runs, known)
        if not lacks_explanation(result):
            return result
        reference = _Reference([call for *_, cases in exercise.checks for _, calls in cases for call in calls])
        return diagnosed(result, task, runs, explain(task, runs, partial(reference.recorded, name)))

    def _earlier_failures(self, name: str) -> list[str]:
        earlier = itertools.takewhile(name.__ne__, self._exercises)
        called = [other[1:] for other in reachable(self._kernel, name, [f".{other}" for other in earlier])]
        return [
            f"This calls your `{other}`, which does not pass its own self-check. Fix that first: this one may be right."
            for other in called
            if self.result(other).status != "passed"
        ][:1]

    def _nbgrader_stage(self) -> str | None:
        """A Jupyter server can keep the variable after a failed Validate, and hand it to kernels that people use."""
        request = getattr(self._kernel.shell, "parent_header", None) or {}
        return None if request.get("content", {}).get("allow_stdin") else os.environ.get("NBGRADER_EXECUTION")


class _Reference:
    """Answers from the recorded values. Arguments that a check computes may round differently here."""

    def __init__(self, calls: list[ReferenceCall]) -> None:
        self._calls = calls

    def recorded(self, name: str, arguments: Arguments) -> Any:
        """The value that was recorded for this call, or None."""
        with suppress(LookupError):
            return getattr(self, name)(*arguments)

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


def _report(result: ExerciseResult) -> str:
    if result.status == "passed":
        return f"✓ {result.name} passes the public examples. Hidden checks decide your grade."
    return f"{'·' if result.status == 'not_attempted' else '✗'} {result.name}   {feedback_text(result)}"
