"""Telling which student a row or a file name means. A doubtful match is no match."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from mlkata.course.roster import Student

# Kinds of identifier, the most trustworthy first. The first three are numbers inside an LMS.
KINDS = ("moodle", "canvas", "brightspace", "id", "login", "email")
_INTERNAL = KINDS[:3]
# What a new student's id is made from. A handle is a folder's name, which may be any kind of identifier.
ID_SOURCES = ("id", "login", "email", "handle", "canvas", "brightspace", "moodle")
_BY_OTHER_KIND = len(KINDS)
_BY_NAME = len(KINDS) + 1

# A student's identifiers by kind. Moodle has a new one for each assignment. Under "name" are those that an LMS used.
Identifiers = dict[str, list[str]]


@dataclass(frozen=True)
class Person:
    """What one row or file name says about somebody."""

    keys: dict[str, str]
    first_name: str = ""
    last_name: str = ""

    @classmethod
    def named(cls, name: str, keys: dict[str, str]) -> Self:
        if "," in name:
            last, _, first = name.partition(",")
        else:
            first, _, last = name.strip().rpartition(" ")
        return cls(keys, first.strip(), last.strip())

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def label(self) -> str:
        key = next((self.keys[kind] for kind in ID_SOURCES if kind in self.keys), "")
        return f"{self.name} ({key})" if self.name and key and key != self.name else self.name or key

    @property
    def words(self) -> set[str]:
        return {squashed(word) for word in re.split(r"[\s-]", self.name)} - {""}

    def is_called(self, text: str) -> bool:
        return text in (self.name, self.label, *self.keys.values())

    @cached_property
    def spellings(self) -> set[str]:
        """The name with the family name at either end, run together as Canvas does it."""
        words = self.name.split()[:12]
        return {squashed("".join(words[cut:] + words[:cut])) for cut in range(len(words))} - {""}


def squashed(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


class Directory:
    def __init__(self, students: Iterable[Student], identifiers: Mapping[str, Identifiers]) -> None:
        self._known: dict[str, Identifiers] = {}
        self._spellings: dict[str, set[str]] = {}
        self._words: dict[str, set[str]] = {}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in students:
            # A student whom no import has met is known by the gradebook's own columns.
            known = dict(identifiers.get(student.id, {"id": [student.id]}))
            for kind, value in (("email", student.email), ("canvas", student.lms_user_id)):
                known |= {kind: [value]} if value else {}
            self._known[student.id] = known
            names = [Person({}, "", name) for name in (student.name, *known.get("name", []))]
            self._spellings[student.id] = {spelling for name in names for spelling in name.spellings}
            self._words[student.id] = {word for name in names for word in name.words}
            handles = [
                student.id,
                *(value for kind in ID_SOURCES if kind not in _INTERNAL for value in known.get(kind, [])),
            ]
            handles += [email.partition("@")[0] for email in known.get("email", [])]
            for key in (
                *((kind, value) for kind, values in known.items() if kind in KINDS for value in values),
                *(("handle", handle.casefold()) for handle in handles),
                *(("name", spelling) for spelling in self._spellings[student.id]),
            ):
                self._index[key].add(student.id)

    def knows(self, handle: str) -> bool:
        return ("handle", handle.casefold()) in self._index

    def match(self, people: Sequence[Person]) -> list[str | None]:
        """Each person's student id. Where two could be one student, only a better claim counts."""
        claims = [self._claim(person) for person in people]
        ranks = defaultdict(list)
        for rank, student in claims:
            ranks[student].append(rank)
        return [
            student if student and rank == min(ranks[student]) and ranks[student].count(rank) == 1 else None
            for rank, student in claims
        ]

    def lookalikes(self, people: Sequence[Person], matches: Sequence[str | None]) -> list[list[str]]:
        """For each person with no match, the students who may be that person, for all that the identifiers say."""
        left = sorted(self._known.keys() - set(matches))
        # Where names cannot be compared, only a match elsewhere in the list shows that the identifiers can.
        is_foreign = not any(matches)
        return [
            [
                student
                for student in ([] if match else left)
                if (person.words & self._words[student] if person.words and self._words[student] else is_foreign)
                and not self._contradicts(person, student, _BY_NAME)
            ]
            for person, match in zip(people, matches)
        ]

    def is_named(self, student: str, person: Person) -> bool:
        """Whether nothing in the names sets them apart. Older Moodle puts a group's name before each member's."""
        spellings = self._spellings[student]
        endings = [person.name[dash.end() :] for dash in re.finditer("^|-", person.name)]
        return not (spellings and person.name) or any(spellings & Person({}, "", end).spellings for end in endings)

    def shares_a_name(self, student: str, person: Person) -> bool:
        return not self._words[student] or any(word in squashed(person.name) for word in self._words[student])

    def _claim(self, person: Person) -> tuple[int, str | None]:
        for rank, candidates in self._candidates(person):
            if fitting := [student for student in candidates if not self._contradicts(person, student, rank)]:
                return rank, fitting[0] if len(fitting) == 1 else None
        return _BY_NAME, None

    def _candidates(self, person: Person) -> Iterator[tuple[int, set[str]]]:
        for rank, kind in enumerate(KINDS):
            yield rank, self._index.get((kind, person.keys.get(kind, "")), set())
        for kind, value in person.keys.items():
            found = self._index.get(("handle", value.casefold()), set())
            if kind in _INTERNAL:  # it may equal somebody else's student number by chance
                found = {id for id in found if self._spellings[id] & person.spellings or not self._spellings[id]}
            yield _BY_OTHER_KIND, {value} if value in found else found
        yield _BY_NAME, set().union(*(self._index.get(("name", spelling), ()) for spelling in person.spellings))

    def _contradicts(self, person: Person, student: str, rank: int) -> bool:
        """Whether a more trustworthy identifier, or the name beside Moodle's number, says that it is somebody else."""
        known = self._known[student]
        # Moodle numbers groups as it does people, and starts again on another site.
        if rank == KINDS.index("moodle"):
            return not self.is_named(student, person)
        return any(
            _loosely(person.keys[kind]) not in map(_loosely, known[kind])
            for kind in KINDS[1:rank]
            if kind in person.keys and kind in known
        )


def _loosely(identifier: str) -> str:
    """Spreadsheets drop leading zeros."""
    return identifier.casefold().removesuffix(".0").lstrip("0")
