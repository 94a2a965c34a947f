"""Cutting source into top-level statements, so that a syntax error costs only the one it is in."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from mlkata.submission.files import Unreadable
from mlkata.worker.program import RUN_MAGIC

_TIMED = re.compile(r"^(\s*(?:\w[\w, ]*=\s*)?)%time\s+")
_RUN = re.compile(r"^(\s*)%run\s+(?:-\w\s+)*[\"']?(?:\.{1,2}/)*([\w/ ()-]+?)(?:\.py|\.ipynb)?[\"']?\s*(?:#.*)?$")
_MAGIC = re.compile(
    r"^(\s*)(?:(?:\w[\w, ]*=\s*)?(?:%[A-Za-z%]|!(?!=)).*|\?.*|[\w.]+\?\??\s*|% ?\w.*|(?:pip3?|conda) install .*)$"
)
_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION_START = re.compile(r"(?:def|class|import|from)\s|@\w")
_CONFLICT_MARK = re.compile(r"<{7}|={7}|>{7}")
_FIRST_INDENT = re.compile(r"^([ \t]*)[^\s#%!]", re.MULTILINE)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_MOST_MAGICS = 50
_LONGEST_MAGIC = 1000
# Recovering from errors parses text again, so this bounds the work on one cell.
_MOST_PARSED_CHARACTERS = 8 * 10**6


class Piece(NamedTuple):
    """Whole lines that hold a statement (or several, with semicolons), or else a syntax error."""

    line: int
    text: str
    nodes: list[ast.stmt]
    error: SyntaxError | None = None


def first_indent(source: str) -> str:
    return found[1] if (found := _FIRST_INDENT.search(source)) else ""


def without_magic(line: str) -> str:
    """An IPython line as the Python that it runs, which for most is nothing."""
    if len(line) > _LONGEST_MAGIC:
        return "pass" if line.startswith(("%", "!")) else line
    if found := _RUN.match(line):
        return f"{found[1]}{RUN_MAGIC}({found[2].replace('/', '.')!r})"
    return _TIMED.sub(r"\1", line) if _TIMED.match(line) else _MAGIC.sub(r"\1pass", line)


class Parser:
    def __init__(self, source: str, place: str) -> None:
        # As in IPython, pasted prompts and the first line's indent are taken off every line.
        source = _PROMPT.sub("", source) if source.lstrip().startswith(">>> ") else source
        indent = first_indent(source)
        self._lines = [line.removeprefix(indent) for line in source.split("\n")] if indent else source.split("\n")
        self._place = place
        self._allowance = _MOST_PARSED_CHARACTERS

    def pieces(self) -> Iterator[Piece]:
        whole = self._parsed(0, len(self._lines))
        if not isinstance(whole, SyntaxError):
            yield from whole
            return
        start = 0
        while start < len(self._lines):
            start, found = self._next(start)
            yield from found

    def _next(self, start: int) -> tuple[int, list[Piece]]:
        """The shortest run of lines from `start` that parses, else the broken run up to the next statement."""
        lines, errors, has_overrun = self._lines, [], False
        for end in self._later_starts(start):
            found = self._parsed(start, end)
            if not isinstance(found, SyntaxError):
                return end, found
            # A `def` with a stray space before it is no fault of the function above.
            stray = min(found.lineno or 1, end) - 1
            is_stray = isinstance(found, IndentationError) and stray > start and re.match(r" {1,3}def\s", lines[stray])
            if is_stray and not isinstance(above := self._parsed(start, stray), SyntaxError):
                return stray, above
            errors.append((end, found))
            # A decorator, a string or a bracket can go on over lines that look like new statements.
            at_definition = end < len(lines) and bool(_DEFINITION_START.match(lines[end]))
            if at_definition and all(line.startswith("@") or not line.strip() for line in lines[start:end]):
                errors.clear()
            elif not _is_open(found) or (at_definition and "never closed" in found.msg):
                break
            else:
                has_overrun |= at_definition
        # If it closed in the end, the fault is further on. If not, what follows is no part of it.
        end, error = errors[0 if has_overrun or _is_open(errors[-1][1]) else -1]
        return end, [Piece(start + 1, "\n".join(lines[start:end]).rstrip(), [], error)]

    def _later_starts(self, start: int) -> Iterator[int]:
        lines = self._lines
        for number in range(start + 1, len(lines)):
            line = lines[number]
            # Cutting at a merge conflict's mark would leave half a function that seems whole.
            is_inside = _CONFLICT_MARK.match(line) and "".join(lines[number + 1 : number + 2])[:1].isspace()
            if _STATEMENT_START.match(line) and not is_inside and not lines[number - 1].endswith("\\"):
                yield number
        yield len(lines)

    def _parsed(self, start: int, end: int) -> list[Piece] | SyntaxError:
        """Only a line that Python rejects is taken for a magic, so `%` and `!` in real code are left alone."""
        lines = self._lines[start:end]
        for _ in range(_MOST_MAGICS):
            text = "\n".join(lines)
            self._allowance -= len(text)
            if self._allowance < 0:
                raise Unreadable(f"{self._place} has too many syntax errors to be read.")
            try:
                return list(_grouped(ast.parse(text).body, lines, start))
            except SyntaxError as error:
                index = max(0, min(error.lineno or 1, len(lines)) - 1)
                if "unicode error" in error.msg and lines[0].startswith('"""'):  # Colab exports TeX in plain strings
                    lines[0] = f"r{lines[0]}"
                elif (rewritten := without_magic(lines[index])) != lines[index]:
                    lines[index] = rewritten
                else:
                    return _moved(error, start)
            except (ValueError, RecursionError, MemoryError) as error:
                return SyntaxError(str(error) or "too deeply nested", ("", start + 1, 1, ""))
        return SyntaxError("too many magics in one statement", ("", start + 1, 1, ""))


def _grouped(nodes: list[ast.stmt], lines: list[str], offset: int) -> Iterator[Piece]:
    groups: list[list[ast.stmt]] = []
    for node in nodes:
        if groups and (node.col_offset or node.lineno == groups[-1][-1].end_lineno):
            groups[-1].append(node)
        else:
            groups.append([node])
    for group in groups:
        decorators = getattr(group[0], "decorator_list", [])
        first = (decorators or group)[0].lineno - 1
        while decorators and first and not lines[first].lstrip("\f").startswith("@"):
            first -= 1
        yield Piece(offset + first + 1, "\n".join(lines[first : group[-1].end_lineno]), group)


def _moved(error: SyntaxError, offset: int) -> SyntaxError:
    error.lineno = (error.lineno or 1) + offset
    error.msg = re.sub(r"(?<=line )\d+", lambda found: str(int(found[0]) + offset), error.msg)
    return error.with_traceback(None)


def _is_open(error: SyntaxError) -> bool:
    return "never closed" in error.msg or "unterminated triple" in error.msg
