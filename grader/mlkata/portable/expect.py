"""What a check says about an answer. Honest differences of form pass here, and nothing broadcasts."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .values import show

__all__ = [
    "as_array",
    "as_dict",
    "as_integer",
    "as_integers",
    "as_list",
    "as_number",
    "expect",
    "expect_close",
    "show",
]

_ANSWER = "your answer"
Shape = tuple[int | None, ...]


class Mismatch(AssertionError):
    """The answer is wrong. A message may be a function, because most failures are never shown."""

    def __init__(self, message: str | Callable[[], str], observed: tuple[str, Any] | None = None) -> None:
        self._message = message
        # The named quantity that was off, and its value. Diagnosis can use it where answers are not unique.
        self.observed = observed

    def __str__(self) -> str:
        return self._message if isinstance(self._message, str) else self._message()


def expect(condition: Any, message: str) -> None:
    """Fail with `message` unless the condition, or every entry of it, is true."""
    if not _holds(condition):
        raise Mismatch(message)


def _holds(condition: Any) -> bool:
    if isinstance(condition, np.ndarray):
        return bool(condition.all())
    return bool(condition) and (not isinstance(condition, list | tuple | Iterator) or all(map(_holds, condition)))


def as_array(answer: Any, shape: Shape, what: str = _ANSWER, *, finite: bool = True) -> np.ndarray:
    """The answer as a float array of this shape, in which one length may be None for "any".

    Lists and tuples will do, and so will extra or missing axes of length 1.
    """
    try:
        array = np.asarray(answer)
    except ValueError:
        raise Mismatch(f"{what} should be {_described(shape)}; its rows differ in length") from None
    if array.dtype.kind not in "fib":
        raise _wrong_kind(answer, what, _described(shape))
    if array.shape != shape:
        array = _reshaped(array, shape, what)
    if finite and not np.isfinite(array).all():
        raise Mismatch(f"{what} should be finite; it has nan or inf in it")
    return array.astype(float, copy=False)


def as_number(answer: Any, what: str = _ANSWER, *, finite: bool = True) -> float:
    """The answer as a float. Anything with exactly one entry will do."""
    if type(answer) is float and math.isfinite(answer):
        return answer
    return float(as_array(answer, (), what, finite=finite))


def as_integers(answer: Any, shape: Shape, what: str = _ANSWER) -> np.ndarray:
    """The answer as an integer array. Floats and booleans will do if their values are whole."""
    array = as_array(answer, shape, what)
    whole = (array == np.round(array)) & (np.abs(array) < 2**53)
    expect(whole, f"{what} should be {'whole numbers' if shape else 'a whole number'}")
    return array.astype(np.int64)


def as_integer(answer: Any, what: str = _ANSWER) -> int:
    """The answer as an int."""
    return answer if type(answer) is int else int(as_integers(answer, (), what))


def as_list(answer: Any, length: int | None = None, what: str = _ANSWER) -> list[Any]:
    """The parts of a tuple, list or array: `w, b = as_list(answer, 2)`."""
    wanted = "a list" if length is None else f"a tuple or list of length {length}"
    if not isinstance(answer, list | tuple | np.ndarray) or getattr(answer, "ndim", 1) == 0:
        raise _wrong_kind(answer, what, wanted)
    if length is not None and len(answer) != length:
        raise Mismatch(f"{what} should be {wanted}; it has length {len(answer)}")
    return list(answer)


def as_dict(answer: Any, keys: tuple[Any, ...] = (), what: str = _ANSWER) -> dict[Any, Any]:
    """The answer as a dict that has at least these keys."""
    if not isinstance(answer, dict):
        raise _wrong_kind(answer, what, "a dict")
    for key in keys:
        if key not in answer:
            raise Mismatch(f"{what} has no key {show(key)}")
    return answer


def expect_close(answer: Any, expected: Any, what: str = _ANSWER, *, rtol: float = 1e-4, atol: Any = 1e-5) -> None:
    """Fail unless the answer has the expected form and values. Tuples and dicts are compared part by part.

    An entry may be off by atol + rtol * (its own size + a tenth of the largest entry's), since rounding in
    large entries spills into small ones. The defaults admit float32 and guards such as `+ 1e-7`. For an answer
    with parts, `atol` may be a tuple.
    """
    if isinstance(expected, float | int | np.number):
        number = as_number(answer, what, finite=False)
        tolerance = atol + 1.1 * rtol * abs(float(expected))
        if not (number == expected or abs(number - expected) <= tolerance < math.inf):
            raise _differs(number, expected, what)
    elif isinstance(expected, np.ndarray):
        _expect_close_arrays(as_array(answer, expected.shape, what, finite=False), expected, what, rtol, atol)
    elif isinstance(expected, dict):
        found = as_dict(answer, tuple(expected), what)
        if len(found) != len(expected):
            raise Mismatch(f"{what} should have only the keys {show(list(expected))}")
        for key, part in expected.items():
            expect_close(found[key], part, f"key {show(key)} of {what}", rtol=rtol, atol=atol)
    elif isinstance(expected, list | tuple):
        for index, (given, part) in enumerate(zip(as_list(answer, len(expected), what), expected)):
            own_atol = atol[index] if isinstance(atol, tuple) else atol
            expect_close(given, part, f"part {index} of {what}", rtol=rtol, atol=own_atol)
    elif type(answer) is not type(expected) or answer != expected:
        raise _differs(answer, expected, what)


def _expect_close_arrays(array: np.ndarray, expected: np.ndarray, what: str, rtol: float, atol: float) -> None:
    gaps = np.abs(array - expected)
    if gaps.max(initial=0) <= atol:
        return
    sizes = np.where(np.isfinite(expected), np.abs(expected), 0)
    close = (gaps <= atol + rtol * (sizes + sizes.max() / 10)) | (array == expected)
    if close.all():
        return
    if array.size <= 6:
        raise _differs(array, expected, what)
    index = tuple(int(i) for i in np.argwhere(~close)[0])
    entry = _differs(array[index], expected[index], f"entry {list(index)} of {what}")
    raise Mismatch(entry.__str__, None if what == _ANSWER else (what, array))


def _differs(found: Any, expected: Any, what: str) -> Mismatch:
    if what == _ANSWER:
        return Mismatch(lambda: f"expected {show(expected)}")
    return Mismatch(lambda: f"{what} is {show(found)}, expected {show(expected)}", (what, found))


def _reshaped(array: np.ndarray, shape: Shape, what: str) -> np.ndarray:
    free = array.size // max(1, math.prod(length for length in shape if length is not None))
    wanted = tuple(free if length is None else length for length in shape)
    both_empty = array.size == 0 and 0 in wanted
    if not both_empty and array.squeeze().shape != tuple(length for length in wanted if length != 1):
        raise Mismatch(f"{what} should be {_described(shape)}, not {_described(array.shape)}")
    return array.reshape(wanted)


def _described(shape: Shape) -> str:
    return f"an array of shape {shape}".replace("None", "any") if shape else "a single number"


def _wrong_kind(answer: Any, what: str, wanted: str) -> Mismatch:
    if answer is None and what == _ANSWER:
        return Mismatch(f"expected {wanted}. Is a `return` missing?")
    return Mismatch(lambda: f"{what} should be {wanted}, not {show(answer)}")
