"""A list of students as a spreadsheet or an LMS saves it, which can be written back in the same form."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mlkata.course.lms.people import Person, squashed
from mlkata.errors import UserError
from mlkata.submission import read_file

_TITLE_ROWS = 30
# What a column holds, by its header without case, spaces and punctuation. Earlier spellings win.
_HEADERS = {
    "id": "studentid sisuserid orgdefinedid idnumber studentnumber studentno sid 学号 id userid",
    "login": "sisloginid username login loginid netid 用户名",
    "email": "email emailaddress mail 邮箱 电子邮件",
    "canvas": "lmsuserid canvasid canvasuserid",
    "moodle": "identifier",
    "first": "firstname givenname forename first 名",
    "last": "lastname surname familyname last 姓",
    "name": "fullname name studentname student 姓名",
    "time": "lastmodifiedsubmission",
}
_IDENTIFIERS = ("id", "login", "email", "canvas", "moodle")
# Rows that Canvas or a person adds, by their first cell without case, spaces and punctuation.
_NOT_A_STUDENT = re.compile(r"manualposting|muted|studenttest|total\d*(?:students?)?\d*")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass
class Table:
    name: str
    rows: list[list[str]]
    header_row: int
    # Column numbers by what they hold.
    columns: dict[str, int]
    delimiter: str
    encoding: str
    line_end: str
    quotes_everything: bool

    @property
    def header(self) -> list[str]:
        return [tidied(cell) for cell in self.rows[self.header_row]]

    @property
    def identifier_columns(self) -> set[int]:
        return {self.columns[kind] for kind in _IDENTIFIERS if kind in self.columns}

    @cached_property
    def points_row(self) -> int | None:
        """Where a Canvas gradebook has each column's maximum."""
        near = range(self.header_row + 1, min(len(self.rows), self.header_row + 10))
        return next((row for row in near if "pointspossible" in map(squashed, self.rows[row])), None)

    def cell(self, row: int, column: int | None) -> str:
        return tidied(self.rows[row][column]) if column is not None and column < len(self.rows[row]) else ""

    def people(self) -> dict[int, Person]:
        """The students, by the index of their row."""
        return {row: person for row in self._student_rows() if squashed((person := self._person(row)).label)}

    def encoded(self) -> bytes:
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if self.quotes_everything else csv.QUOTE_MINIMAL,
        ).writerows(self.rows)
        return text.getvalue().encode(self.encoding)

    def _student_rows(self) -> Iterator[int]:
        header = self.header
        for row in range(self.header_row + 1, len(self.rows)):
            cells = [tidied(cell) for cell in self.rows[row]]
            if any(cells[len(header) :]):
                raise UserError(
                    f"{self.name}, row {row + 1} has more cells than the header. "
                    f"Put quotes around any value with {self.delimiter!r} in it."
                )
            first = squashed(next(filter(None, cells), ""))
            if cells != header and row != self.points_row and not _NOT_A_STUDENT.fullmatch(first):
                yield row

    def _person(self, row: int) -> Person:
        values = {kind: self.cell(row, column) for kind, column in self.columns.items()}
        if "endoflineindicator" in map(squashed, self.rows[self.header_row][-1:]):  # Brightspace puts # before ids
            values = {kind: value.removeprefix("#") for kind, value in values.items()}
        values["moodle"] = "".join(re.findall(r"\d+$", values.get("moodle", "")))
        keys = {kind: values[kind] for kind in _IDENTIFIERS if values.get(kind)}
        if _ROUNDED.fullmatch(keys.get("id", "")):
            raise UserError(
                f"{self.name}, row {row + 1}: a spreadsheet has rounded the id to {keys['id']}. "
                "Get the file again, and format that column as text."
            )
        if "last" in values and "first" not in values:  # "Name" beside "Surname" is the given name
            values["first"] = values.pop("name", "")
        if values.get("first") or values.get("last"):
            return Person(keys, values.get("first", ""), values.get("last", ""))
        return Person.named(values.get("name", ""), keys)


def read_table(path: Path, id_column: str | None = None) -> Table:
    data = read_file(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path.name} is a workbook. Save it as CSV UTF-8.")
    encoding = json.detect_encoding(data)  # Blackboard's own export is UTF-16
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path.name} is not UTF-8 text (see line {line}). Save it as CSV UTF-8.") from error
    lines = io.StringIO(text, newline="").readlines()
    headers = [
        (columns, delimiter, number)
        for delimiter in ",;\t|"
        for number, line in enumerate(lines[:_TITLE_ROWS])
        if (columns := _columns(next(_reader([line[:100_000]], delimiter)), id_column)).keys() & set(_IDENTIFIERS)
    ]
    if not headers:
        wanted = f"called '{id_column}'" if id_column else "such as 'Student ID', 'Username' or 'Email'"
        raise UserError(f"{path.name} has no column {wanted}. Add a header row, or name the column with --id-column.")
    columns, delimiter, number = max(headers, key=lambda found: len(found[0]))
    try:
        titles, rows = list(_reader(lines[:number], delimiter)), list(_reader(lines[number:], delimiter))
    except csv.Error as error:
        raise UserError(f"{path.name} is not a CSV file: {error}.") from error
    line_end = "\r\n" if lines[number].endswith("\r\n") else "\n"
    is_quoted = lines[number].startswith('"')
    table = Table(path.name, titles + rows, len(titles), columns, delimiter, encoding, line_end, is_quoted)
    for row in range(len(titles) + 1, len(table.rows)):
        if any("\n" in cell.strip() for column, cell in enumerate(table.rows[row]) if column in columns.values()):
            raise UserError(f"{path.name}, row {row + 1}: a name or id runs over several lines. Is a quote unclosed?")
    return table


def tidied(cell: str) -> str:
    """Without the invisible characters and the text markers that spreadsheets add."""
    text = " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", cell)).split())
    marked = re.fullmatch(r"=\"([^\"]*)\"|'([\d=+@-].*)", text)
    return marked[marked.lastindex or 0] if marked else text


def _reader(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    # Spaces are kept, so that the file can be written back as it was, unless they hide an opening quote.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=any(f'{delimiter} "' in line for line in lines))


def _columns(header: list[str], id_column: str | None) -> dict[str, int]:
    titles = [squashed(cell) for cell in header]
    spellings = {kind: names.split() for kind, names in _HEADERS.items()}
    # In a Canvas gradebook, "ID" is Canvas's own number.
    if {"sisuserid", "sisloginid"} & set(titles):
        spellings["id"].remove("id")
        spellings["canvas"].append("id")
    if id_column:
        if squashed(id_column) not in titles:
            return {}
        spellings["id"] = [squashed(id_column)]
    elif not {"status", "grade", "maximumgrade"} & set(titles):  # not Moodle's worksheet
        spellings["id"] += spellings.pop("moodle")
    return {
        kind: titles.index(found[0])
        for kind, names in spellings.items()
        if (found := [n for n in names if n in titles])
    }
