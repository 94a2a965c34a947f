"""What went wrong in a student's code, said in their terms and pointing at their own lines."""

import builtins
import linecache
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType

from .result import Cause, Line
from .rules import BrokenRule
from .values import NotPlain, printable

# Faults after which the exercise's remaining cases are not worth running.
FINAL: tuple[Cause, ...] = ("rule", "memory", "crash", "timeout")
SHOWN_LINES = 4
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


@dataclass(frozen=True)
class Fault:
    cause: Cause
    message: str
    lines: list[Line] = field(default_factory=list)
    exception: str = ""
    # The name that was undefined, or the function that is still a stub.
    missing: str = ""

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


def fault_of(error: BaseException, is_students: Callable[[FrameType], bool]) -> Fault:
    """Describe an exception, keeping only the frames of the student's own code."""
    frames = [(frame, number) for frame, number in traceback.walk_tb(error.__traceback__) if is_students(frame)]
    places = dict.fromkeys((frame.f_code.co_filename, number) for frame, number in reversed(frames))
    lines = [
        Line(place, number or 0, linecache.getline(place, number or 0).strip())
        for place, number in list(places)[SHOWN_LINES - 1 :: -1]
    ]
    if isinstance(error, NotImplementedError) and frames:
        name = frames[-1][0].f_code.co_name
        return Fault("unwritten", f"`{name}` is not written yet: it raises NotImplementedError", lines, "", name)
    cause, message = _explained(error)
    missing = error.name if isinstance(error, NameError) else None
    return Fault(cause, printable(message[:_LONGEST_MESSAGE]), lines, type(error).__name__, printable(missing or ""))


def _explained(error: BaseException) -> tuple[Cause, str]:
    text = traceback.format_exception_only(error)[-1].strip() if not _is_ours(error) else str(error)
    if isinstance(error, BrokenRule):
        return "rule", text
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
