"""The wall time, CPU time and memory of a command and of every process that it starts."""

import ctypes
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil  # type: ignore[import-untyped]

BIN = Path(sys.executable).parent
_PR_SET_CHILD_SUBREAPER = 36
_MEMORY_INTERVAL = 0.25
_STRAGGLER_SECONDS = 30


class Failed(Exception):
    """What was to be timed did not do its work, so its time means nothing."""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float = 0
    output: str = ""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu)

    def __sub__(self, other: "Cost") -> "Cost":
        return self + other * -1

    def __mul__(self, factor: float) -> "Cost":
        return Cost(self.wall * factor, self.cpu * factor)


def measure(
    *command: str | Path, cwd: Path, exits: Collection[int] = (0,), typed: str = "", memory: bool = False
) -> Cost:
    """Run a command to its end. Nothing else may be a child of this process meanwhile.

    The kernel adds a process's CPU time to its parent's only when the parent waits for it. This process
    therefore adopts whatever is orphaned below it, and waits for that too.
    """
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise Failed("orphans cannot be adopted here, so CPU time would be undercounted")
    peak = _PeakMemory()
    with tempfile.TemporaryFile() as output:
        cpu_before, start = _children_cpu(), time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdin=subprocess.PIPE, stdout=output, stderr=output)
        if memory:
            peak.start()
        process.communicate(typed.encode())
        wall = time.perf_counter() - start
        peak.finished.set()
        _wait_for_orphans()
        output.seek(0)
        text = output.read().decode(errors="replace")
    has_crashed = process.returncode != 0 and "Traceback (most recent call last)" in text
    if has_crashed or process.returncode not in exits:
        raise Failed(f"`{' '.join(map(str, command))}` exited with {process.returncode}:\n{text[-2000:]}")
    return Cost(wall, _children_cpu() - cpu_before, peak.megabytes, text)


def mlkata(*arguments: str | Path, cwd: Path, exits: Collection[int] = (0,), typed: str = "") -> Cost:
    return measure(BIN / "mlkata", *arguments, cwd=cwd, exits=exits, typed=typed)


def middle(costs: list[Cost]) -> Cost:
    return Cost(median(cost.wall for cost in costs), median(cost.cpu for cost in costs))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _wait_for_orphans() -> None:
    deadline = time.monotonic() + _STRAGGLER_SECONDS
    with suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(0.005)
        raise Failed("the command left a process running")


class _PeakMemory(threading.Thread):
    """Samples the sum over the process tree. Proportional sizes count a page that forks share once."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.megabytes = 0.0
        self.finished = threading.Event()

    def run(self) -> None:
        while not self.finished.wait(_MEMORY_INTERVAL):
            total = sum(map(_bytes_used, psutil.Process().children(recursive=True)))
            self.megabytes = max(self.megabytes, total / 1e6)


def _bytes_used(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        with suppress(psutil.AccessDenied):
            return int(process.memory_full_info().pss)
        return int(process.memory_info().rss)
    return 0
