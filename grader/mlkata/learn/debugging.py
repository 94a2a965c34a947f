"""The debugger, on a failing input. The code runs in this process, since it needs the keyboard."""

import linecache
import os
import pdb
import traceback

import numpy as np

from mlkata.portable.result import Call, ExerciseResult
from mlkata.submission import Outline
from mlkata.worker.program import Program


def debug(outline: Outline, result: ExerciseResult, call: Call) -> None:
    readings = outline.readings(result.topic, result.name)
    program = Program(outline.plan(next(each for each in readings if outline.excerpts(each) == result.code)))
    program.load()
    # The debugger looks for source by both names, and a cell is not a file.
    linecache.cache.update(program.sources | {os.path.abspath(place): own for place, own in program.sources.items()})
    arguments = eval(call.code, {"np": np, result.name: lambda *arguments: arguments})
    try:
        with program.entered():
            returned = pdb.runcall(program.function(result.topic, result.name), *arguments)
    except Exception as error:
        print("".join(traceback.format_exception_only(error)), end="")
        pdb.post_mortem(error.__traceback__)
    else:
        if returned is not None:
            print(f"{result.name} returned {returned!r}")
