"""Hashes of a bank's code, which tell what needs recording or grading again."""

import ast
import hashlib
import re
from functools import cache, lru_cache
from pathlib import Path

from mlkata.authoring.checks import Check
from mlkata.bank import Topic
from mlkata.bank.files import data_files
from mlkata.bank.manifest import read_text
from mlkata.bank.mistakes import used_by

# Parsing every module would take longer than checking an answer, and a false match only adds to a hash.
_FROM = re.compile(r"\bfrom\s+([\w.]+)\s+import\s*((?:\([^)]*\)|\\\n|[^\n])*)")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def check_version(topic: Topic, check: Check) -> str:
    """Changes with the check, what it uses in its own file, the modules imported there, and the reference."""
    if check.source or check.phrase:  # a contract made it, from the solution and whatever the variants pass
        made_from = [topic.solution, topic.text("tests/hidden"), *map(read_text, topic.variants)]
        return digest(check.name, check.source, made_from, _shared_code(topic))
    return digest(_own_code(topic.text("tests/hidden"), check.name), _shared_code(topic))


def exercise_version(topic: Topic, exercise: str) -> str:
    checks = [check_version(topic, check) for check in topic.checks[exercise]]
    mistakes = [mistake for mistake in topic.mistakes if mistake.exercise == exercise]
    # These decide what may be carried forward.
    earlier = list(topic.exercises)[: list(topic.exercises).index(exercise) + 1]
    order = [(name, topic.prerequisites(name)) for name in earlier]
    return digest(checks, mistakes, topic.exercises[exercise].banned, topic.parameters(exercise), order)


def files_version(topic: Topic) -> str:
    """A quick hash of the topic's graded files as they are, for a cache that may be thrown away freely."""
    own = [topic.text(folder) for folder in ("tests/hidden", "tests/mistakes", "solutions")]
    return digest(own, topic.text("exercises", ".toml"), _shared_sources(topic))


def _shared_sources(topic: Topic) -> list[str]:
    """The reference, every module of the bank that the checks or it import, directly or not, and the bank's data."""
    found: dict[Path, str] = {}
    pending = [topic.text("reference"), topic.text("tests/hidden")]
    while pending:
        for path in filter(None, map(topic.importer.path, _imports(pending.pop()))):
            if path not in found:
                found[path] = read_text(path)
                pending.append(found[path])
    data = [hashlib.sha256(path.read_bytes()).hexdigest() for path in data_files(topic.root)]
    return [topic.text("reference"), *found.values(), *data]


@cache
def _imports(source: str) -> list[str]:
    """The modules that it may import from a bank, where only `from` can."""
    pairs = [(package, re.findall(r"\w+", members)) for package, members in _FROM.findall(source)]
    return [name for package, members in pairs for name in [package, *(f"{package}.{each}" for each in members)]]


@cache
def _own_code(source: str, check: str) -> list[str]:
    statements = _statements(source)
    own = [node for node in statements if isinstance(node, ast.FunctionDef) and node.name == check][-1:]
    lines = source.split("\n")
    used = [node for function in own for node in [*used_by(function, statements), function]]
    starts = [min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))]) for node in used]
    return ["\n".join(lines[start - 1 : node.end_lineno]) for start, node in zip(starts, used)]


@lru_cache(maxsize=64)
def _shared_code(topic: Topic) -> str:
    return digest(_shared_sources(topic))


@cache
def _statements(source: str) -> list[ast.stmt]:
    return ast.parse(source).body
