"""The times and extensions in Moodle's worksheet or in a list of times."""

import re
from datetime import datetime
from hashlib import sha256

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.lms.attempts import Attempts
from mlkata.course.lms.dates import clock_number, looks_like_time, read_time
from mlkata.course.lms.outcome import Outcome
from mlkata.course.lms.roster import Roll
from mlkata.course.lms.table import Table
from mlkata.course.lms.worksheet import extension_in
from mlkata.course.marks.decide import date_work
from mlkata.course.marks.facts import Extended
from mlkata.course.times import UnclearZone, parse_zone, time_text
from mlkata.errors import UserError

_HANDED_IN = re.compile("submi|hand|upload|receiv|turned|abgabe|提交", re.IGNORECASE)
_UNREADABLE = "Times that cannot be read, and so are not known. List them with ids, like 2027-03-01 23:59"


def is_time_list(table: Table) -> bool:
    """Whether it says when work came, and is no worksheet. Beside ids alone, times may have any title."""
    if table.is_worksheet:
        return False

    def has_years(column: int) -> bool:
        return any(re.search(r"\d{4}\W|\W\d{4}", table.cell(row, column)) for row in table.people())

    titles = {index: title for index, title in enumerate(table.header) if title and index not in table.columns.values()}
    is_pair = len(titles) + len(table.columns) == 2
    found = [
        index
        for index, title in titles.items()
        if (is_pair or _HANDED_IN.search(title))
        and any(looks_like_time(table.cell(row, index)) for row in table.people())
    ]
    if len(found) == 1:
        table.columns.setdefault("time", found[0])
    return "time" in table.columns and (is_pair or has_years(table.columns["time"]))


class Timing:
    def __init__(self, assignment: Assignment, roll: Roll, zone: str, outcome: Outcome) -> None:
        if zone:
            parse_zone(zone)
        self._assignment, self._roll, self._zone, self._outcome = assignment, roll, zone, outcome
        self._book = roll.ledger.book(assignment.name)
        # By student: when Moodle last had work from them, as it is written, and when the instructor says it came.
        self.last_modified: dict[str, str] = {}
        self.listed: dict[str, datetime] = {}
        self._extensions: dict[str, datetime | None] = {}
        self._dated: dict[str, datetime] = {}

    def read(self, text: str, student: str) -> datetime | None:
        """None if there is no time, or if it cannot be read."""
        try:
            return read_time(text, self._zone) if text else None
        except UserError as error:
            if isinstance(error, UnclearZone) and not self._zone:
                if not self._assignment.due:
                    return None
                raise UserError(
                    "These times have no zone, so lateness cannot be told. "
                    "Add --timezone with the zone that the LMS shows you, or set timezone in mlkata.toml."
                ) from error
            lists = self._outcome.problems if self._assignment.due else self._outcome.notes
            lists[_UNREADABLE].append(f"{student}: {str(error).partition('. Write it')[0].rstrip('.')}")
            return None

    def is_outdated(self, worksheet: Table) -> bool:
        """Whether a newer worksheet has been imported. If not, this one is now the newest."""
        times = {worksheet.value(row, kind) for row in worksheet.people() for kind in ("time", "graded")}
        latest = max(map(clock_number, times - {"", "-"}), default=0)
        book, digest = self._book, sha256(worksheet.encoded()).hexdigest()
        if digest in book.worksheets[:-1] or latest < book.worksheet_time:
            return True
        book.worksheets, book.worksheet_time = list(dict.fromkeys([*book.worksheets, digest])), latest
        return False

    def read_worksheet_row(self, table: Table, row: int, student: str, *, is_outdated: bool) -> None:
        # Only Moodle writes in the columns before the grade.
        before = set(range(table.columns.get("grade", len(table.rows[row])))) - set(table.columns.values())
        extension = extension_in([table.cell(row, column) for column in sorted(before)])
        deadline = extension or table.value(row, "due").strip("-")
        until, due = self.read(deadline, student), self._assignment.due
        if deadline and not until:
            return  # without the deadline, the time could be charged for wrongly
        if submitted := table.value(row, "time").strip("-"):
            self.last_modified[student] = submitted
        if until and due and until <= due and not extension:
            until = None
        if is_outdated and student in self._book.extensions:
            return
        if until != self._book.extensions.get(student):
            self._extensions[student] = until
            title = "Extensions from the LMS" if until else "No longer extended in the LMS"
            self._outcome.notes[title].append(f"{student} until {time_text(until, self._zone)}" if until else student)
        self._book.extensions[student] = until

    def read_list(self, table: Table) -> None:
        people = table.people()
        for row, student in self._roll.students_in(table).items():
            if not (text := table.value(row, "time").strip("-")):
                continue
            if not student:
                self._outcome.problems[f"In {table.name} but not in this course"].append(people[row].label)
            elif (time := self.read(text, student)) and self.listed.setdefault(student, time) != time:
                raise UserError(f"{table.name}, row {row + 1} gives {student} a second, different time.")

    def date(self, student: str, attempts: Attempts) -> None:
        """Give work that is already there the time that a list or a worksheet has for it."""
        if not (current := attempts.current):
            self._outcome.notes["They have a time, but no work is imported"].append(student)
            return
        time = self.listed.get(student)
        if not time:
            text = self.last_modified[student]
            number = clock_number(text)
            # A time that Moodle gave before is that of the files that we have.
            if current.lms == "moodle" and current.attempt and number not in (0, current.attempt):
                if number > max(current.attempt, current.last_attempt):
                    self._outcome.problems["Handed in again since the download. Import a new one"].append(student)
                return
            current.attempt = current.attempt or (number if current.lms == "moodle" else 0)
            time = self.read(text, student)
        if time and student in self.listed and attempts.is_of_earlier(time):
            self._outcome.problems["Not given their times, which are those of earlier attempts"].append(student)
        elif time:
            self._outcome.notes["Given their times"].append(student)
            if not attempts.date(time):
                self._dated[student] = time

    def add_facts(self) -> None:
        for student, until in self._extensions.items():
            self._assignment.add(student, Extended(until=until, source="lms"))
        for student, time in self._dated.items():
            date_work(self._assignment, student, time)
