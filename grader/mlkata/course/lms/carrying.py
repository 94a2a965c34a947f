"""What an attempt takes over from the one before, since students hand in again only the files that they changed."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from mlkata.course.assignment.assignment import Assignment
from mlkata.submission import Exercises, Files, Unreadable, Work, topic_named
from mlkata.submission.documents import Document
from mlkata.submission.files import is_code, is_zip, stem, unzipped
from mlkata.submission.unread import other_files
from mlkata.submission.written import writing_in

_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))+(?=\.\w+$)")


def carried_files(assignment: Assignment, own: Files, earlier: Files) -> Files:
    """The earlier topics that `own` does not answer, and the helpers and other files that it does not replace."""
    exercises = assignment.exercises
    try:
        own, earlier = unzipped(own), unzipped(earlier)
        (own_topics, answered), (earlier_topics, was_answered) = _topics(own, exercises), _topics(earlier, exercises)
    except Unreadable:
        return {}
    # A stub never replaces an answer.
    covered = {topic for topics in own_topics.values() for topic in topics} - (was_answered - answered)
    in_notebooks = {topic for name, topics in own_topics.items() if _is_notebook(name) for topic in topics}
    written = {item.topic for item in assignment.items if item.kind == "written"}
    replaced = set(map(_role, own))
    rewritten = {
        topic
        for name, topics in own_topics.items()
        for topic in (topics & written) - covered
        if writing_in(Document(name, own[name]).passages, assignment.questions.given).answers
    }
    carried: Files = {}
    for name, topics in earlier_topics.items():
        if topics.isdisjoint(covered | rewritten) and name.casefold() not in map(str.casefold, own):
            carried[name] = earlier[name]
            continue
        # Under a topic's name, a file counts for that topic alone.
        folder, suffix = f"earlier/{len(carried)}", ".ipynb" if _is_notebook(name) else ".py"
        carried |= {f"{folder}/{topic}{suffix}": earlier[name] for topic in topics - covered}
        if _is_notebook(name):
            for topic in topics & (covered & written - in_notebooks | rewritten):
                with suppress(ValueError, LookupError, TypeError):
                    carried[f"{folder}/{topic}{suffix}"] = _half(earlier[name], is_code=topic in rewritten)
    rest = {name: data for name, data in earlier.items() if name not in earlier_topics and _role(name) not in replaced}
    if any(topics - covered for topics in earlier_topics.values()):
        carried |= rest
    else:
        carried |= _mentioned(rest, own) | (other_files(rest) if written and not other_files(own) else {})
    return {re.sub(r"(?i)\.zip/", "_zip/", name): data for name, data in carried.items()}


def _topics(files: Files, exercises: Exercises) -> tuple[dict[str, set[str]], set[str]]:
    """The topics of each file that has any, and those with more than stubs. An unreadable file may have them all."""
    work = Work(files, exercises, lambda name: None)
    with suppress(Unreadable):
        work.choose(list(exercises), assigned=True)
    found, answered = defaultdict(set), set()
    for topic in exercises:
        for document in filter(None, [*work.candidates(topic), work.documents.get(topic)]):
            found[document.name].add(topic)
            if document.mentions(exercises[topic]) and not document.attempted.isdisjoint(exercises[topic]):
                answered.add(topic)
    for name in (name for name in files if is_code(name) and name not in found):
        try:
            Document(name, files[name])
        except Unreadable:
            found[name] = {named} if (named := topic_named(name, exercises)) else set(exercises)
            answered |= found[name]
    return found, answered


def is_same_work(one: Files, other: Files) -> bool:
    """Whether they differ only in what an LMS or a browser does to the name of a file that is sent again."""

    def contents(files: Files) -> set[tuple[str, bytes]]:
        # Code opens a data file by its exact name.
        free = {*filter(is_code, files), *filter(is_zip, files), *other_files(files)}
        return {(_COPY_NUMBER.sub("", name) if name in free else name, data) for name, data in files.items()}

    return contents(one) == contents(other)


def _role(path: str) -> str:
    """Files with the same role replace each other. An LMS or a browser turns `utils.py` into `utils-1.py`."""
    file = PurePosixPath(path.casefold())
    if not is_code(path):
        return file.name
    return file.parent.name if stem(path) == "__init__" else re.split(r"[ (-]", stem(path).casefold())[0]


def _mentioned(candidates: Files, own: Files) -> Files:
    """Those that the code names, itself or through one of them."""
    found: Files = {}
    pending = [data for name, data in own.items() if is_code(name)]
    for data in pending:
        text = data.decode(errors="replace").casefold()
        for name in sorted(candidates.keys() - found.keys()):
            if re.search(rf"(?<!\w){re.escape(_role(name))}(?!\w)", text):
                found[name] = candidates[name]
                pending += [candidates[name]] if is_code(name) else []
    return found


def _is_notebook(name: str) -> bool:
    return ".ipynb" in name.rpartition("/")[2].lower()


def _half(notebook: bytes, *, is_code: bool) -> bytes:
    """Its code or its text, which still stands when only the other is handed in again."""
    parsed = json.loads(notebook)
    cells = [cell for cell in parsed["cells"] if (cell["cell_type"] == "code") == is_code]
    return json.dumps(parsed | {"cells": cells}).encode()
