"""Which of a student's functions another one might call."""

import gc
from collections.abc import Iterable
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from .scope import Scope


def reachable(scope: Scope, function: str, candidates: Iterable[str]) -> list[str]:
    """The candidates, given as topic.name, that the function names or holds, directly or not.

    Following what objects hold finds a function inside any decorator, partial, default or table.
    """
    namespaces = list(scope.namespaces.values())
    names: set[str] = set()
    seen: dict[int, Any] = {id(namespace): namespace for namespace in namespaces}
    pending: list[Any] = []

    def follow(name: str) -> None:
        if name not in names:
            names.add(name)
            pending.extend(namespace[name] for namespace in namespaces if name in namespace)

    follow(function)
    while pending:
        value = pending.pop()
        if id(value) in seen or isinstance(value, ModuleType | FrameType):
            continue
        seen[id(value)] = value
        if isinstance(value, FunctionType):
            pending += [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
            if any(value.__globals__ is namespace for namespace in namespaces):
                for name in _names_in(value.__code__):
                    follow(name)
        elif not isinstance(value, type) or any(value.__module__ == each.get("__name__") for each in namespaces):
            pending += [held for held in gc.get_referents(value) if not isinstance(held, int | float | str)]

    def is_reached(topic: str, _: str, name: str) -> bool:
        own = scope.namespaces.get(topic, {}).get(name)
        return name in names or (own is not None and id(own) in seen)

    return [candidate for candidate in candidates if is_reached(*candidate.partition("."))]


def _names_in(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names_in(each))]
