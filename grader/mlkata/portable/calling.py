"""Calling a student's function: its prints are caught, and whatever happens comes back as a Reply."""

import io
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from .faults import Fault, InputRequested, fault_of
from .rules import broken_rules
from .values import plain, printable

_KEPT_CHARACTERS = 500
_FLOOD_PRINTS = 100_000


class Reply(NamedTuple):
    value: Any = None
    fault: Fault | None = None
    printed: str = ""


class Printout(io.TextIOBase):
    """Keeps the start of what a call prints, and drops the rest."""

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


def call(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    printout: Printout,
    is_students: Callable[[FrameType], bool],
) -> Reply:
    """Call the function, inside `quietly`, on arguments that it is free to change."""
    broken_rules.clear()
    try:
        value = plain(function(*arguments))
        if broken_rules:
            raise broken_rules[0]
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, MemoryError):
            _free_locals(error)
        return Reply(None, fault_of(broken_rules[0] if broken_rules else error, is_students), printout.take())
    return Reply(value, None, printout.take())


def _free_locals(error: BaseException) -> None:
    """Describing the error needs some memory, and the frames in its traceback hold all of it."""
    entry = error.__traceback__
    while entry:
        if entry.tb_frame is not sys._getframe(1):
            entry.tb_frame.clear()
        entry = entry.tb_next
