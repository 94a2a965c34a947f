"""What the peers' kernels import: the bank's checks as plain Hypothesis tests of the student's own functions."""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings

from mlkata.authoring.checks import Check
from mlkata.bank import Bank

_bank = cache(Bank.with_builtin)


def run(topic: str, exercise: str, function: Callable[..., Any], shrink: bool) -> None:
    """Try every check, as partial credit needs, and raise AssertionError if any failed."""
    found = _bank().topic(topic)
    student, reference = SimpleNamespace(**{exercise: function}), found.module("reference")
    failed = []
    for check in found.checks[exercise]:
        try:
            # nbgrader gives no points to a cell that writes a warning.
            with np.errstate(all="ignore"):
                _test(check, student, reference, shrink)
        except Exception as error:
            failed.append(f"{check.description} {error}")
    assert not failed, "\n".join(failed)


def _test(check: Check, student: object, reference: object, shrink: bool) -> None:
    def holds(inputs: tuple[Any, ...]) -> None:
        check.function(student, reference, *inputs)

    for example in check.examples:
        holds(example)
    tiny, full = check.strategy(tiny=True), check.strategy(tiny=False)
    if tiny is not None and full is not None:
        options = settings(
            max_examples=check.cases,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
            phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        )
        seed(0)(options(given(tiny | full)(holds)))()
