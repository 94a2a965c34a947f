"""One notebook or module, read leniently into cells: the student's own, without the handout's set-up."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from importlib.util import decode_source
from typing import Annotated, NamedTuple

import msgspec

from mlkata.submission.cells import SETUP_OPENING, Cell
from mlkata.submission.files import Unreadable, stem
from mlkata.submission.statements import SENTENCE, Statement, read, statements_of

MAX_SOURCE_CHARACTERS = 10**6
MAX_CELLS = 10_000

# Formatters wrap long lines, hence the room for white space.
_SET_UP = re.compile(
    rf"^(?:{re.escape(SETUP_OPENING)}$"
    r"|exec\(\s*zlib\.decompress\(\s*base64\.b64decode\(\s*[\"'][A-Za-z0-9+/=]+[\"'][\s,]*\)[\s,]*\)[\s,]*\))",
    re.MULTILINE,
)
_HAS_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_HAS_FUNCTION = re.compile(r"^[ \t]*def[ \t]+\w+[ \t]*\(", re.MULTILINE)
# Colab keeps a picture inside the cell's text.
_INLINE_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]*")
_ATTACHMENT = re.compile(r"attachment:([^)\"'\n]+)")
# No Python starts as a web page, rich text, a PDF or a link does.
_OTHER_FORMAT = re.compile(r"\s*(?:<[!?A-Za-z]|\{\\rtf|%PDF|https?://\S+\s*\Z)")


class _RawCell(msgspec.Struct):
    cell_type: object = "code"
    source: str | list[str] | None = None
    id: object = None
    metadata: object = None
    execution_count: object = None
    attachments: object = None

    @property
    def grade_id(self) -> str:
        tag = self.metadata.get("nbgrader") if isinstance(self.metadata, dict) else None
        found = tag.get("grade_id") if isinstance(tag, dict) else self.id
        return found if isinstance(found, str) else ""

    @property
    def text(self) -> str:
        """With any pasted picture written into it, as Colab does."""
        text = "".join(self.source or "").encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
        pictures = dict(self.attachments) if isinstance(self.attachments, dict) else {}

        def inline(found: re.Match[str]) -> str:
            match pictures.pop(found[1], None) or pictures.pop(found[1].replace("%20", " "), None):
                case dict(forms) if forms:
                    kind, data = next(iter(forms.items()))
                    return f"data:{kind};base64," + re.sub(r"\\n|[^\w+/=]", "", str(data))  # it may be a list of lines
            return found[0]

        return _ATTACHMENT.sub(inline, text) if pictures else text


class _Notebook(msgspec.Struct):
    cells: Annotated[list[_RawCell], msgspec.Meta(max_length=MAX_CELLS)]


class Passage(NamedTuple):
    """A cell as a person reads it."""

    text: str
    is_code: bool = False
    grade_id: str = ""


class Document:
    def __init__(self, name: str, data: bytes, module: str = "") -> None:
        """`module` is what it will probably be imported as, so that its cells are parsed only once."""
        self.name = name
        self._module = module or stem(name)
        text = _text(name, data)
        self.is_notebook = ".ipynb" in name.rpartition("/")[2].lower() or bool(re.match(r'\s*\{\s*"', text))
        if not self.is_notebook and _OTHER_FORMAT.match(text):
            raise Unreadable(f"{name} is a web page, a document or a link under another name. Hand in the code itself.")
        raw = _notebook_cells(name, text) if self.is_notebook else [_RawCell(source=text)]
        self._passages = [Passage(_without_set_up(each.text), each.cell_type == "code", each.grade_id) for each in raw]
        self._counts = [each.execution_count if type(each.execution_count) is int else None for each in raw]
        self._sources = [each.text if each.is_code else _INLINE_PICTURE.sub("", each.text) for each in self._passages]
        self.size = sum(map(len, self._sources))
        if self.size > MAX_SOURCE_CHARACTERS:
            raise Unreadable(f"{name} holds more than the limit of {MAX_SOURCE_CHARACTERS:,} characters of source.")

    def cells(self, module: str) -> list[Cell]:
        """The code, and any text that has a function in it. Feedback calls the file by `module`."""
        path = module.replace(".", "/") + "/__init__" * self.name.endswith("__init__.py")
        if not self.is_notebook:
            return [Cell(f"{path}.py", self._sources[0])]
        return [
            Cell(f"{path}.ipynb, cell {number}", source, "code" if passage.is_code else "text", count)
            for number, (passage, source, count) in enumerate(zip(self._passages, self._sources, self._counts), 1)
            if (_HAS_CODE if passage.is_code else _HAS_FUNCTION).search(source)
        ]

    def mentions(self, names: Iterable[str]) -> bool:
        """Enough to tell that a file is of no interest without parsing it."""
        text = "\n".join(self._sources)
        return any(name in text for name in names)

    @property
    def has_loose_picture(self) -> bool:
        """Whether a picture is pasted anywhere but in a written answer's cell."""
        return any("data:image/" in each.text and not each.grade_id.startswith("written-") for each in self._passages)

    @property
    def is_only_text(self) -> bool:
        """Whether a module has words and no program, as when written answers are saved as answers.py."""
        is_program = re.search(r"(?m)^(?:def|class|import|from) ", self._sources[0])
        return not is_program and not self.name.endswith("__init__.py") and bool(SENTENCE.search(self._sources[0]))

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.cells(self._module))

    @cached_property
    def defined(self) -> set[str]:
        return {name for each in self.statements for name in each.meaning.defines}

    @cached_property
    def attempted(self) -> set[str]:
        """The functions that are defined as more than a stub."""
        return {name for each in self.statements if each.meaning.kind != "stub" for name in each.meaning.defines}

    @property
    def writes(self) -> dict[str, str]:
        return {path: text for cell in self.cells(self._module) for path, text in read(cell).writes.items()}

    @property
    def passages(self) -> list[Passage]:
        """A notebook's cells, or the comments and bare strings between a script's statements."""
        if self.is_notebook:
            return self._passages
        return [Passage(re.sub(r"(?m)^# ?(?!#)", "", text)) for text in read(self.cells(self._module)[0]).prose]


def source_cells(name: str, data: bytes, module: str) -> list[Cell]:
    """The code in one .py or .ipynb file."""
    return Document(name, data, module).cells(module)


def _text(name: str, data: bytes) -> str:
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Unreadable(
            f"{name} is not UTF-8 text, and names no other encoding that fits. Save it as UTF-8."
        ) from error
    if "\0" in text:
        raise Unreadable(f"{name} is not UTF-8 text (it has NUL bytes). Save it as UTF-8.")
    return text


def _notebook_cells(name: str, text: str) -> list[_RawCell]:
    try:
        # Unlike msgspec's parser, this one takes the NaN and the half emoji that saved outputs can hold.
        return msgspec.convert(json.loads(text, strict=False), _Notebook).cells
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise Unreadable(f"{name} is not a complete Jupyter notebook ({error}). Save it again.") from error


def _without_set_up(source: str) -> str:
    """Its lines stay, blank, so that line numbers are those that the student sees."""
    return _SET_UP.sub(lambda found: "\n" * found[0].count("\n"), source) if "zlib" in source else source
