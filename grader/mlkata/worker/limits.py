"""Setting a new worker apart from its parent, and limiting what it may use."""

import faulthandler
import os
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

_LARGEST_FILE = 2**22


def prepare(last_words: int, memory_megabytes: int) -> None:
    """Detach from the terminal and set the limits. `last_words` gets the stack if the process dies."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.environ.clear()
    # Other packages must look absent rather than forbidden: `from numpy import *` tries some optional ones.
    sys.path[:] = [entry for entry in sys.path if entry.startswith(sys.base_prefix) and "-packages" not in entry]
    faulthandler.enable(last_words, all_threads=False)
    # A generator made without a seed then follows the seeded one, so a verdict repeats.
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    if sys.platform == "win32":
        return
    import resource

    faulthandler.register(signal.SIGVTALRM, last_words, all_threads=False)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
    with suppress(FileNotFoundError):  # only Linux has this file, and only Linux enforces the limit
        in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + memory_megabytes * 2**20,) * 2)
