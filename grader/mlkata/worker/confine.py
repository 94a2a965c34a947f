"""Confinement on Linux: Landlock decides which files a worker sees, and seccomp which system calls it makes."""

import errno
import os
import sys
import sysconfig
from pathlib import Path

import numpy as np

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


class Unavailable(Exception):
    """This machine cannot confine a worker. The message says why."""


class Confinement:
    """Rules that are built once and then applied in each forked worker, while it has only one thread."""

    def __init__(self, scratch: Path) -> None:
        if sys.platform != "linux":
            raise Unavailable("confinement needs Linux")
        import landlockpy

        if not landlockpy.supported():
            raise Unavailable("this kernel has no Landlock (Linux 5.13 or later, with Landlock enabled)")
        try:
            import pyseccomp
        except RuntimeError as error:
            raise Unavailable("libseccomp is not installed") from error

        access = landlockpy.AccessFS
        self._files = landlockpy.Ruleset()
        for path in _readable():
            self._files.allow_path(path, access.READ_FILE | (access.READ_DIR if path.is_dir() else access.NONE))
        # Listing the standard library's own folder is how imports find its modules.
        self._files.allow_path(sysconfig.get_path("stdlib"), access.READ_DIR)
        self._files.allow_path(os.devnull, access.READ_FILE | access.WRITE_FILE)
        # Only plain files, so that emptying the folder can neither fail nor follow a link.
        own_files = access.READ_FILE | access.WRITE_FILE | access.TRUNCATE | access.MAKE_REG | access.REMOVE_FILE
        self._files.allow_path(scratch, own_files | access.READ_DIR)

        import fcntl

        self._calls = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EACCES))
        for name in _SYSTEM_CALLS.split():
            self._calls.add_rule(pyseccomp.ALLOW, name)
        for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
            self._calls.add_rule(pyseccomp.ALLOW, "fcntl", pyseccomp.Arg(1, pyseccomp.EQ, command))
        # Before Linux 6.2, Landlock lets a read-only open truncate its file.
        for mask, flags in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            self._calls.add_rule(pyseccomp.ALLOW, "openat", pyseccomp.Arg(2, pyseccomp.MASKED_EQ, mask, flags))

    def apply(self) -> None:
        self._files.restrict()
        self._files.close()
        self._calls.load()


def _readable() -> list[Path]:
    """The standard library and NumPy, but no other installed package: one of those holds the bank."""
    libraries = {Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_config_var("DESTSHARED"))}
    entries = [entry for library in libraries if library.is_dir() for entry in library.iterdir()]
    numpy = Path(np.__file__).parent
    candidates = [*entries, numpy, numpy.with_name("numpy.libs")]
    return [path for path in candidates if path.name not in _PACKAGE_FOLDERS and path.exists()]
