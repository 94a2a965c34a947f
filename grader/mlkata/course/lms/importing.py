"""One `mlkata import`: rosters, times and downloads are read and staged, and then all reach the course or none does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlkata.course.course import Course
from mlkata.course.lms.downloads import Lms
from mlkata.course.lms.outcome import Outcome
from mlkata.course.lms.placing import Placer
from mlkata.course.lms.roster import Roll
from mlkata.course.lms.staging import Stage, finish_moves
from mlkata.course.lms.table import Table
from mlkata.course.lms.timing import is_time_list
from mlkata.course.marks.sync import refresh
from mlkata.errors import UserError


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
    with course.locked():
        stage = Stage(course)
        try:
            outcome = _commit(course, request, stage)
        finally:
            stage.clear()
        finish_moves(course)
        if request.assignment:
            refresh(course, request.assignment)
    return outcome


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
