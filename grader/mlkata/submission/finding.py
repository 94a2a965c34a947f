"""Which file answers which topic, among misnamed files, copies, helpers and archives."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from mlkata.submission.cells import Submission
from mlkata.submission.documents import MAX_SOURCE_CHARACTERS, Document
from mlkata.submission.files import (
    Files,
    Unreadable,
    is_code,
    stem,
    unzipped,
)
from mlkata.submission.helpers import Beside, Helpers, ambiguous, the_one
from mlkata.submission.outline import Exercises
from mlkata.submission.readings import whole_file
from mlkata.submission.supplies import NO_SUPPLIES, Supplies
from mlkata.submission.unread import may_hold_code, other_files
from mlkata.submission.written import Writing, writing_in

_LISTED_FILES = 5
_MOST_PARSED_CHARACTERS = 5 * MAX_SOURCE_CHARACTERS


def find_work(files: Files, exercises: Exercises, supplies: Supplies = NO_SUPPLIES) -> "Work":
    """A student's answers to the assigned exercises. Raises Unreadable rather than guess."""
    work = Work(files, exercises, lambda name: None, supplies)
    work.choose(list(exercises), assigned=True)
    if not work.documents:
        raise Unreadable(
            f"No notebook or module for {' or '.join(exercises)} was found in {listing(list(work.files))}."
        )
    return work


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED_FILES} more" if len(names) > _LISTED_FILES else ""
    return ", ".join(names[:_LISTED_FILES]) + more or "an empty folder (hidden files and checkpoints are passed over)"


def topic_named(name: str, topics: Collection[str]) -> str | None:
    """The topic in a file name such as `Ridge-2.PY`, `ridge (1).ipynb` or `Copy of ridge.ipynb`."""
    title = stem(name).lower()
    found = [topic for topic in topics if _words(topic) in _words(title)]
    return title if title in topics else found[0] if len(found) == 1 else None


def _words(name: str) -> str:
    return "_" + re.sub(r"[^a-z]+", "_", name).strip("_") + "_"


def _topics_with(defined: set[str], exercises: Exercises) -> list[str]:
    """Two topics may share an exercise's name, so each name counts only for the topic that fits best."""
    topics = []
    for topic in sorted(exercises, key=lambda topic: -len(defined.intersection(exercises[topic]))):
        if not defined.isdisjoint(exercises[topic]):
            topics.append(topic)
            defined = defined.difference(exercises[topic])
    return topics


class Work:
    """Everything that was handed in."""

    def __init__(self, files: Files, exercises: Exercises, beside: Beside, supplies: Supplies = NO_SUPPLIES) -> None:
        self.files = unzipped(files)
        self.supplies = supplies
        # The file that answers each topic, and the code to grade. A topic with no file is absent.
        self.documents: dict[str, Document] = {}
        self.modules: Submission = {}
        self._exercises = exercises
        self._opened: dict[str, Document] = {}
        self._unreadable: dict[str, Unreadable] = {}
        for name in filter(is_code, self.files):
            try:
                self._opened[name] = Document(name, self.files[name], topic_named(name, exercises) or "")
            except Unreadable as error:
                self._unreadable[name] = error
        names = {name for own in exercises.values() for name in own}
        self._relevant = dict.fromkeys(each for each in self._opened.values() if each.mentions(names))
        if sum(each.size for each in self._relevant) > _MOST_PARSED_CHARACTERS:
            raise Unreadable(f"The files hold more than the limit of {_MOST_PARSED_CHARACTERS:,} characters of source.")
        self._topics = {document: self._topics_of(document) for document in self._opened.values()}
        self._helpers = Helpers(self.files, self._open, beside)

    @cached_property
    def other_files(self) -> Files:
        """Those of the student's own that we cannot read as answers."""
        return self.supplies.without_own(other_files(self.files))

    def give_lone_file_to(self, topic: str) -> None:
        if len(self._topics) == 1:
            self._topics = {document: [topic] for document in self._topics}

    def candidates(self, topic: str) -> list[Document]:
        return [document for document, topics in self._topics.items() if topic in topics]

    def choose(self, topics: list[str], *, assigned: bool) -> None:
        self.documents = chosen = {topic: each for topic in topics if (each := self._chosen(topic, assigned))}
        unanswered = [topic for topic in topics if topic not in chosen or not self._attempts(chosen[topic], topic)]
        for name, error in self._unreadable.items():
            named = topic_named(name, self._exercises)
            if named in topics or not chosen or (unanswered if assigned else named):
                raise error
        self.modules = self._helpers.modules(
            chosen, lambda module: self._chosen(module, assigned=False) if module in self._exercises else None
        )

    def may_hold_exercise(self, topic: str, exercise: str) -> list[str]:
        """The files that a person should open before this exercise counts as not attempted."""
        chosen = self.documents.get(topic)
        elsewhere = [
            each.name
            for each in self._relevant
            if each is not chosen
            and exercise in each.attempted
            and not any(exercise in self._exercises[other] for other in self._topics[each] if other != topic)
        ]
        others = [name for name, data in self.other_files.items() if may_hold_code(name, data, exercise)]
        pictures = [f"a picture in {each.name}" for each in self.candidates(topic) if each.has_loose_picture]
        return [*elsewhere, *self._unreadable, *others, *pictures]

    def may_hold_writing(self, topic: str) -> Files:
        """The files that a person should open before a written question counts as unanswered."""
        loose = [each for each, topics in self._topics.items() if not topics]
        texts = [each.name for each in loose if each.is_notebook or each.is_only_text]
        return {name: self.files[name] for name in [*self._unreadable, *texts]} | self.other_files

    def writing(self, topic: str, given: Collection[str]) -> Writing:
        """Written answers count from any of the topic's notebooks, since its code may be in a module."""
        answers: dict[str, tuple[Document, str]] = {}
        elsewhere: dict[str, None] = {}
        documents = dict.fromkeys([*self.candidates(topic), *filter(None, [self.documents.get(topic)])])
        for document in sorted(documents, key=lambda each: not each.is_notebook):
            writing = writing_in(document.passages, given)
            elsewhere[writing.elsewhere] = None
            for grade_id, answer in writing.answers.items():
                first, known = answers.setdefault(grade_id, (document, answer))
                if known != answer and document.is_notebook:
                    raise ambiguous([first, document], "written answers")
        return Writing(
            {grade_id: text for grade_id, (_, text) in answers.items()}, "\n\n".join(filter(None, elsewhere))
        )

    def _open(self, name: str) -> Document:
        if name in self._unreadable:
            raise self._unreadable[name]
        return self._opened[name]

    def _topics_of(self, document: Document) -> list[str]:
        """A file's name decides, unless its contents say otherwise."""
        named = topic_named(document.name, self._exercises)
        defined = document.defined if document in self._relevant else set()
        if named and not defined.isdisjoint(self._exercises[named]):
            return [named]
        return _topics_with(defined, self._exercises) or ([named] if named else [])

    def _attempts(self, document: Document, topic: str) -> bool:
        return document in self._relevant and not document.attempted.isdisjoint(self._exercises[topic])

    def _chosen(self, topic: str, assigned: bool) -> Document | None:
        own, exercises = self.candidates(topic), self._exercises[topic]
        attempts = [document for document in own if self._attempts(document, topic)]
        if not attempts and assigned:  # the answers may be in another topic's file
            attempts = [document for document in self._relevant if self._attempts(document, topic)]
        if not attempts:
            # A file with no `def` may still get its answers by import or assignment.
            return max(own, key=lambda document: (stem(document.name) == topic, document.size), default=None)
        helpers = {
            name
            for document in attempts
            for name in self._helpers.imported_by(document)
            if name != document.name and stem(name) != topic
        }
        rivals = [document for document in attempts if document.name not in helpers] or attempts
        # Jupyter's own backup counts only if it was handed in by itself.
        rivals = [document for document in rivals if not stem(document.name).endswith("-checkpoint")] or rivals

        def gist(document: Document) -> object:
            needed = whole_file(document.statements, exercises).needed_by(exercises).statements
            return frozenset(each.gist for each in needed if each.meaning.kind != "stub")

        return the_one(rivals, f"answers to {topic}", gist)
