"""Generating a stub from a solution, so that signatures and docstrings are written once."""

import ast
import copy
import textwrap
from dataclasses import dataclass

from mlkata.bank.classes import class_stub, interface, signature_parts
from mlkata.bank.manifest import Exercise, Manifest
from mlkata.wire import Limits

Definition = ast.FunctionDef | ast.ClassDef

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
    source: str,
    tree: ast.Module,
    exercises: list[tuple[Exercise, Definition]],
    closings: dict[str, str],
    manifest: Manifest,
) -> Stub:
    lines = source.split("\n")
    docstring = _docstring_of(tree, lines)
    functions = {
        exercise.name: _exercise(exercise, definition, tree, lines, closings[exercise.name])
        for exercise, definition in exercises
    }
    preamble = _preamble(tree, lines, [definition for _, definition in exercises])
    notes = [f"# You may also use {', '.join(manifest.packages)}."] * bool(manifest.packages)
    notes += [f"# Data files, to load by name: {', '.join(manifest.data)}."] * bool(manifest.data)
    return Stub(docstring, "\n".join([*notes, preamble]), functions)


def required_parameters(definition: ast.FunctionDef) -> list[ast.arg]:
    """Parameters with defaults are the solution's own business, and no check passes them."""
    return definition.args.args[: len(definition.args.args) - len(definition.args.defaults)]


def source_of(node: ast.stmt, lines: list[str]) -> str:
    return "\n".join(lines[first_line(node) - 1 : node.end_lineno])


def first_line(node: ast.stmt) -> int:
    """A class is not itself without a decorator such as `@dataclass`."""
    return node.decorator_list[0].lineno if isinstance(node, ast.ClassDef) and node.decorator_list else node.lineno


def _docstring_of(node: ast.Module | Definition, lines: list[str]) -> str:
    return source_of(node.body[0], lines) if ast.get_docstring(node) else ""


def _exercise(exercise: Exercise, definition: Definition, tree: ast.Module, lines: list[str], closing: str) -> str:
    docstring = _closed(exercise, definition, lines, closing)
    if isinstance(definition, ast.ClassDef):
        return class_stub(interface(definition, tree), docstring, lines)
    parameters = ", ".join(map(ast.unparse, required_parameters(definition)))
    returns = f" -> {ast.unparse(definition.returns)}" if definition.returns else ""
    signature = f"def {exercise.name}({parameters}){returns}:"
    if len(signature) > _LINE_LENGTH:
        signature = f"def {exercise.name}(\n    {parameters}\n){returns}:"
    return "\n".join(filter(None, [signature, docstring, "    raise NotImplementedError"]))


def _closed(exercise: Exercise, definition: Definition, lines: list[str], closing: str) -> str:
    docstring = _docstring_of(definition, lines)
    rule = textwrap.fill(f"Not allowed here: {', '.join(exercise.banned)}.", _LINE_LENGTH - 4) * bool(exercise.banned)
    if ending := "\n\n".join(filter(None, [closing, rule])):
        opening = (ast.get_docstring(definition, clean=False) or "").rstrip()
        text = f"{opening}\n\n{textwrap.indent(ending, '    ')}\n    "
        docstring = "    " + ast.unparse(ast.Module([ast.Expr(ast.Constant(text))], []))
    return docstring


def _preamble(tree: ast.Module, lines: list[str], exercises: list[Definition]) -> str:
    definitions = [each for each in exercises if isinstance(each, ast.FunctionDef)]
    annotations: list[ast.AST | None] = [node.annotation for d in definitions for node in required_parameters(d)]
    annotations += [
        part for d in exercises if isinstance(d, ast.ClassDef) for part in signature_parts(interface(d, tree))
    ]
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
