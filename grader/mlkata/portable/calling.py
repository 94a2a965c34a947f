"""What surrounds a call of a student's function: caught prints, no keyboard, and the Reply that comes of it."""

import io
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, NamedTuple

import numpy as np

from .faults import Fault, InputRequested
from .values import printable

_KEPT_CHARACTERS = 500
_FLOOD_PRINTS = 100_000


class Reply(NamedTuple):
    value: Any = None
    fault: Fault | None = None
    printed: str = ""


class _Drain(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        return len(data)


class Printout(io.TextIOBase):
    """Keeps the start of what a call prints, and drops the rest."""

    encoding = "utf-8"

    def __init__(self, on_flood: Callable[[], object] = lambda: None) -> None:
        self._text = ""
        self._dropped = 0
        self._on_flood = on_flood

    def write(self, text: str, /) -> int:
        if not self._drops():
            self._text += text[:_KEPT_CHARACTERS]
        return len(text)

    def print(self, *values: Any, **options: Any) -> None:
        """`print` for student code. It skips formatting what would be dropped, so prints cost no time."""
        if options.get("file") not in (None, self) or not self._drops():
            print(*values, **options)

    @property
    def buffer(self) -> _Drain:
        return _Drain()

    def reconfigure(self, **options: object) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> str:
        text, self._text, self._dropped = self._text, "", 0
        if len(text) >= _KEPT_CHARACTERS:
            text = text[:_KEPT_CHARACTERS] + " ..."
        return text and printable(text.rstrip())

    def _drops(self) -> bool:
        if len(self._text) < _KEPT_CHARACTERS:
            return False
        self._dropped += 1
        if self._dropped == _FLOOD_PRINTS:
            self._on_flood()
        return True


def refuse_input(prompt: object = "") -> str:
    raise InputRequested


@contextmanager
def quietly(printout: Printout) -> Iterator[None]:
    """Send prints to `printout` and silence warnings, since neither is a failure."""
    with (
        redirect_stdout(printout),
        redirect_stderr(printout),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
