"""The bytes of a submission: folders and zip archives, read within limits."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from mlkata.errors import UserError
from mlkata.portable.values import printable

MAX_FILE_BYTES = 50 * 2**20
MAX_TOTAL_BYTES = 200 * 2**20
MAX_FILES = 5000
MAX_ARCHIVE_DEPTH = 3
_LONGEST_PATH = 1000

# Contents by relative path. Of a larger file than this that is neither code nor a zip, only the size is kept.
MAX_OTHER_BYTES = 4 * 2**20
UNREAD = b"\0unread: "
Files = dict[str, bytes]

# Browsers and editors add a second suffix when they save.
_CODE = re.compile(r"\.(py|ipynb)(\.(txt|json))?$", re.IGNORECASE)
_CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|(site|dist)-packages|node_modules|(?i:thumbs\.db|desktop\.ini)|~\$.*")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


class Unreadable(UserError):
    """Work that cannot be graded as it is. It holds a submission; it never scores zero."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def is_code(name: str) -> bool:
    return bool(_CODE.search(name))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_clutter(path: str) -> bool:
    """Hidden files, checkpoints, and what a virtual environment, a Mac or Windows leaves behind."""
    return any(_CLUTTER.fullmatch(part) for part in path.split("/") if part not in (".", ".."))


def stem(path: str) -> str:
    return _CODE.sub("", path.rpartition("/")[2])


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _too_large(path.name)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"{path.name} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(path.name)
    return data


def read_folder(folder: Path, *, follow_links: bool = False) -> Files:
    """The files in and below a folder. Only links to files in one's own work are worth following."""
    files: Files = {}
    room = Room()
    for name, entry in _entries(folder):
        data = b""
        if is_code(name) or is_zip(name):
            if not entry.is_file(follow_symlinks=follow_links):
                raise Unreadable(
                    f"{name} is a link or a special file, which is never followed. Hand in the file itself."
                )
            data = read_file(Path(entry))
            room.take(len(data))
        elif entry.is_file(follow_symlinks=False):
            data = room.other_file(entry.stat().st_size, partial(read_file, Path(entry)))
        files[name] = data
    return dict(sorted(files.items()))


def _entries(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    pending = [("", str(folder))]
    room = Room()
    while pending:
        prefix, path = pending.pop()
        try:
            with os.scandir(path) as entries:
                for entry in entries:
                    if is_clutter(entry.name):
                        continue
                    room.take(0)
                    name = prefix + printable(entry.name)
                    if not entry.is_dir(follow_symlinks=False):
                        yield name, entry
                    elif not Path(entry, "pyvenv.cfg").exists():
                        pending.append((f"{name}/", entry.path))
        except OSError as error:
            raise Unreadable(f"{prefix or folder.name} cannot be read: {error.strerror}.") from error


def unzipped(files: Files) -> Files:
    """The same files with each archive replaced by its contents, as if it were a folder."""
    room = Room()
    return {path: contents for name, data in files.items() for path, contents in _expanded(name, data, room, 0)}


def _expanded(name: str, data: bytes, room: "Room", depth: int) -> Iterator[tuple[str, bytes]]:
    if not is_zip(name):
        yield name, data
        return
    if depth == MAX_ARCHIVE_DEPTH:
        raise Unreadable(f"{name} is inside more than the limit of {MAX_ARCHIVE_DEPTH - 1} other archives.")
    seen = set()
    with open_zip(io.BytesIO(data), name) as archive:
        for number, (path, member) in enumerate(members(archive)):
            # An archive may hold two files of one name.
            path = printable(f"{name}/{number}/{path}" if f"{name}/{path}" in seen else f"{name}/{path}")
            seen.add(path)
            if is_code(path) or is_zip(path):
                room.take(member.file_size)
                yield from _expanded(path, read_member(archive, member), room, depth + 1)
            else:
                yield path, room.other_file(member.file_size, partial(read_member, archive, member))


def open_zip(file: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except _ZIP_ERRORS as error:
        raise Unreadable(f"{name} is not a complete zip archive ({error}).") from error


def members(archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    """The archive's files with their paths, less any clutter."""
    for member in archive.infolist():
        path = member.filename.replace("\\", "/").removeprefix("./")[-_LONGEST_PATH:]
        if not path.endswith("/") and not is_clutter(path):
            yield path, member


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MAX_FILE_BYTES:
        raise _too_large(member.filename)
    if member.flag_bits & 1:
        raise Unreadable(f"{member.filename} is in a zip archive that needs a password.")
    # With other methods, zipfile expands without bound before it looks at the declared size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(f"{member.filename} is compressed by an unusual method. Make an ordinary zip archive.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _ZIP_ERRORS as error:
        raise Unreadable(f"{member.filename} is damaged inside its zip archive ({error}).") from error


class Room:
    """What is left of one submission's limits."""

    def __init__(self) -> None:
        self._files = MAX_FILES
        self._bytes = MAX_TOTAL_BYTES
        self._other_bytes = 5 * MAX_OTHER_BYTES

    def take(self, size: int, files: int = 1) -> None:
        if files > self._files:
            raise Unreadable(f"There are more than the limit of {MAX_FILES:,} files.")
        if size > self._bytes:
            raise Unreadable(f"The files come to more than the limit of {MAX_TOTAL_BYTES // 2**20} MB.")
        self._files -= files
        self._bytes -= size

    def other_file(self, size: int, read: Callable[[], bytes]) -> bytes:
        """A PDF or a data set is no reason to refuse a submission, however large or damaged it is."""
        self.take(0)
        if size <= min(MAX_OTHER_BYTES, self._other_bytes):
            self._other_bytes -= size
            with suppress(Unreadable):
                return read()
        return UNREAD + b"%d bytes" % size


def _too_large(name: str) -> Unreadable:
    return Unreadable(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
