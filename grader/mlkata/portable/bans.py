"""Shortcuts that an exercise bans, such as "np.linalg.pinv", under any name and through any other function."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from types import CodeType, FrameType, FunctionType
from typing import Any

from .rules import break_rule, is_allowed
from .scripts import called

# NumPy's functions that boil a matrix down to one number or a sample. What they use inside does nobody's exercise.
_SUMMARIES = frozenset({"matrix_rank", "cond", "norm", "matrix_norm"})
_RELAY_FILE = "<relay>"
_ABBREVIATIONS = {"np": "numpy", "pd": "pandas"}


@contextmanager
def banning(shortcuts: Iterable[str], is_students: Callable[[FrameType], bool]) -> Iterator[None]:
    with ExitStack() as stack:
        for shortcut in shortcuts:
            package = _in_full(shortcut).partition(".")[0]
            if package == "numpy":
                stack.enter_context(_banned(shortcut, is_students))
            elif is_allowed(package) or package in sys.modules:
                with suppress(ImportError):  # a student's own kernel may lack it
                    stack.enter_context(_banned(shortcut, is_students))
            if _in_full(shortcut).startswith("numpy.linalg.") and (is_allowed("scipy") or is_allowed("sklearn")):
                with suppress(ImportError, AttributeError, TypeError):  # not every one has a twin
                    stack.enter_context(_banned(f"scipy.{shortcut.partition('.')[2]}", is_students))
        yield


def python_function(shortcut: str) -> FunctionType:
    """The Python function behind a dotted name, or a class's constructor. Compiled functions cannot be banned."""
    found = _named(shortcut)
    found = inspect.getattr_static(found, "__init__") if isinstance(found, type) else found
    function = inspect.unwrap(getattr(found, "__func__", found))
    if not isinstance(function, FunctionType):
        raise TypeError(f"{shortcut} is not a plain Python function, so it cannot be banned")
    return function


def _in_full(shortcut: str) -> str:
    package, dot, rest = shortcut.partition(".")
    return _ABBREVIATIONS.get(package, package) + dot + rest


@cache
def _named(shortcut: str) -> Any:
    try:
        return pkgutil.resolve_name(_in_full(shortcut))
    except ValueError as error:
        raise ImportError("it is not a dotted name") from error


@contextmanager
def diverted(function: FunctionType, substitute: Callable[..., Any]) -> Iterator[None]:
    """Send every call of a function elsewhere. Swapping its code catches every alias."""
    before = function.__code__, function.__defaults__, function.__kwdefaults__
    function.__code__, function.__defaults__ = _relay_code(len(function.__closure__ or ())), None
    function.__kwdefaults__ = {"_substitute": substitute}
    try:
        yield
    finally:
        function.__code__, function.__defaults__, function.__kwdefaults__ = before


@cache
def _relay_code(cells: int) -> CodeType:
    """A function's new code must have as many free variables as its old."""
    names = "".join(f"cell{number}, " for number in range(cells))
    source = (
        f"def outer({names}):\n"
        f"    def relay(*args, _substitute, **kwargs):\n"
        f"        if False: ({names})\n"
        f"        return _substitute(*args, **kwargs)\n"
        f"    return relay"
    )
    scope: dict[str, Any] = {}
    exec(compile(source, _RELAY_FILE, "exec"), scope)
    code: CodeType = scope["outer"](*[None] * cells).__code__
    return code


def is_relay(frame: FrameType) -> bool:
    """A diverted function keeps its own globals, but its lines are ours."""
    return frame.f_code.co_filename == _RELAY_FILE


def _banned(shortcut: str, is_students: Callable[[FrameType], bool]) -> AbstractContextManager[None]:
    function, named = python_function(shortcut), _named(shortcut)
    original = FunctionType(
        function.__code__, function.__globals__, function.__name__, function.__defaults__, function.__closure__
    )
    original.__kwdefaults__ = function.__kwdefaults__

    def guard(*args: Any, **kwargs: Any) -> Any:
        route = _route_from_student(sys._getframe(2), is_students)
        # A banned class may share its constructor with others.
        if route is None or (isinstance(named, type) and not isinstance(args[0], named)):
            return original(*args, **kwargs)
        through = f" (`{route[-1]}` calls it)" if route else ""
        raise break_rule(
            f"{shortcut} is not allowed in this exercise{through}: it does the work that is being asked for"
        )

    return diverted(function, guard)


def _route_from_student(frame: FrameType | None, is_students: Callable[[FrameType], bool]) -> list[str] | None:
    """The functions between the student's code and this call, innermost first. None if it is not their doing."""
    route: list[str] = []
    # The answer itself may be the shortcut, or inherit from it, and then no frame is the student's.
    while frame and not is_students(frame) and frame.f_code is not called.__code__:
        if is_relay(frame) or frame.f_globals is globals():  # another ban on the same function
            frame = frame.f_back
            continue
        name, module = frame.f_code.co_name, str(frame.f_globals.get("__name__"))
        is_checks_own = frame.f_globals.get("__package__") == __package__
        if is_checks_own or (name in _SUMMARIES and module.startswith("numpy.linalg")):
            return None
        route.append(name)
        frame = frame.f_back
    return route if frame else None
