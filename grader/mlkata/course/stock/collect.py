"""`nbgrader collect`, which refuses links, and keeps every attempt at an assignment of mlkata's."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect

from mlkata.course.course import Course
from mlkata.course.lms.importing import import_exchange
from mlkata.course.roster import is_usable_id
from mlkata.course.stock.links import why_unsafe
from mlkata.errors import UserError


class Collect(ExchangeCollect):  # type: ignore[misc]
    src_records: list[dict[str, Any]]

    def copy_files(self) -> None:
        faults = [why_unsafe(Path(self.inbound_path, each["filename"])) for each in self.src_records]
        self.src_records = [each for each, fault in zip(self.src_records, faults) if not fault]
        try:
            taken = self._import_ours()
        except UserError as error:
            self.fail(str(error))
        self.src_records = [each for each in self.src_records if each["username"] not in taken]
        if self.src_records or not taken:
            super().copy_files()
        if any(faults):
            self.fail("\n".join(f"Not collected: {fault}" for fault in faults if fault))

    def _import_ours(self) -> set[str]:
        """nbgrader would keep only the latest attempt. Returns the students whose new ones have been imported."""
        course, name = Course(Path(self.coursedir.root)), self.coursedir.assignment_id
        if name not in course.assignment_names:
            return set()
        sent = defaultdict(list)
        for path in Path(self.inbound_path).glob(f"*+{name}+*"):
            record = self._path_to_record(str(path))
            sent[record["username"]].append((record["timestamp"], path))
        new: dict[str, list[tuple[datetime, Path]]] = {}
        for record in self.src_records:
            student = record["username"]
            if not is_usable_id(student):
                continue
            if (folder := course.submitted / student / name).is_dir() and not self.update:
                continue
            since = self.coursedir.get_existing_timestamp(str(folder)) or datetime.min
            for time, path in sorted(sent[student]):
                if since < time <= record["timestamp"] and not why_unsafe(path):
                    new.setdefault(student, []).append((time.replace(tzinfo=UTC), path))
                    self._check_owner(student, path)
        for student, change in import_exchange(course, name, new).items():
            self.log.info("Collecting submission: %s %s (%s)", student, name, change)
        return set(new)

    def _check_owner(self, student: str, path: Path) -> None:
        owner = "an unknown id"
        with suppress(KeyError, NotImplementedError):
            owner = path.owner()
        if self.check_owner and owner != student:
            self.log.warning("%s claims to be submitted by %s but is owned by %s.", path, student, owner)
