"""A student's folders in autograded/ and feedback/. Each is written again only if it would differ."""

import hashlib
import hmac
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.grade.basis import software
from mlkata.course.grade.receipt import SECRET, TIMESTAMP, timestamp_text
from mlkata.course.marks.mark import Mark
from mlkata.course.output.autograded import autograded_notebook
from mlkata.course.output.feedback import feedback_page

# A hash of what the folder was made from. It is written last, so a folder that has it is whole.
_STAMP = ".stamp"


def publish(assignment: Assignment, mark: Mark) -> None:
    student = mark.student.id
    notebooks, pages = assignment.autograded(student), assignment.feedback(student)
    is_waiting = mark.status == "ungraded"
    wanted: list[tuple[Path, str, Callable[[Assignment, Mark, str], str]]] = []
    # Until new work is graded, the formgrader keeps the old, but a student's page gives up its score.
    if mark.result:
        wanted.append((notebooks, ".ipynb", autograded_notebook))
    elif not is_waiting:
        _remove(notebooks)
    if mark.result or mark.override or (is_waiting and pages.is_dir()):
        wanted.append((pages, ".html", feedback_page))
    else:
        _remove(pages)
    if not wanted:
        return
    # `nbgrader release_feedback` stops at a folder without these two, and work from an LMS has neither.
    secret = mark.attempt.receipt.secret if mark.attempt else ""
    receipt = {
        TIMESTAMP: timestamp_text(mark.submitted_at) if mark.submitted_at else "",
        SECRET: secret or hmac.new(assignment.plan.key.encode(), student.encode(), "sha256").hexdigest(),
    }
    setting = [assignment.titles, assignment.disclosure, assignment.limits, software()]
    stamp = hashlib.sha256(msgspec.msgpack.encode([replace(mark, attempt=None), receipt, setting])).hexdigest()
    for folder, suffix, render in wanted:
        if not _is_current(folder, {*receipt, *(topic + suffix for topic in assignment.titles)}, stamp + suffix):
            texts = {topic + suffix: render(assignment, mark, topic) for topic in assignment.titles}
            _replace(folder, receipt | texts | {_STAMP: stamp + suffix})


def _remove(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _is_current(folder: Path, names: set[str], stamp: str) -> bool:
    try:
        return (folder / _STAMP).read_bytes() == stamp.encode() and set(os.listdir(folder)) == {*names, _STAMP}
    except FileNotFoundError:
        return False


def _replace(folder: Path, files: dict[str, str]) -> None:
    _remove(folder)
    folder.parent.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(errors="replace"))
        (folder / name).chmod(0o644)  # the exchange copies the mode along with a page
