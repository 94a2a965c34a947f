"""One assignment's part of an import: each attempt goes to its students, with its time."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.grade.intake import NOT_IMPORTED
from mlkata.course.lms.attempts import Attempts
from mlkata.course.lms.dates import clock_number
from mlkata.course.lms.downloads import Attempt, Download, Lms, Sender, Titles, read_download
from mlkata.course.lms.entries import contents, opened
from mlkata.course.lms.ledger import Imported
from mlkata.course.lms.matching import Claim, Matcher
from mlkata.course.lms.outcome import Change, Outcome
from mlkata.course.lms.roster import Roll
from mlkata.course.lms.staging import Stage
from mlkata.course.lms.table import Table
from mlkata.course.lms.timing import Timing, is_time_list
from mlkata.course.marks.facts import Withdrawn
from mlkata.errors import UserError
from mlkata.submission import Unreadable

_UNDATED = "No time is known. Import Moodle's grading worksheet, or a list of ids and times"
_OLD_WORKSHEET = "The worksheet gave this time for other files, so it is not used. Import a new worksheet by itself"


class Sending(NamedTuple):
    attempt: Attempt
    senders: list[str]
    group: str


class Placer:
    def __init__(self, assignment: Assignment, roll: Roll, stage: Stage, zone: str, outcome: Outcome) -> None:
        self._assignment, self._roll, self._stage, self._outcome = assignment, roll, stage, outcome
        self._book = roll.ledger.book(assignment.name)
        self._timing = Timing(assignment, roll, zone, outcome)
        self._matcher = Matcher(roll, self._book, outcome)
        self._attempts: dict[str, Attempts] = {}

    def read(self, tables: Sequence[Table], paths: Sequence[Path], lms: Lms | None, *, enrol: bool) -> None:
        with ExitStack() as stack:
            downloads = [(path.name, self._download(stack, path, tables, lms)) for path in paths]
            downloads.sort(key=lambda named: named[1].zipped)
            folders = [name for _, each in downloads for sender in each.senders for name in sender.group_names]
            for table in tables:
                self._read_groups_and_deadlines(table, folders)
            claims = [self._matcher.claims(download, name, enrol=enrol) for name, download in downloads]
            # A worksheet's times are those of the latest work, which the last download has.
            last = {student: at for at, own in enumerate(claims) for claim in own for student in claim.students}
            for at, (name, download) in enumerate(downloads):
                self._withdraw(download, claims[at])
                changes = self._place_all(download, claims[at], [student for student in last if last[student] == at])
                self._outcome.downloads.append((name, download.lms, changes))
        for table in filter(is_time_list, tables):  # after the downloads, which may have enrolled their students
            self._timing.read_list(table)
        self._share_times()
        for student in self._timing.last_modified | self._timing.listed:
            self._timing.date(student, self._of(student))
        if paths:
            self._list_gaps()
        for attempts in self._attempts.values():
            attempts.stage()

    def add_facts(self) -> None:
        for student, attempts in self._attempts.items():
            if attempts.has_withdrawn:
                self._assignment.add(student, Withdrawn())
        self._timing.add_facts()

    def _of(self, student: str) -> Attempts:
        if student not in self._attempts:
            self._attempts[student] = Attempts(self._assignment, student, self._book, self._stage)
        return self._attempts[student]

    def _download(self, stack: ExitStack, path: Path, tables: Sequence[Table], lms: Lms | None) -> Download:
        assignment, given = self._assignment, {table.name for table in tables}
        entries = [(name, entry) for name, entry in stack.enter_context(opened(path)) if name not in given]
        titles = Titles(assignment.name, assignment.titles, assignment.course.assignment_names)
        download = read_download(entries, self._roll.directory(), titles, lms)
        if all(sender.is_stray for sender in download.senders) and not self._roll.has_matches:
            raise UserError(f"{path.name} holds no student's work. docs/lms.md lists the layouts that can be read.")
        return download

    def _read_groups_and_deadlines(self, table: Table, folders: Collection[str]) -> None:
        if not table.is_worksheet:
            self._book.groups |= self._roll.groups_in(table)
            return
        is_outdated = self._timing.is_outdated(table)
        students = self._matcher.read_worksheet(table, folders, is_outdated=is_outdated)
        for row, person in table.people().items():
            if row in students:
                self._timing.read_worksheet_row(table, row, students[row], is_outdated=is_outdated)
            elif not folders and table.value(row, "time").strip("-"):
                self._outcome.problems[f"In {table.name} but not in this course"].append(person.label)

    def _share_times(self) -> None:
        """A list may name only the member who handed in a group's work."""
        listed = self._timing.listed
        earlier = [
            student for student, records in self._book.attempts.items() if any(each.group for each in records.values())
        ]
        members = [*earlier, *self._attempts] if listed else []
        works = {student: current for student in members if (current := self._of(student).current)}
        times = {(each.group, each.files_hash): listed[student] for student, each in works.items() if student in listed}
        for student, each in works.items():
            if (time := times.get((each.group, each.files_hash))) and each.group and not each.time:
                listed.setdefault(student, time)

    def _withdraw(self, download: Download, claims: Sequence[Claim]) -> None:
        """Take each sender's work from those who have it and are no longer meant."""
        holders: dict[str, set[str | None]] = defaultdict(set)
        for student, records in self._book.attempts.items():
            for key in (key for record in records.values() for key in record.senders):
                holders[key].add(student)
        for sender, claim in zip(download.senders, claims):
            others = holders[sender.key] | {claim.instead_of} if claim.students or claim.instead_of else set()
            for other in sorted(filter(None, others - set(claim.students))):
                if self._of(other).withdraw(sender.key, {attempt.prefix for attempt in sender.attempts}):
                    self._outcome.notes["Withdrawn, as somebody else's"].append(f"{sender.person.label} from {other}")

    def _place_all(
        self, download: Download, claims: Sequence[Claim], latest: Collection[str]
    ) -> dict[Change, list[str]]:
        sent: dict[str, list[Sending]] = defaultdict(list)
        for sender, claim in sorted(zip(download.senders, claims), key=lambda pair: pair[0].is_stray):
            for student in claim.students:
                _gather(sent[student], sender, claim.group, download.lms)
        changes: dict[Change, list[str]] = {"new": [], "replaced": [], "unchanged": [], "outdated": []}
        for student, sendings in sent.items():
            if student in latest and not sendings[-1].attempt.when:
                sendings[-1].attempt.when = self._timing.last_modified.pop(student, "")
            had_work = bool(self._of(student).current)
            results = [self._place(student, download, sending) for sending in sendings]
            changes["new" if not had_work else "replaced" if "replaced" in results else results[-1]].append(student)
            if student in self._roll.removed:
                self._outcome.notes["Their work is kept, but they have been removed"].append(student)
        return changes

    def _place(self, student: str, download: Download, sending: Sending) -> Change:
        attempt = sending.attempt
        try:
            files = contents(attempt.files)
        except Unreadable as error:
            self._outcome.problems["Will be held"].append(f"{student}: {str(error).removesuffix('.')}")
            files = {NOT_IMPORTED: str(error).encode()}
        new = Imported(
            download.lms,
            files_hash(files),
            attempt.number or (clock_number(attempt.when) if attempt.when else 0),
            time=self._timing.read(attempt.when, student),
            zipped=download.zipped,
            prefix=attempt.prefix,
            senders=sending.senders,
            group=sending.group,
        )
        if self._of(student).has_others_at(new):
            new.attempt, new.time = 0, None
            if self._assignment.policy.is_timed:
                self._outcome.problems[_OLD_WORKSHEET].append(student)
        return self._of(student).add(files, new, attempt.flag)

    def _list_gaps(self) -> None:
        assignment = self._assignment
        for student in self._roll.enrolled:
            current = self._attempts[student].current if student in self._attempts else None
            if not current and (student in self._attempts or not assignment.submitted(student).is_dir()):
                self._outcome.notes["Missing"].append(student)
            elif current and not current.time and current.lms != "canvas" and assignment.policy.is_timed:
                self._outcome.notes[_UNDATED].append(student)


def _gather(sendings: list[Sending], sender: Sender, group: str, lms: Lms) -> None:
    """Add the sender's attempts to a student's. A loose file or a second folder is part of the same attempt."""
    if sendings and (sender.is_stray or lms == "folder"):
        sendings[-1].senders.append(sender.key)
        for name, entry in sender.attempts[0].files.items():
            sendings[-1].attempt.add(name, entry)
    else:
        sendings += [Sending(replace(each, files=dict(each.files)), [sender.key], group) for each in sender.attempts]
        sendings.sort(key=lambda sending: sending.attempt.number)
