"""mlkata import"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.course.course import Course
from mlkata.course.lms.downloads import Lms
from mlkata.course.lms.importing import Request, import_all
from mlkata.course.lms.outcome import STRAYS, UNMATCHED, Outcome
from mlkata.course.lms.table import read_table
from mlkata.course.marks.sheet import Sheet
from mlkata.errors import UserError
from mlkata.portable.values import printable
from mlkata.render.terminal import console


def import_files(
    *files: str,
    lms: Lms | None = None,
    timezone: str | None = None,
    match: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)] = (),
    enrol: Annotated[bool, Parameter(negative=(), show_default=False)] = False,
    remove: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False, consume_multiple=True)] = (),
    marks: Path | None = None,
    marker: str = "",
    id_column: str | None = None,
) -> int:
    """Read rosters, LMS downloads, times or marks. Exits with 1 if anything could not be placed.

    `mlkata import roster.csv`, `mlkata import hw1 submissions.zip gradebook.csv`, or `mlkata import hw1 times.csv`.

    Parameters
    ----------
    files
        The assignment's name if there is one; then downloads (zips or folders) and tables (CSV or .xlsx).
    lms
        The download's layout, if it should not be told from the names of its files.
    timezone
        The zone of the times in these files. By default, the course's.
    match
        WHO=ID says that a name or number in the download is the student with this id. It is remembered.
        Repeat it with the same WHO for each member of a group.
    enrol
        Add everyone who matches no student. For the download of a course with no roster, that is the default.
    remove
        Ids of students to take out of the course. Their work is kept, and a roster that lists them brings them back.
    marks
        A table of marks for the assignment, with a column for each question or rubric criterion.
    marker
        Who gave those marks, for rows that do not say. By default, you.
    id_column
        The roster's column of student ids, if it has an unusual title.
    """
    course = Course.find()
    if marks or marker:
        if not marks or len(files) != 1 or any((lms, match, enrol, remove)):
            raise UserError("Marks are imported by themselves: mlkata import hw1 --marks marks.csv")
        return _import_marks(course, files[0], marks, marker, id_column)
    if not files and not remove:
        raise UserError("Name a roster, or an assignment and its download: mlkata import hw1 submissions.zip")
    name, tables, downloads = _sorted_out(course, files)
    matches: dict[str, list[str]] = {}
    for pair in match:
        who, equals, student = pair.rpartition("=")
        if not equals:
            raise UserError(f"--match needs the form WHO=ID, and got '{pair}'.")
        matches.setdefault(who, []).append(student)
    read = [read_table(path, id_column) for path in tables]
    for table in read if name and not downloads else ():
        if Sheet(table, course.assignment(name).items).is_about_answers:
            raise UserError(f"{table.name} seems to hold marks. Use: mlkata import {name} --marks {table.name}")
    outcome = import_all(course, Request(name, read, downloads, lms, timezone or "", matches, enrol, remove))
    _print_outcome(outcome)
    say_list("Removed, with their work kept", remove, stderr=False)
    if downloads:
        say(f"Next: mlkata grade {name}", stderr=False)
    return 1 if outcome.problems else 0


def _import_marks(course: Course, name: str, path: Path, marker: str, id_column: str | None) -> int:
    from mlkata.cli.scores import print_effect
    from mlkata.course.marks.bulk import import_marks

    outcome = import_marks(course, name, path, marker, id_column)
    print_effect(name, outcome.settled)
    left = sum(each.unmarked for each in outcome.settled)
    say(f"{path.name}: {outcome.marks} marks and {outcome.comments} comments; {left} still to mark.", stderr=False)
    older = "Not applied, because the answer or its mark has changed since; `mlkata override` sets one all the same"
    say_list(older, outcome.outdated, stderr=False)
    return int(bool(outcome.outdated))


def _sorted_out(course: Course, arguments: Sequence[str]) -> tuple[str, list[Path], list[Path]]:
    """The assignment's name, the tables and the downloads."""
    names = course.assignment_names
    name = next((argument for argument in arguments if argument in names), "")
    rest = list(arguments)
    if name:
        rest.remove(name)
    paths = [Path(argument) for argument in rest]
    for path in paths:
        if not path.exists():
            if not name and not path.suffix and len(paths) > 1:
                course.assignment(str(path))  # raises, and says what is wrong with the name
            raise UserError(f"There is no file or folder called {path}.")
    downloads = [path for path in paths if path.is_dir() or path.suffix.lower() == ".zip"]
    if name and not paths:
        raise UserError(f"Name a roster, a download or a list of times: mlkata import {name} submissions.zip")
    if downloads and not name:
        raise UserError(f"Say which assignment this is for: mlkata import {(names or ['NAME'])[-1]} {downloads[0]}")
    return name, [path for path in paths if path not in downloads], downloads


def _print_outcome(outcome: Outcome) -> None:
    for name, added, known in outcome.rosters:
        say(f"{name}: {added} students added, {known} already known.", stderr=False)
    for name, lms, changes in outcome.downloads:
        counts = f"{len(changes['new'])} new, {len(changes['replaced'])} changed, {len(changes['unchanged'])} unchanged"
        say(f"{name} ({lms.capitalize()}): {counts}.", stderr=False)
        say_list("Changed; their earlier files are in superseded/", changes["replaced"], stderr=False)
        say_list(
            "Their newer work stays, because this download has an older attempt", changes["outdated"], stderr=False
        )
    for title, entries in (outcome.notes | outcome.problems).items():
        say_list(title, list(dict.fromkeys(entries)), stderr=False)
    if UNMATCHED in outcome.problems:
        say("Import again with the LMS's gradebook as a roster, with --match WHO=ID, or with --enrol.", stderr=False)
    if STRAYS in outcome.problems:
        say("Import again with --match FILE=ID, or without those files.", stderr=False)


def say(text: str, *, stderr: bool = True) -> None:
    console(stderr=stderr).print(printable(text), soft_wrap=True)


def say_list(title: str, entries: Sequence[str], *, stderr: bool = True) -> None:
    if entries:
        say(f"{title} ({len(entries)}): {', '.join(entries)}", stderr=stderr)
