"""One student's attempts, in the order in which they were handed in, whatever the order of the imports."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.snapshot import files_hash
from mlkata.course.grade.intake import NOT_IMPORTED, read_files
from mlkata.course.grade.receipt import SECRET, TIMESTAMP, Flag, Receipt, read_receipt, write_receipt
from mlkata.course.lms.carrying import carried_files, is_same_work
from mlkata.course.lms.entries import write_files
from mlkata.course.lms.ledger import CURRENT, Book, Imported
from mlkata.course.lms.outcome import Change
from mlkata.course.lms.staging import Stage
from mlkata.submission import Files, Unreadable
from mlkata.submission.files import UNREAD

WITHDRAWN = "withdrawn"
_CLOCK_ERROR_MINUTES = 2


@dataclass(eq=False)
class Kept:
    # Where it is now: in the course, or on the stage if it is new or changed.
    folder: Path
    record: Imported
    zone: str
    origin: Path | None = None

    @property
    def files(self) -> Files:
        with suppress(Unreadable):
            return read_files(self.folder)
        return {}

    @property
    def receipt(self) -> Receipt:
        with suppress(Unreadable):
            return read_receipt(self.folder, self.zone)
        return Receipt()

    def came_as(self, files: Files, their_hash: str) -> bool:
        # The first format hashed a plain folder's timestamp with the work.
        stamp = self.folder / TIMESTAMP
        if self.record.lms == "folder" and not self.record.senders and stamp.is_file():
            their_hash = files_hash(files | {TIMESTAMP: stamp.read_bytes()})
        return their_hash in (self.record.files_hash, *self.record.resent)


class Attempts:
    def __init__(self, assignment: Assignment, student: str, book: Book, stage: Stage) -> None:
        self._assignment, self._student, self._book, self._stage = assignment, student, book, stage
        self._zone = assignment.course.settings.timezone
        earlier = [path for path in assignment.superseded(student).glob("*") if path.name.isdecimal()]
        places = {path.name: path for path in sorted(earlier, key=lambda path: int(path.name))}
        places[CURRENT] = assignment.submitted(student)
        records = book.attempts.get(student, {})
        self._kept = [
            Kept(path, records.get(at, Imported()), self._zone, path) for at, path in places.items() if path.is_dir()
        ]
        for kept in self._kept:
            kept.record.time = kept.record.time or kept.receipt.time
        self._withdrawn: list[Kept] = []
        self._merged: list[Kept] = []
        # Work that the instructor has deleted from submitted/ stays away until it is imported again.
        self._is_in_use = places[CURRENT].is_dir()

    @property
    def current(self) -> Imported | None:
        return self._kept[-1].record if self._kept and self._is_in_use else None

    @property
    def has_withdrawn(self) -> bool:
        return bool(self._withdrawn)

    def has_others_at(self, new: Imported) -> bool:
        """Whether Moodle gave this time for other files. A worksheet's time is of one attempt only."""
        records = (kept.record for kept in self._kept if new.lms == kept.record.lms == "moodle" and kept.record.senders)
        then = [each for each in records if new.attempt and new.attempt in (each.attempt, each.last_attempt)]
        return bool(then) and all(new.files_hash not in (each.files_hash, *each.resent) for each in then)

    def is_of_earlier(self, time: datetime) -> bool:
        """Whether this is the time of an attempt that has been replaced since."""
        *earlier, current = (kept.record.time for kept in self._kept)
        return time in earlier and time != current

    def add(self, files: Files, new: Imported, flag: Flag, secret: str = "") -> Change:
        self._is_in_use = True
        same = [kept for kept in self._kept if kept.came_as(files, new.files_hash)]
        if kept := next(
            (kept for kept in reversed(self._kept) if _is_one_sending(kept.record, new, kept in same)), None
        ):
            # The LMS may have changed its mind about lateness, and the instructor about the zone.
            self._note(kept, new, new.time or kept.receipt.time, flag)
            return self._standing(kept)
        same = same or [kept for kept in self._kept if is_same_work(kept.files, files)]
        place = next((at for at, kept in enumerate(self._kept) if _order(new, kept.record) < 0), len(self._kept))
        neighbours = self._kept[max(place - 1, 0) : place + 1]
        if kept := next((kept for kept in neighbours if kept in same), None):
            return self._sent_again(kept, new, flag)
        # Contents that were replaced come back only if they are known to have been handed in again.
        if same and place == len(self._kept):
            last = self._kept[-1].record
            if _order(new, last) <= 0 or _zip_order(new, last) < 0:
                return "outdated"
        carried = self._carried(place, files)
        if carried and is_same_work(files | carried, self._kept[place - 1].files):
            return self._sent_again(self._kept[place - 1], new, flag)
        kept = Kept(self._stage.new_path(), new, self._zone)
        kept.folder.mkdir()
        write_files(kept.folder, files)
        new.carried = write_files(kept.folder, carried)
        write_receipt(kept.folder, new.time, flag=flag, group=new.group)
        if secret:
            (kept.folder / SECRET).write_text(secret, encoding="utf-8")
        self._kept.insert(place, kept)
        self._complete_from(place + 1)
        # A later attempt that came in first may now turn out to have added nothing.
        while (later := self._kept[place + 1 : place + 2]) and is_same_work(later[0].files, kept.files):
            self._merged.append(self._kept.pop(place + 1))
            self._sent_again(kept, later[0].record, later[0].receipt.flag)
        return "outdated" if kept is not self._kept[-1] else "replaced" if place else "new"

    def date(self, time: datetime) -> bool:
        """Give the current attempt this time. False if its folder stays as it is, so that a fact has to say so."""
        kept = self._kept[-1]
        kept.record.time = time
        # In the folder, a time outlasts a repair. As a fact, it outlasts what the LMS says at the next import.
        is_first_word = kept.record.lms and not kept.receipt.time and kept.receipt.flag != "on time"
        if kept.folder == self._assignment.submitted(self._student) and not is_first_word:
            return False
        write_receipt(self._editable(kept), time, flag=kept.receipt.flag, group=kept.receipt.group)
        return True

    def withdraw(self, sender: str, prefixes: Collection[str]) -> bool:
        """Set aside what came from this sender. A record of the first format has only its prefix to tell."""
        wrong = [
            kept
            for kept in self._kept
            if sender in kept.record.senders
            or (kept.record.lms and not kept.record.senders and kept.record.prefix in prefixes)
        ]
        if wrong:
            place = self._kept.index(wrong[0])
            self._kept = [kept for kept in self._kept if kept not in wrong]
            self._withdrawn += wrong
            self._is_in_use = True
            self._complete_from(place)
        return bool(wrong)

    def stage(self) -> None:
        """List the moves that put every attempt in its place, and bring the ledger up to date."""
        if not self._is_in_use:
            return
        assignment, student = self._assignment, self._student
        places = {str(at): assignment.superseded(student) / str(at) for at in range(1, len(self._kept))}
        places[CURRENT] = assignment.submitted(student)
        self._book.attempts[student] = {at: kept.record for at, kept in zip(places, self._kept)}
        aside = assignment.course.private / WITHDRAWN / assignment.name / student
        free = (path for number in count(1) if not (path := aside / str(number)).exists())
        for origin in filter(None, (kept.origin for kept in self._merged)):
            self._stage.move(origin, None)
        for kept, target in [*zip(self._kept, places.values()), *zip(self._withdrawn, free)]:
            if kept.origin and kept.origin != kept.folder:
                self._stage.move(kept.origin, None)
            if kept.folder != target:
                self._stage.move(kept.folder, target)

    def _standing(self, kept: Kept) -> Change:
        return "unchanged" if kept is self._kept[-1] else "outdated"

    def _sent_again(self, kept: Kept, new: Imported, flag: Flag) -> Change:
        """Sending the same files again after the deadline does not make them late."""
        record, receipt = kept.record, kept.receipt
        times = [time for time in (record.time, record.last_time, new.time) if time]
        numbers = [record.attempt, record.last_attempt] if record.lms == new.lms else []
        numbers = [number for number in (*numbers, new.attempt) if number]
        if flag != "on time" and (record.time or receipt.flag):
            flag = receipt.flag
        is_earlier = new.time and new.time == min(times)
        record.resent = sorted({*record.resent, *new.resent, record.files_hash, new.files_hash} - {""})
        self._note(kept, new, new.time if is_earlier else receipt.time, flag)
        record.time, record.last_time = min(times, default=None), max(times, default=None)
        record.attempt, record.last_attempt = min(numbers, default=0), max(numbers, default=0)
        return self._standing(kept)

    def _note(self, kept: Kept, new: Imported, time: datetime | None, flag: Flag) -> None:
        record, receipt = kept.record, kept.receipt
        if (time, flag, new.group or receipt.group) != (receipt.time, receipt.flag, receipt.group):
            write_receipt(self._editable(kept), time, flag=flag, group=new.group or receipt.group)
            record.time = time or record.time
        was_known = bool(record.senders)
        if _order(new, record) >= 0:
            record.prefix = new.prefix
        record.lms, record.senders, record.group = new.lms, new.senders, new.group or record.group
        record.files_hash, record.zipped = (
            (record.files_hash if was_known else new.files_hash),
            max(record.zipped, new.zipped),
        )

    def _carried(self, place: int, own: Files) -> Files:
        if NOT_IMPORTED in own:  # it must stay held
            return {}
        for kept in reversed(self._kept[:place]):
            if earlier := kept.files:
                carried = carried_files(self._assignment, own, earlier)
                # A large file was not read, so it has to be copied.
                large = [name for name, data in carried.items() if data.startswith(UNREAD)]
                return carried | {name: path.read_bytes() for name in large if (path := kept.folder / name).is_file()}
        return {}

    def _complete_from(self, start: int) -> None:
        """What these attempts take over may have changed."""
        for place, kept in list(enumerate(self._kept))[start:]:
            files = kept.files
            before = {name: files.pop(name) for name in kept.record.carried if name in files}
            if files and files_hash(carried := self._carried(place, files)) != files_hash(before):
                folder = self._editable(kept)
                for name in before:
                    (folder / name).unlink()
                kept.record.carried = write_files(folder, carried)
                # A time that was supplied later belongs to the files as they were.
                write_receipt(folder, kept.record.time, flag=kept.receipt.flag, group=kept.receipt.group)

    def _editable(self, kept: Kept) -> Path:
        if kept.folder == kept.origin:
            kept.folder = shutil.copytree(kept.folder, self._stage.new_path(), symlinks=True)
        return kept.folder


def _is_one_sending(old: Imported, new: Imported, has_same_files: bool) -> bool:
    """A record without senders is of the first format, which hashed other files."""
    is_same_number = old.lms == new.lms and old.attempt == new.attempt and bool(new.attempt)
    return is_same_number and (has_same_files or not old.senders)


def _order(new: Imported, old: Imported) -> int:
    """Below 0 if `new` is known to have come before, above 0 if after, and otherwise 0."""
    number, time = old.last_attempt or old.attempt, old.last_time or old.time
    if new.lms == old.lms != "folder" and new.attempt and number and new.attempt != number:
        return new.attempt - number
    if new.time and time and new.time != time:
        return 1 if new.time > time else -1
    return _zip_order(new, old)


def _zip_order(new: Imported, old: Imported) -> int:
    gap = new.zipped - old.zipped if new.zipped and old.zipped else 0
    return gap if abs(gap) > _CLOCK_ERROR_MINUTES else 0
