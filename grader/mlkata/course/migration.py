"""Bringing a store of format 1, which kept one changing record for each student, to a store of facts."""

import math
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.grade.attempts import digests, read_attempt
from mlkata.course.grade.basis import Basis, Rules, engine_version, runtime_of
from mlkata.course.grade.receipt import read_receipt
from mlkata.course.marks import formgrader
from mlkata.course.marks.facts import TOTAL, Attempt, Dated, Extended, Fact, Graded, Hold, Marked, Reported
from mlkata.course.marks.store import STORE_FORMAT
from mlkata.portable.result import Result
from mlkata.submission import Files, Submission
from mlkata.submission.files import is_clutter, is_code, is_zip
from mlkata.submission.unread import other_files

if TYPE_CHECKING:
    from mlkata.course.course import Course


class _Graded(msgspec.Struct):
    files_hash: str
    snapshot: str
    versions: dict[str, str]
    rules: Rules
    software: dict[str, str]
    time: datetime
    result: Result
    modules: Submission
    written: dict[str, dict[str, str]]


class _Override(msgspec.Struct):
    score: float
    out_of: float
    reason: str
    files_hash: str = ""


class _Record(msgspec.Struct):
    graded: _Graded | None = None
    hold: dict[str, Any] | None = None
    early_extension: timedelta | None = None
    overrides: dict[str, _Override] = {}
    standing: dict[str, Any] | None = None
    history: list[tuple[datetime, str]] = []


def migrate(course: "Course") -> None:
    """All or nothing. Every mark stays as it was, and only the store is written."""
    database = course.database
    with database.transaction(is_store_only=True):
        if database.format == STORE_FORMAT:  # another command has done it meanwhile
            return
        database.create_tables()
        for name, json in database.run("SELECT assignment, json FROM plan"):
            plan = msgspec.json.decode(json)
            for item in (item for item in plan["items"] if item["kind"] == "written"):
                item["question"] = item.pop("version")
            database.run("UPDATE plan SET json = ? WHERE assignment = ?", msgspec.json.encode(plan), name)
            assignment = course.assignment(name)
            for (student,) in database.run("SELECT student FROM record WHERE assignment = ?", name):
                json = database.value("SELECT json FROM record WHERE assignment = ? AND student = ?", name, student)
                _migrate_record(assignment, student, msgspec.json.decode(json, type=_Record))
        if (ledger := course.private / "lms.json").is_file():
            database.set_memo("lms", ledger.read_bytes())
        database.run("DROP TABLE record")


def _migrate_record(assignment: Assignment, student: str, record: _Record) -> None:
    folder, facts = assignment.submitted(student), list[Fact]()
    # By their old hash. Files that have been replaced since keep it, and so match nothing.
    renamed, files = dict[str, str](), Files()
    if folder.is_dir():
        attempt, files = read_attempt(folder, assignment.course.settings.timezone)
        renamed[_old_hash(folder, files)] = attempt.files
        facts += [attempt, *([] if attempt.fault else _as_it_was_dated(assignment, student, attempt, record))]
    seen = ""
    if old := record.graded:
        seen = renamed.get(old.files_hash, old.files_hash)
        facts.append(_graded(old, seen, files if old.files_hash in renamed else {}))
    if hold := record.hold:
        facts.append(Hold(renamed.get(hold["files_hash"], hold["files_hash"]), hold["cause"]))
    facts += [Extended(record.early_extension)] if record.early_extension else []
    facts += [_with_reason(each, record) for each in formgrader.edits(assignment, student, formgrader.Shown(seen))]
    if total := record.overrides.get(TOTAL):
        files_then = renamed.get(total.files_hash, total.files_hash)
        facts.append(Marked(TOTAL, files_then, total.score, total.out_of, reason=total.reason))
    facts += [Reported(None, change=text, at=time) for time, text in record.history]
    facts += [Reported(**record.standing)] if record.standing else []
    assignment.add(student, *facts)
    formgrader.remember_shown(assignment, student, seen, "")


def _old_hash(folder: Path, files: Files) -> str:
    """Format 1 hashed only the names of files that hold no code, and took in what Windows leaves behind."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    litter = [
        path.as_posix()
        for path in paths
        if is_clutter(path.name) and not path.name.startswith(".") and not is_clutter(path.parent.as_posix())
    ]
    code = {name: data for name, data in files.items() if is_code(name) or is_zip(name)}
    return files_hash(dict.fromkeys([*files, *litter], b"") | code)


def _graded(old: _Graded, files: str, contents: Files) -> Graded:
    basis = Basis(old.versions, old.rules, engine_version(), runtime_of(old.software))
    unread = digests(other_files({name: data for name, data in contents.items() if not is_zip(name)}))
    graded = Graded(files, old.snapshot, basis, old.software, old.result, old.modules, old.written, unread, at=old.time)
    outline = graded.outline
    exercises = [
        replace(each, code=outline.excerpts(outline.readings(each.topic, each.name)[0]))
        for each in old.result.exercises
    ]
    return msgspec.structs.replace(graded, result=replace(old.result, exercises=exercises))


def _as_it_was_dated(assignment: Assignment, student: str, attempt: Attempt, record: _Record) -> list[Dated]:
    """Format 1 took a time with no zone for UTC, no time for on time, and the LMS's "late" for one day."""
    policy, receipt = assignment.policy, attempt.receipt
    if not policy.late_percent:
        return []
    if time := read_receipt(assignment.submitted(student), "UTC").time:
        return [Dated(attempt.files, receipt.time, time)] * (time != receipt.time)
    has_leeway = policy.grace or record.early_extension or assignment.gradebook.extension(student)
    days = receipt.flag == "late" and not has_leeway
    return [Dated(attempt.files, receipt.time, after_due=timedelta(days=days))]


def _with_reason(fact: Fact, record: _Record) -> Fact:
    """An override's score was kept in the gradebook, and its reason in the record."""
    if not isinstance(fact, Marked) or fact.score is None or not (override := record.overrides.get(fact.item)):
        return fact
    is_its_score = math.isclose(fact.score * override.out_of, override.score * fact.out_of, rel_tol=1e-3)
    return msgspec.structs.replace(fact, reason=override.reason, marker="") if is_its_score else fact
