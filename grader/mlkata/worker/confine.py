"""Confinement on Linux: Landlock decides which files a worker sees, and seccomp which system calls it makes."""

import errno
import os
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mlkata.worker.limits import Steps

if TYPE_CHECKING:
    from landlockpy import Ruleset

# Everything that computing and importing need. There is no socket, clone, exec, kill, ptrace, chmod or mount.
_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync unlink unlinkat
    fstat newfstatat stat lstat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd
    mmap munmap mremap mprotect madvise brk mbind futex sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep select pselect6 poll
    ppoll pause getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
LANDLOCK = "Landlock (Linux 5.13 or later)"


def confinement(scratch: Path, user: int | None, packages: list[Path]) -> Steps:
    """Rules that are built once and then applied in each forked worker, while it has only one thread.

    With `user`, root hands each worker to that user id. `packages` are the files of those that are allowed.
    """
    steps: Steps = {} if user is None else {f"the change to user {user}": lambda: _become(user, scratch)}
    return steps | {
        LANDLOCK: _built(lambda: _applying(_file_rules(scratch, packages))),
        "seccomp": _built(lambda: _call_rules().load),
    }


def _built(build: Callable[[], Callable[[], object]]) -> Callable[[], object]:
    """A step that cannot be built fails when it is applied, like one that the host refuses only then."""
    try:
        if sys.platform != "linux":
            raise OSError("confinement needs Linux")
        return build()
    except Exception as error:
        cause = error

    def fail() -> None:
        raise cause

    return fail


def _become(user: int, scratch: Path) -> None:
    os.chown(scratch, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _applying(rules: "Ruleset") -> Callable[[], None]:
    def apply() -> None:
        rules.restrict()
        rules.close()

    return apply


def _file_rules(scratch: Path, packages: list[Path]) -> "Ruleset":
    from landlockpy import AccessFS, Ruleset

    rules = Ruleset()
    for path in _readable(packages):
        rules.allow_path(path, AccessFS.READ_FILE | (AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE))
    # Listing the standard library's own folder is how imports find its modules.
    rules.allow_path(sysconfig.get_path("stdlib"), AccessFS.READ_DIR)
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
    # Only plain files, so that emptying the folder can neither fail nor follow a link.
    changing = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
    rules.allow_path(scratch, AccessFS.READ_FILE | AccessFS.READ_DIR | changing)
    return rules


def _call_rules() -> Any:
    import fcntl

    try:
        from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter
    except RuntimeError as error:
        raise OSError("libseccomp is not installed") from error
    rules = SyscallFilter(ERRNO(errno.EACCES))
    for name in _SYSTEM_CALLS.split():
        rules.add_rule(ALLOW, name)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # Before Linux 6.2, Landlock lets a read-only open truncate its file.
    for mask, flags in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
        rules.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, mask, flags))
    return rules


def _readable(packages: list[Path]) -> list[Path]:
    """The standard library, NumPy and these, but no other installed package: one of those holds the bank."""
    libraries = {Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_config_var("DESTSHARED"))}
    entries = [entry for library in libraries if library.is_dir() for entry in library.iterdir()]
    numpy = Path(np.__file__).parent
    candidates = [*entries, numpy, numpy.with_name("numpy.libs"), *packages]
    return [path for path in candidates if path.name not in _PACKAGE_FOLDERS and path.exists()]
