"""Generating a stub from a solution, so that signatures and docstrings are written once."""

import ast
import copy
import textwrap
from dataclasses import dataclass

from mlkata.bank.manifest import Exercise
from mlkata.wire import Limits

_LINE_LENGTH = 120
_LIMITS = (
    "# Limits: {0.call_seconds:g} s of CPU for one call, {0.exercise_seconds:g} s for all of an exercise's calls "
    "(up to about 150), and {0.memory_megabytes} MB of memory."
).format(Limits())


@dataclass(frozen=True)
class Stub:
    docstring: str
    # The imports and type aliases that the signatures need.
    preamble: str
    functions: dict[str, str]

    def module(self, exercises: list[str] | None = None) -> str:
        functions = [self.functions[name] for name in exercises or self.functions]
        header = "\n\n".join(filter(None, [self.docstring, _LIMITS, self.preamble]))
        return "\n\n\n".join([header, *functions]) + "\n"


def generate(
    source: str, tree: ast.Module, exercises: list[tuple[Exercise, ast.FunctionDef]], closings: dict[str, str]
) -> Stub:
    lines = source.split("\n")
    docstring = _docstring_of(tree, lines)
    functions = {
        exercise.name: _function(exercise, definition, lines, closings[exercise.name])
        for exercise, definition in exercises
    }
    return Stub(docstring, _preamble(tree, lines, [definition for _, definition in exercises]), functions)


def required_parameters(definition: ast.FunctionDef) -> list[ast.arg]:
    """Parameters with defaults are the solution's own business, and no check passes them."""
    return definition.args.args[: len(definition.args.args) - len(definition.args.defaults)]


def source_of(node: ast.stmt, lines: list[str]) -> str:
    return "\n".join(lines[node.lineno - 1 : node.end_lineno])


def _docstring_of(node: ast.Module | ast.FunctionDef, lines: list[str]) -> str:
    return source_of(node.body[0], lines) if ast.get_docstring(node) else ""


def _function(exercise: Exercise, definition: ast.FunctionDef, lines: list[str], closing: str) -> str:
    parameters = ", ".join(map(ast.unparse, required_parameters(definition)))
    returns = f" -> {ast.unparse(definition.returns)}" if definition.returns else ""
    signature = f"def {exercise.name}({parameters}){returns}:"
    if len(signature) > _LINE_LENGTH:
        signature = f"def {exercise.name}(\n    {parameters}\n){returns}:"
    docstring = _docstring_of(definition, lines)
    rule = textwrap.fill(f"Not allowed here: {', '.join(exercise.banned)}.", _LINE_LENGTH - 4) * bool(exercise.banned)
    if ending := "\n\n".join(filter(None, [closing, rule])):
        opening = (ast.get_docstring(definition, clean=False) or "").rstrip()
        text = f"{opening}\n\n{textwrap.indent(ending, '    ')}\n    "
        docstring = "    " + ast.unparse(ast.Module([ast.Expr(ast.Constant(text))], []))
    return "\n".join(filter(None, [signature, docstring, "    raise NotImplementedError"]))


def _preamble(tree: ast.Module, lines: list[str], definitions: list[ast.FunctionDef]) -> str:
    annotations = [node.annotation for d in definitions for node in required_parameters(d)]
    needed = {"np"}.union(*(_names_in(node) for node in [*annotations, *(d.returns for d in definitions)] if node))
    aliases: list[str] = []
    imports: list[str] = []
    for statement in reversed(tree.body):
        if isinstance(statement, ast.Assign) and _names_in(statement.targets[0]) & needed:
            needed |= _names_in(statement.value)
            aliases.insert(0, source_of(statement, lines))
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            kept = copy.copy(statement)
            kept.names = [alias for alias in statement.names if (alias.asname or alias.name) in needed]
            imports[:0] = [ast.unparse(kept)] if kept.names else []
    groups = [
        [line for line in imports if "numpy" not in line],
        [line for line in imports if "numpy" in line],
        aliases,
    ]
    return "\n\n".join("\n".join(group) for group in groups if group)


def _names_in(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
