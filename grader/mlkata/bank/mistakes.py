"""Known mistakes, read as source: each is a function or class to put in place of one in the solution."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from mlkata.bank.stubs import source_of
from mlkata.errors import BankError
from mlkata.portable.result import NamedMistake


@dataclass(frozen=True)
class Mistake:
    exercise: str
    named: NamedMistake
    # The wrong function under the exercise's name, without its docstring, after the helpers that it uses.
    source: str

    def applied_to(self, solution: str) -> str:
        """A whole module with this one mistake in it. The later definition wins."""
        return f"{solution}\n\n{self.source}\n"


def read_mistakes(topic: str, source: str, exercises: Collection[str]) -> list[Mistake]:
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise BankError(f"tests/mistakes/{topic}.py, line {error.lineno}: {error.msg}") from error
    lines = source.split("\n")
    marked = {
        node: name
        for node in statements
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and (name := _marked_for(node))
    }
    helpers = [node for node in statements if node not in marked and not _imports_solution_or_engine(node, topic)]
    mistakes = []
    for node, exercise in marked.items():
        explanation = " ".join((ast.get_docstring(node) or "").split())
        if exercise not in exercises or not explanation or len(node.body) < 2:
            raise BankError(f"tests/mistakes/{topic}.py: {node.name} needs an exercise, a docstring and a body.")
        docstring = node.body[0]
        kept = lines[node.lineno - 1 : docstring.lineno - 1] + lines[docstring.end_lineno : node.end_lineno]
        # A class is written as a subclass of the solution's, and so becomes `class Ridge(Ridge)`.
        function = re.sub(rf"\A(def|class)\s+{node.name}\b", rf"\1 {exercise}", "\n".join(kept))
        used = [source_of(helper, lines) for helper in used_by(node, helpers)]
        mistakes.append(Mistake(exercise, NamedMistake(node.name, explanation), "\n\n\n".join([*used, function])))
    return mistakes


def used_by(user: ast.stmt, candidates: list[ast.stmt]) -> list[ast.stmt]:
    """The top-level statements that define what `user` needs, directly or not, in file order."""
    found: set[ast.stmt] = set()
    defined = {node: _defined_by(node) for node in candidates}
    pending = [user]
    while pending:
        names = {node.id for node in ast.walk(pending.pop()) if isinstance(node, ast.Name)}
        new = [node for node in candidates if node not in found and names & defined[node]]
        found.update(new)
        pending += new
    return [node for node in candidates if node in found]


@lru_cache(maxsize=1024)
def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names} - {"np"}
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        stored = (n for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        return {name.id for name in stored}
    return set()


def _marked_for(function: ast.FunctionDef | ast.ClassDef) -> str | None:
    match function.decorator_list:
        case [ast.Call(func=ast.Name(id="mistake"), args=[ast.Constant(value=str(exercise))])]:
            return exercise
    return None


def _imports_solution_or_engine(statement: ast.stmt, topic: str) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module in (
        f"solutions.{topic}",
        "mlkata.authoring",
    )
