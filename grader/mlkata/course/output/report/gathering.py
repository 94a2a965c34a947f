"""Reading an assignment's marks into what the report is made from."""

import os
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.marks.mark import Mark
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.report.entries import ClassResults, Entry, Item
from mlkata.errors import UserError
from mlkata.portable.result import ExerciseResult


def gather(assignment: Assignment, folder: Path) -> ClassResults:
    """The class as the gradebook has it, with links that work from a page in `folder`."""
    entries = [_entry(assignment, mark, folder) for mark in each_mark(assignment)]
    if all(entry.state == "missing" for entry in entries):
        raise UserError(f"Nobody has handed in {assignment.name} yet, so there is nothing to report.")
    items = [
        Item(item.id, item.points, assignment.bank.topic(item.topic).stub.functions[item.name], item.dropped)
        for item in assignment.items
        if item.kind == "exercise"
    ]
    return ClassResults(assignment.name, assignment.max_score, items, entries)


def _entry(assignment: Assignment, mark: Mark, folder: Path) -> Entry:
    student = mark.student
    if mark.status not in ("graded", "unmarked"):
        return Entry(student.id, "missing" if mark.status == "missing" else "held", student.name, mark.cause)
    pages = quote(Path(os.path.relpath(assignment.feedback(student.id), folder)).as_posix())
    return Entry(
        student.id,
        "graded",
        student.name,
        score=mark.so_far,
        results={one.id: _lightened(one) for one in mark.result.exercises} if mark.result else {},
        code={one.id: one.code for one in mark.result.exercises if one.code} if mark.result else {},
        links={topic: f"{pages}/{topic}.html" for topic in assignment.titles if mark.result},
        unmarked_answers=len(mark.unmarked),
    )


def _lightened(result: ExerciseResult) -> ExerciseResult:
    """The whole class is in memory at once, and only one failure of each answer is ever shown."""
    return replace(result, checks=[result.first_failure] if result.first_failure else [])
