"""Finding each exercise's code in a submission, to show it.

This reads text, not a syntax tree: the code may be broken or hostile, and it must never reach our own parser.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mlkata.wire import Cell

# An unclosed string runs to the end of its line or cell, so that no input makes the search quadratic.
STRING = r'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?'''
COMMENT = r"#.*"

_LANDMARK = re.compile(rf"{STRING}|{COMMENT}|\n(?P<indent> *+)(?P<start>(?=[^\s#)\]}}]))")
_DEFINITION = re.compile(r"(?:def|class)[ \t]+(\w+)")
_TRAILING_COMMENT = re.compile(r"(?:#.*|\s*)\Z")
_LONGEST_SHOWN = 20_000
_MOST_HELPERS = 8


class Excerpt(NamedTuple):
    place: str
    first_line: int
    text: str


def answers(cells: Iterable[Cell], exercises: Collection[str]) -> dict[str, list[Excerpt]]:
    """Each exercise's last definition, followed by the student's own helpers that it uses."""
    defined = {name: excerpt for cell in cells for name, excerpt in _definitions(cell)}
    helpers = defined.keys() - set(exercises)
    return {name: _with_helpers(name, defined, helpers) for name in exercises if name in defined}


def _with_helpers(exercise: str, defined: dict[str, Excerpt], helpers: set[str]) -> list[Excerpt]:
    names = [exercise]
    for name in names if helpers else []:
        used = dict.fromkeys(re.findall(r"\w+", defined[name].text))
        names += [word for word in used if word in helpers and word not in names][: _MOST_HELPERS + 1 - len(names)]
    return [defined[name] for name in names]


def _definitions(cell: Cell) -> list[tuple[str, Excerpt]]:
    if "def" not in cell.source:
        return []
    source = "\n" + cell.source
    starts: list[int] = []
    margin = len(source)
    for mark in _LANDMARK.finditer(source):
        if mark.lastgroup and len(mark["indent"]) <= margin:
            margin = len(mark["indent"])
            starts.append(mark.start() + 1)
    found = []
    line, counted = 0, 0
    for start, end in zip(starts, [*starts[1:], len(source)]):
        line, counted = line + source.count("\n", counted, start), start
        lines = source[start:end][:_LONGEST_SHOWN].split("\n")
        if named := _DEFINITION.match(lines[0].lstrip()):
            while _TRAILING_COMMENT.match(lines[-1]):
                lines.pop()
            found.append((named[1], Excerpt(cell.place, line, "\n".join(lines))))
    return found
