"""What an answer may use: NumPy, the standard library, and any packages that its assignment allows."""

import builtins
import dis
import importlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType, ModuleType
from typing import Any

import numpy as np

# Packages that only display things. Using them is harmless, so they are replaced by objects that do nothing.
_DISPLAY_PACKAGES = frozenset({"matplotlib", "mpl_toolkits", "pylab", "seaborn", "tqdm", "IPython", "mlkata"})

Namespace = dict[str, Any]


class BrokenRule(Exception):
    """The answer used something that the exercise does not allow."""


# A rule stays broken even if the student's code catches the exception, so each one is also noted here.
broken_rules: list[BrokenRule] = []


def break_rule(message: str) -> BrokenRule:
    broken_rules.append(BrokenRule(message))
    return broken_rules[-1]


_also_allowed: ContextVar[tuple[str, ...]] = ContextVar("also_allowed", default=())


@contextmanager
def allowing(modules: tuple[str, ...]) -> Iterator[None]:
    token = _also_allowed.set(modules)
    try:
        yield
    finally:
        _also_allowed.reset(token)


def is_allowed(package: str) -> bool:
    return package == "numpy" or package in sys.stdlib_module_names or package in _also_allowed.get()


def is_provided(package: str) -> bool:
    """Whether importing it gives something usable, without the student handing it in."""
    return is_allowed(package) or package in _DISPLAY_PACKAGES


class Forbidden:
    """Stands for a package that is not allowed. Importing it is free, and using it breaks the rule."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise break_rule(not_allowed(self._package))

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


def student_import(name: str, fromlist: Any, importer: FrameType) -> Any:
    """`__import__` for student code. An import that is prepared to fail finds other packages absent, as they are."""
    package = name.partition(".")[0]
    if is_allowed(package):
        try:
            return importlib.__import__(name, fromlist=fromlist or ())
        except ImportError as error:
            # A standard module whose system library is out of reach must cost only the code that uses it.
            if not error.path or _has_handler(importer):
                raise
    if package not in _DISPLAY_PACKAGES and _has_handler(importer):
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return _stand_in(package)


def not_allowed(package: str) -> str:
    allowed = ", ".join(["NumPy", *_also_allowed.get(), "the standard library and your own modules that you hand in"])
    return f"{package} is not allowed here, or was not handed in. You may use {allowed}."


def _stand_in(package: str) -> Any:
    return Inert() if package in _DISPLAY_PACKAGES else Forbidden(package)


def _has_handler(importer: FrameType) -> bool:
    """Whether this frame, or one of the same module that led to it, is inside a `try` or a `with`."""
    frame: FrameType | None = importer
    while frame and frame.f_globals is importer.f_globals:
        handlers = dis.Bytecode(frame.f_code).exception_entries  # type: ignore[attr-defined]
        if any(handler.start <= frame.f_lasti < handler.end for handler in handlers):
            return True
        frame = frame.f_back
    return False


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
            return student_import(name, (), sys._getframe(1))
        return ordinary_import(name, globals, *args, **kwargs)

    for name, value in foreign.items():
        stand_in = _stand_in(_package_of(value))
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
