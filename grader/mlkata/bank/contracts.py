"""What a topic's contract adds to it: checks, the end of each stub's docstring, and if need be the manifest."""

import ast
import re
import textwrap
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from mlkata.authoring.checks import Check
from mlkata.authoring.contract import Contract
from mlkata.authoring.derived import Deriver
from mlkata.authoring.dice import Problems, Rejected
from mlkata.bank.manifest import Exercise, Manifest
from mlkata.errors import BankError
from mlkata.portable.values import as_code, plain, show

if TYPE_CHECKING:
    from mlkata.bank.topic import Topic

_POINTS = 2
_POSITION = 100
_EXAMPLES_TRIED = 20
_WIDTH = 116
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")


def declares_contract(source: str) -> bool:
    """Without importing it, which takes much longer."""
    return "Contract(" in source


def manifest_of(name: str, solution: ast.Module) -> Manifest:
    """For a topic that has none: every public function with a docstring is an exercise."""
    exercises = [
        Exercise(node.name, _POINTS, "medium")
        for node in solution.body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_") and ast.get_docstring(node)
        if not any(".assumes(" in ast.unparse(decorator) for decorator in node.decorator_list)
    ]
    if not exercises:
        raise BankError(f"solutions/{name}.py has no exercise. Give a function a docstring.")
    title = (ast.get_docstring(solution) or name).partition("\n")[0].partition(":")[0].rstrip(".")
    return Manifest(title, _POSITION, exercises)


def derivers(topic: "Topic") -> dict[str, Deriver]:
    """By exercise, for those whose every parameter the contract knows."""
    folders = [folder for folder in ("solutions", "tests/hidden") if declares_contract(topic.text(folder))]
    contracts = [contract for folder in folders for contract in topic.declared(folder, Contract)]
    return {
        name: Deriver(
            name,
            contract.domain(name, topic.parameters(name)),
            lambda: topic.module("solutions"),
            lambda: topic.module("reference"),
            lambda: [topic.importer.module_at(path) for path in topic.variants],
        )
        for contract in contracts[:1]
        for name in topic.exercises
        if name not in topic.classes and topic.parameters(name) and set(topic.parameters(name)) <= contract.kinds.keys()
    }


def closing_of(topic: "Topic", exercise: str) -> str:
    """What follows the task in a stub's docstring: a worked call, and then the domain, accuracy and edges."""
    if not (deriver := topic.derivers.get(exercise)):
        return ""
    sentences, checks = deriver.domain.sentences(), topic.checks[exercise]
    if phrases := [check.phrase for check in checks if check.phrase]:
        sentences.append(f"Ordinary inputs earn 75% of the points. The rest are for edges: {'; '.join(phrases)}.")
    return "\n\n".join(filter(None, [_worked_call(topic, checks[0]), textwrap.fill(" ".join(sentences), _WIDTH)]))


def _worked_call(topic: "Topic", public: Check) -> str:
    """The shortest tiny call among those whose answers say the most."""
    count, rng = len(topic.parameters(public.exercise)), np.random.default_rng(0)
    if public.kind != "public":
        return ""
    cases = list(public.examples[:1])
    for _ in range(_EXAMPLES_TRIED if not cases and isinstance(public.family, Problems) else 0):
        assert isinstance(public.family, Problems)
        with suppress(Rejected):
            cases.append(public.family.thrown(rng, lean=0))
    solve, calls = getattr(topic.module("solutions"), public.exercise), []
    for arguments in (plain(case[:count]) for case in cases if len(case) == count + bool(public.source)):
        call = f">>> {public.exercise}({', '.join(map(as_code, arguments))})"
        calls.append((call, show(plain(solve(*arguments)))))
    telling = [each for each in calls if len(each[0]) <= _WIDTH] or calls
    return "\n".join(
        min(
            telling,
            key=lambda each: (-min(3, len(set(_NUMBER.findall(each[1])))), len(each[0]) + 3 * len(each[1])),
            default=(),
        )
    )
