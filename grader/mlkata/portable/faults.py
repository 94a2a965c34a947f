"""What went wrong in a student's code, said in their terms and pointing at their own lines."""

import builtins
import linecache
import re
import traceback
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType

import numpy as np

from .result import Cause, Line
from .rules import BrokenRule, is_provided, not_allowed
from .values import NotPlain, printable

# Faults after which the exercise's remaining cases are not worth running.
FINAL: tuple[Cause, ...] = ("rule", "memory", "crash", "timeout")
SLOW_OR_ENDLESS = "It is too slow, or has a loop that never ends."
SHOWN_LINES = 4
LONGEST_LINE = 200
_LONGEST_MESSAGE = 400

_REMOVED_FROM_NUMPY = {
    "float": "float",
    "float_": "np.float64",
    "int": "int",
    "object": "object",
    "str": "str",
    "complex": "complex",
    "complex_": "np.complex128",
    "bool8": "np.bool_",
    "mat": "np.asmatrix, or better np.array",
    "Inf": "np.inf",
    "Infinity": "np.inf",
    "infty": "np.inf",
    "PINF": "np.inf",
    "NINF": "-np.inf",
    "NaN": "np.nan",
    "NAN": "np.nan",
    "product": "np.prod",
    "cumproduct": "np.cumprod",
    "alltrue": "np.all",
    "sometrue": "np.any",
    "round_": "np.round",
    "asfarray": "np.asarray(..., dtype=float)",
    "asscalar": "the array's .item()",
    "in1d": "np.isin",
    "trapz": "np.trapezoid",
    "row_stack": "np.vstack",
    "msort": "np.sort(..., axis=0)",
    "math": "`import math`",
}
_REMOVED_METHODS = {"ptp": "np.ptp(array)", "itemset": "array[index] = value"}
_MISSING_NUMPY_NAME = re.compile(
    r"module 'numpy' has no attribute '(\w+)'|`np\.(\w+)` was removed|cannot import name '(\w+)' from 'numpy'"
)
_MISSING_METHOD = re.compile(r"'numpy.ndarray' object has no attribute '(\w+)'|`(\w+)` was removed from the ndarray")
_LOOKALIKES = dict(zip("“”‘’−–—×。、【】÷", """""''---*.,[]/""")) | {"≤": "<=", "≥": ">=", "≠": "!=", "²": "**2"}


@dataclass(frozen=True)
class Fault:
    cause: Cause
    message: str
    lines: list[Line] = field(default_factory=list)
    exception: str = ""
    # The name that was undefined, or the function that is still a stub.
    missing: str = ""
    # Why the same code might work on another supported Python or NumPy.
    version_gap: str = ""

    @property
    def summary(self) -> str:
        """The kind of fault in our own words only, since student code can put anything in a message."""
        if self.cause == "exception" and isinstance(getattr(builtins, self.exception, None), type):
            return f"your code raised {self.exception}"
        return _SUMMARIES[self.cause]


_SUMMARIES: dict[Cause, str] = {
    "wrong": "your answer is wrong on at least one input",
    "exception": "your code raised an exception",
    "unwritten": "your code reached `raise NotImplementedError`",
    "rule": "your code uses a package or shortcut that this exercise does not allow",
    "syntax": "your code has a syntax error",
    "memory": "your code ran out of memory",
    "crash": "your code ended the Python process",
    "timeout": "your code ran out of time",
}


class InputRequested(Exception):
    """Raised in place of waiting for a keyboard that is not there."""


class OutOfTime(BaseException):
    """Interrupts a call that has used up the seconds given."""


def too_slow(seconds: float, *, is_printing: bool = False) -> str:
    advice = "It was printing without end." if is_printing else SLOW_OR_ENDLESS
    return f"one call ran for over {seconds:g} s. {advice}"


def syntax_fault(error: SyntaxError, place: str) -> Fault:
    number = error.lineno or 1
    message = f"SyntaxError at line {number}, character {error.offset or 1}: {error.msg}"
    if found := re.search(r"U\+([0-9A-F]{4,6})", error.msg):
        character = chr(int(found[1], 16))
        plain = _LOOKALIKES.get(character, unicodedata.normalize("NFKC", character))
        message += f", a {unicodedata.name(character, 'control character').lower()}."
        message += f" Type {plain!r} instead." if plain.isascii() and plain.isprintable() else " Delete it."
    return Fault("syntax", printable(message), [Line(place, number)])


def fault_of(error: BaseException, is_students: Callable[[FrameType], bool]) -> Fault:
    """Describe an exception, keeping only the frames of the student's own code."""
    frames = [(frame, number) for frame, number in traceback.walk_tb(error.__traceback__) if is_students(frame)]
    places = dict.fromkeys((frame.f_code.co_filename, number) for frame, number in reversed(frames))
    lines = [
        Line(place, number or 0, linecache.getline(place, number or 0).strip()[:LONGEST_LINE])
        for place, number in list(places)[SHOWN_LINES - 1 :: -1]
    ]
    if isinstance(error, NotImplementedError) and frames:
        name = frames[-1][0].f_code.co_qualname.rpartition("<locals>.")[2]
        message = f"`{name}` is not written yet: it raises NotImplementedError"
        return Fault("unwritten", message, lines, "", name.partition(".")[0])
    cause, message = _explained(error)
    missing = error.name if isinstance(error, NameError) else None
    if missing in _REMOVED_FROM_NUMPY and frames and frames[-1][0].f_globals.get("ndarray") is np.ndarray:
        message = _version_advice(f"`np.{missing}` was removed") or message  # it came by `from numpy import *`
    return Fault(cause, printable(message[:_LONGEST_MESSAGE]), lines, type(error).__name__, printable(missing or ""))


def _explained(error: BaseException) -> tuple[Cause, str]:
    text = traceback.format_exception_only(error)[-1].strip() if not _is_ours(error) else str(error)
    if isinstance(error, BrokenRule):
        return "rule", text
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name and not is_provided(error.name):
        return "rule", not_allowed(error.name)
    if isinstance(error, OutOfTime):
        return "timeout", too_slow(*error.args)
    if isinstance(error, NotPlain):
        return "wrong", f"your function returned {text}"
    if isinstance(error, InputRequested):
        return "exception", "your code called input(), but nobody is there to type. Use the arguments."
    if isinstance(error, MemoryError):
        return "memory", "your code ran out of memory. Look for a list or array that grows without end."
    if isinstance(error, SystemExit):
        return "exception", "your code called exit(). Use `return` to leave a function."
    if isinstance(error, RecursionError):
        return "exception", "RecursionError: the recursion never reaches a base case"
    if isinstance(error, PermissionError) or "can't start new thread" in text:
        return "exception", (
            f"{type(error).__name__}: graded code may not use files outside its own folder, "
            "the network, threads or other processes"
        )
    return "exception", _version_advice(text) or _without_paths(text)


def _is_ours(error: BaseException) -> bool:
    return isinstance(error, BrokenRule | NotPlain)


def _version_advice(text: str) -> str | None:
    for pattern, prefix, replacements in (
        (_MISSING_NUMPY_NAME, "np", _REMOVED_FROM_NUMPY),
        (_MISSING_METHOD, "array", _REMOVED_METHODS),
    ):
        found = pattern.search(text)
        name = found[found.lastindex or 0] if found else ""
        if name in replacements:
            return f"{prefix}.{name} has been removed from NumPy. Use {replacements[name]} instead."
    if "only 0-dimensional arrays can be converted" in text:
        return (
            "TypeError: NumPy no longer converts an array with axes to a number, even one with a single entry. "
            "Use array.item() in place of float(array)."
        )
    return None


def _without_paths(text: str) -> str:
    """An ImportError names the module's file, which is a path of the grading machine."""
    return re.sub(r" \((?:/|[A-Z]:\\)[^)]*\)", "", text)
