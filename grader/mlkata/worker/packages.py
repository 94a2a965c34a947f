"""The installed packages that an assignment allows: what they are called, which files they need, and loading them."""

import importlib
import pkgutil
import re
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from mlkata.errors import UserError
from mlkata.portable.rules import Inert

if TYPE_CHECKING:
    from importlib.metadata import Distribution

# These keep a package from counting cores, which it may not do, and from starting threads or processes.
ONE_CORE = {"OMP_NUM_THREADS": "1", "JOBLIB_MULTIPROCESSING": "0"}
_NO_PLOTS = "no_plots"
_ALIASES = {"sklearn": "scikit-learn", "skimage": "scikit-image"}
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)


def canonical(names: Iterable[str]) -> tuple[str, ...]:
    """Distributions' names in one spelling and order. NumPy is always allowed, so it is left out."""
    typed = [word for name in names for word in name.replace(",", " ").split()]
    if odd := [word for word in typed if not _NAME.fullmatch(word)]:
        raise UserError(f"{odd[0]!r} is not the name of a package. Give a name alone, such as scikit-learn.")
    spelt = {re.sub(r"[-_.]+", "-", word).lower() for word in typed}
    return tuple(sorted({_ALIASES.get(name, name) for name in spelt} - {"numpy"}))


@cache
def import_names(packages: tuple[str, ...]) -> tuple[str, ...]:
    """What an answer may import. Raises UserError unless these and all that they need are installed."""
    needed = _with_dependencies(packages)
    return tuple(name for package in packages for name in _modules(needed[package]))


@cache
def versions(packages: tuple[str, ...]) -> dict[str, str]:
    """Of those that are installed."""
    return {name: found.version for name in packages if (found := _installed(name))}


def readable(packages: tuple[str, ...]) -> list[Path]:
    """Their own files and their dependencies', and the system's time zones."""
    if not packages:
        return []
    import zoneinfo

    needed = _with_dependencies(packages).values()
    own = [Path(str(each.locate_file(part))) for each in needed for part in _parts(each)]
    return [*own, *map(Path, zoneinfo.TZPATH)]


def preload(packages: tuple[str, ...]) -> None:
    """Import them and their public parts, which would take seconds in every worker. Other packages vanish."""
    if not packages:
        return
    modules = [name for each in _with_dependencies(packages).values() for name in _modules(each)]
    sys.meta_path[:] = [BuiltinImporter, FrozenImporter, _Only({name: PathFinder.find_spec(name) for name in modules})]
    with warnings.catch_warnings(action="ignore"):
        for module in map(importlib.import_module, import_names(packages)):
            for part in pkgutil.iter_modules(getattr(module, "__path__", [])):
                if part.name in getattr(module, "__all__", ()):
                    with suppress(ImportError):  # it needs an optional package
                        importlib.import_module(f"{module.__name__}.{part.name}")
        _warm_up()
    if "pandas" in sys.modules and "matplotlib" not in modules:  # `table.plot()` is as free as any other plot
        sys.modules[_NO_PLOTS] = backend = ModuleType(_NO_PLOTS)
        vars(backend)["__getattr__"] = Inert().__getattr__
        sys.modules["pandas"].set_option("plotting.backend", _NO_PLOTS)


def _warm_up() -> None:
    """What is set up on first use, from files that a worker cannot read or memory that is not the student's."""
    if "scipy" in sys.modules:
        linalg, matrix = importlib.import_module("scipy.linalg"), np.eye(300) + 1
        linalg.lu_factor(linalg.blas.dgemm(1.0, matrix, matrix))
    if "sklearn" in sys.modules:
        importlib.import_module("sklearn.cluster").KMeans(2, n_init=1, random_state=0).fit(np.eye(3))


class _Only:
    """Finds these modules where nothing may be listed, and hides the rest, so optional packages change no verdict."""

    def __init__(self, specs: dict[str, ModuleSpec | None]) -> None:
        self._specs = specs

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        is_visible = path is not None or name in sys.stdlib_module_names or name.startswith("_sysconfigdata")
        return PathFinder.find_spec(name, path) if is_visible else self._specs.get(name)

    def find_distributions(self, *context: Any) -> "Iterable[Distribution]":
        """Some packages ask for their own version."""
        from importlib.metadata import MetadataPathFinder

        return MetadataPathFinder().find_distributions(*context)


@cache
def _installed(name: str) -> "Distribution | None":
    from importlib.metadata import distributions

    return next(iter(distributions(name=name)), None)


@cache
def _with_dependencies(packages: tuple[str, ...]) -> "dict[str, Distribution]":
    found: dict[str, Distribution] = {}
    pending = [(name, name) for name in packages]
    for name, allowed in pending:
        if name in found:
            continue
        if name == "mlkata":
            raise UserError(f"{allowed} cannot be allowed: it would let students read mlkata and its solutions.")
        if not (distribution := _installed(name)):
            needs = "" if name == allowed else f", which needs {name}"
            raise UserError(
                f"Answers may use {allowed}{needs}, but that is not installed for {sys.executable}. "
                f"Install it with `pip install {name}`."
            )
        if name == allowed and not _modules(distribution):
            raise UserError(f"{name} does not list its modules, so it cannot be confined. Install it with plain pip.")
        found[name] = distribution
        pending += [(each, allowed) for each in _requirements(distribution)]
    return found


def _requirements(distribution: "Distribution") -> tuple[str, ...]:
    from packaging.requirements import Requirement

    listed = map(Requirement, distribution.requires or [])
    return canonical(each.name for each in listed if not each.marker or each.marker.evaluate({"extra": ""}))


@cache
def _parts(distribution: "Distribution") -> list[PurePosixPath]:
    """Its packages and loose files. A folder that it may share with other distributions is never given whole."""
    files = [
        PurePosixPath(file) for file in distribution.files or [] if file.parts[0] != ".." and not file.is_absolute()
    ]
    own = {file.parent.parts for file in files if file.name == "__init__.py"}
    own |= {file.parts[:1] for file in files if file.parts[0].endswith((".libs", ".dist-info"))}
    parts = {next((f.parts[:end] for end in range(1, len(f.parts)) if f.parts[:end] in own), f.parts) for f in files}
    return [PurePosixPath(*each) for each in sorted(parts)]


def _modules(distribution: "Distribution") -> list[str]:
    tops = {part.parts[0] for part in _parts(distribution)}
    names = {top.partition(".")[0] if top.endswith((".py", ".so", ".pyd")) else top for top in tops}
    return sorted(name for name in names if name.isidentifier() and not name.startswith("__"))
