"""Setting a new worker apart from its parent, and limiting what it may use."""

import faulthandler
import os
import random
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

# Things to do in a new worker, in order, by the name that a message about the host gives them.
Steps = dict[str, Callable[[], object]]

_LARGEST_FILE = 2**22


def prepare(last_words: int, environment: dict[str, str]) -> None:
    """Detach from the terminal. `last_words` gets the stack if the process dies."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.environ.clear()
    os.environ.update(environment)
    # Other packages must look absent rather than forbidden: `from numpy import *` tries some optional ones.
    sys.path[:] = [entry for entry in sys.path if entry.startswith(sys.base_prefix) and "-packages" not in entry]
    faulthandler.enable(last_words, all_threads=False)
    # A generator made without a seed then follows the seeded one, so a verdict repeats.
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    if sys.platform == "win32":
        return
    faulthandler.register(signal.SIGVTALRM, last_words, all_threads=False)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    signal.setitimer(signal.ITIMER_PROF, 0)  # a host that refuses timers must do so before there is code to blame


def limits(memory_megabytes: int) -> Steps:
    if sys.platform == "win32":
        return {}
    import resource

    def limit_memory() -> None:
        in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + memory_megabytes * 2**20,) * 2)

    steps: Steps = {
        "the limit on core dumps": lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
        "the limit on file size": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE,) * 2),
    }
    if sys.platform == "linux":  # no other system enforces it
        steps["the limit on memory"] = limit_memory
    return steps
