"""Scores as CSV, and feedback pages as one zip. A score that is not final is never exported."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.lms.filling import number_text
from mlkata.course.marks.mark import Mark, Status
from mlkata.course.stock.own import Standing
from mlkata.portable.values import printable

Zeroed = Literal["missing", "unmarked"]

# Only these are escaped: other unprintable characters, such as joiners and wide spaces, belong in names.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Blank(NamedTuple):
    """A score that is left out."""

    student: str
    status: Status
    cause: str


def final_score(mark: Mark | Standing, zero: Collection[Zeroed] = ()) -> float | None:
    """None unless the score is settled, or `zero` says to count what is lacking as nothing."""
    return mark.so_far if mark.status == "graded" or mark.status in zero else None


def scores_csv(assignment: Assignment, marks: Iterable[Mark], zero: Collection[Zeroed] = ()) -> str:
    items = [item.id for item in assignment.items if not item.dropped]
    rows = [["student_id", "score", "max_score", "status", "late_penalty", "name", *items]]
    for mark in marks:
        scores = [mark.items[item].score if item in mark.items else None for item in items]
        penalty = mark.late_penalty if mark.items and not mark.override else None
        rows.append(
            [
                as_text(mark.student.id),
                *map(as_number, (final_score(mark, zero), mark.max_score)),
                mark.status,
                as_number(penalty),
                as_text(mark.student.name),
                *map(as_number, scores),
            ]
        )
    return csv_text(rows)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and a terminal would obey control characters."""
    text = _CONTROL.sub(lambda found: printable(found[0]), text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_number(number: float | None) -> str:
    return "" if number is None else number_text(number)
