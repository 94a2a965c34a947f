"""Running the solution, or a slip of it, on arguments that it was never meant for. Every call ends."""

import ast
import io
import re
import warnings
from contextlib import redirect_stdout
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from mlkata.bank import Topic
from mlkata.bank.mistakes import used_by
from mlkata.judge.slips import REWEIGHTED, ROWS, Slip, slips
from mlkata.portable.attempt import Arguments
from mlkata.portable.scripts import called
from mlkata.portable.values import plain
from mlkata.wire import pack, unpack

# Steps are calls and turns of loops. Counting them, rather than seconds, gives the same name on every machine.
_MOST_STEPS = 3000
_SPARE_STEPS = 100
_MOST_KEPT = 5000
# Where two slips give the same answers, these say less than the other.
_VAGUE = ("term_", "factor_missing", "divisor_missing", "not_weighted")
_CHOICE = re.compile(r"argm(in|ax)|key=")
_STEP = "_mlkata_step"


class _OutOfSteps(Exception):
    pass


class Workbench:
    """One exercise's solution. A class shares its cases, so answers are kept from student to student."""

    def __init__(self, topic: Topic, exercise: str) -> None:
        self._topic = topic
        self._exercise = exercise
        self._steps = 0
        self._functions: dict[Slip | None, FunctionType] = {}
        self._answers: dict[tuple[Slip | None, bytes], tuple[Any, int]] = {}

    @cached_property
    def slips(self) -> list[Slip]:
        parameters = self._topic.parameters(self._exercise)
        # A helper's parameter may share a name with the exercise's and mean something else.
        sources = reversed(self._sources.items())
        found = [slip for name, text in sources for slip in slips(text, parameters if name == self._exercise else ())]
        # A choice among candidates hides by how much their scores were off.
        if any(_CHOICE.search(text) for text in self._sources.values()):
            found = [slip for slip in found if slip.id not in REWEIGHTED]
        return sorted(found, key=lambda slip: (slip.id.startswith(_VAGUE), slip.id != "wrong_sign"))

    def right(self, arguments: Arguments) -> Any:
        """The solution's answer, or None if it takes too long."""
        return self._answer(None, pack(plain(arguments)), _MOST_STEPS)[0]

    def varied(self, original: Arguments, arguments: Arguments, slip: Slip | None = None) -> Any:
        """The answer with other arguments or a slip, or None if it breaks or takes much longer than `original`."""
        packed = pack(plain(original))
        steps = 2 * self._answer(None, packed, _MOST_STEPS)[1] + _SPARE_STEPS
        return self._answer(slip, packed if arguments is original else pack(plain(arguments)), steps, strict=True)[0]

    def _answer(self, slip: Slip | None, packed: bytes, steps: int, *, strict: bool = False) -> tuple[Any, int]:
        key = slip, packed + (b"%d" % steps)
        if key not in self._answers:
            if len(self._answers) >= _MOST_KEPT:
                self._answers.clear()
            self._steps = steps
            # LAPACK prints, or even hangs, when it is given nan.
            errors = np.errstate(all="raise" if strict else "ignore", under="ignore")
            try:
                with errors, warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
                    function, arguments = self._function(slip), unpack(packed)
                    getattr(function, "__globals__", {})[ROWS] = (
                        len(arguments[0]) if getattr(arguments[0], "ndim", 0) else 1
                    )
                    with self._topic.supplies.at_hand():
                        value = plain(called(function, arguments))
            except Exception:  # a slip can break in any way, and then it is not the student's
                value = None
            self._answers[key] = value, steps - self._steps
        return self._answers[key]

    def _step(self) -> bool:
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfSteps
        return True

    def _function(self, slip: Slip | None) -> FunctionType:
        if slip not in self._functions:
            namespace: dict[str, Any] = vars(self._topic.module("solutions")) | {_STEP: self._step, "np": np}
            exec(self._code, namespace)
            if slip:
                exec(slip.source, namespace)
            self._functions[slip] = namespace[self._exercise]
        return self._functions[slip]

    @cached_property
    def _code(self) -> Any:
        return compile("\n".join(self._sources.values()), "<solution>", "exec")

    @cached_property
    def _sources(self) -> dict[str, str]:
        """The functions that the exercise uses, and then itself, each counting its steps."""
        definition = self._topic.definition(self._exercise)
        used = [node for node in used_by(definition, self._topic.solution_tree.body) if node is not definition]
        return {node.name: _counting(node) for node in [*used, definition] if isinstance(node, ast.FunctionDef)}


@lru_cache(maxsize=32)
def workbench(topic: Topic, exercise: str) -> Workbench:
    return Workbench(topic, exercise)


def _counting(function: ast.FunctionDef) -> str:
    tree, step = ast.parse(ast.unparse(function)), ast.Call(ast.Name(_STEP), [], [])
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While):
            node.body.insert(0, ast.Expr(step))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, step)
    return ast.unparse(tree)
