"""Which file answers which topic, among misnamed files, copies, helpers and archives."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlkata.errors import UserError
from mlkata.submission.files import Files, Unreadable, is_code, is_zip, read_file, read_folder, stem, unzipped
from mlkata.submission.notebooks import Document, defined_names
from mlkata.wire import Cell

# Source cells by module name: a topic, or a helper module that a topic imports.
Submission = dict[str, list[Cell]]
# Exercise names by topic.
Exercises = Mapping[str, Collection[str]]

_COPY_SUFFIX = re.compile(r"(?: ?\(\d+\)|[- ]\d+)+$")
_OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|gz|bz2|xz)$", re.IGNORECASE)
_LISTED_FILES = 5


@dataclass(frozen=True)
class Work:
    # The file that answers each topic. A topic with no file is absent.
    documents: dict[str, Document]
    modules: Submission
    # Written answers by topic and grade_id.
    written: dict[str, dict[str, str]]


def read_paths(paths: Sequence[Path], exercises: Exercises, topic: str | None = None) -> tuple[Submission, list[str]]:
    """The modules in one's own files, folders and archives, and which of them are topics to check.

    `exercises` is the whole bank's. With `topic`, only that one is looked for, whatever its file is called.
    """
    files: Files = {}
    for path in paths:
        if path.is_dir():
            found = read_folder(path, follow_links=True)
            files |= {posixpath.normpath(f"{path.as_posix()}/{name}"): data for name, data in found.items()}
        elif is_code(path.name) or is_zip(path.name) or not path.exists():
            files[path.as_posix()] = read_file(path)
        else:
            files[path.as_posix()] = b""
    folders = list(dict.fromkeys(path.parent for path in paths if path.is_file()))

    def beside(module: str) -> Document | None:
        nearby = (folder / f"{module}{suffix}" for folder in folders for suffix in (".py", ".ipynb"))
        return next((Document(path.as_posix(), read_file(path)) for path in nearby if path.is_file()), None)

    pile = _Pile(files, exercises, beside)
    topics = [topic] if topic else [name for name in exercises if pile.candidates(name)]
    if topic:
        pile.give_lone_file_to(topic)
    work = pile.work(topics, assigned=bool(topic))
    if not work.documents:
        advice = f"None of them is about {topic}." if topic else "Name the topic with --topic."
        raise UserError(f"No exercise was found in {pile.listing()}. {advice}")
    return work.modules, list(work.documents)


def find_work(files: Files, exercises: Exercises) -> Work:
    """A student's answers to the assigned exercises. Raises Unreadable rather than guess."""
    pile = _Pile(files, exercises, lambda module: None)
    work = pile.work(list(exercises), assigned=True)
    if not work.documents:
        raise Unreadable(f"No notebook or module for {' or '.join(exercises)} was found in {pile.listing()}.")
    return work


def topic_named(name: str, topics: Collection[str]) -> str | None:
    """The topic in a file name such as `Ridge-2.PY`, `ridge (1).ipynb` or `Copy of ridge.ipynb`."""
    title = stem(name).lower()
    found = [topic for topic in topics if _words(topic) in _words(title)]
    return title if title in topics else found[0] if len(found) == 1 else None


def _words(name: str) -> str:
    return "_" + re.sub(r"[^a-z]+", "_", name).strip("_") + "_"


def topics_defined(cells: list[Cell], exercises: Exercises) -> list[str]:
    """The topics whose exercises these cells define."""
    return _topics_with({name for cell in cells for name in defined_names(cell.source)}, exercises)


def _topics_with(defined: set[str], exercises: Exercises) -> list[str]:
    """Two topics may share an exercise's name, so each name counts only for the topic that fits best."""
    topics = []
    for topic in sorted(exercises, key=lambda topic: -len(defined.intersection(exercises[topic]))):
        if not defined.isdisjoint(exercises[topic]):
            topics.append(topic)
            defined = defined.difference(exercises[topic])
    return topics


class _Pile:
    """Everything that was handed in."""

    def __init__(self, files: Files, exercises: Exercises, beside: Callable[[str], Document | None]) -> None:
        self._files = unzipped(files)
        self._exercises = exercises
        self._beside = beside
        self._documents: list[Document] = []
        self._unreadable: dict[str, Unreadable] = {}
        for name, data in self._files.items():
            try:
                self._documents += [Document(name, data)] if is_code(name) else []
            except Unreadable as error:
                self._unreadable[name] = error
        self._importable: dict[str, list[str]] = defaultdict(list)
        for name in filter(is_code, self._files):
            for module in _module_names(name):
                self._importable[module].append(name)
        self._topics = {document: self._topics_of(document) for document in self._documents}

    def listing(self) -> str:
        names = list(self._files)
        more = f" and {len(names) - _LISTED_FILES} more" if len(names) > _LISTED_FILES else ""
        return ", ".join(names[:_LISTED_FILES]) + more or "an empty folder"

    def give_lone_file_to(self, topic: str) -> None:
        if len(self._documents) == 1:
            self._topics[self._documents[0]] = [topic]

    def candidates(self, topic: str) -> list[Document]:
        return [document for document in self._documents if topic in self._topics[document]]

    def work(self, topics: list[str], *, assigned: bool) -> Work:
        chosen = {topic: document for topic in topics if (document := self._chosen(topic, assigned))}
        unanswered = [topic for topic in topics if topic not in chosen or not self._attempts(chosen[topic], topic)]
        for name, error in self._unreadable.items():
            named = topic_named(name, self._exercises)
            if named in topics or not chosen or (unanswered if assigned else named):
                raise error
        for topic in unanswered if assigned else []:
            self._require_nothing_overlooked(topic, is_absent=topic not in chosen)
        modules = {topic: document.cells(topic) for topic, document in chosen.items()}
        self._add_helpers(modules, list(chosen.values()))
        return Work(chosen, modules, {topic: self._written(topic) for topic in chosen})

    def _topics_of(self, document: Document) -> list[str]:
        """A file's name decides, unless its contents say otherwise."""
        named = topic_named(document.name, self._exercises)
        if named and not document.defined.isdisjoint(self._exercises[named]):
            return [named]
        return _topics_with(document.defined, self._exercises) or ([named] if named else [])

    def _attempts(self, document: Document, topic: str) -> bool:
        return not document.attempted.isdisjoint(self._exercises[topic])

    def _chosen(self, topic: str, assigned: bool) -> Document | None:
        own = self.candidates(topic)
        attempts = [document for document in own if self._attempts(document, topic)]
        if not attempts and assigned:  # the answers may be in another topic's file
            attempts = [document for document in self._documents if self._attempts(document, topic)]
        if not attempts:
            # A file with no `def` may still get its answers by import or assignment.
            return max(own, key=lambda document: (stem(document.name) == topic, len(document.bare_code)), default=None)
        helpers = {
            name
            for document in attempts
            for module in document.imports
            for name in self._importable.get(module.lower(), [])
            if name != document.name and stem(name) != topic
        }
        rivals = [document for document in attempts if document.name not in helpers] or attempts
        # Jupyter's own backup counts only if it was handed in by itself.
        rivals = [document for document in rivals if not stem(document.name).endswith("-checkpoint")] or rivals
        return _the_one(rivals, f"answers to {topic}")

    def _require_nothing_overlooked(self, topic: str, *, is_absent: bool) -> None:
        for name in self._files:
            is_suspect = _OTHER_ARCHIVE.search(name) or (is_absent and topic_named(name, [topic]))
            if is_suspect and not is_code(name):
                raise Unreadable(f"{name} may hold the answers to {topic}, but only .ipynb, .py and .zip can be read.")

    def _add_helpers(self, modules: Submission, importers: list[Document]) -> None:
        while importers:
            importer = importers.pop()
            for module in sorted(importer.imports - {"numpy", *modules}):
                if helper := self._helper(module, importer):
                    modules[module] = helper.cells(module)
                    importers.append(helper)

    def _helper(self, module: str, importer: Document) -> Document | None:
        names = self._importable.get(module.lower(), [])
        for name in names:
            if name in self._unreadable:
                raise self._unreadable[name]
        found = [document for document in self._documents if document.name in names] if names else []
        if not found and module in self._exercises:
            return self._chosen(module, assigned=False) or self._beside(module)
        # This is the file that Python found on the student's own machine.
        path = posixpath.join(posixpath.dirname(importer.name), module.replace(".", "/") + ".py")
        found = [document for document in found if document.name == path] or found
        return _the_one(found, f"versions of the module {module}") if found else self._beside(module)

    def _written(self, topic: str) -> dict[str, str]:
        """Written answers count from any of the topic's notebooks, since its code may be in a module."""
        answers: dict[str, tuple[Document, str]] = {}
        for document in self.candidates(topic):
            for grade_id, answer in document.written.items():
                first, known = answers.setdefault(grade_id, (document, answer))
                if known != answer:
                    raise _ambiguous([first, document], "written answers")
        return {grade_id: answer for grade_id, (_, answer) in answers.items()}


def _module_names(name: str) -> set[str]:
    """What may import this file. An LMS or a browser turns `utils.py` into `utils-1.py` or `utils (1).py`."""
    parts = [*name.lower().split("/")[-4:-1], _COPY_SUFFIX.sub("", stem(name)).lower()]
    return {".".join(parts[start:]) for start in range(len(parts))}


def _the_one(documents: list[Document], what: str) -> Document:
    different = {document.bare_code: document for document in documents} if len(documents) > 1 else {}
    if len(different) > 1:
        raise _ambiguous(list(different.values()), what)
    return max(documents, key=lambda document: document.is_notebook)


def _ambiguous(documents: list[Document], what: str) -> Unreadable:
    names = " and ".join(document.name for document in documents[:_LISTED_FILES])
    return Unreadable(f"{names} hold different {what}. Keep only the one that should count.")
