"""A list of students as a spreadsheet or an LMS saves it, which can be written back in the same form."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from mlkata.course.lms.people import Person, squashed
from mlkata.course.lms.workbook import sheets_as_csv
from mlkata.course.lms.worksheet import NOBODY, PARTICIPANT, worksheet_columns
from mlkata.errors import UserError
from mlkata.submission import read_file
from mlkata.submission.files import MAX_FILE_BYTES

# Moodle puts a student's whole online text in one cell, with its pictures.
csv.field_size_limit(MAX_FILE_BYTES)

_TITLE_ROWS = 30
# What a column holds, by its header without case, spaces and punctuation. Earlier spellings win.
_HEADERS = {
    "id": "studentid sisuserid orgdefinedid idnumber studentnumber studentno sid 学号 idnummer matrikelnummer "
    "numerodidentification numerodeid id userid",
    "login": "sisloginid username login loginid netid 用户名",
    "email": "email emailaddress mail 邮箱 电子邮件 emailadresse",
    "canvas": "lmsuserid canvasid canvasuserid",
    "moodle": "identifier",
    "first": "firstname givenname forename first 名",
    "last": "lastname surname familyname last 姓",
    "name": "fullname name studentname student 姓名 全名 vollstandigername nomcomplet nombrecompleto nomecompleto",
    "group": "groupname group teamname team gruppe groupe grupo gruppo 小组",
    "time": "lastmodifiedsubmission submittedat submissiontime timesubmitted submissiondate datesubmitted "
    "submitteddate submittedon submitted handedin 提交时间 timestamp time datetime",
}
_WORKSHEET_HEADERS = {
    "grade": "grade",
    "maximum": "maximumgrade scale",
    "changeable": "gradecanbechanged",
    "graded": "lastmodifiedgrade",
    "due": "duedate falligkeitsdatum abgabetermin datederemise fechadeentrega 截止日期",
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
    is_workbook: bool = False

    @property
    def is_worksheet(self) -> bool:
        return "moodle" in self.columns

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

    def value(self, row: int, kind: str) -> str:
        return self.cell(row, self.columns.get(kind))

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
        values = {kind: self.value(row, kind) for kind in self.columns}
        if "endoflineindicator" in map(squashed, self.rows[self.header_row][-1:]):  # Brightspace puts # before ids
            values = {kind: value.removeprefix("#") for kind, value in values.items()}
        values["moodle"] = "".join(re.findall(r"\d+$", values.get("moodle", "")))
        # A program that took the ids for numbers writes 4821 as 4821.0.
        keys = {kind: re.sub(r"^(\d+)\.0$", r"\1", values[kind]) for kind in _IDENTIFIERS if values.get(kind)}
        if re.fullmatch(rf"(?:{NOBODY}) ?\d+", keys.get("id", "")):
            raise UserError(f"{self.name} is Moodle's worksheet with its columns changed. Download it again.")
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
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{path.name} is a workbook in an old format, or with a password. Save it as .xlsx or CSV.")
    is_workbook = data.startswith(b"PK\x03\x04")
    encoding = "utf-8" if is_workbook else json.detect_encoding(data)  # Blackboard's own export is UTF-16
    try:
        sheets = sheets_as_csv(path.name, data) if is_workbook else {"": data.decode(encoding)}
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path.name} is not UTF-8 text (see line {line}). Save it as CSV UTF-8.") from error
    try:
        tables = {title: each for title, text in sheets.items() if (each := _table(path, text, encoding, id_column))}
    except csv.Error as error:
        raise UserError(f"{path.name} is not a CSV file: {error}.") from error
    if not tables:
        wanted = f"called '{id_column}'" if id_column else "such as 'Student ID', 'Username' or 'Email'"
        raise UserError(f"{path.name} has no column {wanted}. Add a header row, or name the column with --id-column.")
    if len(tables) > 1:
        raise UserError(f"{path.name} lists students on several sheets ({', '.join(tables)}). Save each by itself.")
    (table,) = tables.values()
    table.is_workbook = is_workbook
    named = {column for kind, column in table.columns.items() if kind in _HEADERS}
    for row in range(table.header_row + 1, len(table.rows)):
        if any("\n" in cell.strip() for column, cell in enumerate(table.rows[row]) if column in named):
            raise UserError(f"{path.name}, row {row + 1}: a name or id runs over several lines. Is a quote unclosed?")
    return table


def _table(path: Path, text: str, encoding: str, id_column: str | None) -> Table | None:
    """With the delimiter and header row that give the most columns a meaning."""
    lines = io.StringIO(text, newline="").readlines()
    headers = []
    for delimiter in ",;\t|":
        heads = [next(_reader([line[:100_000]], delimiter)) for line in lines[: _TITLE_ROWS + 1]]
        headers += [(_columns(cells, id_column), delimiter, number) for number, cells in enumerate(heads)]
        wide = [number for number, cells in enumerate(heads) if sum(map(bool, cells)) > 3]
        if len(wide) > 1 and PARTICIPANT.fullmatch(tidied(heads[wide[1]][0])):
            header, *rows = _reader(lines[wide[0] :], delimiter)
            titled = _titled(header, _WORKSHEET_HEADERS) | _columns(header, id_column)
            headers.append((worksheet_columns(_values(header, rows), titled), delimiter, wide[0]))
    headers = [found for found in headers if found[0].keys() & set(_IDENTIFIERS)]
    if not headers:
        return None
    columns, delimiter, number = max(headers, key=lambda found: ("moodle" in found[0], len(found[0])))
    titles, rows = list(_reader(lines[:number], delimiter)), list(_reader(lines[number:], delimiter))
    line_end = "\r\n" if lines[number].endswith("\r\n") else "\n"
    is_quoted = lines[number].startswith('"')
    return Table(path.name, titles + rows, len(titles), columns, delimiter, encoding, line_end, is_quoted)


def _values(header: list[str], rows: list[list[str]]) -> list[tuple[str, ...]]:
    """Column by column, without the rows that a person may have added."""
    cleaned = [["\n".join(map(tidied, cell.strip().splitlines())) for cell in row] for row in rows if row != header]
    return list(zip_longest(*(row for row in cleaned if sum(map(bool, row)) > 2), fillvalue="")) or [("",)]


def tidied(cell: str) -> str:
    """Without the invisible characters and the text markers that spreadsheets add."""
    text = " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", cell)).split())
    marked = re.fullmatch(r"=\"([^\"]*)\"|'([\d=+@-].*)", text)
    return marked[marked.lastindex or 0] if marked else text


def _reader(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    # Spaces are kept, so that the file can be written back as it was, unless they hide an opening quote.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=any(f'{delimiter} "' in line for line in lines))


def _columns(header: list[str], id_column: str | None) -> dict[str, int]:
    titles = set(map(squashed, header))
    spellings = dict(_HEADERS)
    # In a Canvas gradebook, "ID" is Canvas's own number.
    if {"sisuserid", "sisloginid"} & titles:
        spellings["id"] = spellings["id"].replace(" id ", " ")
        spellings["canvas"] += " id"
    if id_column:
        if squashed(id_column) not in titles:
            return {}
        spellings["id"] = squashed(id_column)
    if "identifier" in titles and {"status", "grade", "maximumgrade"} & titles:
        spellings |= _WORKSHEET_HEADERS
    else:
        spellings["id"] += f" {spellings.pop('moodle')}"
    return _titled(header, spellings)


def _titled(header: list[str], spellings: dict[str, str]) -> dict[str, int]:
    titles = [squashed(cell) for cell in header]
    return {
        kind: titles.index(found[0])
        for kind, names in spellings.items()
        if (found := [name for name in names.split() if name in titles])
    }
