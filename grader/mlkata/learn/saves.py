"""Noticing that a module or notebook has been saved."""

import os
import time
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path

import watchfiles

_SUFFIXES = (".py", ".ipynb")
# Milliseconds without a new file event after which a save is taken to be complete.
_QUIET = 5
_TICK = 20
# Shared and network folders may send no events, so the files are also looked at this often, in seconds.
_SWEEP = 0.4


def saved_modules(folder: Path) -> Generator[set[str], None, None]:
    """The names of those that have changed, at once; and an empty set many times a second, to leave room for keys."""
    events = watchfiles.watch(
        folder,
        watch_filter=lambda change, path: path.endswith(_SUFFIXES),
        recursive=False,
        step=_QUIET,
        debounce=200,
        rust_timeout=_TICK,
        yield_on_timeout=True,
    )
    before, swept = _stamps(folder), time.monotonic()
    with closing(events):
        for changes in events:
            saved = {path for _, path in changes}
            if saved or time.monotonic() > swept + _SWEEP:
                now, swept = _stamps(folder), time.monotonic()
                saved |= {path for path, _, _ in before ^ now}
                before = now
            yield {Path(path).stem for path in saved}


def _stamps(folder: Path) -> set[tuple[str, int, int]]:
    stamps = set()
    for name in os.listdir(folder):
        if name.endswith(_SUFFIXES):
            with suppress(FileNotFoundError):  # renamed away by an editor just now
                status = (folder / name).stat()
                stamps.add((name, status.st_mtime_ns, status.st_size))
    return stamps
