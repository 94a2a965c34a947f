"""What each LMS needs in an uploaded gradebook, and what it would skip or misread without saying so."""

import re
from typing import Literal

from mlkata.course.lms.people import squashed
from mlkata.course.lms.table import Table
from mlkata.course.lms.worksheet import says_no
from mlkata.errors import UserError

Vendor = Literal["Canvas", "Moodle", "Blackboard", "Brightspace", "other"]

_IDENTITY = ("moodle", "canvas", "id", "login", "email", "first", "last", "name")
# Canvas finds these by their places.
_CANVAS_FRONT = ("student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount")
_CANVAS_IGNORES = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
_BLACKBOARD_NOT_POINTS = re.compile(r"up to|(?:Percentage|Letter|Text|Complete/Incomplete)\]")
_END_OF_LINE = "End-of-Line Indicator"


def vendor_of(table: Table) -> Vendor:
    titles = [squashed(title) for title in table.header]
    if table.is_worksheet:
        return "Moodle"
    if {"sisuserid", "sisloginid"} & set(titles) or titles[:3] == ["student", "id", "section"]:
        return "Canvas"
    if {"orgdefinedid", squashed(_END_OF_LINE)} & set(titles):
        return "Brightspace"
    is_marked = any(re.search(r"\[Total Pts:|\|\d+$", title) for title in table.header)
    return "Blackboard" if is_marked or {"lastaccess", "availability"} <= set(titles) else "other"


def require_accepted(table: Table, vendor: Vendor, index: int) -> None:
    """Refuse a column that the LMS would not take points into."""
    title, cause = table.header[index], ""
    if vendor == "Canvas":
        if _CANVAS_IGNORES.search(title):
            cause = "Canvas ignores a column with such a title. Rename the assignment there"
        elif table.points_row is not None and "read only" in table.cell(table.points_row, index):
            cause = "Canvas marks it as read only. Publish the assignment, or release its grades"
        elif "section" not in map(squashed, table.header):
            cause = "Canvas refuses a file without the column 'Section'. Leave the columns as they are"
    elif vendor == "Blackboard":
        if not re.search(r"\|\d+$", title):
            cause = "without its id, Blackboard makes a new text column worth 0 points. Create the column there"
        elif _BLACKBOARD_NOT_POINTS.search(title):
            cause = "it does not hold points. In Blackboard, give an assignment's column the primary display 'Score'"
        elif "login" not in table.columns:
            cause = "Blackboard needs the column 'Username'. Leave the columns as they are"
    elif vendor == "Brightspace" and "points grade" not in title.lower():
        cause = "Brightspace takes points only under 'NAME Points Grade'. Tick 'Points grade' when you export"
    elif vendor == "Moodle":
        if index != table.columns.get("grade"):
            cause = "Moodle reads only the worksheet's column of grades. Leave --column out"
        elif any("\n" in row[column] for row in table.rows for column in _at(table, "maximum") if column < len(row)):
            cause = "it takes the words of a scale, and Moodle skips numbers. Set the grade type to 'Point'"
    if cause:
        raise UserError(f"{table.name}: '{title}' cannot be filled in: {cause}, and download the file again.")


def skipped_because(table: Table, vendor: Vendor, row: int, index: int, score: float, maximum: float | None) -> str:
    if vendor == "Moodle" and says_no(table.value(row, "changeable")):
        return "Moodle would skip their grades, which are locked or overridden in its gradebook"
    if vendor == "Moodle" and (score < 0 or (maximum is not None and score > maximum)):
        return "Moodle would skip their scores, which are outside its range. Enter them there"
    if vendor == "Canvas" and table.cell(row, index) == "N/A":
        return "Canvas would skip their scores, as the assignment is not assigned to them"
    return ""


def cut_down(table: Table, vendor: Vendor, index: int, rows: list[int]) -> None:
    """Leave these students' rows, with only the columns that name them, ours, and what the vendor requires.

    Canvas and Blackboard apply every cell of an upload, blank ones too, and Moodle every comment.
    """
    titles = [squashed(title) for title in table.header]
    wanted = {"Canvas": (*_CANVAS_FRONT, "section"), "Brightspace": (squashed(_END_OF_LINE),)}.get(vendor, ())
    columns = {index, *(titles.index(title) for title in wanted if title in titles)}
    if vendor != "Canvas":
        columns.update(_at(table, *_IDENTITY, "graded"))
    kept = [table.header_row, *([] if table.points_row is None else [table.points_row]), *rows]
    header, *body = [[(table.rows[row] + [""] * len(titles))[column] for column in sorted(columns)] for row in kept]
    lacking = None
    if vendor == "Moodle" and "graded" not in table.columns:
        lacking = ("Last modified (grade)", "-")
    elif vendor == "Brightspace" and squashed(_END_OF_LINE) not in titles:
        lacking = (_END_OF_LINE, "#")
    table.rows = [[*header, lacking[0]], *([*cells, lacking[1]] for cells in body)] if lacking else [header, *body]
    table.header_row = 0


def _at(table: Table, *kinds: str) -> list[int]:
    return [table.columns[kind] for kind in kinds if kind in table.columns]
