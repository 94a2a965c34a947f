"""A Runner for functions that already exist in this process, as those in a notebook's cells do."""

import linecache
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, cast

import numpy as np

from mlkata.judge.runners import InProcess, no_stand_in
from mlkata.portable.calling import Printout
from mlkata.portable.faults import Fault
from mlkata.portable.result import Line
from mlkata.portable.rules import Namespace, allowed_packages_only
from mlkata.portable.selfcheck import OutOfTime, as_when_graded, time_limited
from mlkata.submission import Submission
from mlkata.wire import Cell, Limits, Loaded, Reach, Returned, Run
from mlkata.worker.program import Program
from mlkata.worker.running import StandIn, reachable, run

# The timed function goes by a name of its own, so that a recursive call does not restart the clock.
_ENTRY = "__mlkata_entry__"


class _Scope:
    """A live namespace in the shape of a module."""

    def __init__(self, namespace: Namespace) -> None:
        self.__dict__ = namespace


class _LiveProgram(Program):
    def __init__(self, topic: str, namespace: Namespace) -> None:
        super().__init__({}, Printout())
        self.uses_randomness = True
        self.modules[topic] = cast(ModuleType, _Scope(namespace))
        self._namespace = namespace

    def is_students(self, frame: FrameType) -> bool:
        return frame.f_globals is self._namespace


class Live:
    trusted = InProcess.trusted

    def __init__(self, topic: str, namespace: Namespace, functions: dict[str, Callable[..., Any]]) -> None:
        self.submission: Submission = {topic: []}
        self.loaded = Loaded({topic: list(functions)}, {}, [])
        self._namespace = namespace
        self._functions = functions
        self._program = _LiveProgram(topic, namespace)
        self._seconds = Limits().call_seconds

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        entry = Run(request.topic, _ENTRY, request.banned, request.calls, request.first, request.replaced)
        replies = []
        with self._entered(time_limited(self._functions[request.function], self._seconds)):
            running = run(self._program, entry, stand_in or no_stand_in)
            try:
                for reply in running:
                    replies.append(reply)
                    if reply.fault and reply.fault.exception == OutOfTime.__name__:
                        break
            finally:
                cast(Any, running).close()
        for reply in replies:
            reply.fault = reply.fault and self._located(reply.fault)
        return replies

    def reach(self, request: Reach) -> list[str]:
        return reachable(self._program, request)

    def begin_exercise(self) -> None:
        pass

    def close(self) -> None:
        pass

    @contextmanager
    def _entered(self, function: Callable[..., Any]) -> Iterator[None]:
        """Checking seeds the global generators, and the learner's own experiments must not notice."""
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            with allowed_packages_only(self._namespace), as_when_graded(self._namespace):
                self._namespace[_ENTRY] = function
                yield
        finally:
            self._namespace.pop(_ENTRY, None)
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    def _located(self, fault: Fault) -> Fault:
        lines = [Line(self._place(line.place), line.number) for line in fault.lines]
        if fault.exception == OutOfTime.__name__:
            return Fault(
                "timeout", f"one call ran for over {self._seconds:g} s. Look for a loop that never ends.", lines
            )
        return replace(fault, lines=lines)

    def _place(self, file: str) -> str:
        """A kernel calls a cell by the name of a temporary file, where the learner sees In[7]."""
        shell = self._namespace.get("get_ipython", lambda: None)()
        label = shell.compile.format_code_name(file) if shell else None
        place = f"cell {label[1]}" if label else Path(file).name
        (cells,) = self.submission.values()
        if all(cell.place != place for cell in cells):
            cells.append(Cell(place, "".join(linecache.getlines(file))))
        return place
