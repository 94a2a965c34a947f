"""A student's folders in autograded/ and feedback/. Each is written again only if it would differ."""

import hashlib
import hmac
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.grade.basis import software
from mlkata.course.grade.receipt import SECRET, TIMESTAMP, timestamp_text
from mlkata.course.marks.mark import Mark
from mlkata.course.output.autograded import autograded_notebook
from mlkata.course.output.feedback import Feedback, FinalMark, WrittenAnswer, feedback_page
from mlkata.portable.result import Result

# A hash of what the folder was made from. It is written last, so a folder that has it is whole.
_STAMP = ".stamp"


def publish(assignment: Assignment, mark: Mark) -> None:
    if mark.status == "ungraded":
        return
    secret = mark.attempt.receipt.secret if mark.attempt else ""
    student = mark.student.id
    if not mark.result:
        for folder in (assignment.autograded(student), assignment.feedback(student)):
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)
        return
    # `nbgrader release_feedback` stops at a folder without these two, and work from an LMS has neither.
    receipt = {
        TIMESTAMP: timestamp_text(mark.submitted_at) if mark.submitted_at else "",
        SECRET: secret or hmac.new(assignment.plan.key.encode(), student.encode(), "sha256").hexdigest(),
    }
    made_from = msgspec.msgpack.encode(
        [replace(mark, attempt=None), receipt, assignment.titles, assignment.disclosure, software()]
    )
    stamp = hashlib.sha256(made_from).hexdigest()
    for folder, suffix, render in (
        (assignment.autograded(student), ".ipynb", autograded_notebook),
        (assignment.feedback(student), ".html", _feedback_page),
    ):
        if not _is_current(folder, {*receipt, *(topic + suffix for topic in assignment.titles)}, stamp + suffix):
            pages = {topic + suffix: render(assignment, mark, topic) for topic in assignment.titles}
            _replace(folder, receipt | pages | {_STAMP: stamp + suffix})


def _is_current(folder: Path, names: set[str], stamp: str) -> bool:
    try:
        return (folder / _STAMP).read_bytes() == stamp.encode() and set(os.listdir(folder)) == {*names, _STAMP}
    except FileNotFoundError:
        return False


def _replace(folder: Path, files: dict[str, str]) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    folder.parent.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(errors="replace"))
        (folder / name).chmod(0o644)  # the exchange copies the mode along with a page


def _feedback_page(assignment: Assignment, mark: Mark, topic: str) -> str:
    assert mark.result
    exercises = [exercise for exercise in assignment.visible(mark.result).exercises if exercise.topic == topic]
    items = [each for each in mark.items.values() if each.item.topic == topic]
    elsewhere = tuple(f"{other}." for other in assignment.titles if other != topic)
    loading_notes = [note for note in mark.result.notes if not note.startswith(elsewhere)]
    feedback = Feedback(
        student=f"{mark.student.name} ({mark.student.id})" if mark.student.name else mark.student.id,
        assignment=assignment.name,
        topic=assignment.titles[topic],
        result=Result.of(exercises, mark.result.seed, loading_notes),
        marks={
            each.item.name: FinalMark(
                each.score or 0,
                each.item.max_score,
                each.reason or ("Marked by hand." if each.is_manual else ""),
                each.comment,
                each.item.dropped,
            )
            for each in items
            if each.item.kind == "exercise"
        },
        written=[
            WrittenAnswer(
                each.item.name,
                each.item.question,
                each.answer,
                each.score,
                each.item.max_score,
                f"{each.comment}\n\n{each.reason}".strip(),
                each.item.dropped,
            )
            for each in items
            if each.item.kind == "written"
        ],
        late_penalty=mark.penalties.get(topic, 0),
        concealed=assignment.disclosure in ("later", "never"),
        notes=_notes(mark, topic),
    )
    return feedback_page(feedback)


def _notes(mark: Mark, topic: str) -> list[str]:
    notes = [] if topic in mark.topics else ["Your submission has no file for this topic."]
    notes += mark.notes
    if mark.override:
        notes.append(
            f"Your score for the whole assignment was set to {mark.override.score:g} of {mark.max_score:g}, "
            f"whatever this page adds up to: {mark.override.reason}"
        )
    return notes
