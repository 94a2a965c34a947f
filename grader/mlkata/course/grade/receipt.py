"""When a submission came. That is kept in small files beside the work, as nbgrader's exchange keeps it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from mlkata.course.lms.dates import read_time
from mlkata.course.times import UnclearZone
from mlkata.errors import UserError
from mlkata.submission import Unreadable

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
LATE = "submitted_late.txt"
ON_TIME = "submitted_on_time.txt"
GROUP = "submitted_by_group.txt"
RECEIPT_FILES = (TIMESTAMP, SECRET, LATE, ON_TIME, GROUP)

# What an LMS that gives no time says of a submission.
Flag = Literal["late", "on time", ""]
_FLAGS: dict[Flag, str] = {"late": LATE, "on time": ON_TIME}


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    time: datetime | None = None
    flag: Flag = ""
    # The name of the group whose members all handed this in.
    group: str = ""
    # The exchange files a student's feedback under this.
    secret: str = ""


def write_receipt(folder: Path, time: datetime | None = None, *, flag: Flag = "", group: str = "") -> None:
    """For an importer, after it has put the student's files in `folder`.

    Files of the same names that came from the student are replaced or removed, so they forge nothing.
    """
    texts = {TIMESTAMP: timestamp_text(time) if time else "", GROUP: group}
    texts |= {name: f"The LMS says that this was {flag}.\n" * (flag == own) for own, name in _FLAGS.items()}
    for name, text in texts.items():
        (folder / name).unlink(missing_ok=True)
        if text:
            (folder / name).write_text(text, encoding="utf-8")


def read_receipt(folder: Path, zone: str) -> Receipt:
    """`zone` is the course's. A time whose zone is unclear is not known."""
    text = _short_text(folder / TIMESTAMP).strip()
    try:
        time = read_time(text, zone) if text else None
    except UnclearZone:
        time = None
    except UserError as error:
        raise Unreadable(f"{TIMESTAMP}: {error}") from error
    flag: Flag = next((flag for flag, name in _FLAGS.items() if (folder / name).exists()), "")
    return Receipt(time, flag, _short_text(folder / GROUP).strip(), secret_in(folder))


def secret_in(folder: Path) -> str:
    return _short_text(folder / SECRET)


def timestamp_text(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def _short_text(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(200)
