"""Reading modules and notebooks into cells of source. Nothing here runs or even parses student code."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePath

import msgspec

from mlkata.errors import UserError
from mlkata.wire import Cell

MAX_FILE_BYTES = 50 * 2**20
MAX_SOURCE_CHARACTERS = 10**6

# Source cells by module name: a topic, or a helper module that a topic imports.
Submission = dict[str, list[Cell]]

_DEFINED = re.compile(r"^[ \t]*def[ \t]+(\w+)[ \t]*[(（]", re.MULTILINE)
_RETYPED_CODE = re.compile(r"\A(?:\s*(?:#|import |from ).*\n)*\s*def[ \t]+\w+[ \t]*\(")


class Unreadable(UserError):
    """A file that cannot be graded as it is. It holds a submission; it never scores zero."""


class NotebookCell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""
    id: object = None
    metadata: object = None

    @property
    def text(self) -> str:
        return _with_plain_newlines("".join(self.source))


class _Notebook(msgspec.Struct):
    cells: list[NotebookCell]


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"{path.name} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return data


def notebook_cells(name: str, data: bytes) -> list[NotebookCell]:
    """A notebook's cells, read leniently: outputs are ignored, and ids and metadata may be anything."""
    try:
        return msgspec.json.decode(_text(name, data), type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{name} is not a complete Jupyter notebook ({error}). Save it again.") from error


def source_cells(name: str, data: bytes, module: str) -> list[Cell]:
    """The code in a .py or .ipynb file. Feedback will call the file by `module`, whatever its name."""
    if PurePath(name).suffix.lower() == ".ipynb":
        cells = [
            Cell(f"{module}.ipynb, cell {number}", cell.text)
            for number, cell in enumerate(notebook_cells(name, data), 1)
            if cell.cell_type == "code" or _RETYPED_CODE.match(cell.text)
        ]
    else:
        cells = [Cell(f"{module}.py", _with_plain_newlines(_text(name, data)))]
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"{name} holds more than the limit of {MAX_SOURCE_CHARACTERS:,} characters of code.")
    return cells


def topic_named(name: str, topics: Iterable[str]) -> str | None:
    """The topic in a file name such as `Ridge-2.PY`, `ridge (1).ipynb` or `Copy of ridge.ipynb`."""
    words = "_" + re.sub(r"[^a-z]+", "_", PurePath(name).stem.lower()) + "_"
    found = [topic for topic in topics if "_" + re.sub(r"[^a-z]+", "_", topic).strip("_") + "_" in words]
    exact = [topic for topic in topics if topic == PurePath(name).stem.lower()]
    return (exact or found)[0] if exact or len(found) == 1 else None


def topics_defined(cells: list[Cell], exercises: Mapping[str, Collection[str]]) -> list[str]:
    """The topics that have the most exercises defined in these cells; none if no exercise is."""
    defined = {name for cell in cells for name in _DEFINED.findall(cell.source)}
    counts = {topic: len(defined.intersection(names)) for topic, names in exercises.items()}
    return [topic for topic, count in counts.items() if count and count == max(counts.values())]


def imported_names(cells: list[Cell]) -> set[str]:
    """The names after `import` and `from`, among which are any of the student's own helper modules."""
    lines = re.findall(
        r"^[ \t]*(?:from[ \t]+\.?(\w+)|import[ \t]+([\w, \t]+))", "\n".join(c.source for c in cells), re.M
    )
    return {name for module, modules in lines for name in re.findall(r"\w+", module or modules)}


def _text(name: str, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"{name} is not UTF-8 text (see line {line}). Save it with the UTF-8 encoding.") from error
    if "\0" in text:
        raise Unreadable(f"{name} is not UTF-8 text (it has NUL bytes). Save it with the UTF-8 encoding.")
    return text


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
