"""Who may open a course: its owner alone, or a Unix group. The top folder is the gate to all that is in it."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mlkata.errors import UserError

# These hold students' work, marks, or the hidden cases and their seed.
_UNVERSIONED = [".mlkata", "submitted", "superseded", "autograded", "feedback", "exchange"]
_UNVERSIONED += ["gradescope", "reports", "quizzes"]
FOLDERS = (*_UNVERSIONED, "source")
_HEADING = "# mlkata: students' work, marks and hidden cases stay out of git."
_IGNORED = [_HEADING, *(f"/{name}" for name in _UNVERSIONED), "/gradebook.db*"]
# Downloads and exports.
_IGNORED += [f"/*.{suffix}" for suffix in ("csv", "tsv", "xls", "xlsx", "zip", "html", "log")]


def group_id(name: str) -> int:
    """Of a group that this user may give files to."""
    if sys.platform == "win32":
        raise UserError("Only a Unix system can share a course with a group.")
    import grp

    try:
        number = int(name) if name.isdecimal() else grp.getgrnam(name).gr_gid
    except (KeyError, ValueError) as error:
        raise UserError(f"This machine has no group called '{name}'.") from error
    if os.geteuid() and number not in (os.getegid(), *os.getgroups()):
        raise UserError(f"You are not in the group '{name}'. If you have just joined it, log in again.")
    return number


def protect(root: Path, group: str) -> None:
    """Put right what a copy, a umask or a change of group has left. If the top folder is right, that is quick."""
    if sys.platform == "win32":
        return
    number = None
    try:
        number = group_id(group) if group else None
    except UserError as error:
        print(f"{error} So the course is not shared.", file=sys.stderr)
    if number is not None:
        os.umask(os.umask(0o077) & ~0o070)
    is_new = root.stat().st_gid != number or not root.stat().st_mode & stat.S_ISGID
    _set_access(root, number, hide=True)
    if root.stat().st_mode & (0o077 if number is None else 0o007):
        print(
            f"Others can open {root}, and you cannot change that. Ask its owner to run mlkata in it.", file=sys.stderr
        )
    _ignore_in_git(root)
    for name in (*FOLDERS, "gradebook.db", ".gitignore"):
        if name != "exchange":  # nbgrader sets its modes
            _set_access(root / name, number, hide=name != ".gitignore")
    if is_new:
        share(root, group)


def share(root: Path, group: str) -> None:
    """Give the group whatever this user has in the course, for some programs ignore the umask."""
    with suppress(UserError):
        if group:
            number = group_id(group)
            for path in _beneath(root):
                _set_access(path, number, hide=False)


def _beneath(root: Path) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        yield from (os.path.join(folder, name) for name in folders + files)
        # Not the exchange, which students write in, or an environment, whose files may be links into a cache.
        folders[:] = [name for name in folders if not os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))]
        if folder == str(root) and "exchange" in folders:
            folders.remove("exchange")


def _set_access(path: Path | str, group: int | None, *, hide: bool) -> None:
    """The owner's rights stay as they are, so what is read-only remains so. Only the owner can change anything."""
    with suppress(OSError):
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return
        mode = status.st_mode & (0o700 if hide else 0o707)
        if group is not None:
            mode |= (mode & 0o700) >> 3 | (stat.S_ISGID if stat.S_ISDIR(status.st_mode) else 0)
            if status.st_gid != group:
                os.chown(path, -1, group, follow_symlinks=False)
        if mode != stat.S_IMODE(status.st_mode):
            os.chmod(path, mode)


def _ignore_in_git(root: Path) -> None:
    """Once, so that the instructor may edit the list."""
    path = root / ".gitignore"
    with suppress(OSError):
        before = path.read_bytes() if path.exists() else b""
        if _HEADING.encode() not in before and root.stat().st_mode & stat.S_IWUSR:
            with path.open("ab") as file:
                file.write(("\n" * bool(before) + "\n".join(_IGNORED) + "\n").encode())
