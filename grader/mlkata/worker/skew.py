"""Telling work that fails only on the grader's Python or NumPy from work that is wrong on every supported one."""

import ast
import contextlib
import functools
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from mlkata.portable.rules import BrokenRule
from mlkata.worker.skew_site import Site, failing_site
from mlkata.worker.skew_syntax import newer_syntax
from mlkata.worker.version_table import ONLY_IN

__all__ = ["newer_syntax", "version_gap"]

_LONGEST_MESSAGE = 400


class _Versions(NamedTuple):
    product: str
    first: str
    last: str = ""  # empty if the newest version is among them

    @property
    def running(self) -> str:
        numpy = ".".join(np.__version__.split(".")[:2])
        return numpy if self.product == "NumPy" else f"3.{sys.version_info.minor}"

    @property
    def excludes_running(self) -> bool:
        first, running, last = (
            [int(part) for part in version.split(".")]
            for version in (self.first, self.running, self.last or self.running)
        )
        return not first <= running <= last

    def sentence(self, subject: str) -> str:
        end = " and later" if not self.last else "" if self.last == self.first else f" to {self.last}"
        return f"{subject} in {self.product} {self.first}{end}, and the grader has {self.running}."


def version_gap(error: BaseException, is_students: Callable[[FrameType], bool]) -> str:
    """A sentence if another supported version would not have raised `error`, and otherwise "".

    Where the error's message fits both cases, the failing expression is evaluated once more. So call this under
    the same limits as the student's code.
    """
    # Even printing the student's exception runs their code, which may raise anything.
    with contextlib.suppress(BaseException):
        message = str(error)[:_LONGEST_MESSAGE]
        site = failing_site(error, is_students)
        for entry, versions in _table().get(_missing_name(error, message), []):
            if versions.excludes_running and _was_sought(entry, error, site):
                return versions.sentence(f"`{_short(entry)}` is")
        if site:
            return _missing_keyword(error, message, site) or _changed_behaviour(message, site)
    return ""


@functools.cache
def _table() -> dict[str, list[tuple[str, _Versions]]]:
    """Entries under their last word, which is `trapz` for `numpy.trapz` and `min)` for `numpy.clip(min)`."""
    index: dict[str, list[tuple[str, _Versions]]] = {}
    for versions, entries in ONLY_IN.items():
        for entry in entries.split():
            index.setdefault(entry.replace("(", ".").rpartition(".")[2], []).append((entry, _Versions(*versions)))
    return index


def _short(path: str) -> str:
    return re.sub(r"^numpy\.", "np.", path.removeprefix("builtins."))


def _resolved(path: str) -> Any:
    """What a dotted name stands for, or None. The student cannot have used a module that is not loaded."""
    if path in sys.modules or not path:
        return sys.modules.get(path)
    owner, _, name = path.rpartition(".")
    return getattr(_resolved(owner), name, None)


def _missing_name(error: BaseException, message: str) -> str:
    if isinstance(error, AttributeError | NameError | ModuleNotFoundError):
        return (error.name or "").rpartition(".")[2]
    # A module that this Python's library lacks is taken for a package that is not allowed.
    found = re.match(r"cannot import name '(\w+)'|(\w+) is not allowed here", message)
    return found[found.lastindex or 0] if found and isinstance(error, ImportError | BrokenRule) else ""


def _was_sought(entry: str, error: BaseException, site: Site | None) -> bool:
    """Whether the missing name was looked for in the place where other versions have it."""
    path = entry.rpartition(".")[0]
    if isinstance(error, BrokenRule):
        return not path
    if isinstance(error, ModuleNotFoundError):
        return error.name == entry
    owner = _resolved(path)
    if owner is None:
        return False
    if isinstance(error, ImportError):
        return _resolved(error.name or "") is owner
    if isinstance(error, AttributeError):
        return error.obj is owner or (isinstance(owner, type) and isinstance(error.obj, owner))
    return path == "builtins" or (site is not None and _is_star_imported(owner, site.frame.f_globals))


def _is_star_imported(module: Any, namespace: dict[str, Any]) -> bool:
    names = getattr(module, "__all__", None) or [name for name in dir(module) if not name.startswith("_")]
    # The student may have rebound some of them since.
    return 2 * sum(name in namespace and namespace[name] is vars(module).get(name) for name in names) > len(names)


def _missing_keyword(error: BaseException, message: str, site: Site) -> str:
    if not (isinstance(error, TypeError) and re.search(r"keyword|missing \d|takes (at most|exactly)", message)):
        return ""
    if not isinstance(call := site.node, ast.Call):
        return ""
    refused = re.search(r"keyword arguments?:? '(\w+)'|'(\w+)' is an invalid keyword", message)
    for keyword in [refused[refused.lastindex or 0]] if refused else [given.arg for given in call.keywords]:
        for entry, versions in _table().get(f"{keyword})", []):
            path = entry.partition("(")[0]
            if versions.excludes_running and _calls(site, path):
                return versions.sentence(f"`{_short(path)}` takes `{keyword}`")
    return ""


def _calls(site: Site, *paths: str) -> bool:
    """Whether what failed is a call of one of these functions or methods, under any name."""
    callee = site.callee
    for path in paths:
        owner, _, name = path.rpartition(".")
        kind = _resolved(owner)
        is_method = isinstance(kind, type) and isinstance(getattr(callee, "__self__", None), kind)
        if callee is not None and (callee is _resolved(path) or (is_method and callee.__name__ == name)):
            return True
    return False


class _Change(NamedTuple):
    """Something that works in some versions, and the message with which the others refuse it."""

    subject: str
    versions: _Versions
    message: str
    # For a message that plain mistakes also give.
    confirm: Callable[[Site], bool] = lambda site: True


def _changed_behaviour(message: str, site: Site) -> str:
    for change in _CHANGES:
        if re.search(change.message, message) and change.versions.excludes_running and change.confirm(site):
            return change.versions.sentence(f"{change.subject} works")
    return ""


def _converts_single_entries(site: Site) -> bool:
    """Whether the operation turns arrays into numbers, and each of those has one entry."""
    sizes = []

    class Lenient:
        def _only_entry(self: Any) -> Any:
            sizes.extend([self.size] if self.ndim else [])
            return self.item()

        def __float__(self) -> float:
            return float(self._only_entry())

        def __int__(self) -> int:
            return int(self._only_entry())

        def __complex__(self) -> complex:
            return complex(self._only_entry())

    @functools.cache
    def lenient_kind(kind: type) -> Any:
        return kind if issubclass(kind, Lenient) else type("Lenient", (Lenient, kind), {})

    def lenient(value: Any) -> Any:
        kind: type = type(value)
        return value.view(lenient_kind(kind)) if isinstance(value, np.ndarray) else value

    return site.works_with(lenient) and set(sizes) == {1}


def _works_with_python_bools(site: Site) -> bool:
    return site.works_with(lambda value: bool(value) if isinstance(value, np.bool) else value)


def _works_with_whole_floats_as_ints(site: Site) -> bool:
    return site.works_with(lambda value: int(value) if isinstance(value, float) and value.is_integer() else value)


def _draws_between_whole_floats(site: Site) -> bool:
    return _calls(site, "random.Random.randint", "random.Random.randrange") and _works_with_whole_floats_as_ints(site)


def _crosses_plane_vectors(site: Site) -> bool:
    return _calls(site, "numpy.cross") and {np.shape(value)[-1] for value in site.arguments()[:2]} <= {2, 3}


def _counts_a_list_of_floats(site: Site) -> bool:
    return _calls(site, "numpy.bincount") and isinstance(site.arguments()[0], list | tuple)


def _rounds_an_integer(site: Site) -> bool:
    """Whether the operation is given `np.floor` or the like of an integer, which later versions keep an integer."""
    rounded = (site.value_of(call.args[0]) for call in site.calls_of(np.floor, np.ceil, np.trunc) if call.args)
    return any(np.asarray(value).dtype.kind in "iu" for value in rounded)


def _has_real_eigenvalues_as_complex(site: Site) -> bool:
    """Whether `eig` is in use, and the complex numbers in sight have no imaginary part."""
    if not re.search(r"\beig(vals)?\(", "".join(linecache.getlines(site.frame.f_code.co_filename))):
        return False
    return not any(np.any(value.imag) for value in _complex_values(site.frame))


def _complex_values(frame: FrameType) -> Iterator[Any]:
    for value in frame.f_locals.values():
        if isinstance(value, complex | np.ndarray) and np.iscomplexobj(value):
            yield value


def _until(last: str) -> _Versions:
    return _Versions("NumPy", "2.0", last)


_CHANGES = [
    _Change(
        "Using an array with one entry as a number",
        _until("2.3"),
        r"only 0-dimensional arrays|setting an array element with a sequence\.$|setting single item of array"
        r"|is required, not numpy\.ndarray",
        _converts_single_entries,
    ),
    _Change("`np.sum` of a generator", _until("2.3"), r"^Calling np\.sum\(generator\)"),
    _Change("`np.cross` of 2-vectors", _until("2.4"), r"3-dimensional vectors, but", _crosses_plane_vectors),
    _Change("`np.where` or `np.nonzero` of a scalar", _until("2.0"), r"^Calling nonzero on 0d arrays"),
    _Change("Testing the truth of an empty array", _until("2.1"), r"^The truth value of an empty array"),
    _Change(
        "Using a NumPy boolean as an integer",
        _until("2.2"),
        r"(not|non-int of type) '?numpy\.bool\b|^'numpy\.bool' object cannot be interpreted"
        r"|^slice indices must be integers",
        _works_with_python_bools,
    ),
    _Change("An abstract type such as `np.floating` as a dtype", _until("2.2"), r"^Converting .np\.\w+.* to a dtype"),
    _Change("`np.bincount` with `minlength=None`", _until("2.2"), r"^use 0 instead of None for minlength"),
    _Change("`np.bincount` of a list of floats", _until("2.4"), r"^Cannot cast array data", _counts_a_list_of_floats),
    _Change("`np.finfo(None)`", _until("2.4"), r"^dtype must not be None", lambda site: _calls(site, "numpy.finfo")),
    _Change(
        "Treating the result of `np.linalg.eig` or `eigvals` as real",
        _until("2.4"),
        r"\bcomplex(128|64)?\b",
        _has_real_eigenvalues_as_complex,
    ),
    _Change("`np.clip` without bounds", _Versions("NumPy", "2.1"), r"^One of max or min must be given"),
    _Change(
        "Using `np.floor` or `np.ceil` of an integer as an integer",
        _Versions("NumPy", "2.1"),
        r"float64' object cannot be interpreted|indices must be|a single integer, got|^only integers, slices",
        _rounds_an_integer,
    ),
    _Change(
        "Using the result of `np.count_nonzero` as a NumPy number",
        _Versions("NumPy", "2.3"),
        r"^'int' object has no attribute '(item|astype)'",
        lambda site: bool(site.calls_of(np.count_nonzero)),
    ),
    _Change("Seeding a generator with a `RandomState`", _Versions("NumPy", "2.2"), r"for entropy not RandomState"),
    _Change(
        "A whole float as a bound of `random.randint` or `randrange`",
        _Versions("Python", "3.11", "3.11"),
        r"float(64)?' object cannot be interpreted as an integer",
        _draws_between_whole_floats,
    ),
    _Change("Formatting a `Fraction`", _Versions("Python", "3.12"), r"passed to Fraction\.__format__"),
]
