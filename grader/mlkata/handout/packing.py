"""The set-up cell: the engine's portable modules and an assignment's public checks, compressed into one line."""

import ast
import base64
import copy
import graphlib
import zlib
from functools import cache
from importlib.resources import files
from typing import Any

from mlkata.bank import Topic
from mlkata.judge import Recording
from mlkata.judge.recorded import Case, RecordedExercise
from mlkata.portable.values import as_code
from mlkata.submission.cells import SETUP_OPENING
from mlkata.wire import Limits, unpack

# Runs in the student's namespace, and leaves only `self_check` there.
_LOADER = """\
def self_check(namespace):
    import sys, types, numpy
    if sys.version_info < (3, 11) or int(numpy.__version__.split(".")[0]) < 2:
        raise RuntimeError(
            "The self-checks need Python 3.11 and NumPy 2.0, or later. This kernel has Python %d.%d and NumPy %s."
            % (*sys.version_info[:2], numpy.__version__)
        )
    sys.modules["mlkata_handout"] = types.ModuleType("mlkata_handout")
    for name, source in {modules!r}:
        module = sys.modules["mlkata_handout." + name] = types.ModuleType("mlkata_handout." + name)
        module.__package__ = "mlkata_handout"
        exec(compile(source, "<self-check>", "exec", dont_inherit=True), vars(module))
    np = numpy
    return module.SelfCheck(namespace, {exercises}, {call_seconds!r}, {allowed!r}, {classes!r})
self_check = self_check(globals())
"""


def setup_source(topic: Topic, recording: Recording, limits: Limits, allowed: tuple[str, ...] = ()) -> str:
    exercises = {name: _public_part(topic, recorded) for name, recorded in recording.exercises.items()}
    loader = _LOADER.format(
        modules=_portable_modules(),
        exercises=as_code(exercises),
        call_seconds=limits.call_seconds,
        allowed=allowed,
        classes=topic.classes,
    )
    packed = base64.b64encode(zlib.compress(loader.encode(), 9)).decode()
    return f'{SETUP_OPENING}\nexec(zlib.decompress(base64.b64decode("{packed}")))'


@cache
def _portable_modules() -> list[tuple[str, str]]:
    """The runner's source, after that of every module it needs."""
    sources: dict[str, str] = {}
    needs: dict[str, list[str]] = {}
    pending = ["selfcheck"]
    while pending:
        name = pending.pop()
        if name not in sources:
            sources[name] = (files("mlkata.portable") / f"{name}.py").read_text(encoding="utf-8")
            imports = (node for node in ast.parse(sources[name]).body if isinstance(node, ast.ImportFrom))
            needs[name] = [node.module for node in imports if node.level and node.module]
            pending += needs[name]
    return [(name, sources[name]) for name in graphlib.TopologicalSorter(needs).static_order()]


def _public_part(topic: Topic, recorded: RecordedExercise) -> dict[str, Any]:
    """The fields of a `PublicExercise`."""
    public = [check for check in topic.checks[recorded.name] if check.kind == "public"]
    cases = {check.name: check.cases for check in recorded.checks}
    # Public checks come first, so their cases have the lowest numbers.
    count = sum(len(cases[check.name]) for check in public)
    mistakes = [
        (mistake.named.id, mistake.named.explanation, failures)
        for mistake in recorded.mistakes
        if (failures := {case: outcomes for case, outcomes in mistake.failures.items() if case < count})
    ]
    sources = _function_sources(topic.text("tests/hidden"))
    return {
        "parameters": topic.parameters(recorded.name),
        "parts": topic.parts(recorded.name),
        "banned": topic.exercises[recorded.name].banned,
        "checks": [
            (c.name, c.description, c.source or sources[c.name], list(map(_case, cases[c.name]))) for c in public
        ],
        "mistakes": mistakes,
    }


def _case(case: Case) -> tuple[Any, ...]:
    return case.inputs, [(name, unpack(arguments), unpack(value)) for name, arguments, value in case.reference_calls]


@cache
def _function_sources(module: str) -> dict[str, str]:
    """Each function without its decorators, which say how cases are drawn."""
    functions = [copy.copy(node) for node in ast.parse(module).body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        function.decorator_list = []
    return {function.name: ast.unparse(function) for function in functions}
