"""Making a submission's modules importable by Python's own machinery, in any way that it offers."""

import importlib
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from mlkata.portable.rules import student_import

# A student's statistics.py hides the standard one from their own code only, so it goes by another name.
_SHADOWING = "handed_in_"


def absolute(name: str, level: int, package: str) -> str:
    """What `from ..name import` means. Dots that climb out of the known packages lead to the top."""
    parts = package.split(".") if package and level else []
    return ".".join(filter(None, [*parts[: max(0, len(parts) - level + 1)], name]))


class Importer:
    """A finder and loader. `fill` runs a module's statements, given its name as the student writes it."""

    def __init__(
        self, names: Collection[str], packages: Collection[str], fill: Callable[[str, ModuleType], None]
    ) -> None:
        parents = {name[:end] for name in names for end, letter in enumerate(name) if letter == "."}
        self._packages = parents | set(packages)
        self._names = {_registered(name): name for name in [*parents, *names]}
        self._fill = fill
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def installed(self) -> Iterator[None]:
        """One process may hold many programs with the same names, so each is visible only while it runs."""
        hidden = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
            sys.modules.update(hidden)

    def module(self, name: str) -> ModuleType:
        return importlib.import_module(_registered(name))

    def student_import(
        self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if level:
            name = absolute(name, level, (scope.get("__package__") or "").removeprefix(_SHADOWING))
        if not name:  # `from . import utils`, outside any package
            folder = ModuleType(".")
            vars(folder).update({member: self.student_import(member) for member in fromlist})
            return folder
        if _registered(name.partition(".")[0]) in self._names:
            return importlib.__import__(_registered(name), fromlist=fromlist or ())
        return student_import(name, fromlist, sys._getframe(1))

    def run_magic(self, name: str) -> None:
        """What `%run` does: all of a module's names become the caller's."""
        found = vars(self.module(name))
        sys._getframe(1).f_globals.update({key: value for key, value in found.items() if not key.startswith("__")})

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._names:
            return None
        return ModuleSpec(name, self, is_package=self._names[name] in self._packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._fill(self._names[module.__name__], module)


def _registered(name: str) -> str:
    package = name.partition(".")[0]
    return _SHADOWING + name if package in sys.stdlib_module_names or package in ("mlkata", "msgspec") else name
