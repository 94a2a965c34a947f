"""The code in work that has no verdict. Each file is read by itself, since it may be their sum that is ambiguous."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mlkata.course.grade.intake import read_files
from mlkata.portable.result import Excerpt
from mlkata.submission import Files, Outline, Unreadable, find_work
from mlkata.submission.files import is_code, unzipped
from mlkata.submission.outline import Exercises

_MOST_FILES = 20


class FileCode(NamedTuple):
    file: str
    excerpts: list[Excerpt]


def code_in(folder: Path, exercises: Exercises) -> dict[str, list[FileCode]]:
    """By exercise id. Nothing is run."""
    try:
        files = read_files(folder)
    except (Unreadable, OSError):
        return {}
    found = defaultdict(list)
    opened: Files = {}
    for name, data in files.items():
        with suppress(Unreadable):
            opened |= unzipped({name: data})
        if len(opened) > len(files) + _MOST_FILES:
            break
    for name in list(filter(is_code, opened))[:_MOST_FILES]:
        with suppress(Unreadable):
            work = find_work({name: opened[name]}, exercises)
            outline = Outline(work.modules, exercises)
            for topic in work.documents:
                for exercise in exercises[topic]:
                    if excerpts := outline.excerpts(outline.readings(topic, exercise)[0]):
                        found[f"{topic}.{exercise}"].append(FileCode(name, excerpts))
    return dict(found)
