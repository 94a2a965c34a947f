"""The files of a zip or a folder, and how they are read into a student's folder under safe names."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlkata.course.grade.intake import NOT_IMPORTED
from mlkata.course.grade.receipt import RECEIPT_FILES
from mlkata.submission import Files, Unreadable, read_file
from mlkata.submission.files import Room, is_clutter, is_code, is_zip, members, open_zip, read_member

_LONGEST_NAME = 60


class Entry(NamedTuple):
    size: int
    read: Callable[[], bytes]
    # When it was put in the zip, roughly in minutes. 0 outside a zip.
    zipped: int = 0

    def text(self, longest: int) -> str:
        """Empty if it is too long or cannot be read."""
        try:
            return self.read().decode("utf-8-sig", "replace") if self.size <= longest else ""
        except Unreadable:
            return ""


Entries = list[tuple[str, Entry]]


@contextmanager
def opened(path: Path) -> Iterator[Entries]:
    """Each file is read only when it is asked for."""
    if path.is_dir():
        yield sorted(_folder_entries(path), key=lambda found: found[0])
        return
    with open_zip(path, path.name) as archive:
        yield [
            (name, Entry(each.file_size, partial(read_member, archive, each), _minutes(*each.date_time[:5])))
            for name, each in members(archive)
        ]


def _minutes(year: int, month: int, day: int, hour: int, minute: int) -> int:
    return (((year * 12 + month) * 31 + day) * 24 + hour) * 60 + minute


def _folder_entries(folder: Path) -> Iterator[tuple[str, Entry]]:
    def refuse(error: OSError) -> None:
        raise Unreadable(f"{error.filename} cannot be read: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in [*files, *links] if not is_clutter(name)):
            yield path.relative_to(folder).as_posix(), Entry(path.lstat().st_size, partial(_read_unlinked, path))


def _read_unlinked(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise Unreadable(f"{path.name} is a link or a special file, which is never followed.")
    return read_file(path)


def contents(entries: Mapping[str, Entry]) -> Files:
    """The files under safe names. One that cannot hold code is left empty if it does not fit."""
    room = Room()
    files: Files = {}
    taken = set()
    for path in sorted(entries, key=lambda path: not (is_code(path) or is_zip(path))):
        name = _safe_path(path)
        if name.partition("/")[0].lower() in (*RECEIPT_FILES, NOT_IMPORTED):
            continue
        room.take(0)
        try:
            room.take(entries[path].size, files=0)
            data = entries[path].read()
        except Unreadable:
            if is_code(path) or is_zip(path):
                raise
            data = b""
        # Neither on a disk that ignores case may one file take another's place.
        while name.casefold() in taken:
            name = f"{len(files)}/{name}"
        taken.add(name.casefold())
        files[name] = data
    return files


def write_files(folder: Path, files: Files) -> list[str]:
    """Add the files without replacing any, and return the names that they got."""
    paths = {name: _safe_path(name) for name in files}
    folders = {path[: cut.start()].casefold() for path in paths.values() for cut in re.finditer("/", path)}
    names: list[str] = []
    for name, data in files.items():
        path = Path(paths[name])
        # A zip can hold a file and a folder of one name, and a disk cannot.
        path = path.with_name(f"file {path.name}") if paths[name].casefold() in folders else path
        while os.path.lexists(folder / path) or any(_blocks(folder / parent) for parent in path.parents):
            path = f"{len(path.parts)}-{len(names)}" / path
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
        names.append(path.as_posix())
    return names


def _blocks(parent: Path) -> bool:
    return parent.is_symlink() or parent.is_file()


def _safe_path(path: str) -> str:
    return "/".join(_safe(part) for part in path.split("/")[-8:] if part)


def _safe(part: str) -> str:
    safe = "".join(c if c.isprintable() and c not in '<>:"\\|?*' else "_" for c in part).rstrip(". ") or "_"
    if len(safe) > _LONGEST_NAME:
        return f"{safe[:25]}{hashlib.sha256(safe.encode()).hexdigest()[:6]}{safe[-25:]}"
    return safe
