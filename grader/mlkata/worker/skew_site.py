"""The student's operation that raised an error, and second evaluations of it that show what it was given."""

import ast
import contextlib
import itertools
import linecache
import sys
from collections.abc import Callable
from functools import cached_property
from types import FrameType, TracebackType
from typing import Any

import numpy as np

_CONVERT = "<convert>"
_OPERANDS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.Compare)
# From Python 3.12 these run in the frame around them, which forgets their variables when they fail.
_INLINED = (ast.ListComp, ast.SetComp, ast.DictComp) if sys.version_info >= (3, 12) else ()
_SCOPES = (ast.Lambda, ast.GeneratorExp)


def failing_site(error: BaseException, is_students: Callable[[FrameType], bool]) -> "Site | None":
    entry, innermost = error.__traceback__, None
    while entry:
        innermost = entry if is_students(entry.tb_frame) else innermost
        entry = entry.tb_next
    return Site(innermost) if innermost else None


class Site:
    def __init__(self, entry: TracebackType) -> None:
        self.frame = entry.tb_frame
        self._instruction = entry.tb_lasti // 2

    @cached_property
    def _path(self) -> list[ast.AST]:
        """The nodes from the top-level statement down to the one that the failing instruction belongs to."""
        code = self.frame.f_code
        line, end_line, column, end_column = next(itertools.islice(code.co_positions(), self._instruction, None))
        start, end = (line, column), (end_line, end_column)

        def holder(parent: Any) -> Any:
            for node in ast.iter_child_nodes(parent):
                child: Any = node
                if not hasattr(child, "lineno"):  # such as the `for` clause of a comprehension
                    child = holder(child)
                if child and (child.lineno, child.col_offset) <= start and end <= _end_of(child):
                    return child
            return None

        path: list[ast.AST] = [_parsed(linecache.getlines(code.co_filename), line or 1)]
        while child := holder(path[-1]):
            path.append(child)
        return path

    @property
    def node(self) -> ast.AST:
        return self._path[-1]

    @cached_property
    def callee(self) -> Any:
        return self.value_of(self.node.func) if isinstance(self.node, ast.Call) else None

    def arguments(self) -> list[Any]:
        return [self.value_of(argument) for argument in getattr(self.node, "args", [])]

    def calls_of(self, *functions: Any) -> list[ast.Call]:
        """The calls of these functions within the operation."""
        calls = [node for node in ast.walk(self.node) if isinstance(node, ast.Call)]
        return [call for call in calls if any(self.value_of(call.func) is function for function in functions)]

    def value_of(self, expression: ast.expr) -> Any:
        """The value of a part of the operation, or None if it cannot be had again."""
        seen: list[Any] = []
        with contextlib.suppress(Exception):
            self._run(ast.Expr(self._in_scope(_converted(expression))), lambda value: seen.append(value))
        return seen[0] if seen else None

    def works_with(self, convert: Callable[[Any], Any]) -> bool:
        """Whether the operation succeeds when each of its operands goes through `convert`."""

        def throughout(value: Any) -> Any:
            return type(value)(map(throughout, value)) if type(value) in (list, tuple) else convert(value)

        node = self.node
        if isinstance(getattr(node, "ctx", None), ast.Store):
            node = next(parent for parent in reversed(self._path) if isinstance(parent, ast.stmt))
        if not isinstance(node, ast.expr | ast.Assign | ast.AugAssign | ast.AnnAssign):
            return False
        statement = ast.Expr(self._in_scope(node)) if isinstance(node, ast.expr) else node
        try:
            self._run(_Converting().visit(ast.parse(ast.unparse(statement)).body[0]), throughout)
        except Exception:
            return False
        return True

    def _in_scope(self, expression: ast.expr) -> ast.expr:
        """The expression inside the loops of any comprehensions whose variables it needs."""
        for parent in reversed(self._path[:-1]):
            if isinstance(parent, _SCOPES):
                break
            if isinstance(parent, _INLINED):
                loops: list[ast.comprehension] = vars(parent)["generators"]
                expression = ast.ListComp(expression, _loops_before(loops, self.node))
                expression = expression if expression.generators else expression.elt
        return expression

    def _run(self, statement: ast.stmt, convert: Callable[[Any], Any]) -> None:
        code = compile(ast.fix_missing_locations(ast.Module([statement], [])), "<again>", "exec", dont_inherit=True)
        scope = {**self.frame.f_globals, **self.frame.f_locals, _CONVERT: convert}
        # Copies, so that what later calls see is not changed twice.
        for name in {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}:
            if type(scope.get(name)) in (np.ndarray, list, dict, set):
                scope[name] = scope[name].copy()
        exec(code, scope)


def _parsed(lines: list[str], line: int) -> ast.Module:
    """The listing, or if something else in it does not parse, the top-level statement around this line."""
    with contextlib.suppress(SyntaxError):
        return ast.parse("".join(lines))
    starts = [number for number, text in enumerate(lines) if text[:1].isidentifier()]
    first = max(number for number in starts if number < line)
    end = min((number for number in starts if number >= line), default=len(lines))
    return ast.parse("\n" * first + "".join(lines[first:end]))


def _end_of(node: Any) -> tuple[Any, Any]:
    return node.end_lineno, node.end_col_offset


def _loops_before(loops: list[ast.comprehension], node: ast.AST) -> list[ast.comprehension]:
    """The `for` and `if` clauses that run before `node` does."""
    kept = []
    for loop in loops:
        if node in ast.walk(loop.iter):
            break
        conditions = list(itertools.takewhile(lambda condition: node not in ast.walk(condition), loop.ifs))
        kept.append(ast.comprehension(loop.target, loop.iter, conditions, loop.is_async))
        if conditions != loop.ifs:
            break
    return kept


def _converted(expression: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_CONVERT, ast.Load()), [expression], [])


class _Converting(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if isinstance(node, _OPERANDS) and not isinstance(getattr(node, "ctx", None), ast.Store):
            return _converted(node)
        return node
