"""Importing a bank's modules. Every bank has a `reference` and a `tests`, so each gets names of its own."""

import builtins
import importlib.util
import itertools
import sys
import threading
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from mlkata.errors import BankError

_FOLDERS = ("drills", "plots", "reference", "solutions", "tests")
_numbers = itertools.count()
_lock = threading.RLock()


class Importer:
    """Resolves `from tests.hidden.strategies import ...` in its own bank first, then in `fallback`."""

    def __init__(self, root: Path, fallback: "Importer | None") -> None:
        self._root = root
        self._fallback = fallback
        self._prefix = f"mlkata_bank_{next(_numbers)}"
        self._modules: dict[str, ModuleType] = {}

    def module(self, name: str) -> ModuleType:
        with _lock:
            if name not in self._modules:
                self._modules[name] = self._load(name)
            return self._modules[name]

    def module_at(self, path: Path) -> ModuleType:
        return self.module(".".join(path.relative_to(self._root).with_suffix("").parts))

    def path(self, name: str) -> Path | None:
        path = self._root / (name.replace(".", "/") + ".py")
        if path.is_file():
            return path
        return self._fallback.path(name) if self._fallback else None

    def _load(self, name: str) -> ModuleType:
        relative = name.replace(".", "/") + ".py"
        if not (self._root / relative).is_file():
            if self._fallback:
                return self._fallback.module(name)
            raise BankError(f"{relative} is missing from the bank.")
        spec = importlib.util.spec_from_file_location(f"{self._prefix}.{name}", self._root / relative)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        try:
            spec.loader.exec_module(module)
        except BankError:
            raise
        except Exception as error:
            raise BankError(f"{relative} cannot be loaded: {self.located(error)}") from error
        return module

    def located(self, error: BaseException) -> str:
        """An exception with the last line of the bank that it passed through."""
        frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(self._root)]
        where = f" at {Path(frames[-1].filename).relative_to(self._root)}, line {frames[-1].lineno}" if frames else ""
        return f"{type(error).__name__}: {error}{where}"

    def _import(self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name.partition(".")[0] not in _FOLDERS:
            return builtins.__import__(name, scope, local, fromlist, level)
        if not fromlist:
            raise ImportError(f"in a bank, write `from {name} import ...`")
        if name not in (*_FOLDERS, "tests.hidden", "tests.mistakes"):
            return self.module(name)
        folder = ModuleType(name)
        vars(folder).update({member: self.module(f"{name}.{member}") for member in fromlist})
        return folder
