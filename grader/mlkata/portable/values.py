"""Plain values: the only things that pass between an answer and a check, and how they are shown."""

import math
import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

MAX_ENTRIES = 100_000
MAX_DEPTH = 60
_SHOWN_CHARACTERS = 700
_WIDEST = {"f": np.dtype(np.float64), "i": np.dtype(np.int64), "u": np.dtype(np.int64), "b": np.dtype(bool)}


class NotPlain(Exception):
    """A value that cannot be graded. The message completes "your function returned ..."."""


def plain(value: Any) -> Any:
    """A copy made of float64, int64 or bool arrays, numbers, strings, lists, tuples and dicts."""
    return _plain(value, 0, [MAX_ENTRIES])


def _plain(value: Any, depth: int, room: list[int]) -> Any:
    if isinstance(value, float):
        _spend(room, 1)
        return float(value)
    if isinstance(value, np.ndarray):
        return _plain_array(value, depth, room)
    _spend(room, len(value) + 1 if isinstance(value, str) else 1)
    if value is None:
        return None
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        if not -(2**63) <= int(value) < 2**63:
            raise NotPlain("a whole number that does not fit in 64 bits")
        return int(value)
    if depth > MAX_DEPTH:
        raise NotPlain(f"a value nested more than {MAX_DEPTH} levels deep, or one that contains itself")
    if isinstance(value, tuple):
        return tuple([_plain(item, depth + 1, room) for item in value])
    if hasattr(type(value), "toarray"):  # a sparse matrix, which may be far too large to fill in
        _spend([room[0]], math.prod(value.shape))
        return _plain_array(value.toarray(), depth, room)
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas's missing values
        return math.nan
    if isinstance(value, Mapping):
        return {_key(key, room): _plain(item, depth + 1, room) for key, item in value.items()}
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, complex) or hasattr(value, "__array__"):
        return _plain_array(np.asarray(value), depth, room)
    if isinstance(value, Iterable):
        return [_plain(item, depth + 1, room) for item in value]
    raise NotPlain(
        f"an object of type {type(value).__name__}; "
        "only arrays, numbers, strings, lists, tuples and dicts can be graded"
    )


def _plain_array(array: np.ndarray, depth: int, room: list[int]) -> Any:
    _spend(room, array.size or entries_in(array))
    kind = array.dtype.kind
    if kind in _WIDEST:
        return np.array(array, dtype=_WIDEST[kind])
    if kind == "c":
        # np.linalg.eig and np.roots give complex arrays even where the mathematics is real.
        if np.abs(array.imag).max(initial=0) > 1e-9 * np.abs(array).max(initial=1):
            raise NotPlain("complex numbers")
        return np.array(array.real, dtype=float)
    return _plain(array.tolist(), depth + 1, room)


def entries_in(array: np.ndarray) -> int:
    """The array's size, but with an empty axis counted as 1: a billion empty rows are not free to list."""
    return math.prod(length or 1 for length in array.shape)


def _key(key: Any, room: list[int]) -> Any:
    key = _plain(key, MAX_DEPTH, room)
    if key is not None and not isinstance(key, int | float | str):
        raise NotPlain("a dict with a key that is neither a number nor a string")
    return key


def _spend(room: list[int], entries: int) -> None:
    room[0] -= entries
    if room[0] < 0:
        raise NotPlain(f"a value with more than {MAX_ENTRIES:,} entries")


def printable(text: str) -> str:
    """Text with its control characters escaped, so that it can neither move a cursor nor fail to encode."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else repr(c)[1:-1] for c in text)


def show(value: Any) -> str:
    """A short form for people to read, with six significant digits."""
    text = _written(value, exact=False)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + " ..."


def as_code(value: Any) -> str:
    """A Python expression that rebuilds a plain value exactly, given `np`."""
    return _written(value, exact=True)


def _written(value: Any, exact: bool) -> str:
    if isinstance(value, np.ndarray | np.generic):
        entries = _written(value.tolist(), exact)
        if not exact or isinstance(value, np.generic):
            return entries
        return f"np.array({entries})" if value.size else f"np.zeros({value.shape}, '{value.dtype}')"
    if isinstance(value, float):
        if exact:
            return repr(value) if math.isfinite(value) else f"float('{value}')"
        return repr(float(f"{value:.6g}"))
    if isinstance(value, dict):
        pairs = (f"{_written(key, exact)}: {_written(item, exact)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join([_written(item, exact) for item in value])
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return repr(value)
