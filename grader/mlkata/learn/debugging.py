"""The debugger, on a failing input. The code runs in this process, since it needs the keyboard."""

import ast
import linecache
import os
import pdb
import traceback
from collections.abc import Callable

import numpy as np

from mlkata.portable.result import Call, ExerciseResult
from mlkata.portable.rules import allowing
from mlkata.submission import Outline
from mlkata.worker.program import Program


def debug(outline: Outline, result: ExerciseResult, call: Call) -> None:
    readings = outline.readings(result.topic, result.name)
    program = Program(outline.plan(next(each for each in readings if outline.excerpts(each) == result.code)))
    program.load()
    # The debugger looks for source by both names, and a cell is not a file.
    linecache.cache.update(program.sources | {os.path.abspath(place): own for place, own in program.sources.items()})
    answer = program.function(result.topic, result.name)
    try:
        with allowing(program.allowed), program.entered():
            if isinstance(answer, type):
                returned = _stepped_through(call.code, {"np": np, result.name: answer})
            else:
                returned = pdb.runcall(answer, *eval(call.code, {"np": np, result.name: lambda *arguments: arguments}))
    except Exception as error:
        print("".join(traceback.format_exception_only(error)), end="")
        pdb.post_mortem(error.__traceback__)
    else:
        if returned is not None:
            print(f"{result.name} returned {returned!r}")


def _stepped_through(script: str, scope: dict[str, object]) -> object:
    """The debugger stops at the start of each of the object's methods."""
    *statements, last = ast.parse(script).body

    def stop_in(function: Callable[..., object], /, *arguments: object, **named: object) -> object:
        is_own = getattr(function, "__module__", "").partition(".")[0] not in ("numpy", "builtins")
        return pdb.runcall(function, *arguments, **named) if is_own else function(*arguments, **named)

    for call in [node for each in [*statements, last] for node in ast.walk(each) if isinstance(node, ast.Call)]:
        if isinstance(call.func, ast.Attribute):
            call.func, call.args = ast.Name("stop_in"), [call.func, *call.args]
    scope = scope | {"stop_in": stop_in}
    exec("\n".join(map(ast.unparse, statements)), scope)
    return eval(ast.unparse(last), scope)
