"""A bulk download as each sender's attempts. The LMS says who and when in the names of the files."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mlkata.course.grade.receipt import TIMESTAMP, Flag
from mlkata.course.lms.dates import clock_number
from mlkata.course.lms.entries import Entries, Entry
from mlkata.course.lms.people import Directory, Person
from mlkata.course.lms.worksheet import NOBODY
from mlkata.errors import UserError
from mlkata.submission.files import is_clutter, is_code, is_zip, stem

Lms = Literal["blackboard", "moodle", "brightspace", "canvas", "folder"]

# A character of Brightspace's time, which is in the user's language.
_NO_DIGIT = r"(?:(?!- )[^/\d])"
# Canvas comes last, because its pattern is the loosest.
_PATTERNS: dict[Lms, re.Pattern[str]] = {
    "blackboard": re.compile(r"(?P<who>[^/]+?)_[^_/]+_(?P<when>\d{4}(?:-\d\d){5})(?:\.txt$|_(?=.))"),
    "moodle": re.compile(r"(?P<who>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_?/|_)"),
    "brightspace": re.compile(
        rf"(?P<id>\d+)-\d+ - (?P<who>[^/]+?) ?- (?P<when>"
        rf"(?:{_NO_DIGIT}*\d++){{3,6}}{_NO_DIGIT}*?)(?:/| ?- )"
    ),
    "canvas": re.compile(r"(?P<who>[^/]*?)(?P<late>_LATE)?_(?P<id>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))"),
}
_ANONYMOUS = re.compile(r"(?:LATE_)?anon_\w+?_\d+_")
_RECEIPT = "blackboard_receipt.txt"
# The lines of a receipt that Blackboard writes itself, below its heading.
_BOILERPLATE = re.compile(
    r"[^:]{1,30}:|\t[^:]+: .*|\s*(?:Original filename|Filename): .*|There is no student submission text data.*"
    r"|There are no student comments.*|No files were attached.*|"
)
_LONGEST_RECEIPT = 2**22


@dataclass
class Attempt:
    # What the LMS put before the file names.
    prefix: str = ""
    # The time as it was written, usually without a zone.
    when: str = ""
    flag: Flag = ""
    # Rises with each attempt, where the LMS tells.
    number: int = 0
    files: dict[str, Entry] = field(default_factory=dict)

    def add(self, name: str, entry: Entry) -> None:
        while name in self.files:
            name = f"{len(self.files)}/{name}"
        self.files[name] = entry


@dataclass
class Sender:
    """A student or a group, as a download names them."""

    # The same in every download of the assignment.
    key: str
    person: Person
    # Oldest first.
    attempts: list[Attempt] = field(default_factory=list)
    # What a group may be called, if this is one.
    group_names: list[str] = field(default_factory=list)
    # A file that names nobody, or anonymous work. Neither can be enrolled.
    is_stray: bool = False
    is_anonymous: bool = False


class Download(NamedTuple):
    lms: Lms
    senders: list[Sender]
    # When Moodle made the zip, which is all that orders its downloads. 0 if that is unknown.
    zipped: int


class Titles(NamedTuple):
    """Words that are never the name of a student."""

    assignment: str
    topics: Collection[str]
    assignments: Collection[str]

    def without(self, name: str) -> str:
        """`ada_ridge` and `hw1 - ada` become `ada`."""
        title = "|".join(map(re.escape, [self.assignment, *self.topics]))
        return re.sub(rf"^(?:(?:{title})(?:[ _.-]+|$))+|(?:[ _.-]+(?:{title}))+$", "", name, flags=re.IGNORECASE)


def read_download(entries: Entries, directory: Directory, titles: Titles, lms: Lms | None = None) -> Download:
    while not (found := _lms_of(entries)) and _is_wrapped(entries, directory, titles):
        entries = [(path.partition("/")[2], entry) for path, entry in entries]
    if entries and all(_ANONYMOUS.match(path) for path, _ in entries):
        raise UserError("This Canvas download is anonymous, so it names no student. Turn off anonymous grading.")
    lms = lms or found or "folder"
    handles = {_handle(path, directory, titles) for path, _ in entries} if lms == "folder" else set()
    senders: dict[str, Sender] = {}
    for path, entry in entries:
        if _is_no_work(lms, path, entry):
            continue
        parsed = _in_folder(path, directory, titles, handles) if lms == "folder" else _parsed(lms, path, directory)
        sender, attempt, name = parsed or (Sender(path, Person({"handle": path}), is_stray=True), Attempt(), path)
        if is_clutter(name):  # the LMS's prefix has hidden it so far
            continue
        sender.key = f"{lms}:{sender.key}"
        attempts = senders.setdefault(sender.key, sender).attempts
        if not (kept := next((each for each in attempts if each.when == attempt.when), None)):
            attempts.append(kept := attempt)
        # Canvas numbers files, not attempts. It and Moodle take feedback back under a file's prefix.
        if attempt.number > kept.number or "_assignsubmission_file" in attempt.prefix:
            kept.number, kept.prefix = attempt.number, attempt.prefix
        kept.add(name, entry)
    for sender in senders.values():
        sender.attempts.sort(key=lambda attempt: attempt.number)
        if lms == "folder":
            _open_folder(sender.attempts[0], titles)
    if lms == "blackboard":
        _apply_receipts(senders.values())
    zipped = max((entry.zipped for _, entry in entries if lms == "moodle"), default=0)
    # A folder may have held only other assignments.
    return Download(lms, [each for each in senders.values() if lms != "folder" or each.attempts[0].files], zipped)


def _is_no_work(lms: Lms, path: str, entry: Entry) -> bool:
    """Brightspace's table of contents, and the page that Moodle makes of an empty text box."""
    if lms == "moodle" and path.endswith("onlinetext.html") and (page := entry.text(1000)):
        return not re.sub(r"</?(?:!doctype|html|head|meta|body|p|br|div)\b[^>]*>|&nbsp;|\s", "", page, flags=re.I)
    return lms == "brightspace" and path == "index.html"


def _lms_of(entries: Entries) -> Lms | None:
    counts = {lms: sum(bool(pattern.match(path)) for path, _ in entries) for lms, pattern in _PATTERNS.items()}
    # A student's own file could fit Canvas's pattern by chance, but no other.
    return next(
        (lms for lms, count in counts.items() if count and (lms != "canvas" or 2 * count >= len(entries))), None
    )


def _is_wrapped(entries: Entries, directory: Directory, titles: Titles) -> bool:
    """Whether everything is in one folder that is not a student's."""
    tops = {path.partition("/")[:2] for path, _ in entries}
    if len(tops) != 1:
        return False
    ((top, slash),) = tops
    inner = {path.split("/")[1] for path, _ in entries if "/" in path}
    return bool(slash) and not directory.knows(top) and all(titles.without(stem(name)) for name in inner)


def _handle(path: str, directory: Directory, titles: Titles) -> str:
    """Whom a folder, a module or a zip is named after."""
    who, slash, _ = path.partition("/")
    if not slash:
        who = path[:-4] if is_zip(path) else stem(path) if is_code(path) else ""
    return who if directory.knows(who) else titles.without(who)


def _in_folder(
    path: str, directory: Directory, titles: Titles, handles: Collection[str]
) -> tuple[Sender, Attempt, str] | None:
    who, name = _handle(path, directory, titles), path.partition("/")[2]
    if not name and not directory.knows(who):
        # `ada_utils.py` and `ada_report.pdf` are Ada's. `s1_2_ridge.py` need not be s1's.
        starts = [path[: cut.start()] for cut in re.finditer(r"_(?=[^\W\d])|\.\w+$", who or path)]
        owners = [start for start in starts if start and (directory.knows(start) or start in handles)]
        if owners and (not who or who == stem(path)):
            who = owners[-1]
    if not who:
        return None
    name_of_person = who.replace("_", " ") if _is_name(who) and not directory.knows(who) else ""
    return Sender(who, Person.named(name_of_person, {"handle": who}), group_names=[who]), Attempt(), name or path


def _open_folder(attempt: Attempt, titles: Titles) -> None:
    """nbgrader's own layout has a folder for each assignment, with the time beside the work."""
    files = attempt.files
    folders = {path.partition("/")[0] for path in files}
    if all("/" in path for path in files) and not folders.isdisjoint(titles.assignments):
        others = set(titles.assignments) - {titles.assignment}
        kept = {path: entry for path, entry in files.items() if path.partition("/")[0] not in others}
        attempt.files = {path.removeprefix(f"{titles.assignment}/"): entry for path, entry in kept.items()}
    if stamp := attempt.files.get(TIMESTAMP):
        attempt.when = stamp.text(200).strip()


def _is_name(text: str) -> bool:
    return not text.isascii() or (" " in text and not any(map(str.isdigit, text)))


def _parsed(lms: Lms, path: str, directory: Directory) -> tuple[Sender, Attempt, str] | None:
    """Whose file it is, the attempt that it belongs to, and its own name."""
    found = _PATTERNS[lms].match(path)
    if not found:
        return None
    who, prefix, name = found["who"], found[0], path[found.end() :]
    if lms == "canvas":
        attempt = Attempt(prefix, "", "late" if found["late"] else "on time", int(found["upload"] or 0))
        return Sender(found["id"], Person({lms: found["id"]}, last_name=who), group_names=[who]), attempt, name
    if lms == "moodle":
        is_anonymous = bool(re.fullmatch(NOBODY, who))
        person = Person.named("" if is_anonymous else who, {lms: found["id"]} if found["id"] else {"handle": who})
        return Sender(found["id"] or who, person, group_names=[who], is_anonymous=is_anonymous), Attempt(prefix), name
    attempt = Attempt(prefix, found["when"], number=clock_number(found["when"]))
    if lms == "brightspace":
        person = _brightspace_person(found["id"], who, directory)
        return Sender(found["id"], person, group_names=[who, *who.split(" - ")[:-1]]), attempt, name
    # Both the assignment's title and the username may have underscores.
    endings = [who[cut.end() :] for cut in re.finditer("_", who)] or [who]
    login = next(filter(directory.knows, endings), endings[-1])
    attempt.prefix = f"{path[: found.end('when')]}_"
    return Sender(who, Person({"login": login}), group_names=endings), attempt, name or _RECEIPT


def _brightspace_person(number: str, who: str, directory: Directory) -> Person:
    """Some schools put a username or a student number before the name."""
    first, *rest = re.split(" - " if " - " in who else "[ _]", who, maxsplit=1)
    is_handle = any(map(str.isdigit, first)) or (first.islower() and directory.knows(first))
    keys = {"handle" if directory.knows(first) else "login": first} if rest and is_handle else {}
    return Person.named(rest[0] if keys else who, {"brightspace": number} | keys)


def _apply_receipts(senders: Collection[Sender]) -> None:
    """Blackboard mangles names, and its receipt has the true ones. Of the receipt, only what was typed is work."""
    receipts = [
        (sender, attempt, text)
        for sender in senders
        for attempt in sender.attempts
        if _RECEIPT in attempt.files and (text := attempt.files[_RECEIPT].text(_LONGEST_RECEIPT))
    ]
    # In another language, "there are no comments" is known by standing in most receipts.
    foreign = {sender.key: set(text.splitlines()) for sender, _, text in receipts if "Submission Field:" not in text}
    counts = Counter(line for lines in foreign.values() for line in lines)
    usual = {line for line, count in counts.items() if count > max(2, len(foreign) / 2)}
    for sender, attempt, text in receipts:
        del attempt.files[_RECEIPT]
        # Only the first line is trusted with the name: the student's own comments follow it.
        if (found := re.match(r"[^:\n]+: (.*) \(([^()\n]+)\)[ \r]*\n", text)) and f"_{found[2]}_" in attempt.prefix:
            sender.person = Person.named(found[1], {"login": found[2]})
        for original, stored in re.findall(r"Original filename: ([^\r\n]+)\s+Filename: ([^\r\n]+)", text):
            if entry := attempt.files.pop(stored.removeprefix(attempt.prefix), None):
                attempt.add(original, entry)
        # The heading is left out, since the grade in it changes from one download to the next.
        body = re.sub(r"\A(?:[^:\n]+: *\S[^\n]*\n?)*", "", text)
        if not all(_BOILERPLATE.fullmatch(line) or line in usual for line in body.splitlines()):
            typed = body.strip().encode()
            attempt.add(_RECEIPT, Entry(len(typed), typed.__bytes__))
