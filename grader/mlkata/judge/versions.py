"""Hashes of a bank's code, which tell what needs recording or grading again."""

import ast
import hashlib
import re
from functools import cache, lru_cache
from pathlib import Path

from mlkata.bank import Topic
from mlkata.bank.manifest import read_text
from mlkata.bank.mistakes import used_by

_BANK_IMPORT = re.compile(r"^from ((?:tests|reference)[\w.]*) import \(?\s*(\w+)", re.MULTILINE)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def check_version(topic: Topic, check: str) -> str:
    """Changes with the check, what it uses in its own file, the modules imported there, and the reference."""
    return digest(_own_code(topic.text("tests/hidden"), check), _shared_code(topic))


def exercise_version(topic: Topic, exercise: str) -> str:
    checks = [check_version(topic, check.name) for check in topic.checks[exercise]]
    mistakes = [mistake for mistake in topic.mistakes if mistake.exercise == exercise]
    return digest(checks, mistakes, topic.exercises[exercise].banned, topic.parameters(exercise))


def files_version(topic: Topic) -> str:
    """A quick hash of the topic's graded files as they are, for a cache that may be thrown away freely."""
    own = [topic.text(folder) for folder in ("tests/hidden", "tests/mistakes", "solutions")]
    return digest(own, topic.text("exercises", ".toml"), _shared_sources(topic))


def _shared_sources(topic: Topic) -> list[str]:
    """The reference, and every module of the bank that the checks import, directly or not."""
    found: dict[Path, str] = {}
    pending = [topic.text("tests/hidden")]
    while pending:
        for package, member in _BANK_IMPORT.findall(pending.pop()):
            path = topic.importer.path(package) or topic.importer.path(f"{package}.{member}")
            if path and path not in found:
                found[path] = read_text(path)
                pending.append(found[path])
    return [topic.text("reference"), *found.values()]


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
