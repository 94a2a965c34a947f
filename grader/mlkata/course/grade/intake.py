"""From a folder in submitted/ to what gets graded. Nothing here changes the folder."""

from dataclasses import replace
from pathlib import Path

import msgspec

from mlkata.course.grade.receipt import RECEIPT_FILES
from mlkata.portable.result import ExerciseResult, Result
from mlkata.portable.values import printable
from mlkata.submission import Files, Unreadable, Work, read_folder
from mlkata.submission.files import is_code, is_zip
from mlkata.submission.finding import listing

# An import leaves this, with the cause in it, in place of files that it had to refuse.
NOT_IMPORTED = "not_imported.txt"
NOT_IN_PLACE = "*Nothing is written under this question.*"
LOOK_IN = "*The answer may be in:*"


class Questions(msgspec.Struct, frozen=True):
    """An assignment's written questions."""

    # Their grade_ids, by topic.
    asked: dict[str, list[str]] = {}
    # The `line_key` of every line that was handed out, to tell the student's text from ours.
    given: frozenset[str] = frozenset()


def read_files(folder: Path) -> Files:
    """A student's files, less those that say when the work came."""
    if folder.is_symlink():
        raise Unreadable(f"The folder {folder.name} is a link, which is never followed.")
    files = {name: data for name, data in read_folder(folder).items() if name not in RECEIPT_FILES}
    if NOT_IMPORTED in files and not any(is_code(name) or is_zip(name) for name in files):
        raise Unreadable(files[NOT_IMPORTED][:500].decode(errors="replace"))
    return files


def written_answers(work: Work, questions: Questions) -> dict[str, dict[str, str]]:
    """By topic and grade_id. One is absent only if nothing that was handed in could hold it."""
    found: dict[str, dict[str, str]] = {}
    for topic, asked in questions.asked.items():
        answers, elsewhere = work.writing(topic, questions.given)
        places = [f"*This text stands elsewhere in the submission:*\n\n{elsewhere}"] if elsewhere else []
        names = list(work.may_hold_writing(topic))
        places += [f"{LOOK_IN} {listing(names)}."] if names else []
        unplaced = "\n\n".join([NOT_IN_PLACE, *places]) if places else ""
        found[topic] = {grade_id: text for grade_id in asked if (text := answers.get(grade_id, unplaced))}
    return found


def with_doubts(result: Result, work: Work) -> Result:
    """Unread is not zero: say of each exercise what we could not read that might change its score."""
    exercises = [replace(each, doubt=each.doubt or _doubt(each, work)) for each in result.exercises]
    return replace(result, exercises=exercises)


def _doubt(exercise: ExerciseResult, work: Work) -> str:
    if exercise.status == "not_attempted":
        names = work.may_hold_exercise(exercise.topic, exercise.name)
        return printable(f"No answer was found, but {listing(names)} may hold one.") if names else ""
    messages = [check.failure.message for check in exercise.checks if check.failure]
    lost = " ".join(message for message in messages if "FileNotFoundError" in message)
    if given := [name for name in work.supplies.files if name in lost]:
        return printable(f"It looks for {listing(given)} in another folder. The grader has it under its name alone.")
    names = [name for name in work.files if name.rpartition("/")[2] in lost] if lost else []
    return printable(f"It needs {listing(names)}, which was handed in but could not be given to it.") if names else ""
