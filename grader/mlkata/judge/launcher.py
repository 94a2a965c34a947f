"""Starting and ending worker processes."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, Self

from mlkata.errors import UserError

Confine = Literal["required", "if possible", "off"]

_PASSED_ON = ("HOME", "PYTHONPATH", "LD_LIBRARY_PATH", "PATH", "SYSTEMROOT", "APPDATA", "OPENBLAS_CORETYPE")
_SAME_EVERYWHERE = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
_WATCHDOG_TICK = 0.2
_TRIAL_MEGABYTES = 1


class CannotConfine(UserError):
    """Confinement is required and this machine cannot provide it."""


class HostFailed(CannotConfine):
    """This machine cannot run a worker at all, confined or not."""

    def __str__(self) -> str:
        return f"This machine cannot start a process for the code to run in: {self.args[0]}."


class WorkerLost(Exception):
    """Workers cannot be started or keep being killed from outside. That is never the student's fault."""


@dataclass(eq=False)
class Process:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    # Where the worker writes its stack when it is about to die.
    last_words: IO[bytes]
    reap: Callable[[], int]
    # The watchdog kills the worker at this time.monotonic(), and then sets `kept_waiting`.
    deadline: float = float("inf")
    kept_waiting: bool = False
    # Past the deadline, a worker that is only short of CPU on a busy machine may use this much more of it.
    spare_cpu_seconds: float = 0.0
    _overdue_since: tuple[float, float] | None = None

    def has_run_out(self) -> bool:
        deadline = self.deadline
        if time.monotonic() <= deadline:
            return False
        try:
            state, *fields = Path(f"/proc/{self.pid}/stat").read_text("latin-1").rpartition(")")[2].split()
        except OSError:  # not Linux
            return True
        used = (int(fields[10]) + int(fields[11])) / os.sysconf("SC_CLK_TCK")
        if not self._overdue_since or self._overdue_since[0] != deadline:
            self._overdue_since = deadline, used
        return state not in "RD" or used - self._overdue_since[1] > self.spare_cpu_seconds


class Launcher:
    """Makes workers for one thread. Starting it early hides NumPy's import behind other work."""

    def __init__(self, confine: Confine = "required", user: int | None = None, packages: tuple[str, ...] = ()) -> None:
        """With `user`, confined workers also give up root for that user id."""
        self._confine = confine
        self._user = user
        self._packages = packages
        self._for_packages: dict[tuple[str, ...], Launcher] = {}
        self._scratch: Path | None = None
        self._running: list[Process] = []
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._parent: subprocess.Popen[bytes] | None = None
        self._forks = hasattr(os, "fork")
        # What the latest worker has had to go without. None until there has been one.
        self._lacking: str | None = None if self._forks else "confinement needs Linux"
        # It is raised when a worker is asked for, since a pool that starts us early would lose the message.
        self._failure: Exception | None = None
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="mlkata-"))
            if self._forks:
                self._control, theirs = socket.socketpair()
                with theirs:
                    self._parent = self._python("fork", json.dumps(user), stdin=theirs, stdout=subprocess.DEVNULL)
            threading.Thread(target=self._watch, daemon=True).start()
        except (OSError, RuntimeError) as error:
            self._failure = error
        self._is_starting = self._forks

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def allowing(self, packages: tuple[str, ...]) -> "Launcher":
        """The one whose workers have these packages. It loads them once, and closes with this one."""
        if packages != self._packages and packages not in self._for_packages:
            self._for_packages[packages] = Launcher(self._confine, self._user, packages)
        return self._for_packages.get(packages, self)

    def close(self) -> None:
        for launcher in self._for_packages.values():
            launcher.close()
        for process in list(self._running):
            with suppress(WorkerLost):
                self.end(process)
        self._closed.set()
        if self._parent:
            self._control.close()
            self._parent.kill()
            self._parent.wait()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    @property
    def shortfall(self) -> str:
        """A sentence on what this host has denied the latest worker, or nothing."""
        lacking = next(filter(None, (each._lacking for each in [self, *self._for_packages.values()])), None)
        return f"Student code cannot be confined on this machine: {lacking}." if lacking else ""

    def is_confining(self) -> bool:
        """Whether workers are wholly confined. Raises CannotConfine if they must be and cannot."""
        if self._lacking is None:
            self.end(self.start(_TRIAL_MEGABYTES))
        if self._lacking and self._confine == "required":
            raise CannotConfine(self.shortfall)
        return self._confine != "off" and not self._lacking

    def start(self, memory_megabytes: int) -> Process:
        """A worker with all the confinement that the host allows."""
        self._await_parent()
        try:
            last_words = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            forked = self._fork(last_words, memory_megabytes) if self._forks else None
            process = forked or self._spawn(last_words, memory_megabytes)
        except OSError as error:
            raise HostFailed(error) from error
        self._running.append(process)
        try:
            self.is_confining()
        except CannotConfine:
            self.end(process)
            raise
        return process

    def end(self, process: Process) -> int:
        """Kill the worker if it still runs. Returns its exit code, which is minus the signal that ended it."""
        with self._lock:  # once reaped, its id may be reused, so the watchdog must have let go of it
            self._running.remove(process)
        try:
            return process.reap()
        finally:
            for stream in (process.requests, process.replies, process.last_words):
                with suppress(OSError):
                    stream.close()
            if not self._running:
                self._empty_scratch()

    def _await_parent(self) -> None:
        if self._is_starting and not self._failure:
            self._is_starting = False
            try:
                self._answer()
            except WorkerLost:
                imported = ", ".join(["NumPy", *self._packages])
                self._failure = OSError(f"Python ended while it was starting and importing {imported}")
        if self._failure:
            raise HostFailed(self._failure)

    def _empty_scratch(self) -> None:
        assert self._scratch
        for entry in os.scandir(self._scratch):
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)

    def _python(self, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _SAME_EVERYWHERE
        command = [sys.executable, "-P", "-m", "mlkata.worker", *arguments, *self._packages]
        # In a session of its own, Ctrl-C reaches only us, and we end the workers.
        return subprocess.Popen(command, cwd=self._scratch, env=environment, start_new_session=True, **streams)

    def _spawn(self, last_words: IO[bytes], memory_megabytes: int) -> Process:
        child = self._python(
            "alone", str(memory_megabytes), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=last_words
        )
        assert child.stdin and child.stdout

        def reap() -> int:
            with suppress(subprocess.TimeoutExpired):  # a crashing worker closes its pipes before it has a code
                child.wait(0.05)
            child.kill()
            return child.wait()

        return Process(child.pid, child.stdin, child.stdout, last_words, reap)

    def _fork(self, last_words: IO[bytes], memory_megabytes: int) -> Process | None:
        """None if the host refuses to fork. It may still let us start a new Python."""
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        try:
            request = {"confine": self._confine != "off", "memory": memory_megabytes}
            pid, refused = self._ask(request, [their_requests, their_replies, last_words.fileno()])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        self._lacking = "; ".join(f"{step} failed: {cause}" for step, cause in refused.items())
        if pid is None:
            os.close(requests)
            os.close(replies)
            if "fork" in refused:
                return None
            raise HostFailed(self._lacking)
        streams = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        return Process(pid, *streams, last_words, lambda: self._ask({"end": pid}, []))

    def _ask(self, request: dict[str, Any], descriptors: list[int]) -> Any:
        with suppress(ConnectionError):
            socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
        return self._answer()

    def _answer(self) -> Any:
        with suppress(ConnectionError):
            if answer := self._control.recv(2**14):
                return json.loads(answer)
        raise WorkerLost("the process that starts workers has gone")

    def _watch(self) -> None:
        while not self._closed.wait(_WATCHDOG_TICK):
            with self._lock, suppress(OSError):
                for process in self._running:
                    if not process.kept_waiting and process.has_run_out():
                        process.kept_waiting = True
                        _kill_with_last_words(process.pid)


def _kill_with_last_words(pid: int) -> None:
    if sys.platform == "win32":
        os.kill(pid, signal.SIGTERM)
    else:
        os.kill(pid, signal.SIGVTALRM)
        time.sleep(_WATCHDOG_TICK)
        os.kill(pid, signal.SIGKILL)
