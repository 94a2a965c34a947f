"""Rewrite the table of names that only some supported versions of Python and NumPy have.

    python tools/version_table.py PYTHON...

Each interpreter needs NumPy. Between them they must cover every supported minor version of both.
"""

import contextlib
import importlib
import inspect
import json
import re
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

TABLE = Path(__file__).parents[1] / "grader/mlkata/worker/version_table.py"
NUMPY = """numpy numpy.char numpy.compat numpy.dtypes numpy.exceptions numpy.fft numpy.lib numpy.lib.array_utils
    numpy.lib.scimath numpy.lib.stride_tricks numpy.linalg numpy.linalg.linalg numpy.ma numpy.polynomial
    numpy.polynomial.polynomial numpy.random numpy.rec numpy.strings numpy.testing numpy.typing"""
STANDARD = """abc array bisect builtins cmath collections collections.abc contextlib copy csv dataclasses datetime
    decimal enum fractions functools heapq io itertools json math numbers operator os.path pathlib pprint queue random
    re statistics string string.templatelib textwrap time timeit types typing warnings"""
# Their members and keywords repeat what is listed elsewhere, or are of no use in numerical code.
DULL = re.compile(
    r"numpy\.(char|compat|dtypes|ma|rec|testing|str_|bytes_)\b|(enum|io|types|typing)\.|.*(Error|Warning)$"
)
# Marks keywords that were read from text, which may also name what is only taken by position.
DOCUMENTED = "?"

# Each name with the keywords that it takes, or None if they are not known.
Names = dict[str, list[str] | None]


def keywords(value: Any) -> list[str] | None:
    if not callable(value) or isinstance(value, np.ufunc):
        return None
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        # A compiled function may only state its signature as text.
        text = getattr(value, "__text_signature__", None) or value.__doc__ or ""
        stated = re.match(r"\s*[\w.]*\((.*?)\)\s*(\n\n|-+>|$)", text, re.DOTALL)
        if not stated:
            return None
        return [DOCUMENTED, *re.findall(r"(?:^|(?<!\[),)\s*(\w+)", stated[1].rpartition("/")[2])]
    return [each.name for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]


def members(owner: Any) -> dict[str, Any]:
    found = {}
    for name in dir(owner):
        with contextlib.suppress(AttributeError):
            found[name] = getattr(owner, name)
    return {name: value for name, value in found.items() if not name.startswith("_")}


def names_in(modules: str) -> Names:
    names: Names = {}
    for path in modules.split():
        try:
            module = importlib.import_module(path)
        except ImportError:
            continue
        names[path] = None
        for name, value in members(module).items():
            is_public = path in ("numpy", "os.path") or name in getattr(module, "__all__", [name])
            if isinstance(value, ModuleType) or not is_public:
                continue
            full = f"{path}.{name}"
            names[full] = None if DULL.match(full) else keywords(value)
            if isinstance(value, type) and value.__name__ == name and not DULL.match(full):
                names |= {f"{full}.{member}": keywords(item) for member, item in own_members(value).items()}
    return names


def own_members(kind: type) -> dict[str, Any]:
    """All members, less those that every array or NumPy scalar has. Some removed ones linger only to raise."""
    if kind in (np.ndarray, np.generic):
        sample = np.zeros((1, 1)) if kind is np.ndarray else np.True_
        return {name: getattr(kind, name) for name in members(sample) if hasattr(kind, name)}
    shared = np.generic if issubclass(kind, np.generic) else np.ndarray if issubclass(kind, np.ndarray) else object
    return {name: value for name, value in members(kind).items() if not hasattr(shared, name)}


def measure() -> dict[str, tuple[str, Names]]:
    warnings.simplefilter("ignore")
    whole_modules: Names = {name: None for name in sys.stdlib_module_names if not name.startswith("_")}
    return {
        "NumPy": (".".join(np.__version__.split(".")[:2]), names_in(NUMPY)),
        "Python": (f"3.{sys.version_info.minor}", whole_modules | names_in(STANDARD)),
    }


def differences(releases: dict[str, Names]) -> dict[tuple[str, str], list[str]]:
    """The names and `function(keyword)`s that some release lacks, under the first and last that have them."""
    order = sorted(releases, key=lambda release: [int(part) for part in release.split(".")])
    found: dict[tuple[str, str], list[str]] = {}

    def note(entry: str, having: list[str]) -> None:
        found.setdefault((having[0], "" if having[-1] == order[-1] else having[-1]), []).append(entry)

    for name in sorted({name for names in releases.values() for name in names}):
        having = [release for release in order if name in releases[release]]
        parent = name.rpartition(".")[0]
        if having != order and having != [release for release in order if parent in releases[release]]:
            note(name, having)
        known = {release: taken for release in having if (taken := releases[release][name]) is not None}
        reliable = [taken for taken in known.values() if DOCUMENTED not in taken] or known.values()
        for keyword in sorted({keyword for taken in reliable for keyword in taken} - {"self", "cls", DOCUMENTED}):
            taking = [release for release in known if keyword in known[release]]
            if taking != list(known):
                note(f"{name}({keyword})", taking)
    return found


def main(interpreters: list[str]) -> None:
    measured = [json.loads(subprocess.check_output([python, __file__, "--measure"])) for python in interpreters]
    lines = [
        '"""Names and `function(keyword)`s that only some versions have. Written by tools/version_table.py."""',
        "",
        "# Under the first and the last version that has them. The last is empty if the newest still does.",
        "ONLY_IN = {",
    ]
    for product in ("NumPy", "Python"):
        for (first, last), names in sorted(differences(dict(each[product] for each in measured)).items()):
            text = textwrap.wrap(" ".join(names), 120, initial_indent=" " * 8, subsequent_indent=" " * 8)
            lines += [f'    ("{product}", "{first}", "{last}"): """', *text, '    """,']
    TABLE.write_text("\n".join([*lines, "}", ""]))


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        print(json.dumps(measure()))
    elif sys.argv[1:]:
        main(sys.argv[1:])
    else:
        sys.exit(__doc__)
