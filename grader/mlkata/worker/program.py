"""A submission's modules, loaded statement by statement so that a failing demo costs nothing."""

import __future__

import ast
import builtins
import inspect
import linecache
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from mlkata.portable.bans import is_relay
from mlkata.portable.calling import Printout, refuse_input, seed_generators
from mlkata.portable.faults import Fault, syntax_fault
from mlkata.portable.rules import Inert, Namespace
from mlkata.portable.scope import Scope
from mlkata.wire import Loaded, Plan, Step
from mlkata.worker.importing import Importer
from mlkata.worker.skew import version_gap

RUN_MAGIC = "__run__"
_MOST_NOTES = 10

# Wraps each top-level statement that might not end.
Guard = Callable[[Step], AbstractContextManager[object]]


def _unguarded(step: Step) -> AbstractContextManager[object]:
    return nullcontext()


def _methods_of(value: Any) -> list[Any]:
    return [each for each in vars(value).values() if inspect.isroutine(each)] if isinstance(value, type) else []


class Program(Scope):
    def __init__(self, plan: Plan, printout: Printout | None = None, skipped: Collection[tuple[str, int]] = ()) -> None:
        super().__init__({}, printout, plan.allowed)
        texts = (step.text for steps in plan.modules.values() for step in steps)
        self.uses_randomness = bool(plan.files or plan.allowed) or any("random" in text for text in texts)
        self._plan = plan
        self._skipped = skipped
        self._guard: Guard = _unguarded
        self._importer = Importer(plan.modules, plan.packages, self._fill)
        self._broken: dict[str, dict[str, Fault]] = {}
        # Each with what it held at first, since a notebook may fill a class in later, as in `Ridge.fit = fit`.
        self._stubs: list[tuple[Any, list[Any]]] = []
        self._notes: list[str] = []
        self._builtins = vars(builtins) | dict.fromkeys(("breakpoint", "display", "get_ipython", "self_check"), Inert())
        self._builtins |= {"print": self.printout.print, "input": refuse_input, "exit": sys.exit, "quit": sys.exit}
        self._builtins |= {"__import__": self._importer.student_import, RUN_MAGIC: self._importer.run_magic}

    def load(self, guard: Guard = _unguarded) -> Loaded:
        if self.uses_randomness:
            seed_generators(0)
        self._guard = guard
        linecache.cache.update(self.sources)  # for inspect.getsource
        with self.calling():
            # Helpers that are imported inside functions load now too, and not on a call's clock.
            for name in [*self._plan.topics, *self._plan.modules]:
                self._importer.module(name)
        self._guard = _unguarded
        self.printout.take()
        written = {
            topic: [name for name, value in self.namespaces[topic].items() if self._is_written(value)]
            for topic in self._plan.topics
        }
        return Loaded(written, self._broken, list(dict.fromkeys(self._notes))[:_MOST_NOTES])

    def is_students(self, frame: FrameType) -> bool:
        return frame.f_builtins is self._builtins and not is_relay(frame)

    def fault_of(self, error: BaseException) -> Fault:
        linecache.cache.update(self.sources)
        return replace(super().fault_of(error), version_gap=version_gap(error, self.is_students))

    @cached_property
    def sources(self) -> dict[str, tuple[int, None, list[str], str]]:
        """Entries for linecache, since a cell is not a file."""
        return {place: (0, None, lines, place) for place, lines in self._plan.listings().items()}

    @contextmanager
    def entered(self) -> Iterator[None]:
        arguments, sys.argv = sys.argv, ["main.py"]  # a student's argparse must not read ours
        try:
            with self._importer.installed():
                yield
        finally:
            sys.argv = arguments

    def _is_written(self, value: Any) -> bool:
        return callable(value) and not self._is_stub(value)

    def _is_stub(self, value: Any) -> bool:
        return any(value is stub and _methods_of(value) == methods for stub, methods in self._stubs)

    def _fill(self, name: str, module: ModuleType) -> None:
        namespace = self.namespaces[name] = vars(module)
        # The handout's first cell imports NumPy, and deleting that cell is no reason to lose points.
        namespace.update(__builtins__=self._builtins, __file__=os.path.abspath(f"{name}.py"), np=np)
        too_early = []
        for step in self._plan.modules.get(name, []):
            if fault := step.fault or self._run(namespace, step):
                if fault.exception == "NameError":
                    too_early.append((step, fault))
                else:
                    self._record(name, step, fault)
        # Notebook cells are often run out of order, so what they needed may have been defined since.
        for step, first_fault in too_early:
            if step.binds or step.role == "needed":
                is_unset = all(bound not in namespace or self._is_stub(namespace[bound]) for bound in step.binds)
                if fault := self._run(namespace, step) if is_unset else first_fault:
                    self._record(name, step, fault)

    def _run(self, namespace: Namespace, step: Step) -> Fault | None:
        if (step.place, step.line) in self._skipped:
            return None
        if step.role == "stub" and step.binds[0] in namespace:
            return None  # an untouched stub never hides an answer, even one that came by `import *`
        functions = {name: namespace[name] for name in step.keeps if callable(namespace.get(name))}
        # Annotations stay unevaluated, so a missing `from typing import ...` cannot lose a function.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        try:
            code = compile("\n" * (step.line - 1) + step.text, step.place, "exec", flags, dont_inherit=True)
        except (SyntaxError, RecursionError, MemoryError) as error:
            if step.role == "definition":  # the outline took it to replace any earlier one
                namespace.pop(step.binds[0], None)
            return syntax_fault(error, step.place) if isinstance(error, SyntaxError) else self.fault_of(error)
        try:
            with nullcontext() if step.role in ("definition", "stub") else self._guard(step):
                # A notebook may await at the top level. With no event loop, only what never waits can finish.
                if coroutine := eval(code, namespace):
                    for _ in coroutine.__await__():
                        pass
        except BaseException as error:
            return self.fault_of(error)
        finally:
            # A demo such as `entropy = entropy(labels)` must not destroy the answer.
            namespace.update({name: old for name, old in functions.items() if not callable(namespace.get(name))})
        if step.role == "stub":
            self._stubs.append((stub := namespace[step.binds[0]], _methods_of(stub)))
        return None

    def _record(self, module: str, step: Step, fault: Fault) -> None:
        self._broken.setdefault(module, {}).update(dict.fromkeys(step.binds, fault))
        if fault.lines and fault.cause != "unwritten":
            line = fault.lines[0]
            self._notes.append(f"{line.place}, line {line.number} was left out: {fault.message}")
