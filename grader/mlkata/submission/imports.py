"""The modules and files that some statements may ask for."""

import re
from collections.abc import Iterable

from mlkata.submission.statements import Statement
from mlkata.worker.importing import absolute

_QUOTED = re.compile(r"""["']([\w ()./\\-]{1,200})["']""")
_IMPORTS_BY_NAME = re.compile(r"import_module|__import__|run_module|find_spec|__run__|__all__")
_COMPUTES_NAME = re.compile(r"""(?:import_module|__import__)\((?!\s*["'][\w.]+["']\s*[,)])""")


def quoted(statements: Iterable[Statement]) -> list[str]:
    """The strings that could name a file or a module."""
    return list(dict.fromkeys(text for each in statements for text in _QUOTED.findall(each.text)))


def imports_in(statements: list[Statement], package: str = "", nearby: Iterable[str] = ()) -> list[str]:
    """Every module that this code may import, with its parents. Some are not modules but their members.

    A name that is computed could be any of those `nearby`.
    """
    wanted = [pair for each in statements for pair in each.meaning.imports]
    if any(_IMPORTS_BY_NAME.search(each.text) for each in statements):
        wanted += [(level, text.lstrip(".")) for text in quoted(statements) for level in (0, 1)]
        wanted += [(0, name) for name in nearby] if any(_COMPUTES_NAME.search(each.text) for each in statements) else []
    names = [absolute(name, level, package).split(".") for level, name in wanted]
    return sorted({".".join(parts[:end]) for parts in names for end in range(1, len(parts) + 1)} - {""})


def package_of(module: str, place: str) -> str:
    return module if place.endswith("__init__.py") else module.rpartition(".")[0]
