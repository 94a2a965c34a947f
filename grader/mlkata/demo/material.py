"""What synthetic students build their work from: a topic's correct modules, its known mistakes and its mutants."""

import ast
import builtins
import copy
from collections.abc import Collection
from functools import cache, cached_property
from typing import NamedTuple

from mlkata.audit.mutation import mutants
from mlkata.bank import Topic
from mlkata.bank.manifest import read_text, read_toml
from mlkata.bank.mistakes import used_by

# How a student names local variables.
NAMINGS = ("{}", "{}_", "my_{}", "{}1", "the_{}")


class Wrong(NamedTuple):
    name: str
    source: str


class Style:
    """One correct module, cut into a cell for each exercise."""

    def __init__(self, topic: Topic, source: str, exercises: Collection[str]) -> None:
        tree = ast.parse(source)
        self._statements = tree.body[1:] if ast.get_docstring(tree) else tree.body
        functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        self._definitions = {name: functions[name] for name in exercises if name in functions}
        used = {node for definition in self._definitions.values() for node in used_by(definition, self._statements)}
        unassigned = {functions[name] for name in topic.exercises if name in functions} - used
        others = [node for node in self._statements if node not in {*self._definitions.values(), *unassigned}]
        self.functions = {name: ast.unparse(node) for name, node in self._definitions.items()}
        # Imports, constants and helpers, which a student would put in a cell of their own.
        self.helpers = "\n\n".join(map(ast.unparse, others))

    @cached_property
    def safe_to_break(self) -> list[str]:
        """The exercises whose wrong answers cannot keep another function's loop or recursion going."""
        endless = [node for node in self._statements if _may_not_end(node)]
        relied_on = {getattr(used, "name", "") for node in endless for used in used_by(node, self._statements)}
        return [name for name in self._definitions if name not in relied_on]


class Material:
    def __init__(self, topic: Topic, exercises: list[str]) -> None:
        self.topic = topic
        self._exercises = exercises
        self.solution = Style(topic, topic.solution, exercises)
        self.styles = [self.solution, *(Style(topic, read_text(path), exercises) for path in topic.variants)]
        self._unknown: dict[str, list[Wrong]] = {}
        self._fits: dict[str, bool] = {}

    @cached_property
    def rare_style(self) -> Style:
        return Style(self.topic, self.topic.text("reference"), self._exercises)

    def known(self, exercise: str) -> list[Wrong]:
        return [Wrong(one.named.id, one.source) for one in self.topic.mistakes if one.exercise == exercise]

    def unknown(self, exercise: str) -> list[Wrong]:
        """Slips that nobody listed. Mutants that change nothing or might never end are left out."""
        if exercise not in self._unknown:
            definition = self.topic.definition(exercise)
            found = [] if _may_not_end(definition) else mutants(ast.Module([definition], []))
            self._unknown[exercise] = [Wrong(one.name, one.source) for one in found if one.name not in self._equivalent]
        return self._unknown[exercise]

    def fits(self, wrong: Wrong, style: Style) -> bool:
        """Wrong answers are written against the solution, so another style takes only those that stand alone."""
        if wrong.source not in self._fits:
            *helpers, function = ast.parse(wrong.source).body
            self._fits[wrong.source] = not helpers and not used_by(function, self.topic.solution_tree.body)
        return style is self.solution or self._fits[wrong.source]

    @cached_property
    def _equivalent(self) -> dict[str, str]:
        listed = self.topic.path("tests/mistakes", ".toml")
        return read_toml(listed, dict[str, str]) if listed.is_file() else {}


@cache
def renamed(source: str, naming: str) -> str:
    """The same code with other names for the local variables of its last function."""
    *helpers, function = ast.parse(source).body
    nodes = list(ast.walk(function))
    if any(isinstance(node, ast.ClassDef | ast.Global | ast.Nonlocal) for node in nodes):
        return source
    names = [node for node in nodes if isinstance(node, ast.Name)]
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    taken = parameters | {name.id for name in names}
    local = {name.id for name in names if isinstance(name.ctx, ast.Store)} - parameters - {"_", *dir(builtins)}
    for name in names:
        if name.id in local and naming.format(name.id) not in taken:
            name.id = naming.format(name.id)
    return "\n\n\n".join(map(ast.unparse, [*helpers, function]))


@cache
def printing_instead_of_returning(source: str) -> str:
    function = ast.parse(source).body[-1]
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return) and node.value]
    printed = {id(node): ast.parse(f"print({ast.unparse(node).removeprefix('return ')})").body[0] for node in returns}
    return ast.unparse(copy.deepcopy(function, printed))


def _may_not_end(statement: ast.stmt) -> bool:
    for node in ast.walk(statement):
        if isinstance(node, ast.While):
            return True
        if isinstance(node, ast.FunctionDef) and any(getattr(part, "id", "") == node.name for part in ast.walk(node)):
            return True
    return False
