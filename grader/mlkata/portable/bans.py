"""Shortcuts that an exercise bans, such as "np.linalg.pinv", under any name and through any other function."""

import importlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FrameType, FunctionType
from typing import Any

from .rules import break_rule

# NumPy's functions that boil a matrix down to one number or a sample. What they use inside does nobody's exercise.
_SUMMARIES = frozenset({"matrix_rank", "cond", "norm", "matrix_norm"})


@contextmanager
def banning(shortcuts: Iterable[str], is_students: Callable[[FrameType], bool]) -> Iterator[None]:
    with ExitStack() as stack:
        for shortcut in shortcuts:
            stack.enter_context(_banned(shortcut, is_students))
        yield


def python_function(shortcut: str) -> FunctionType:
    """The Python function behind a dotted name. Compiled functions cannot be banned."""
    package, *attributes = shortcut.split(".")
    found = importlib.import_module("numpy" if package == "np" else package)
    for attribute in attributes:
        found = getattr(found, attribute)
    function = inspect.unwrap(getattr(found, "__func__", found))  # type: ignore[arg-type]
    if not isinstance(function, FunctionType) or function.__closure__:
        raise TypeError(f"{shortcut} is not a plain Python function, so it cannot be banned")
    return function


@contextmanager
def diverted(function: FunctionType, substitute: Callable[..., Any]) -> Iterator[None]:
    """Send every call of a function without a closure elsewhere. Swapping its code catches every alias."""

    def relay(*args: Any, _substitute: Any, **kwargs: Any) -> Any:
        return _substitute(*args, **kwargs)

    before = function.__code__, function.__defaults__, function.__kwdefaults__
    function.__code__, function.__defaults__ = relay.__code__, None
    function.__kwdefaults__ = {"_substitute": substitute}
    try:
        yield
    finally:
        function.__code__, function.__defaults__, function.__kwdefaults__ = before


def is_relay(frame: FrameType) -> bool:
    """A diverted function keeps its own globals, but its lines are ours."""
    return frame.f_code.co_filename == is_relay.__code__.co_filename and frame.f_code.co_name == "relay"


def _banned(shortcut: str, is_students: Callable[[FrameType], bool]) -> AbstractContextManager[None]:
    function = python_function(shortcut)
    original = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__ = function.__kwdefaults__

    def guard(*args: Any, **kwargs: Any) -> Any:
        route = _route_from_student(sys._getframe(2), is_students)
        if route is None:
            return original(*args, **kwargs)
        through = f" (`{route[-1]}` calls it)" if route else ""
        raise break_rule(
            f"{shortcut} is not allowed in this exercise{through}: it does the work that is being asked for"
        )

    return diverted(function, guard)


def _route_from_student(frame: FrameType | None, is_students: Callable[[FrameType], bool]) -> list[str] | None:
    """The functions between the student's code and this call, innermost first. None if it is not their doing."""
    route: list[str] = []
    while frame and not is_students(frame):
        name, module = frame.f_code.co_name, str(frame.f_globals.get("__name__"))
        is_checks_own = frame.f_globals.get("__package__") == __package__
        if is_checks_own or (name in _SUMMARIES and module.startswith("numpy.linalg")):
            return None
        route.append(name)
        frame = frame.f_back
    return route if frame else None
