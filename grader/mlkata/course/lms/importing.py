"""One `mlkata import`: rosters, times and downloads are read and staged, and then all reach the course or none does."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.course import Course
from mlkata.course.grade.intake import NOT_IMPORTED
from mlkata.course.grade.receipt import secret_in
from mlkata.course.lms.attempts import Attempts
from mlkata.course.lms.downloads import Lms
from mlkata.course.lms.entries import contents, opened
from mlkata.course.lms.ledger import Imported, Ledger
from mlkata.course.lms.outcome import Change, Outcome
from mlkata.course.lms.placing import Placer
from mlkata.course.lms.roster import Roll
from mlkata.course.lms.staging import Stage, finish_moves
from mlkata.course.lms.table import Table
from mlkata.course.lms.timing import is_time_list
from mlkata.course.marks.sync import refresh
from mlkata.errors import UserError
from mlkata.submission import Unreadable


@dataclass(frozen=True)
class Request:
    assignment: str = ""
    tables: Sequence[Table] = ()
    downloads: Sequence[Path] = ()
    lms: Lms | None = None
    zone: str = ""
    # Student ids by what the files say.
    matches: Mapping[str, Sequence[str]] = field(default_factory=dict)
    enrol: bool = False
    remove: Sequence[str] = ()


def import_all(course: Course, request: Request) -> Outcome:
    with _staged(course, request.assignment) as stage:
        return _commit(course, request, stage)


def import_exchange(course: Course, name: str, sent: Mapping[str, list[tuple[datetime, Path]]]) -> dict[str, Change]:
    """Each student's folders in nbgrader's exchange, with their times. Returns what the last of each changed."""
    changes = {}
    with _staged(course, name) as stage:
        assignment, ledger = course.assignment(name), Ledger.read(course)
        for student, folders in sent.items():
            attempts = Attempts(assignment, student, ledger.book(name), stage)
            for time, folder in folders:
                try:
                    with opened(folder) as entries:
                        files = contents(dict(entries))
                except Unreadable as error:
                    files = {NOT_IMPORTED: str(error).encode()}
                new = Imported("exchange", files_hash(files), time=time)
                changes[student] = attempts.add(files, new, "", secret_in(folder))
            attempts.stage()
        with course.database.transaction():
            ledger.write(course)
            stage.commit()
    return changes


@contextmanager
def _staged(course: Course, assignment: str) -> Iterator[Stage]:
    with course.locked():
        stage = Stage(course)
        try:
            yield stage
        finally:
            stage.clear()
        finish_moves(course)
        if assignment:
            refresh(course, assignment)


def _commit(course: Course, request: Request, stage: Stage) -> Outcome:
    roll, outcome, placer = Roll(course, request.matches), Outcome(), None
    for table in request.tables:
        if _is_roster(table, request):
            roll.add_roster(table, outcome, enrol_all=request.enrol, is_alone=not request.downloads)
        if not request.assignment and not table.is_worksheet:
            roll.ledger.groups |= roll.groups_in(table)
    if request.assignment:
        zone = request.zone or course.settings.timezone
        placer = Placer(course.assignment(request.assignment), roll, stage, zone, outcome)
        placer.read(request.tables, request.downloads, request.lms, enrol=request.enrol)
    roll.require_matches_used()
    roll.removed.update(map(roll.require, request.remove))
    with course.database.transaction():
        roll.save()
        if placer:
            placer.add_facts()
        stage.commit()
    return outcome


def _is_roster(table: Table, request: Request) -> bool:
    if table.is_worksheet:
        # Anonymous rows have only a number, which is new for each assignment.
        is_anonymous = table.columns.keys().isdisjoint({"name", "last", "email", "id", "login"})
        if is_anonymous and not request.assignment:
            raise UserError(f"{table.name} is anonymous, so it names no student. Reveal their identities in Moodle.")
        return not is_anonymous and bool(request.downloads or request.enrol or not request.assignment)
    if is_time_list(table):
        if not request.assignment and len(table.columns) == 2:
            raise UserError(f"Say which assignment these times are for: mlkata import NAME {table.name}")
        return not request.assignment or request.enrol
    return True
