"""Which students each sender in a download stands for: one, the members of a group, or nobody that we can name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mlkata.course.lms.downloads import Download, Sender
from mlkata.course.lms.ledger import Book
from mlkata.course.lms.outcome import STRAYS, UNMATCHED, Outcome
from mlkata.course.lms.people import squashed
from mlkata.course.lms.roster import Roll
from mlkata.course.lms.table import Table

_ANONYMOUS = "Anonymous, so not imported. Reveal their identities in Moodle, and download again"
_UNORDERED = "Not imported, because the times of their attempts cannot be read"
_MAY_BE_GROUP = "Perhaps a group's, but counted for one student. Import a list of groups, or --match each member"


class Claim(NamedTuple):
    students: Sequence[str] = ()
    group: str = ""
    # Whoever would have had the work but for --match.
    instead_of: str | None = None


class Matcher:
    def __init__(self, roll: Roll, book: Book, outcome: Outcome) -> None:
        self._roll, self._book, self._outcome = roll, book, outcome
        # The students of a worksheet without groups, by their senders' keys.
        self._participants: dict[str, str] = {}

    def read_worksheet(self, table: Table, folders: Collection[str], *, is_outdated: bool) -> dict[int, str]:
        """The students by row. In any language, the column of groups is another one that has the folders' names."""
        roll, book, names = self._roll, self._book, set(map(squashed, folders)) - {""}
        for column in set(range(table.columns.get("grade", 0))) - set(table.columns.values()):
            if any(squashed(table.cell(row, column)) in names for row in range(len(table.rows))):
                table.columns.setdefault("group", column)
        groups, students = roll.groups_in(table), roll.students_in(table)
        book.groups = groups | book.groups if is_outdated else book.groups | groups
        if "group" not in table.columns:
            for row, person in table.people().items():
                key = f"moodle:{person.keys.get('moodle')}"
                told = roll.told([person], table.name).get(0) or book.matches.get(key) or []
                if student := told[0] if len(told) == 1 else students[row]:
                    self._participants[key] = students[row] = student
        return {row: student for row, student in students.items() if student}

    def claims(self, download: Download, name: str, *, enrol: bool) -> list[Claim]:
        """One for each sender. Those that leave work unplaced are listed as problems."""
        roll, problems = self._roll, self._outcome.problems
        claims = self._matched(download, name)
        enrol = enrol or roll.students.keys() <= roll.ledger.unlisted
        if download.lms == "canvas":
            self._notice_groups(download, claims)
        for index, (sender, claim) in enumerate(zip(download.senders, claims)):
            person = sender.person
            if len(sender.attempts) > 1 and not all(attempt.number for attempt in sender.attempts):
                problems[_UNORDERED].append(person.label)
                claims[index] = Claim()
            elif claim.students:
                continue
            elif sender.is_stray or sender.is_anonymous:
                problems[STRAYS if sender.is_stray else _ANONYMOUS].append(person.label)
            elif enrol:
                roll.ledger.unlisted.add(student := roll.enrol(person))
                claims[index] = claim._replace(students=[student])
            else:
                problems[UNMATCHED].append(person.label)
        return claims

    def _notice_groups(self, download: Download, claims: Sequence[Claim]) -> None:
        """Canvas gives a group's name with the number of one member. One odd name among many is only a new name."""
        directory = self._roll.directory()
        odd = [
            sender.person.label
            for sender, claim in zip(download.senders, claims)
            if claim.students and not claim.group and sender.key not in self._book.matches
            if not directory.shares_a_name(claim.students[0], sender.person)
        ]
        left = set(self._roll.enrolled) - {student for claim in claims for student in claim.students}
        if odd and left and 2 * (len(odd) + sum(bool(claim.group) for claim in claims)) >= len(claims):
            self._outcome.problems[_MAY_BE_GROUP] += odd

    def _matched(self, download: Download, name: str) -> list[Claim]:
        roll, book, senders = self._roll, self._book, download.senders
        told = roll.told([sender.person for sender in senders], name)
        book.matches |= {senders[index].key: students for index, students in told.items()}
        groups = _groups(download, roll.ledger.groups | book.groups)
        alone = [sender for sender in senders if not sender.is_stray and sender.key not in groups]
        found = dict(zip((each.key for each in alone), roll.directory().match([each.person for each in alone])))
        found |= {key: student for key, student in self._participants.items() if key in found}
        # An LMS has one entry for a student, so a student who was given one loses any other.
        taken = {own[0] for sender in alone if len(own := book.matches.get(sender.key, [])) == 1}
        claims = []
        for index, sender in enumerate(senders):
            person, student = sender.person, found.get(sender.key)
            if students := book.matches.get(sender.key):
                is_group = len(students) > 1 or sender.key in groups
                claim = Claim(students, (person.name or person.label) if is_group else "", student)
            elif sender.key in groups:
                claim = groups[sender.key]
            elif student in taken and download.lms != "folder":
                claim = Claim(instead_of=student)
            else:
                claim = Claim([student] if student else [])
            if (index in told and not claim.group) or claim.instead_of not in (None, *claim.students):
                roll.ledger.forget(person)
            if claim.students and not claim.group and not sender.is_stray:
                roll.ledger.learn(claim.students[0], person)
            claims.append(claim)
        return claims


def _groups(download: Download, groups: Mapping[str, str]) -> dict[str, Claim]:
    """By the sender's key. A name that fits two groups, or that two senders have, has no members."""

    def as_in_file(group: str) -> str:
        return squashed(group) if download.lms == "canvas" else re.sub(r"[^\w.-]|_", "", group.casefold())

    members: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for student, group in sorted(groups.items()):
        if group:
            members[as_in_file(group)][group].append(student)
    # The folder of the student whose id is 3 is not the work of group 3.
    ids = set(map(as_in_file, groups)) if download.lms in ("folder", "blackboard") else set()

    def name_of(sender: Sender) -> str:
        return next((name for name in map(as_in_file, sender.group_names) if name in members and name not in ids), "")

    names = {sender.key: name for sender in download.senders if (name := name_of(sender))}
    counts = Counter(names.values())
    return {
        key: Claim(students, group) if len(members[name]) == counts[name] == 1 else Claim()
        for key, name in names.items()
        for group, students in members[name].items()
    }
