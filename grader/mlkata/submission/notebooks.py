"""One notebook or module, read leniently: the student's code without the handout's own, and written answers."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import msgspec

from mlkata.submission.files import Unreadable
from mlkata.wire import Cell

MAX_SOURCE_CHARACTERS = 10**6
MAX_CELLS = 10_000

# A handout's own parts are known by their text, because metadata gets lost.
SETUP_OPENING = "# @title Set-up: run this cell first. It unpacks the self-checks.\nimport base64, zlib"
UNGRADED_MARK = "# Not graded: experiment freely."
QUESTION_HEADING = "### Written question"
TRY_IT_HEADING = "## Try it on data"

# Formatters wrap long lines, hence the room for white space.
_HANDOUT_CODE = re.compile(
    rf"^(?:{re.escape(SETUP_OPENING)}$"
    r"|exec\(\s*zlib\.decompress\(\s*base64\.b64decode\(\s*[\"'][A-Za-z0-9+/=]+[\"'][\s,]*\)[\s,]*\)[\s,]*\)"
    r"|self_check\([\w\s\"',=.+-]*\);?(?=[ \t]*(?:#.*)?$))",
    re.MULTILINE,
)
_RUN_MAGIC = re.compile(r"^%run +[\"']?(?:\./)?(\w+)\.(?:py|ipynb)[\"']? *$", re.MULTILINE)
_QUESTION = re.compile(rf"{QUESTION_HEADING} `([\w-]+)`")
_PLACEHOLDER = "YOUR ANSWER HERE"
# Colab keeps a picture inside the cell's text.
_PASTED_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]*")
_HAS_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_RETYPED_CODE = re.compile(r"(?:[ \t]*(?:(?:#|import |from ).*)?\n)*[ \t]*def[ \t]+\w+[ \t]*\(")
_STATEMENT_START = re.compile(r"^(?=[A-Za-z_@%!])", re.MULTILINE)
_DEFINITION = re.compile(r"(?:def|class|import|from)\s|@|\w+ *= *[-+\d.e]+ *(?:#|$)", re.MULTILINE)
_DEFINED = re.compile(r"^[ \t]*def[ \t]+(\w+)[ \t]*[(（]|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+\.*([\w.]+)|import[ \t]+([\w, \t]+))", re.MULTILINE)
_PROSE = re.compile(r"r?\"\"\".*?\"\"\"|r?'''.*?'''|#[^\n]*|^[%!][^\n]*", re.DOTALL | re.MULTILINE)


class _RawCell(msgspec.Struct):
    cell_type: object = "code"
    source: str | list[str] | None = None
    id: object = None
    metadata: object = None

    @property
    def grade_id(self) -> str:
        tag = self.metadata.get("nbgrader") if isinstance(self.metadata, dict) else None
        found = tag.get("grade_id") if isinstance(tag, dict) else self.id
        return found if isinstance(found, str) else ""


class _Notebook(msgspec.Struct):
    cells: Annotated[list[_RawCell], msgspec.Meta(max_length=MAX_CELLS)]


@dataclass(frozen=True)
class Code:
    """A cell's code. A module is one cell, with the number 0."""

    number: int
    source: str
    # Code that is not meant as an answer: it was retyped as text, or is in a cell marked "Not graded".
    is_aside: bool = False

    @cached_property
    def defined(self) -> list[str]:
        return defined_names(self.source)

    @cached_property
    def bare(self) -> str:
        """Without comments, docstrings, magics and blank lines."""
        return "\n".join(filter(None, map(str.rstrip, _PROSE.sub("", self.source).split("\n"))))

    @cached_property
    def attempted(self) -> list[str]:
        """The functions that are defined as more than a stub."""
        statements = _STATEMENT_START.split(self.bare)
        return [name for statement in statements if not _is_stub(statement) for name in defined_names(statement)]


class Document:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        text = _text(name, data)
        self.is_notebook = ".ipynb" in name.rpartition("/")[2].lower() or bool(re.match(r'\s*\{\s*"', text))
        cells = _notebook_cells(name, text) if self.is_notebook else [_RawCell(source=text)]
        texts = list(map(_cell_text, cells))
        if sum(map(len, texts)) > MAX_SOURCE_CHARACTERS:
            raise Unreadable(f"{name} holds more than the limit of {MAX_SOURCE_CHARACTERS:,} characters of source.")
        self.code = [code for code in _code(cells, texts, self.is_notebook) if _HAS_CODE.search(code.source)]
        self.written = _written_answers(cells, texts)

    def cells(self, module: str) -> list[Cell]:
        """The code to load. Feedback calls the file by `module`. Asides go first, so they replace no answer."""
        return [
            Cell(f"{module}.ipynb, cell {code.number}" if self.is_notebook else f"{module}.py", code.source)
            for code in sorted(self.code, key=lambda code: not code.is_aside)
        ]

    @cached_property
    def defined(self) -> set[str]:
        return {name for code in self.code for name in code.defined}

    @cached_property
    def imports(self) -> set[str]:
        return imported_names(self.cells(""))

    @cached_property
    def bare_code(self) -> str:
        return "\n".join(code.bare for code in self.code if code.bare)

    @cached_property
    def attempted(self) -> set[str]:
        return {name for code in self.code for name in code.attempted}


def source_cells(name: str, data: bytes, module: str) -> list[Cell]:
    """The code in one .py or .ipynb file."""
    return Document(name, data).cells(module)


def defined_names(source: str) -> list[str]:
    return [function or assigned for function, assigned in _DEFINED.findall(source)]


def imported_names(cells: Iterable[Cell]) -> set[str]:
    """The names after `import` and `from`, among which are any of the student's own helper modules."""
    found = (match for cell in cells for match in _IMPORT.findall(cell.source))
    return {name for module, modules in found for name in ([module] if module else re.findall(r"\w+", modules))}


def _is_stub(statement: str) -> bool:
    signature, _, body = statement.partition(":\n")
    return signature.startswith("def ") and body.strip() in ("raise NotImplementedError", "raise NotImplementedError()")


def _text(name: str, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"{name} is not UTF-8 text (see line {line}). Save it with the UTF-8 encoding.") from error
    if "\0" in text:
        raise Unreadable(f"{name} is not UTF-8 text (it has NUL bytes). Save it with the UTF-8 encoding.")
    return text


def _notebook_cells(name: str, text: str) -> list[_RawCell]:
    try:
        # Unlike msgspec's parser, this one takes the NaN and the half emoji that saved outputs can hold.
        return msgspec.convert(json.loads(text, strict=False), _Notebook).cells
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise Unreadable(f"{name} is not a complete Jupyter notebook ({error}). Save it again.") from error


def _cell_text(cell: _RawCell) -> str:
    text = "".join(cell.source or "").encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
    return text if cell.cell_type == "code" else _PASTED_PICTURE.sub("a picture: see the submitted notebook", text)


def _code(cells: list[_RawCell], texts: list[str], is_notebook: bool) -> Iterator[Code]:
    for number, (cell, text) in enumerate(zip(cells, texts), is_notebook):
        is_retyped = cell.cell_type != "code"
        if is_retyped and (cell.grade_id.startswith("written-") or not _RETYPED_CODE.match(text)):
            continue
        source = _RUN_MAGIC.sub(r"from \1 import *", text) if "%run" in text else text
        if "zlib" in source or "self_check" in source:
            source = _HANDOUT_CODE.sub(lambda found: _blank(found[0]), source)
        is_ungraded = is_notebook and source.startswith(UNGRADED_MARK)
        if is_ungraded:
            source = "".join(
                part if _DEFINITION.match(part) else _blank(part) for part in _STATEMENT_START.split(source)
            )
        yield Code(number, source, is_retyped or is_ungraded)


def _blank(text: str) -> str:
    """Nothing, but on as many lines, so that line numbers stay those that the student sees."""
    return "\n" * text.count("\n")


def _written_answers(cells: list[_RawCell], texts: list[str]) -> dict[str, str]:
    """Each question's tagged cell, and any text cells between the question and the next one."""
    answers: dict[str, dict[str, None]] = {}
    question = ""
    for cell, text in zip(cells, texts):
        if heading := _QUESTION.match(text):
            question = f"written-{heading[1]}"
        elif text.startswith((TRY_IT_HEADING, "### `")):
            question = ""
        else:
            is_tagged = cell.grade_id.startswith("written-")
            answer = text.replace(_PLACEHOLDER, "").strip()
            if answer and (is_tagged or (question and cell.cell_type != "code")):
                answers.setdefault(cell.grade_id if is_tagged else question, {})[answer] = None
    return {grade_id: "\n\n".join(parts) for grade_id, parts in answers.items()}
