"""A submission's modules, loaded statement by statement so that a failing demo costs nothing."""

import __future__

import ast
import builtins
import sys
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from mlkata.portable.calling import Printout, quietly, refuse_input, seed_generators
from mlkata.portable.faults import Fault, fault_of
from mlkata.portable.rules import Inert, Namespace, student_import
from mlkata.wire import Cell, Loaded
from mlkata.worker.statements import Unparsed, bound_names, is_stub, statements, syntax_fault

_MOST_NOTES = 10

# Wraps each top-level statement that might not end, given its place and line.
Guard = Callable[[str, int], AbstractContextManager[object]]


class Program:
    def __init__(
        self,
        sources: dict[str, list[Cell]],
        printout: Printout | None = None,
        skipped: Collection[tuple[str, int]] = (),
        guard: Guard = lambda place, line: nullcontext(),
    ) -> None:
        self.printout = printout or Printout()
        self.modules: dict[str, ModuleType] = {}
        self.uses_randomness = any("random" in cell.source for cells in sources.values() for cell in cells)
        self._sources = sources
        self._skipped = skipped
        self._guard = guard
        self._broken: dict[str, dict[str, Fault]] = {}
        self._stubs: list[Any] = []
        self._notes: list[str] = []
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "print": self.printout.print,
            "input": refuse_input,
            "exit": sys.exit,
            "quit": sys.exit,
            "breakpoint": Inert(),
            "display": Inert(),
            "get_ipython": Inert(),
        }

    def load(self, topics: Collection[str]) -> Loaded:
        if self.uses_randomness:
            seed_generators(0)
        with quietly(self.printout):
            for topic in topics:
                self._module(topic)
        self.printout.take()
        written = {
            topic: [name for name, value in vars(self.modules[topic]).items() if self._is_written(value)]
            for topic in topics
        }
        return Loaded(written, self._broken, self._notes[:_MOST_NOTES])

    def namespace(self, topic: str) -> Namespace:
        return vars(self.modules[topic])

    def is_students(self, frame: FrameType) -> bool:
        return frame.f_builtins is self._builtins

    def _is_written(self, value: Any) -> bool:
        return callable(value) and not self._is_stub(value)

    def _is_stub(self, value: Any) -> bool:
        return any(value is stub for stub in self._stubs)

    def _import(self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        return self._module(name) if name in self._sources else student_import(name, scope, local, fromlist)

    def _module(self, name: str) -> ModuleType:
        if name not in self.modules:
            self.modules[name] = ModuleType(name)
            # Dataclasses look their module up by name.
            sys.modules[f"submission.{name}"] = self.modules[name]
            self._broken[name] = {}
            # The handout's first cell imports NumPy, and deleting that cell is no reason to lose points.
            self.namespace(name).update(__builtins__=self._builtins, __name__=f"submission.{name}", np=np)
            self._load_module(name)
        return self.modules[name]

    def _load_module(self, module: str) -> None:
        namespace = self.namespace(module)
        too_early = []
        for cell in self._sources.get(module, []):
            for statement in statements(cell):
                if isinstance(statement, Unparsed):
                    self._record(module, statement.names, statement.fault)
                elif fault := self._run(namespace, cell, statement):
                    if fault.exception == "NameError":
                        too_early.append((cell, statement, fault))
                    else:
                        self._record(module, bound_names(statement), fault)
        # Notebook cells are often run out of order, so what they needed may have been defined since.
        for cell, statement, first_fault in too_early:
            names = bound_names(statement)
            if not names:
                continue
            is_unset = all(name not in namespace or self._is_stub(namespace[name]) for name in names)
            if fault := self._run(namespace, cell, statement) if is_unset else first_fault:
                self._record(module, names, fault)

    def _run(self, namespace: Namespace, cell: Cell, statement: ast.stmt) -> Fault | None:
        if (cell.place, statement.lineno) in self._skipped or _is_future_import(statement):
            return None
        defines_stub = is_stub(statement)
        if defines_stub and bound_names(statement)[0] in namespace:
            return None  # an untouched stub never hides an answer written in an earlier cell
        is_definition = isinstance(statement, ast.FunctionDef) and not _has_calls_outside_body(statement)
        functions = {} if is_definition else _functions_in(namespace)
        try:
            code = _compiled(statement, cell.place)
            with nullcontext() if is_definition else self._guard(cell.place, statement.lineno):
                exec(code, namespace)
        except SyntaxError as error:
            return syntax_fault(error, cell)
        except BaseException as error:
            return fault_of(error, self.is_students)
        finally:
            # A demo such as `entropy = entropy(labels)` must not destroy the answer.
            namespace.update({name: old for name, old in functions.items() if not callable(namespace.get(name))})
        if defines_stub:
            self._stubs.append(namespace[bound_names(statement)[0]])
        return None

    def _record(self, module: str, names: list[str], fault: Fault) -> None:
        self._broken[module].update(dict.fromkeys(names, fault))
        if fault.lines and fault.cause != "unwritten":
            line = fault.lines[0]
            self._notes.append(f"{line.place}, line {line.number} was left out: {fault.message}")


def _compiled(statement: ast.stmt, place: str) -> CodeType:
    # Annotations stay unevaluated, so a missing `from typing import ...` cannot lose a function.
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([statement], []), place, "exec", flags, dont_inherit=True)
    return code


def _is_future_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _has_calls_outside_body(function: ast.FunctionDef) -> bool:
    defaults = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
    return bool(function.decorator_list) or not all(isinstance(value, ast.Constant) for value in defaults)


def _functions_in(namespace: Namespace) -> Namespace:
    return {name: value for name, value in namespace.items() if isinstance(value, FunctionType)}
