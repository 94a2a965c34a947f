"""Telling what the user made from what somebody sent them. What was sent never configures anything."""

import hashlib
import os
from pathlib import Path

_STUDENTS_FOLDERS = ("submitted", "autograded", "feedback", "exchange")


def is_course(folder: Path) -> bool:
    return (folder / "mlkata.toml").is_file() and (folder / "nbgrader_config.py").is_file()


def is_handed_in(path: Path) -> bool:
    """Whether it lies where a course keeps its students' files."""
    path = path.resolve()
    return any(folder.name in _STUDENTS_FOLDERS and is_course(folder.parent) for folder in [path, *path.parents])


def is_users(path: Path) -> bool:
    """Whether it belongs to this user or the administrator, and not to somebody who shares the machine."""
    return not hasattr(os, "getuid") or path.stat().st_uid in (os.getuid(), 0)


def fingerprint(file: Path, purpose: str) -> str:
    """A name for this very file, as this user sees it. It survives moving the folder, but no copy or edit.

    The system chooses a file's number and its time of change, so a sender can neither set nor foresee them.
    """
    status = file.lstat()
    facts = (purpose, status.st_ino, status.st_ctime_ns, status.st_mtime_ns, os.path.expanduser("~"))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]


def is_apart(path: Path, folder: Path) -> bool:
    """Whether `path` cannot have come with `folder`, short of an archive unpacked over the whole home folder."""
    if path != path.resolve() or path.is_relative_to(folder) or is_handed_in(path) or not is_users(path):
        return False
    home = Path(os.path.realpath(os.path.expanduser("~")))
    shared = next((parent for parent in folder.parents if path.is_relative_to(parent)), None)
    return shared in (None, home) or (shared in home.parents and shared != folder.parent)
