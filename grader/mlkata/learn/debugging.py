"""The debugger, on a failing input. The code runs in this process, since it needs the keyboard."""

import linecache
import os
import pdb
import traceback

import numpy as np

from mlkata.portable.result import Call, ExerciseResult
from mlkata.submission import Submission
from mlkata.worker.program import Program


def debug(submission: Submission, result: ExerciseResult, call: Call) -> None:
    for cells in submission.values():
        for cell in cells:
            # The debugger looks for source by both names, and a cell is not a file.
            for name in (cell.place, os.path.abspath(cell.place)):
                linecache.cache[name] = (len(cell.source), None, cell.source.splitlines(keepends=True), name)
    program = Program(submission)
    program.load([result.topic])
    arguments = eval(call.code, {"np": np, result.name: lambda *arguments: arguments})
    try:
        returned = pdb.runcall(program.namespace(result.topic)[result.name], *arguments)
    except Exception as error:
        print("".join(traceback.format_exception_only(error)), end="")
        pdb.post_mortem(error.__traceback__)
    else:
        if returned is not None:
            print(f"{result.name} returned {returned!r}")
