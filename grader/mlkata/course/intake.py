"""From a folder in submitted/ to what gets graded. Nothing here changes the folder."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from mlkata.course.receipt import LATE, SECRET, TIMESTAMP
from mlkata.submission import Document, Files, Submission, Unreadable, find_work, read_file, read_folder

__all__ = ["Intake", "Unreadable", "interpret", "read_files"]

# An import leaves this, with the cause in it, in place of files that it had to refuse.
NOT_IMPORTED = "not_imported.txt"


@dataclass(frozen=True)
class Intake:
    """`written` and `answer_cells` have every assigned topic. `modules` lacks those with no file."""

    modules: Submission
    # Answers by grade_id. An unanswered question is absent.
    written: dict[str, dict[str, str]]
    # The student's code in order. Each exercise's grade_id stands on one cell at most.
    answer_cells: dict[str, list[tuple[str | None, str]]]


def read_files(folder: Path) -> Files:
    """The notebooks, modules and archives in a student's folder, and the bare names of its other files."""
    if folder.is_symlink():
        raise Unreadable(f"The folder {folder.name} is a link, which is never followed.")
    files = read_folder(folder)
    note = folder / NOT_IMPORTED
    if NOT_IMPORTED in files and not any(files.values()) and note.is_file() and not note.is_symlink():
        raise Unreadable(read_file(note)[:500].decode(errors="replace"))
    return {name: data for name, data in files.items() if name not in (TIMESTAMP, SECRET, LATE)}


def interpret(files: Files, exercises: Mapping[str, Collection[str]]) -> Intake:
    work = find_work(files, exercises)
    return Intake(
        work.modules,
        {topic: work.written.get(topic, {}) for topic in exercises},
        {topic: _answer_cells(work.documents.get(topic), names) for topic, names in exercises.items()},
    )


def _answer_cells(document: Document | None, exercises: Collection[str]) -> list[tuple[str | None, str]]:
    """A cell belongs to the exercise whose graded definition it holds, whatever its metadata says."""
    code = [code for code in document.code if not code.is_aside or code.defined] if document else []
    by_precedence = sorted(code, key=lambda cell: not cell.is_aside)
    homes = {name: cell for cell in by_precedence for name in cell.defined}
    homes |= {name: cell for cell in by_precedence for name in cell.attempted}
    grade_ids = {homes[name].number: name for name in reversed(list(exercises)) if name in homes}
    return [(grade_ids.get(cell.number), cell.source.strip("\n")) for cell in code]
