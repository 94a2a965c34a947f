"""When a submission came. That is kept in small files beside the work, as nbgrader's exchange keeps it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from mlkata.course.times import parse_time
from mlkata.errors import UserError
from mlkata.submission import Unreadable

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
LATE = "submitted_late.txt"


class Receipt(NamedTuple):
    time: datetime | None = None
    is_flagged_late: bool = False
    # The exchange files a student's feedback under this.
    secret: str = ""


def write_receipt(folder: Path, time: datetime | None = None, *, late: bool = False) -> None:
    """For an importer, after it has put the student's files in `folder`.

    Give an aware `time` if the LMS does, or `late=True` if it says only that. With neither, the work is on
    time. Files of the same names that came from the student are replaced or removed, so they forge nothing.
    """
    for name in (TIMESTAMP, LATE):
        (folder / name).unlink(missing_ok=True)
    if time:
        (folder / TIMESTAMP).write_text(timestamp_text(time), encoding="utf-8")
    if late:
        (folder / LATE).write_text("The LMS marked this submission as late.\n", encoding="utf-8")


def read_receipt(folder: Path) -> Receipt:
    text = _short_text(folder / TIMESTAMP).strip()
    try:
        # Like nbgrader, take a time without a zone as UTC.
        time = parse_time(text, "UTC") if text else None
    except UserError as error:
        raise Unreadable(f"{TIMESTAMP}: {error}") from error
    return Receipt(time, (folder / LATE).exists(), _short_text(folder / SECRET))


def timestamp_text(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def _short_text(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(200)
