"""Writing scores into the instructor's own downloaded gradebook, which an LMS is sure to take back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.lms.ledger import Ledger
from mlkata.course.lms.people import squashed
from mlkata.course.lms.table import Table
from mlkata.errors import UserError

# What Canvas, Blackboard, Brightspace and Moodle put around a title in a header.
_DECORATION = re.compile(r" \(\d+\)$| ?\[Total Pts:.*| ?\|\d+$| Points Grade\b.*|^Assignment: | \(Real\)$", re.I)
_MAXIMUM = re.compile(r"(?:\[Total Pts: |MaxPoints:)(\d[\d.,]*)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")
_FORMULA = re.compile(r"\s*(?:=|[+@-].*[(|!])", re.DOTALL)
_EXCUSED = ("ex", "excused", "exempt")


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


def fill(table: Table, assignment: Assignment, scores: Mapping[str, float], column: str | None = None) -> Filled:
    """Change `table` in place. The cell of a student who has no score stays as it is."""
    people = table.people()
    index = _grade_column(table, assignment.name, column)
    students = (
        Ledger.read(assignment.course).directory(assignment.course, assignment.students()).match([*people.values()])
    )
    filled = Filled(table.header[index], without_row=sorted(scores.keys() - set(students)))
    has_commas = any(_DECIMAL_COMMA.fullmatch(cell.strip()) for row in table.rows for cell in row)
    for (row, person), student in zip(people.items(), students):
        cells = table.rows[row]
        # The LMS may have copied a student's text into any cell.
        for place, cell in enumerate(cells):
            cells[place] = f"'{cell}" if _FORMULA.match(cell) and place not in table.identifier_columns else cell
        if student is None:
            filled.strangers.append(person.label)
        elif table.cell(row, index).lower() in _EXCUSED:
            filled.excused.append(student)
        elif student in scores:
            score, maximum = scores[student], _maximum(table, row, index)
            if maximum and assignment.max_score and maximum != assignment.max_score:
                score, filled.scaled_to = score * maximum / assignment.max_score, maximum
            cells += [""] * (index + 1 - len(cells))
            cells[index] = number_text(score).replace(".", "," if has_commas else ".")
            filled.written += 1
    return filled


def number_text(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")


def _grade_column(table: Table, name: str, wanted: str | None) -> int:
    header = table.header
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
    titles = [squashed(cell) for cell in table.rows[table.header_row]]
    stated = _MAXIMUM.findall(table.rows[table.header_row][index])
    stated += [] if table.points_row is None else [table.cell(table.points_row, index)]
    stated += [table.cell(row, titles.index("maximumgrade"))] if "maximumgrade" in titles else []
    if not any(stated):
        return None
    # A mark before one or two final digits is the decimal one. Any other separates thousands.
    found = re.fullmatch(r"(\d+(?:[, ]\d{3})*|\d+(?:\.\d{3})+(?=,))(?:[.,](\d\d?)0*)?", stated[0])
    if not found:
        raise UserError(f"{table.name}: '{stated[0]}' is not a number of points, so scores cannot be scaled to it.")
    return float(f"{squashed(found[1])}.{found[2] or 0}")
