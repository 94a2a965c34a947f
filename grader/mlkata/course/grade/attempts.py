"""A student's attempts: the folder in submitted/, those in superseded/, and graded ones that are gone since."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.grade.intake import read_files
from mlkata.course.grade.receipt import Receipt, read_receipt
from mlkata.course.marks.facts import Attempt, Withdrawn
from mlkata.course.marks.history import History
from mlkata.submission import Files, Unreadable
from mlkata.submission.files import is_code
from mlkata.submission.unread import other_files

if TYPE_CHECKING:
    from mlkata.course.assignment.assignment import Assignment


class Attempts(NamedTuple):
    history: History
    # Those that may count, oldest first.
    attempts: list[Attempt]
    # By their hash, for those that are still on the disk.
    files: dict[str, Files]


def attempts_of(assignment: "Assignment", student: str) -> Attempts:
    current = assignment.submitted(student)
    if not current.is_dir():
        return Attempts(assignment.history(student), [], {})
    folders = [current]
    if assignment.policy.needs_earlier_attempts:
        earlier = (path for path in assignment.superseded(student).glob("*") if path.name.isdecimal() and path.is_dir())
        folders[:0] = sorted(earlier, key=lambda path: int(path.name))
    found = [read_attempt(folder, assignment.course.settings.timezone) for folder in folders]
    attempts = [attempt for attempt, _ in found]
    history = assignment.history(student, attempts[-1].receipt.group)
    if assignment.policy.needs_earlier_attempts:
        # An import loses no attempt, so without a time of its own, what has gone was repaired or completed.
        gone = [each for each in _gone(history, attempts) if each.receipt.time or student not in assignment.imported]
        earlier_attempts = [*gone, *attempts[:-1]]
        if all(each.receipt.time for each in earlier_attempts):
            earlier_attempts.sort(key=lambda each: each.receipt.time or each.at)
        attempts = [*earlier_attempts, attempts[-1]]
    # Those that are new count as seen now, whether or not this command goes on to store them.
    history.unsaved = [each for each in attempts if not _is_known(history, each)]
    history.facts += history.unsaved
    return Attempts(history, attempts, {attempt.files: files for attempt, files in found})


def read_attempt(folder: Path, zone: str) -> tuple[Attempt, Files]:
    try:
        files = read_files(folder)
        return attempt_of(files, read_receipt(folder, zone)), files
    except Unreadable as error:
        return Attempt(files_hash({str(error): b""}), fault=str(error)), {}


def attempt_of(files: Files, receipt: Receipt) -> Attempt:
    every = digests(files)
    relevant = {name: every[name] for name in [*filter(is_code, files), *other_files(files)]}
    return Attempt(files_hash({name: digest.encode() for name, digest in every.items()}), relevant, receipt)


def digests(files: Files) -> dict[str, str]:
    """Git and editors change line ends, which changes no answer."""
    return {name: hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32] for name, data in files.items()}


def _is_known(history: History, attempt: Attempt) -> bool:
    return any((each.files, each.receipt) == (attempt.files, attempt.receipt) for each in _since_withdrawal(history))


def _since_withdrawal(history: History) -> list[Attempt]:
    start = max((rank for rank, fact in enumerate(history.facts) if isinstance(fact, Withdrawn)), default=0)
    return [fact for fact in history.facts[start:] if isinstance(fact, Attempt)]


def _gone(history: History, present: list[Attempt]) -> list[Attempt]:
    """A folder can be written over. Other files with the same time are a repair, and no new attempt."""
    kept = list(present)
    for each in _since_withdrawal(history)[::-1]:
        is_repaired = each.receipt.time and any(each.receipt.time == other.receipt.time for other in kept)
        if history.graded(each.files) and not is_repaired and all(each.files != other.files for other in kept):
            kept.append(each)
    return kept[len(present) :][::-1]
