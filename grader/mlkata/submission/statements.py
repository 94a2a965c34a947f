"""The one reader of student source: a module's cells as statements, each with its place and what it does."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from mlkata.portable.faults import Fault, syntax_fault
from mlkata.portable.result import Excerpt, Line
from mlkata.submission import exports
from mlkata.submission.cells import UNGRADED_MARK, Cell
from mlkata.submission.files import Unreadable
from mlkata.submission.meaning import Meaning, meaning_of
from mlkata.submission.parsing import Parser, Piece, first_indent
from mlkata.worker.skew import newer_syntax

MAX_STATEMENTS = 10_000

# The cell magics whose body is Python that runs in the notebook's own namespace.
_RUNS_IN_PLACE = re.compile(r"\s*%%(time|capture|prun)\b")
_WRITES_MODULE = re.compile(r"\s*%%(?:writefile|file) +(?:-a +)?(\S+\.py) *\n")
_MAIN_GUARD = re.compile(r"""\Aif[ (]*(?:__name__ *== *(["'])__main__\1|(["'])__main__\2 *== *__name__)[ )]*:""")
_SELF_CHECK = re.compile(r"\b(?:self_check|mlkata\.check)\(\s*[\"']?(?:\w+\.)?(\w*)")
SENTENCE = re.compile(r"\w[,.]? \w{1,30},? \w{1,30},? \w|[\u4e00-\u9fff]{6}")
_LONGEST_EXCERPT = 20_000


@dataclass(frozen=True, eq=False)
class Statement:
    place: str
    line: int
    text: str
    meaning: Meaning
    # Its cell's place, and in an exported script the line at which the cell starts. None in a plain module.
    cell: tuple[str, int] | None = None
    ran: int | None = None
    # Code that is not meant as an answer, such as text or an ungraded cell. It only supplies what nothing else does.
    is_aside: bool = False
    fault: Fault | None = None

    @cached_property
    def checks(self) -> list[str]:
        """What it self-checks: the names of exercises or topics, or of a loop's variable."""
        return _SELF_CHECK.findall(self.text) if self.meaning.kind == "code" else []

    @cached_property
    def gist(self) -> str:
        """Equal for statements that differ only in layout, comments and docstrings."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text)
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node, clean=False):
                    del node.body[0]
            return ast.unparse(tree)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return self.text

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.place, self.line, self.text[:_LONGEST_EXCERPT])

    @property
    def label(self) -> str:
        """`cell 7` or `line 40`."""
        return self.place.partition(", ")[2] or f"line {self.line}"


@dataclass(frozen=True)
class Source:
    """All that one cell or file holds."""

    statements: list[Statement]
    # The comments and bare strings between the statements, which in an exported script are its text cells.
    prose: list[str]
    # The modules that `%%writefile` makes, by path.
    writes: dict[str, str]


def statements_of(cells: Sequence[Cell]) -> list[Statement]:
    found: list[Statement] = []
    last_function = None
    for cell in cells:
        for statement in read(cell).statements:
            if statement.meaning.kind == "broken" and last_function and _is_rest_of_function(cell, statement):
                statement = _as_rest_of(last_function, statement)
            elif statement.meaning.defines and not statement.is_aside:
                last_function = statement
            found.append(statement)
    return found


@lru_cache(maxsize=512)
def read(cell: Cell) -> Source:
    source = Source([], [], {})
    with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in a string
        for statement in _read(cell, source):
            source.statements.append(statement)
            if len(source.statements) > MAX_STATEMENTS:
                raise Unreadable(f"{cell.place} has more than the limit of {MAX_STATEMENTS:,} top-level statements.")
    return source


def _read(cell: Cell, source: Source, *, is_nested: bool = False) -> Iterator[Statement]:
    text = cell.source
    is_export = cell.kind == "module" and exports.is_export(text)
    text = exports.uncommented(text) if is_export else text
    has_magic = text.lstrip().startswith("%%")
    if has_magic and (written := _WRITES_MODULE.match(text)):
        source.writes[written[1]] = source.writes.get(written[1], "") + text[written.end() :]
    is_aside = cell.kind == "text" or (has_magic and not _RUNS_IN_PLACE.match(text))
    home = (cell.place, 0) if cell.kind != "module" or is_export else None
    blank = Statement(cell.place, 0, "", Meaning("code"), home, None if is_aside else cell.ran, is_aside)
    lines, done, is_indented = text.split("\n"), 0, bool(first_indent(text))
    for piece in Parser(text, cell.place).pieces():
        above, done = "\n".join(lines[done : piece.line - 1]), piece.line + piece.text.count("\n")
        source.prose.append(above)
        if is_export and (marks := exports.CELL_MARK.findall(above)):
            count = int(marks[-1]) if marks[-1].isdecimal() else None
            blank = replace(blank, cell=(cell.place, piece.line), ran=count, is_aside=False)
        if home and UNGRADED_MARK in above:
            blank = replace(blank, is_aside=True)
        if _is_prose(piece):
            source.prose.append(piece.text.removeprefix("r").strip("\"'"))
            if is_export:  # Colab marks no cells, but a text cell surely ends one
                blank = replace(blank, cell=(cell.place, piece.line), is_aside=False)
        elif not is_nested and (inner := exports.magic_in(piece)) is not None:
            own = Cell(f"{cell.place}, the magic in line {piece.line}", inner, "code", blank.ran)
            for statement in _read(own, source, is_nested=True):
                yield replace(statement, cell=blank.cell, is_aside=statement.is_aside or blank.is_aside)
        else:
            source.prose.extend(_named_text(piece))
            yield _statement(blank, piece, is_indented=is_indented and not piece.error)
    source.prose.append("\n".join(lines[done:]))


def _statement(blank: Statement, piece: Piece, *, is_indented: bool) -> Statement:
    text, is_aside = piece.text, blank.is_aside
    if len(piece.nodes) == 1 and not getattr(piece.nodes[0], "orelse", True) and _MAIN_GUARD.match(text):
        # A notebook runs this. An imported module does not, but its author may have run it as a script.
        text, is_aside = _MAIN_GUARD.sub("if True:", text), is_aside or not blank.cell
    piece = piece._replace(text=text)
    try:
        if is_indented or (piece.nodes and isinstance(piece.nodes[0], ast.Return)):
            compile(text, "", "exec", dont_inherit=True)  # only this finds a `return` outside a function
        meaning = meaning_of(piece)
    except (SyntaxError, RecursionError, MemoryError) as error:
        line = piece.line + (getattr(error, "lineno", None) or 1) - 1
        piece = piece._replace(error=SyntaxError(getattr(error, "msg", "too deeply nested"), ("", line, 1, "")))
        meaning = meaning_of(piece)
    fault = None
    if piece.error:
        fault = replace(syntax_fault(piece.error, blank.place), version_gap=newer_syntax(text, piece.error))
    return Statement(blank.place, piece.line, text, meaning, blank.cell, blank.ran, is_aside, fault)


def _is_prose(piece: Piece) -> bool:
    match piece.nodes:
        case [ast.Expr(value=ast.Constant(value=str()))]:
            return True
    return False


def _named_text(piece: Piece) -> list[str]:
    """The words in `answer_1 = "..."`."""
    match piece.nodes:
        case [ast.Assign(value=ast.Constant(value=str(text)))] if SENTENCE.search(text):
            return [text]
    return []


def _is_rest_of_function(cell: Cell, statement: Statement) -> bool:
    is_inner = bool(first_indent(cell.source)) or statement.text.startswith("return")
    return cell.kind == "code" and is_inner and not statement.meaning.binds


def _as_rest_of(function: Statement, rest: Statement) -> Statement:
    names = function.meaning.defines
    message = (
        f"This looks like the rest of `{min(names)}`, from {function.label}. "
        "A function cannot go on in another cell, so merge the two."
    )
    fault = Fault("syntax", message, [Line(rest.place, rest.line)])
    return replace(rest, meaning=Meaning("broken", patches=names), fault=fault)
