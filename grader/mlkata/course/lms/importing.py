"""Putting a download's files into submitted/. What was there before is moved aside, never deleted."""

import hashlib
import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.course import Course
from mlkata.course.grade.intake import NOT_IMPORTED
from mlkata.course.grade.receipt import LATE, SECRET, TIMESTAMP, write_receipt
from mlkata.course.lms.downloads import Attempt, Download, Entry, Lms, clock_time, opened, read_download
from mlkata.course.lms.ledger import Imported, Ledger
from mlkata.course.lms.people import Person
from mlkata.course.lms.roster import enrol
from mlkata.course.lms.table import Table
from mlkata.course.times import parse_zone
from mlkata.errors import UserError, unknown
from mlkata.submission import Files, Unreadable, topic_named
from mlkata.submission.files import Room, is_code, is_zip

SUPERSEDED = "superseded"
_WORKSHEET_TIME = re.compile(
    r"(?:\w+, )?(?P<day>\d\d? \w+ \d{4}|\w+ \d\d?, \d{4}),? (?P<clock>\d\d?:\d\d)(?: (?P<half>[AP]M))?", re.IGNORECASE
)
_LONGEST_NAME = 60


@dataclass
class Outcome:
    """Student ids by what happened to them."""

    lms: Lms
    new: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # The course already has a later attempt.
    outdated: list[str] = field(default_factory=list)
    # Imported, but `grade` will hold them for this cause.
    refused: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unmatched: list[Person] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    # The assignment has a due date, and nothing says when the work came.
    is_undated: bool = False


def import_download(
    course: Course,
    name: str,
    path: Path,
    *,
    tables: Sequence[Table] = (),
    lms: Lms | None = None,
    zone: str = "",
    matches: Mapping[str, str] | None = None,
    enrol_unmatched: bool = False,
) -> Outcome:
    """`tables` may hold Moodle's worksheet, for its times. `matches` gives student ids by what the download says."""
    with course.locked(), opened(path) as entries:
        assignment, ledger = course.assignment(name), Ledger.read(course)
        download = read_download(entries, ledger.directory(course), [name, *assignment.titles], lms)
        if not download.attempts:
            raise UserError(f"{path.name} holds no student's work. docs/lms.md lists the layouts that can be read.")
        latest = [own[-1] for own in download.attempts]
        times = _times(assignment, latest, tables, zone or course.settings.timezone)
        outcome = Outcome(download.lms, strays=download.strays)
        outcome.is_undated = bool(assignment.due) and download.lms == "moodle" and not any(times)
        students = _students(course, ledger, download, matches or {}, enrol_unmatched)
        try:
            for student, attempts, time in zip(students, download.attempts, times):
                if student:
                    _place(assignment, ledger, student, attempts, time, outcome)
                else:
                    outcome.unmatched.append(attempts[-1].person)
        finally:
            ledger.write(course)
        outcome.missing = [student for student in course.roster() if not assignment.submitted(student).is_dir()]
    return outcome


def _students(
    course: Course, ledger: Ledger, download: Download, matches: Mapping[str, str], enrol_unmatched: bool
) -> list[str | None]:
    roster = course.roster()
    people = [own[-1].person for own in download.attempts]
    students = ledger.directory(course).match(people)
    for said, student in matches.items():
        meant = [index for index, person in enumerate(people) if said in (person.name, *person.keys.values())]
        if len(meant) != 1:
            raise UserError(f"--match: '{said}' is the name or number of {len(meant)} people in the download, not one.")
        if student not in roster:
            raise unknown("student", student, roster)
        students = [None if other == student else other for other in students]
        students[meant[0]] = student
        ledger.forget(people[meant[0]])
    for person, known in zip(people, students):
        if known:
            ledger.learn(known, person)
    if enrol_unmatched or roster.keys() <= ledger.unlisted:
        unmatched = [index for index, student in enumerate(students) if not student]
        added = enrol(course, ledger, [people[index] for index in unmatched], [None] * len(unmatched))
        ledger.unlisted.update(added)
        for index, student in zip(unmatched, added):
            students[index] = student
    return students


def _times(assignment: Assignment, latest: list[Attempt], tables: Sequence[Table], zone: str) -> list[datetime | None]:
    worksheet = {key: time for table in tables for key, time in _worksheet_times(table).items()}
    times = [attempt.time or worksheet.get(attempt.person.keys.get("moodle", "")) for attempt in latest]
    if not zone:
        if assignment.due and any(times):
            raise UserError(
                "The LMS gives times without a zone, so lateness cannot be told. "
                "Add --timezone with the zone that the LMS shows you, or set timezone in mlkata.toml."
            )
        return [None] * len(times)
    # In the hour that repeats when clocks go back, this takes the earlier one.
    tzinfo = parse_zone(zone)
    return [time and time.replace(tzinfo=tzinfo) for time in times]


def _worksheet_times(table: Table) -> dict[str, datetime]:
    times = {}
    for row, person in table.people().items():
        text = table.cell(row, table.columns.get("time"))
        if "moodle" in person.keys and text not in ("", "-"):
            try:
                if not (found := _WORKSHEET_TIME.fullmatch(text)):
                    raise ValueError
                times[person.keys["moodle"]] = clock_time(found)
            except ValueError as error:
                raise UserError(
                    f"{table.name}, row {row + 1}: '{text}' is not a time like 'Monday, 1 March 2027, 11:59 PM'. "
                    "Download the worksheet again in English, and do not save it from a spreadsheet."
                ) from error
    return times


def _place(
    assignment: Assignment,
    ledger: Ledger,
    student: str,
    attempts: list[Attempt],
    time: datetime | None,
    outcome: Outcome,
) -> None:
    latest, folder = attempts[-1], assignment.submitted(student)
    imported = ledger.imported.setdefault(assignment.name, {})
    before = imported.get(student) if folder.is_dir() else None
    if before and before.lms == outcome.lms and before.attempt > latest.number:
        outcome.outdated.append(student)
        return
    try:
        files = _contents(_current_files(assignment, attempts), keep_timestamp=outcome.lms == "folder")
    except Unreadable as error:
        outcome.refused[student] = str(error)
        files = {NOT_IMPORTED: str(error).encode()}
    # Compared with the last import and not with the folder, so that an instructor's repair stays.
    contents = files_hash(files)
    if before and before.files_hash == contents:
        outcome.unchanged.append(student)
        # Sending the same files again after the deadline does not make them late.
        time = before.time if before.time and (not time or latest.number > before.attempt) else time
        if (time, latest.is_late) != (before.time, before.is_late):
            write_receipt(folder, time, flag="late" if latest.is_late else "")
        number = before.attempt
    else:
        (outcome.replaced if folder.is_dir() else outcome.new).append(student)
        _replace_folder(assignment, student, files, time, latest.is_late)
        number = latest.number
    imported[student] = Imported(outcome.lms, contents, number, latest.prefix, time, latest.is_late)


def _current_files(assignment: Assignment, attempts: list[Attempt]) -> dict[str, Entry]:
    """The latest attempt, and from earlier ones the topics that no later one could be about."""
    files = dict(attempts[-1].files)
    # nbgrader's own layout has a folder for each assignment.
    folders = {path.partition("/")[0] for path in files if "/" in path}
    if assignment.name in folders and all("/" in path for path in files):
        others = set(assignment.course.assignment_names) - {assignment.name}
        kept = {path: entry for path, entry in files.items() if path.partition("/")[0] not in others}
        files = {path.removeprefix(f"{assignment.name}/"): entry for path, entry in kept.items()}
    for attempt in reversed(attempts[:-1]):
        covered = {topic for path in files for topic in _possible_topics(path, assignment.titles)}
        for path, entry in attempt.files.items():
            if (topics := _possible_topics(path, assignment.titles)) and covered.isdisjoint(topics):
                files[path] = entry
    return files


def _possible_topics(path: str, topics: Collection[str]) -> Collection[str]:
    if not (is_code(path) or is_zip(path)):
        return []
    return [named] if is_code(path) and (named := topic_named(path, topics)) else topics


def _contents(entries: dict[str, Entry], *, keep_timestamp: bool) -> Files:
    """The files under safe names. One that cannot hold code is left empty if it does not fit."""
    reserved = {LATE, SECRET, NOT_IMPORTED, *([] if keep_timestamp else [TIMESTAMP])}
    room = Room()
    files: Files = {}
    taken = set()
    for path in sorted(entries, key=lambda path: not (is_code(path) or is_zip(path))):
        name = "/".join(_safe(part) for part in path.split("/")[-8:] if part)
        if name.partition("/")[0].lower() in reserved:
            continue
        room.take(0)
        try:
            room.take(entries[path].size, files=0)
            data = entries[path].read()
        except Unreadable:
            if is_code(path) or is_zip(path):
                raise
            data = b""
        # Neither on a disk that ignores case may one file take another's place.
        while name.casefold() in taken:
            name = f"{len(files)}/{name}"
        taken.add(name.casefold())
        files[name] = data
    return files


def _safe(part: str) -> str:
    safe = "".join(c if c.isprintable() and c not in '<>:"\\|?*' else "_" for c in part).rstrip(". ") or "_"
    if len(safe) > _LONGEST_NAME:
        return f"{safe[:25]}{hashlib.sha256(safe.encode()).hexdigest()[:6]}{safe[-25:]}"
    return safe


def _replace_folder(assignment: Assignment, student: str, files: Files, time: datetime | None, is_late: bool) -> None:
    course, folder = assignment.course, assignment.submitted(student)
    unfinished = course.private / "importing"
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    folders = {name[: cut.start()].casefold() for name in files for cut in re.finditer("/", name)}
    for name, data in files.items():
        # A zip can hold a file and a folder of one name, and a disk cannot.
        path = unfinished / name
        path = path.with_name(f"file {path.name}") if name.casefold() in folders else path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    if time or is_late:
        write_receipt(unfinished, time, flag="late" if is_late else "")
    if folder.is_dir():
        earlier = course.root / SUPERSEDED / student / assignment.name
        earlier.mkdir(parents=True, exist_ok=True)
        numbers = [int(path.name) for path in earlier.iterdir() if path.name.isdecimal()]
        shutil.move(folder, earlier / str(max(numbers, default=0) + 1))
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(unfinished, folder)
