"""Cutting a cell into top-level statements, so that a syntax error costs only the one it is in."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from mlkata.portable.faults import Fault
from mlkata.portable.result import Line
from mlkata.portable.values import printable
from mlkata.wire import Cell

# Cell magics whose body is ordinary Python.
_PYTHON_CELL_MAGIC = re.compile(r"\s*%%(time|timeit|capture|prun|writefile|file)\b")
_TIMED = re.compile(r"^(\s*(?:\w[\w, ]*=\s*)?)%time\s+")
_MAGIC = re.compile(
    r"^(\s*)(?:(?:\w[\w, ]*=\s*)?(?:%[A-Za-z%]|!(?!=)).*|\?.*|[\w.]+\?\??\s*|% ?\w.*|(?:pip3?|conda) install .*)$"
)
_DEFINITION = re.compile(r"(?:\A[ \t]*|^)(?:def|class)\s+(\w+)|^(\w+)\s*=", re.MULTILINE)
_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION_START = re.compile(r"(?:def|class|import|from)\s|@\w")
_CONFLICT_MARK = re.compile(r"<{7}|={7}|>{7}")
_FIRST_INDENT = re.compile(r"^([ \t]*)[^\s#%!]", re.MULTILINE)
_MOST_MAGICS = 200
_LOOKALIKES = {
    "“": '"',
    "”": '"',
    "‘": "'",
    "’": "'",
    "−": "-",
    "–": "-",
    "—": "-",
    "×": "*",
    "。": ".",
    "、": ",",
}
_LOOKALIKES |= {"【": "[", "】": "]", "≤": "<=", "≥": ">=", "≠": "!=", "÷": "/", "²": "**2"}


class Unparsed(NamedTuple):
    """Source that is not Python, and the names that it was meant to define."""

    names: list[str]
    fault: Fault


def statements(cell: Cell) -> Iterator[ast.stmt | Unparsed]:
    """The cell's statements in order, with their own line numbers. Magics and shell lines are dropped."""
    source = cell.source
    if source.lstrip().startswith("%%") and not _PYTHON_CELL_MAGIC.match(source):
        return
    whole = _parsed(source.split("\n"), 0)
    if not isinstance(whole, SyntaxError):
        yield from whole
        return
    # As in IPython, the first line's indent is taken off every line.
    indent = found[1] if (found := _FIRST_INDENT.search(source)) else ""
    lines = [line.removeprefix(indent) for line in source.split("\n")]
    start = 0
    while start < len(lines):
        start, parsed = _next_statements(cell, lines, start)
        yield from parsed


def _next_statements(cell: Cell, lines: list[str], start: int) -> tuple[int, list[ast.stmt] | list[Unparsed]]:
    """The shortest run of lines from `start` that parses, else the broken run up to the next statement."""
    errors = []
    for end in _later_starts(lines, start):
        found = _parsed(lines[start:end], start)
        if not isinstance(found, SyntaxError):
            return end, found
        # A `def` with a stray space before it is no fault of the function above.
        stray = min(found.lineno or 1, end) - 1
        is_stray = isinstance(found, IndentationError) and stray > start and re.match(r" {1,3}def\s", lines[stray])
        if is_stray and not isinstance(above := _parsed(lines[start:stray], start), SyntaxError):
            return stray, above
        errors.append((end, found))
        # A decorator, a string or a bracket can go on over lines that look like new statements.
        is_decorator = all(line.startswith("@") or not line.strip() for line in lines[start:end])
        if is_decorator and end < len(lines) and _DEFINITION_START.match(lines[end]):
            errors.clear()
        elif not _is_open(found) or end == len(lines) or _DEFINITION_START.match(lines[end]):
            break
    # If it closed in the end, the fault is further on. If not, what follows is no part of it.
    end, error = errors[0 if _is_open(errors[-1][1]) else -1]
    names = [a or b for a, b in _DEFINITION.findall("\n".join(lines[start:end]))]
    return end, [Unparsed(names, syntax_fault(error, cell))]


def _later_starts(lines: list[str], start: int) -> Iterator[int]:
    for number in range(start + 1, len(lines)):
        line = lines[number]
        # Cutting at a merge conflict's mark would leave half a function that seems whole.
        is_inside = _CONFLICT_MARK.match(line) and "".join(lines[number + 1 : number + 2])[:1].isspace()
        if _STATEMENT_START.match(line) and not is_inside and not lines[number - 1].endswith("\\"):
            yield number
    yield len(lines)


def _is_open(error: SyntaxError) -> bool:
    return "never closed" in error.msg or "unterminated triple" in error.msg


def _parsed(lines: list[str], offset: int) -> list[ast.stmt] | SyntaxError:
    """Only a line that Python rejects is taken for a magic, so `%` and `!` in real code are left alone."""
    lines = lines.copy()
    for _ in range(_MOST_MAGICS):
        try:
            return ast.parse("\n" * offset + "\n".join(lines)).body
        except SyntaxError as error:
            index = max(0, min((error.lineno or 1) - offset, len(lines)) - 1)
            line = lines[index]
            lines[index] = _TIMED.sub(r"\1", line) if _TIMED.match(line) else _MAGIC.sub(r"\1pass", line)
            if lines[index] == line:
                return error
        except (ValueError, RecursionError, MemoryError) as error:
            return SyntaxError(str(error) or "too deeply nested", ("", offset + 1, 1, ""))
    return SyntaxError("too many magics in one cell", ("", offset + 1, 1, ""))


def syntax_fault(error: SyntaxError, cell: Cell) -> Fault:
    number = error.lineno or 1
    message = f"SyntaxError at line {number}, character {error.offset or 1}: {error.msg}"
    if found := re.search(r"U\+([0-9A-F]{4,6})", error.msg):
        character = chr(int(found[1], 16))
        plain = _LOOKALIKES.get(character, unicodedata.normalize("NFKC", character))
        message += f", a {unicodedata.name(character, 'control character').lower()}."
        message += f" Type {plain!r} instead." if plain.isascii() and plain.isprintable() else " Delete it."
    return Fault("syntax", printable(message), [Line(cell.place, number)])


def is_stub(statement: ast.stmt) -> bool:
    """Whether this defines a function that does nothing but raise NotImplementedError."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    body = statement.body[1:] if ast.get_docstring(statement, clean=False) is not None else statement.body
    return len(body) == 1 and isinstance(body[0], ast.Raise) and "NotImplementedError" in ast.unparse(body[0])


def bound_names(statement: ast.stmt) -> list[str]:
    """The global names that a statement would set."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [(alias.asname or alias.name).partition(".")[0] for alias in statement.names]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]
