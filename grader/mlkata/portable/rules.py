"""What an answer may use: NumPy and the standard library, less the shortcuts that its exercise bans."""

import builtins
import importlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

# Packages that only display things. Using them is harmless, so they are replaced by objects that do nothing.
_DISPLAY_PACKAGES = frozenset({"matplotlib", "mpl_toolkits", "pylab", "seaborn", "tqdm", "IPython", "mlkata"})

Namespace = dict[str, Any]


class BrokenRule(Exception):
    """The answer used something that the exercise does not allow."""


# A rule stays broken even if the student's code catches the exception, so each one is also noted here.
broken_rules: list[BrokenRule] = []


def _break(message: str) -> BrokenRule:
    broken_rules.append(BrokenRule(message))
    return broken_rules[-1]


def is_allowed(package: str) -> bool:
    return package == "numpy" or package in sys.stdlib_module_names


class Forbidden:
    """Stands for a package that is not allowed. Importing it is free, and using it breaks the rule."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        allowed = "NumPy, the standard library and your own modules that you hand in"
        raise _break(f"{self._package} is not allowed here, or was not handed in. You may use {allowed}.")

    __getitem__ = __float__ = __mul__ = __rmul__ = __add__ = __radd__ = __call__


class Inert:
    """Stands for plots and progress bars: it accepts any use and does nothing."""

    def __init__(self, items: Iterable[Any] | None = None) -> None:
        self._items = items

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return Inert()

    def __iter__(self) -> Iterator[Any]:
        return iter([Inert()] if self._items is None else self._items)

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *details: object) -> None:
        pass

    __getitem__ = __setitem__ = __call__

    @property
    def tqdm(self) -> "_ProgressBar":
        return _ProgressBar()

    def trange(self, *bounds: int, **options: Any) -> "Inert":
        return Inert(range(*bounds))

    def subplots(self, nrows: int = 1, ncols: int = 1, **options: Any) -> tuple["Inert", Any]:
        axes = np.empty((nrows, ncols), dtype=object)
        axes.fill(Inert())
        return Inert(), axes.squeeze()[()] if options.get("squeeze", True) else axes


class _ProgressBar(Inert):
    def __call__(self, iterable: Iterable[Any] | None = None, *args: Any, **kwargs: Any) -> Inert:
        return Inert(iterable)


def student_import(name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    """`__import__` for student code."""
    package = name.partition(".")[0]
    if is_allowed(package):
        return importlib.__import__(name, scope, local, fromlist, level)
    return Inert() if package in _DISPLAY_PACKAGES else Forbidden(package)


@contextmanager
def allowed_packages_only(namespace: Namespace) -> Iterator[None]:
    """Apply the import rule to code that was loaded without it, as in a notebook's own kernel."""
    foreign = {
        name: value
        for name, value in namespace.items()
        if (package := _package_of(value)) not in ("", namespace.get("__name__")) and not is_allowed(package)
    }
    ordinary_import = builtins.__import__

    def guarded_import(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> Any:
        is_students = sys._getframe(1).f_globals is namespace
        if is_students and not is_allowed(name.partition(".")[0]):
            return student_import(name)
        return ordinary_import(name, globals, *args, **kwargs)

    for name, value in foreign.items():
        stand_in = student_import(_package_of(value))
        is_module = isinstance(value, ModuleType)
        namespace[name] = stand_in if is_module else getattr(stand_in, value.__name__.strip("_").split("_")[0])
    builtins.__import__ = guarded_import
    try:
        yield
    finally:
        builtins.__import__ = ordinary_import
        namespace.update(foreign)


def _package_of(value: Any) -> str:
    """The installed package that a module, class or function comes from, or "" for anything else."""
    if isinstance(value, ModuleType):
        module: Any = value
    elif callable(value) and hasattr(value, "__name__"):
        module = inspect.getmodule(value) or inspect.getmodule(type(value))
    else:
        return ""
    # The student's own helper modules are not installed packages.
    is_installed = "-packages" in (getattr(module, "__file__", None) or "")
    return str(module.__name__).partition(".")[0] if is_installed else ""


@contextmanager
def banning(shortcuts: Iterable[str], is_students: Callable[[Any], bool]) -> Iterator[None]:
    """Make functions such as "np.linalg.pinv" break the rule when student code calls them."""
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
def _banned(shortcut: str, is_students: Callable[[Any], bool]) -> Iterator[None]:
    # Swapping the function's code catches it under every alias, and costs nothing while it is not called.
    function = python_function(shortcut)
    original = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__ = function.__kwdefaults__

    def guard(*args: Any, **kwargs: Any) -> Any:
        if is_students(sys._getframe(2)):  # NumPy's own functions may still use it
            raise _break(f"{shortcut} is not allowed in this exercise: it does the work that is being asked for")
        return original(*args, **kwargs)

    def relay(*args: Any, _guard: Any, **kwargs: Any) -> Any:
        return _guard(*args, **kwargs)

    function.__code__, function.__defaults__, function.__kwdefaults__ = (
        relay.__code__,
        None,
        {"_guard": guard},
    )
    try:
        yield
    finally:
        function.__code__ = original.__code__
        function.__defaults__, function.__kwdefaults__ = original.__defaults__, original.__kwdefaults__
