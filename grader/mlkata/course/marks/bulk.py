"""Marks from a table, all or none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.course import Course
from mlkata.course.grade.attempts import attempts_of
from mlkata.course.lms.ledger import Ledger
from mlkata.course.lms.table import Table, read_table
from mlkata.course.marks.answers import same_answers
from mlkata.course.marks.decide import item_decision, this_user
from mlkata.course.marks.facts import Commented, Fact, Graded, Marked, Reported
from mlkata.course.marks.history import History
from mlkata.course.marks.mark import Mark, mark_of
from mlkata.course.marks.sheet import Entry, Sheet
from mlkata.course.marks.sync import Settled, refresh, taken_in
from mlkata.errors import UserError

_MOST_PROBLEMS = 10


@dataclass
class MarksImported:
    marks: int = 0
    comments: int = 0
    # Marks in the table that are older than the answer or the mark that stands now, as "student: item".
    outdated: list[str] = field(default_factory=list)
    settled: list[Settled] = field(default_factory=list)


def import_marks(
    course: Course, name: str, path: Path, marker: str = "", id_column: str | None = None
) -> MarksImported:
    """`marker` is for rows that name none. By default it is the user who runs this."""
    table, outcome = _table(path, id_column), MarksImported()
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    with course.locked():
        assignment = taken_in(course, name)
        given = _by_student(assignment, Sheet(table, assignment.items), problems := list[str]())
        if not given and not problems:
            example = assignment.items[-1].name
            raise UserError(f"{path.name} has no marks. Name its columns as the questions are, such as '{example}'.")
        decided = []
        for student, entries in given.items():
            history, attempts, _ = attempts_of(assignment, student)
            mark = mark_of(assignment.terms, course.student(student), history, attempts)
            for row, entry in entries.values():
                entry.marker = entry.marker or marker or this_user()
                try:
                    decided += [(mark, fact) for fact in _facts(entry, mark, history, path.name, saved, outcome)]
                except UserError as error:
                    problems.append(f"row {row + 1}: {error}")
        if problems:
            more = [f"and {len(problems) - _MOST_PROBLEMS} more."] * (len(problems) > _MOST_PROBLEMS)
            raise UserError("\n  ".join([f"Nothing was taken from {path.name}.", *problems[:_MOST_PROBLEMS], *more]))
        with course.database.transaction():
            for mark, fact in decided:
                assignment.add(mark.student.id, fact, group=mark.group)
        outcome.settled = refresh(course, name)
    return outcome


def _table(path: Path, id_column: str | None) -> Table:
    try:
        return read_table(path, id_column)
    except UserError as error:
        # In a roster, a column of this title holds names.
        with suppress(UserError):
            return read_table(path, id_column or "student")
        raise error from None


def _by_student(assignment: Assignment, sheet: Sheet, problems: list[str]) -> dict[str, dict[str, tuple[int, Entry]]]:
    """Each student's entries with their rows, by item."""
    course, people = assignment.course, sheet.table.people()
    students = assignment.students()
    directory = Ledger.read(course).directory(map(course.student, students))
    found: dict[str, dict[str, tuple[int, Entry]]] = {}
    for row, person in people.items():
        try:
            for entry in sheet.entries(row):
                student = directory.match([person])[0] or _with_zeros(person.keys.get("id", ""), students)
                if student is None:
                    raise UserError(f"{person.label} is not clearly one of the course's students.")
                first, earlier = found.setdefault(student, {}).setdefault(entry.item.id, (row, entry))
                if earlier != entry:
                    raise UserError(f"row {first + 1} has another mark for {student}'s {entry.item.name}.")
        except UserError as error:
            if all(not problem.endswith(str(error)) for problem in problems[:_MOST_PROBLEMS]):
                problems.append(f"row {row + 1}: {error}")
    return found


def _with_zeros(id: str, students: list[str]) -> str | None:
    """A spreadsheet saves 007 as 7."""
    found = [student for student in students if id.isdecimal() and student.lstrip("0") == id]
    return found[0] if len(found) == 1 else None


def _is_old_news(earlier: Sequence[Marked | Commented], repeats: list[bool], table: str, saved: datetime) -> bool:
    """A table is often imported again as it grows. What it repeats is new only if its own cell was changed back."""
    return any(repeats) and (repeats[-1] or earlier[-1].table != table or earlier[-1].at > saved)


def _facts(
    entry: Entry, mark: Mark, history: History, table: str, saved: datetime, outcome: MarksImported
) -> list[Fact]:
    item, facts = entry.item, list[Fact]()
    standing = mark.items.get(item.id)
    comments = [each for each in history.all(Commented) if each.item == item.id]
    if entry.comment and not _is_old_news(comments, [each.text == entry.comment for each in comments], table, saved):
        facts.append(Commented(item.id, entry.comment, entry.marker, table))
        outcome.comments += 1
    if entry.score is None or (
        standing and standing.score == entry.score and entry.criteria in ({}, standing.criteria)
    ):
        return facts
    earlier = [each for each in history.all(Marked) if each.item == item.id]
    given = entry.score, entry.marker, entry.criteria
    repeats = [(each.score, each.marker, each.criteria) == given for each in earlier]
    was_exported = entry.is_from_export and any(
        each.items.get(item.id) == entry.score for each in history.all(Reported)
    )
    if _is_old_news(earlier, repeats, table, saved) if any(repeats) else was_exported:
        outcome.outdated.append(f"{mark.student.id}: {item.name}")
        return facts
    decision = replace(item_decision(mark, item, entry.score, entry.reason, entry.marker, entry.criteria), table=table)
    # A table that was saved before this answer came cannot be about it.
    runs = history.all(Graded)
    then = next((each.files for each in runs[::-1] if history.first_seen(each.files) <= saved), decision.files)
    if history.first_seen(decision.files) > saved and not same_answers(history, then, decision.files, [item]):
        outcome.outdated.append(f"{mark.student.id}: {item.name}")
        return [*facts, replace(decision, files=then)]
    outcome.marks += 1
    return [*facts, decision]
