"""The handed-in modules and files that an answer imports or opens."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

import msgspec

from mlkata.portable.rules import is_provided
from mlkata.submission.cells import Cell, Submission
from mlkata.submission.documents import Document
from mlkata.submission.files import UNREAD, Files, Unreadable, is_code, stem
from mlkata.submission.imports import imports_in, package_of, quoted

_COPY_SUFFIX = re.compile(r"(?: ?\(\d+\)|[- ]\d+)+$")
_LISTED_FILES = 5

# The contents of a file that lies beside one's own, by its relative path.
Beside = Callable[[str], bytes | None]


class Helpers:
    def __init__(self, files: Files, open_document: Callable[[str], Document], beside: Beside) -> None:
        self._files = files
        self._open = open_document
        self._beside = beside
        self._importable: dict[str, list[str]] = defaultdict(list)
        for name in filter(is_code, files):
            for module in _module_names(name):
                self._importable[module].append(name)
        self._by_name = {posixpath.basename(name): name for name in files}

    def imported_by(self, document: Document) -> set[str]:
        """The paths of the files that it may import."""
        return {name for module in imports_in(document.statements) for name in self._importable.get(module.lower(), [])}

    def modules(self, topics: dict[str, Document], other_topic: Callable[[str], Document | None]) -> Submission:
        """The topics' code, and that of all which they import."""
        found = dict(topics)
        pending = list(topics.items())
        for module, importer in pending:
            wanted = imports_in(importer.statements, package_of(module, importer.name), self._beside_it(importer))
            for name in (name for name in wanted if name not in found and name.partition(".")[0] != "numpy"):
                if helper := self._written_by(topics.values(), name) or self._module(
                    name, importer, found, other_topic
                ):
                    found[name] = helper
                    pending.append((name, helper))
        return {module: self._with_files(document, module) for module, document in found.items()}

    def _beside_it(self, importer: Document) -> Iterator[str]:
        folder = posixpath.dirname(importer.name)
        names = (name for name in self._files if name.endswith(".py") and name != importer.name)
        return (stem(name) for name in names if posixpath.dirname(name) == folder)

    def _written_by(self, documents: Collection[Document], module: str) -> Document | None:
        path = f"{module.replace('.', '/')}.py"
        texts = [
            text for each in documents if (text := each.writes.get(path)) and module.lower() not in self._importable
        ]
        return Document(path, texts[0].encode(), module) if texts else None

    def _module(
        self, module: str, importer: Document, found: Collection[str], other_topic: Callable[[str], Document | None]
    ) -> Document | None:
        package, _, last = module.rpartition(".")
        path = posixpath.join(posixpath.dirname(importer.name), module.replace(".", "/"))
        names = self._importable.get(module.lower(), [])
        # This is the file that Python found on the student's own machine.
        nearest = [name for name in names if name in (f"{path}.py", f"{path}/__init__.py")]
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names:
            names = nearest if top not in sys.builtin_module_names else []
        elif not names and package and package not in found and not is_provided(top):
            names = self._importable.get(last.lower(), [])  # an LMS keeps no folders
        if names:
            return the_one([self._open(name) for name in nearest or names], f"versions of the module {module}")
        if topic := other_topic(module):
            return topic
        for suffix in (".py", "/__init__.py", ".ipynb"):
            if (data := self._beside(relative := module.replace(".", "/") + suffix)) is not None:
                return Document(relative, data, module)
        return None

    def _with_files(self, document: Document, module: str) -> list[Cell]:
        cells, named = document.cells(module), {}
        for name in (re.split(r"[/\\]", text)[-1] for text in quoted(document.statements) if "." in text):
            data = self._files[self._by_name[name]] if name in self._by_name else self._beside(name)
            if data and not data.startswith(UNREAD):
                named[name] = data
        return [msgspec.structs.replace(cells[0], files=tuple(named.items())), *cells[1:]] if named else cells


def _whole_gist(document: Document) -> object:
    return tuple(each.gist for each in document.statements)


def the_one(
    documents: list[Document],
    what: str,
    gist: Callable[[Document], object] = _whole_gist,
) -> Document:
    """Copies that differ only in what `gist` leaves out are one. Raises Unreadable rather than guess."""
    different = {gist(document): document for document in documents} if len(documents) > 1 else {}
    if len(different) > 1:
        raise ambiguous(list(different.values()), what)
    return max(documents, key=lambda document: document.is_notebook)


def ambiguous(documents: list[Document], what: str) -> Unreadable:
    names = " and ".join(document.name for document in documents[:_LISTED_FILES])
    return Unreadable(f"{names} hold different {what}. Keep only the one that should count.")


def _module_names(name: str) -> set[str]:
    """What may import this file. An LMS or a browser turns `utils.py` into `utils-1.py` or `utils (1).py`."""
    folders = name.lower().split("/")[-6:-1]
    spellings = {stem(name).lower(), _COPY_SUFFIX.sub("", stem(name)).lower()}
    paths = [folders if own == "__init__" else [*folders, own] for own in spellings]
    return {".".join(parts[start:]) for parts in paths for start in range(len(parts))}
