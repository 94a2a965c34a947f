"""What the kernel of an instructor's own nbgrader assignment may do, and whatever it starts.

Our workers get NumPy and one thread. A notebook may use any installed program, so these rules are wider: Landlock
decides which files it sees, and seccomp closes what Landlock leaves open.
"""

import ctypes
import errno
import os
import re
import socket
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/etc", "/proc", "/sys")
_DEVICES = ("null", "zero", "full", "random", "urandom", "nvidia*", "kfd", "dri/render*")
_IMPORTED_FROM = re.compile(r"(site|dist)-packages|python3\.\d+t?")
# Before this version, Landlock lets any file be truncated.
_LANDLOCK_VERSION = 3

# `connect` would reach a formgrader, or any other server that acts as the instructor.
_REFUSED = """
    connect io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd unshare setns bpf perf_event_open
    add_key request_key keyctl
"""
# These succeed and do nothing. Landlock cannot keep them to a folder, and refusing them would break `shutil.copy`.
# Without the last two, no process leaves the kernel's group, so all end with it.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid
"""
# From fchmodat2 on, calls have one number on every processor. Programs do without them, as on an older system.
_NEWER_CALLS = range(452, 512)


def confinement(readable: Iterable[Path], writable: Iterable[Path], secret: Collection[Path]) -> Callable[[], None]:
    """A step for a new process, before it runs the kernel. A path that is named inside a secret one is allowed."""
    files, calls, drop_privileges = _file_rules(readable, writable, secret), _call_rules(), _dropping_privileges()

    def apply() -> None:
        files.restrict()
        drop_privileges()
        calls.load()

    return apply


def _file_rules(readable: Iterable[Path], writable: Iterable[Path], secret: Collection[Path]) -> Any:
    from landlockpy import AccessFS, Ruleset, Scope

    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    if rules.abi_version < _LANDLOCK_VERSION:
        raise OSError("it needs Landlock of Linux 6.2 or later")
    hidden = {path.resolve() for path in secret} | _private_settings()
    above = {parent for path in hidden for parent in path.parents}

    def parts(path: Path) -> Iterator[Path]:
        """A rule covers all beneath it, so a folder that holds a secret is allowed piece by piece."""
        if path in hidden or path.is_symlink() or not os.access(path, os.F_OK):
            return
        if path not in above:
            yield path
        elif os.access(path, os.R_OK):
            for child in path.iterdir():
                yield from parts(child)

    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    for root in {Path(os.path.realpath(path)) for path in (*map(Path, _SYSTEM), *readable)}:
        for path in parts(root):
            rules.allow_path(path, read | AccessFS.READ_DIR if path.is_dir() else read)
    # Imports list their folders. That shows the names, and only the names, of the built-in bank's files.
    for folder in above:
        if _IMPORTED_FROM.fullmatch(folder.name) and os.access(folder, os.F_OK):
            rules.allow_path(folder, AccessFS.READ_DIR)
    for device in (path for pattern in _DEVICES for path in Path("/dev").glob(pattern) if path.is_char_device()):
        rules.allow_path(device, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.IOCTL_DEV)
    # No links or pipes: nbgrader, which is not confined, goes on to write, copy and chmod what it finds here.
    write = read | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
    write |= AccessFS.READ_DIR | AccessFS.MAKE_DIR | AccessFS.REMOVE_DIR
    for folder in writable:
        rules.allow_path(folder, write | AccessFS.MAKE_SOCK | AccessFS.REFER)
    # The locks of multiprocessing live here.
    if (shared := Path("/dev/shm").resolve()).is_dir() and shared not in above:
        rules.allow_path(shared, write)
    return rules


@cache
def _private_settings() -> set[Path]:
    """What in /etc only root may read, for root may be the one who grades."""
    paths = [Path(folder, name) for folder, folders, files in os.walk("/etc") for name in folders + files]
    return {path for path in paths if os.access(path, os.F_OK) and not path.lstat().st_mode & stat.S_IROTH}


def _call_rules() -> Any:
    try:
        from pyseccomp import ALLOW, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter
    except RuntimeError as error:
        raise OSError("libseccomp is not installed") from error
    rules, refuse = SyscallFilter(ALLOW), ERRNO(errno.EACCES)
    for name in _REFUSED.split():
        rules.add_rule(refuse, name)
    for name in _IGNORED.split():
        rules.add_rule(ERRNO(0), name)
    for number in _NEWER_CALLS:
        rules.add_rule(ERRNO(errno.ENOSYS), number)
    rules.add_rule(refuse, "prlimit64", Arg(0, NE, 0))
    for name in ("socket", "socketpair"):
        # ZeroMQ aborts at any other answer when it looks for network interfaces.
        rules.add_rule(ERRNO(errno.EOPNOTSUPP), name, Arg(0, NE, socket.AF_UNIX))
        # These send to an address without connecting.
        for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
            rules.add_rule(ERRNO(errno.EOPNOTSUPP), name, Arg(1, MASKED_EQ, 0xF, kind))
    return rules


def _dropping_privileges() -> Callable[[], None]:
    """Root keeps only its way past file modes, which Landlock bounds. Others have nothing to drop."""
    capset = ctypes.CDLL(None, use_errno=True).capset
    version_3, dac_override = 0x20080522, 1 << 1
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text(errors="replace").splitlines())
    kept = int(status["CapPrm"], 16) & dac_override
    header, sets = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)(kept, kept)

    def drop() -> None:
        if capset(header, sets):
            raise OSError(ctypes.get_errno(), "capset")

    return drop
