"""Making an upload out of the instructor's own downloaded gradebook. It can set our scores and nothing else."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.lms.dates import clock_number
from mlkata.course.lms.ledger import CURRENT, Book
from mlkata.course.lms.people import squashed
from mlkata.course.lms.roster import Roll
from mlkata.course.lms.table import Table
from mlkata.course.lms.uploads import Vendor, cut_down, require_accepted, skipped_because, vendor_of
from mlkata.errors import UserError

# What Canvas, Blackboard, Brightspace and Moodle put around a title in a header.
_DECORATION = re.compile(r" \(\d+\)$| ?\[Total Pts:.*| ?\|\d+$| Points Grade\b.*|^Assignment: | \(Real\)$", re.I)
_MAXIMUM = re.compile(r"(?:\[Total Pts: |MaxPoints:)(\d[\d.,]*)", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d[\d., ]*")
# A mark before exactly three digits may separate thousands.
_DECIMAL_MARK = re.compile(r"([.,])(?:\d\d?|\d{4,})$")
_FORMULA = re.compile(r"\s*(?:=(?!\"\w*\"$)|[+@-].*[(|!])", re.DOTALL)
_EXCUSED = ("ex", "excused", "exempt")
_FORCE = "'Allow updating records that have been modified more recently in Moodle'"


@dataclass
class Filled:
    column: str
    # The column's own maximum, if scores were scaled to it.
    scaled_to: float | None = None
    written: int = 0
    excused: list[str] = field(default_factory=list)
    # Students who have a score and no row.
    without_row: list[str] = field(default_factory=list)
    # Rows that are nobody in the course.
    strangers: list[str] = field(default_factory=list)
    # Anything else to tell the instructor, as sentences.
    notes: list[str] = field(default_factory=list)
    # Whether the LMS will have every score, but for those of students whom it excuses.
    is_complete: bool = True


def fill(table: Table, assignment: Assignment, scores: Mapping[str, float], column: str | None = None) -> Filled:
    """Turn `table` into the upload. A student who has no score has no row in it, so the LMS keeps what it has."""
    if table.is_workbook:
        raise UserError(f"{table.name} is a workbook, and an upload is made from the CSV file that the LMS gives.")
    vendor, index = vendor_of(table), _grade_column(table, assignment.name, column)
    require_accepted(table, vendor, index)
    roll = Roll(assignment.course, {})
    book, people, students = roll.ledger.book(assignment.name), table.people(), roll.students_in(table)
    filled = Filled(table.header[index], without_row=sorted(scores.keys() - set(students.values())))
    decimal_mark = _decimal_mark(table, vendor, index)
    skipped, remarks, rows = defaultdict(list), defaultdict(list), []
    for row, student in students.items():
        before = table.cell(row, index)
        if student is None or student in roll.removed:
            filled.strangers.append(people[row].label)
        elif before.lower() in _EXCUSED:
            filled.excused.append(student)
        elif student not in scores:
            if _NUMBER.fullmatch(before):
                remarks["No final score here, so they keep the mark that the LMS has"].append(student)
        else:
            score, maximum = scores[student], _maximum(table, row, index)
            if maximum and assignment.max_score and maximum != assignment.max_score:
                score, filled.scaled_to = score * maximum / assignment.max_score, maximum
            score = round(score, 2)
            if cause := _outdated(table, row, book, student) or skipped_because(
                table, vendor, row, index, score, maximum
            ):
                skipped[f"Not written, because {cause}"].append(student)
                continue
            for remark in _remarks(table, vendor, row, before, score, maximum):
                remarks[remark].append(student)
            _write(table, row, index, number_text(score).replace(".", decimal_mark))
            rows.append(row)
    filled.written, filled.is_complete = len(rows), not skipped and not filled.without_row
    filled.notes = [f"{title} ({len(ids)}): {', '.join(ids)}" for title, ids in (skipped | remarks).items()]
    if vendor == "Moodle":
        filled.notes.append(
            "Upload it before the feedback. Moodle skips each row whose grade or feedback has changed since you "
            f"downloaded the worksheet, unless you tick {_FORCE}."
        )
    if vendor == "Canvas" and not re.search(r"\(\d+\)$", filled.column):
        filled.notes.append("Canvas will offer to make a new assignment, unless one has exactly this title.")
    cut_down(table, vendor, index, rows)
    return filled


def _write(table: Table, row: int, index: int, score: str) -> None:
    # A student may have chosen the name.
    ids = table.identifier_columns
    cells = [f"'{cell}" if _FORMULA.match(cell) and at not in ids else cell for at, cell in enumerate(table.rows[row])]
    cells += [""] * (index + 1 - len(cells))
    table.rows[row] = [*cells[:index], score, *cells[index + 1 :]]


def _outdated(table: Table, row: int, book: Book, student: str) -> str:
    current = book.attempts.get(student, {}).get(CURRENT)
    known = max(current.attempt, current.last_attempt) if current and current.lms == "moodle" else 0
    is_outdated = table.is_worksheet and known and clock_number(table.value(row, "time")) > known
    return "they have handed in again since the import" if is_outdated else ""


def _remarks(table: Table, vendor: Vendor, row: int, before: str, score: float, maximum: float | None) -> list[str]:
    is_english = "lastmodifiedgrade" in map(squashed, table.header)
    remarks = {
        "It replaces another mark in the LMS": _NUMBER.fullmatch(before) and _number(before) not in (None, score),
        "Brightspace caps scores above the maximum, unless the item has 'Can Exceed'": (
            vendor == "Brightspace" and maximum and score > maximum
        ),
        f"Moodle reads only English dates, so it skips those who have been graded before unless you tick {_FORCE}": (
            vendor == "Moodle" and not is_english and table.value(row, "graded").strip("-")
        ),
    }
    return [remark for remark, applies in remarks.items() if applies]


def _decimal_mark(table: Table, vendor: Vendor, index: int) -> str:
    """That of our own column and its maximum, or else of another column that holds only numbers."""
    own = [index, *filter(None, [table.columns.get("maximum")])]
    others = [
        column
        for column, title in enumerate(table.header)
        if column not in table.columns.values() and (vendor == "other" or _DECORATION.search(title))
    ]
    for column in [*own, *others]:
        cells = [table.cell(row, column) for row in range(table.header_row + 1, len(table.rows))]
        cells += _MAXIMUM.findall(table.rows[table.header_row][column])
        filled = [cell for cell in cells if cell.lower() not in ("", "-", "n/a", "manual posting", *_EXCUSED)]
        numbers = [cell for cell in filled if _NUMBER.fullmatch(cell)]
        marks = {found[1] for cell in numbers if (found := _DECIMAL_MARK.search(cell))}
        if len(marks) == 1 and (column in own or numbers == filled):
            return marks.pop()
    return "."


def number_text(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")


def _grade_column(table: Table, name: str, wanted: str | None) -> int:
    header = table.header
    if "grade" in table.columns and squashed(wanted or "") in ("", squashed(header[table.columns["grade"]])):
        return table.columns["grade"]
    titles = {
        index: squashed(_DECORATION.sub("", cell))
        for index, cell in enumerate(header)
        if cell and index not in table.columns.values()
    }
    for found in (
        [index for index in titles if header[index] == wanted],
        [index for index, title in titles.items() if title == squashed(wanted or name)],
        [index for index, title in titles.items() if title in ("grade", "score") and not wanted],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            break
    choices = [header[index] for index in titles if _DECORATION.search(header[index])] or [header[i] for i in titles]
    raise UserError(
        f"{table.name} has no single column for '{wanted or name}'. "
        + (f"Give --column one of: {'; '.join(choices)}." if choices else "Add one, and export again.")
    )


def _maximum(table: Table, row: int, index: int) -> float | None:
    """The most that the LMS expects in this cell, if the file says."""
    titles = [squashed(cell) for cell in table.header]
    stated = _MAXIMUM.findall(table.rows[table.header_row][index])
    stated += [] if table.points_row is None else [table.cell(table.points_row, index)]
    stated += [
        table.cell(row, titles.index("maximumgrade")) if "maximumgrade" in titles else table.value(row, "maximum")
    ]
    if not (text := next(filter(None, stated), "")):
        return None
    if (maximum := _number(text)) is None:
        raise UserError(f"{table.name}: '{text}' is not a number of points, so scores cannot be scaled to it.")
    return maximum


def _number(text: str) -> float | None:
    """A mark before one or two final digits is the decimal one. Any other separates thousands."""
    found = re.fullmatch(r"(\d+(?:[, ]\d{3})*|\d+(?:\.\d{3})+(?=,))(?:[.,](\d\d?)0*)?", text)
    return float(f"{squashed(found[1])}.{found[2] or 0}") if found else None
