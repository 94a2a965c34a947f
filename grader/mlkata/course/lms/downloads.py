"""A bulk download as each student's attempts. The LMS says who and when in the names of the files."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from mlkata.course.lms.people import Directory, Person
from mlkata.errors import UserError
from mlkata.submission import Unreadable, read_file
from mlkata.submission.files import is_clutter, is_code, is_zip, members, open_zip, read_member, stem

Lms = Literal["blackboard", "moodle", "brightspace", "canvas", "folder"]

# Canvas comes last, because its pattern is the loosest.
_PATTERNS: dict[Lms, re.Pattern[str]] = {
    "blackboard": re.compile(r"(?P<who>[^/]+?)_[^_/]+_(?P<when>\d{4}(?:-\d\d){5})(?:\.txt$|_(?=.))"),
    "moodle": re.compile(r"(?P<who>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_)"),
    "brightspace": re.compile(
        r"(?P<id>\d+)-\d+ - (?P<who>[^/]+?) - (?P<day>\w{3,9}\.? \d\d?, \d{4}|\d\d? \w{3,9},? \d{4}) "
        r"(?P<clock>\d{3,4})\s(?P<half>[AP]M)(?:/| - )"
    ),
    "canvas": re.compile(r"(?P<who>[^_/]*)(?P<late>_LATE)?_(?P<id>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))"),
}
_ANONYMOUS = re.compile(r"(?:LATE_)?anon_\w+?_\d+_")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RECEIPT = "blackboard_receipt.txt"
_LONGEST_RECEIPT = 2**20


class Entry(NamedTuple):
    size: int
    read: Callable[[], bytes]


@dataclass
class Attempt:
    person: Person
    # What the LMS put before the file names.
    prefix: str = ""
    # On the LMS's own clock, which has no zone.
    time: datetime | None = None
    is_late: bool = False
    # Rises with each attempt, where the LMS tells.
    number: int = 0
    files: dict[str, Entry] = field(default_factory=dict)

    def add(self, name: str, entry: Entry) -> None:
        while name in self.files:
            name = f"{len(self.files)}/{name}"
        self.files[name] = entry


class Download(NamedTuple):
    lms: Lms
    # Each person's attempts, oldest first.
    attempts: list[list[Attempt]]
    # Files that belong to nobody.
    strays: list[str]


Entries = list[tuple[str, Entry]]


@contextmanager
def opened(path: Path) -> Iterator[Entries]:
    """The files of a zip or a folder. Each is read only when it is asked for."""
    if path.is_dir():
        yield sorted(_folder_entries(path), key=lambda found: found[0])
        return
    with open_zip(path, path.name) as archive:
        yield [(name, Entry(each.file_size, partial(read_member, archive, each))) for name, each in members(archive)]


def _folder_entries(folder: Path) -> Iterator[tuple[str, Entry]]:
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in [*files, *links] if not is_clutter(name)):
            yield path.relative_to(folder).as_posix(), Entry(path.lstat().st_size, partial(_read_unlinked, path))


def _read_unlinked(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise Unreadable(f"{path.name} is a link or a special file, which is never followed.")
    return read_file(path)


def read_download(entries: Entries, directory: Directory, titles: Collection[str], lms: Lms | None = None) -> Download:
    """`titles` are the names of the assignment and its topics, which are never the name of a student."""
    while not (found := _lms_of(entries)) and _is_wrapped(entries, directory, titles):
        entries = [(path.partition("/")[2], entry) for path, entry in entries]
    if entries and all(_ANONYMOUS.match(path) for path, _ in entries):
        raise UserError("This Canvas download is anonymous, so it names no student. Turn off anonymous grading.")
    lms = lms or found or "folder"
    attempts: dict[str, dict[int, Attempt]] = {}
    strays = []
    for path, entry in entries:
        parsed = _in_folder(path, directory, titles) if lms == "folder" else _parsed(lms, path, directory)
        if parsed is None:
            strays.append(path)
            continue
        who, attempt, name = parsed
        # Canvas numbers files, not attempts, and gives only the latest attempt.
        kept = attempts.setdefault(who, {}).setdefault(0 if lms == "canvas" else attempt.number, attempt)
        kept.number = max(kept.number, attempt.number)
        kept.add(name, entry)
        if lms == "moodle" and "_assignsubmission_file" in attempt.prefix:
            kept.prefix = attempt.prefix
    ordered = [[own[number] for number in sorted(own)] for own in attempts.values()]
    for attempt in (attempt for own in ordered for attempt in own if lms == "blackboard"):
        _apply_receipt(attempt)
    return Download(lms, ordered, strays)


def _lms_of(entries: Entries) -> Lms | None:
    counts = {lms: sum(bool(pattern.match(path)) for path, _ in entries) for lms, pattern in _PATTERNS.items()}
    return next((lms for lms, count in counts.items() if count and 2 * count >= len(entries)), None)


def _is_wrapped(entries: Entries, directory: Directory, titles: Collection[str]) -> bool:
    """Whether everything is in one folder that is not a student's."""
    tops = {path.partition("/")[:2] for path, _ in entries}
    if len(tops) != 1:
        return False
    ((top, slash),) = tops
    inner = {path.split("/")[1] for path, _ in entries if "/" in path}
    return bool(slash) and not directory.knows(top) and all(_without(stem(name), titles) for name in inner)


def _without(name: str, titles: Collection[str]) -> str:
    """`ada_ridge` and `hw1 - ada` become `ada`."""
    title = "|".join(map(re.escape, titles))
    return re.sub(rf"^(?:(?:{title})(?:[ _.-]+|$))+|(?:[ _.-]+(?:{title}))+$", "", name, flags=re.IGNORECASE)


def _in_folder(path: str, directory: Directory, titles: Collection[str]) -> tuple[str, Attempt, str] | None:
    who, _, name = path.partition("/")
    if not name:
        if not (is_code(path) or is_zip(path)):
            return None
        who, name = path[:-4] if is_zip(path) else stem(path), path
    who = who if directory.knows(who) else _without(who, titles)
    if not who:
        return None
    name_of_person = who.replace("_", " ") if _is_name(who) and not directory.knows(who) else ""
    return who, Attempt(Person.named(name_of_person, {"handle": who})), name


def _is_name(text: str) -> bool:
    return not text.isascii() or (" " in text and not any(map(str.isdigit, text)))


def _parsed(lms: Lms, path: str, directory: Directory) -> tuple[str, Attempt, str] | None:
    """Whose file it is, the attempt that it belongs to, and its own name."""
    found = _PATTERNS[lms].match(path)
    if not found:
        return None
    who, prefix, name = found["who"], found[0], path[found.end() :]
    if lms == "canvas":
        person = Person({lms: found["id"]}, last_name=who)
        return found["id"], Attempt(person, prefix, None, bool(found["late"]), int(found["upload"] or 0)), name
    if lms == "moodle":
        return found["id"], Attempt(Person.named(who, {lms: found["id"]}), prefix), name
    try:
        time = datetime.strptime(found["when"], "%Y-%m-%d-%H-%M-%S") if lms == "blackboard" else clock_time(found)
    except ValueError:
        return None
    number = int(f"{time:%Y%m%d%H%M%S}")
    if lms == "brightspace":
        return found["id"], Attempt(_brightspace_person(found["id"], who, directory), prefix, time, number=number), name
    # Both the assignment's title and the username may have underscores.
    endings = [who[cut.end() :] for cut in re.finditer("_", who)] or [who]
    login = next(filter(directory.knows, endings), endings[-1])
    prefix = f"{path[: found.end('when')]}_"
    return who, Attempt(Person({"login": login}), prefix, time, number=number), name or _RECEIPT


def clock_time(found: re.Match[str]) -> datetime:
    """From the groups `day`, `clock` and `half`. strptime depends on the locale, and reads "120 PM" as 12:00."""
    day, year = map(int, re.findall(r"\d+", found["day"]))
    month = _MONTHS.index(re.sub(r"[^a-z]", "", found["day"].lower())[:3]) + 1
    hour, minute = divmod(int(found["clock"].replace(":", "")), 100)
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "PM")
    return datetime(year, month, day, hour, minute)


def _brightspace_person(number: str, who: str, directory: Directory) -> Person:
    """Some schools put a username or a student number before the name."""
    first, *rest = re.split(r" - |[ _]", who, maxsplit=1)
    is_handle = any(map(str.isdigit, first)) or (first.islower() and directory.knows(first))
    keys = {"login": first} if rest and is_handle else {}
    return Person.named(rest[0] if keys else who, {"brightspace": number} | keys)


def _apply_receipt(attempt: Attempt) -> None:
    """Blackboard mangles names, and its receipt has the true ones."""
    receipt = attempt.files.get(_RECEIPT)
    text = receipt.read().decode("utf-8-sig", "replace") if receipt and receipt.size < _LONGEST_RECEIPT else ""
    # Only the first line is trusted with the name: the student's own comments follow it.
    if (found := re.match(r"[^:\n]+: (.*) \(([^()\n]+)\)[ \r]*\n", text)) and f"_{found[2]}_" in attempt.prefix:
        attempt.person = Person.named(found[1], {"login": found[2]})
    for original, stored in re.findall(r"Original filename: ([^\r\n]+)\s+Filename: ([^\r\n]+)", text):
        if entry := attempt.files.pop(stored.removeprefix(attempt.prefix), None):
            attempt.add(original, entry)
