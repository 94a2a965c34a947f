"""The work in the paths that someone names on their own machine."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mlkata.errors import UserError
from mlkata.submission.cells import Submission
from mlkata.submission.files import (
    MAX_OTHER_BYTES,
    Files,
    is_code,
    is_zip,
    read_file,
    read_folder,
)
from mlkata.submission.finding import Work, listing
from mlkata.submission.outline import Exercises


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

    def beside(name: str) -> bytes | None:
        for path in (folder / name for folder in folders if not name.startswith((".", "/"))):
            with suppress(OSError):
                if path.is_file() and (is_code(name) or path.lstat().st_size == path.stat().st_size <= MAX_OTHER_BYTES):
                    return read_file(path)
        return None

    work = Work(files, exercises, beside)
    topics = [topic] if topic else [name for name in exercises if work.candidates(name)]
    if topic:
        work.give_lone_file_to(topic)
    work.choose(topics, assigned=bool(topic))
    if not work.documents:
        advice = f"None of them is about {topic}." if topic else "Name the topic with --topic."
        raise UserError(f"No exercise was found in {listing(list(work.files))}. {advice}")
    return work.modules, list(work.documents)
