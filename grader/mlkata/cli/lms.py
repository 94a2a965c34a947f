"""mlkata import"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.course.course import Course
from mlkata.course.lms.downloads import Lms
from mlkata.course.lms.importing import SUPERSEDED, Outcome, import_download
from mlkata.course.lms.roster import import_roster
from mlkata.course.lms.table import read_table
from mlkata.errors import UserError, unknown
from mlkata.portable.values import printable
from mlkata.render.terminal import console


def import_files(
    *files: str,
    lms: Lms | None = None,
    timezone: str | None = None,
    match: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)] = (),
    enrol: Annotated[bool, Parameter(negative=(), show_default=False)] = False,
    id_column: str | None = None,
) -> int:
    """Read a roster, an LMS download, or both. Exits with 1 if any work could not be placed.

    `mlkata import roster.csv`, or `mlkata import hw1 submissions.zip gradebook.csv`.

    Parameters
    ----------
    files
        The assignment's name if there is a download; then downloads (zips or folders) and rosters (CSV).
    lms
        The download's layout, if it should not be told from the names of its files.
    timezone
        The zone of the times in the download. By default, the course's.
    match
        WHO=ID says that a name or number in the download is the student with this id. It is remembered.
    enrol
        Add people who are in the download and not on the roster. With no roster, that is the default.
    id_column
        The roster's column of student ids, if it has an unusual title.
    """
    course = Course.find()
    name, rosters, downloads = _sorted_out(course, files)
    if bad := [pair for pair in match if "=" not in pair]:
        raise UserError(f"--match needs the form WHO=ID, and got '{bad[0]}'.")
    tables = [read_table(path, id_column) for path in rosters]
    problems = 0
    for table in tables:
        enrolment = import_roster(course, table)
        say(f"{table.name}: {enrolment.added} students added, {enrolment.known} already known.", stderr=False)
        say_list("Not added, because their rows have no id", enrolment.without_id, stderr=False)
        problems += len(enrolment.without_id)
    matches = dict(pair.rsplit("=", 1) for pair in match)
    for path in downloads:
        outcome = import_download(
            course, name, path, tables=tables, lms=lms, zone=timezone or "", matches=matches, enrol_unmatched=enrol
        )
        _print_outcome(path, outcome, is_last=path is downloads[-1])
        problems += len(outcome.unmatched) + len(outcome.refused)
    if downloads:
        say(f"Next: mlkata grade {name}", stderr=False)
    return 1 if problems else 0


def _sorted_out(course: Course, arguments: Sequence[str]) -> tuple[str, list[Path], list[Path]]:
    """The assignment's name, the rosters and the downloads."""
    names = course.assignment_names
    name = next((argument for argument in arguments if argument in names), "")
    rest = list(arguments)
    if name:
        rest.remove(name)
    paths = [Path(argument) for argument in rest]
    for path in paths:
        if not path.exists():
            if not name and not path.suffix and len(paths) > 1:
                raise unknown("assignment", str(path), names)
            raise UserError(f"There is no file or folder called {path}.")
    downloads = [path for path in paths if path.is_dir() or path.suffix.lower() == ".zip"]
    if not paths:
        raise UserError("Name a roster, or an assignment and its download: mlkata import hw1 submissions.zip")
    if downloads and not name:
        raise UserError(f"Say which assignment this is for: mlkata import {(names or ['NAME'])[-1]} {downloads[0]}")
    return name, [path for path in paths if path not in downloads], downloads


def _print_outcome(path: Path, outcome: Outcome, *, is_last: bool) -> None:
    counts = f"{len(outcome.new)} new, {len(outcome.replaced)} changed, {len(outcome.unchanged)} unchanged"
    say(f"{path.name} ({outcome.lms.capitalize()}): {counts}.", stderr=False)
    lists = {
        f"Changed; their earlier files are in {SUPERSEDED}/": outcome.replaced,
        "Kept as they were, because this download has an older attempt": outcome.outdated,
        "Files that name no student": outcome.strays,
        "Missing": outcome.missing if is_last else [],
        "Unmatched, so not imported": [person.label for person in outcome.unmatched],
    }
    for title, entries in lists.items():
        say_list(title, entries, stderr=False)
    notes = [f"Will be held: {student}: {cause}" for student, cause in outcome.refused.items()]
    if outcome.unmatched:
        notes.append("Import again with the LMS's gradebook as a roster, with --match WHO=ID, or with --enrol.")
    if outcome.is_undated:
        notes.append("Moodle's download has no times, so nobody is late. Import its grading worksheet along with it.")
    for note in notes:
        say(note, stderr=False)


def say(text: str, *, stderr: bool = True) -> None:
    console(stderr=stderr).print(printable(text), soft_wrap=True)


def say_list(title: str, entries: Sequence[str], *, stderr: bool = True) -> None:
    if entries:
        say(f"{title} ({len(entries)}): {', '.join(entries)}", stderr=stderr)
