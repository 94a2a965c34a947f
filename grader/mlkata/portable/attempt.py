"""One check tried on one case, and the Failure that describes it."""

import re
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from .calling import Reply
from .expect import Mismatch
from .faults import Fault
from .result import Call, Failure
from .scripts import call_code, shown_arguments
from .trees import compared, drawn, is_tree
from .values import show

_SHOWN_CALLS = 3

Arguments = tuple[Any, ...]
Ask = Callable[[Arguments], Reply]


class Attempt(NamedTuple):
    calls: list[tuple[Arguments, Reply]]
    problem: Mismatch | Fault | None
    # For a wrong tree: the reference's, if the check asks for it.
    expected: Any = None


class _Faulted(Exception):
    """Leaves the check once the student's function has given no value."""


def attempt(check: Callable[..., None], exercise: str, inputs: Arguments, ask: Ask, reference: Any) -> Attempt:
    """Run a check, with `ask` answering for the student. Any other exception is the check's own fault."""
    calls: list[tuple[Arguments, Reply]] = []

    def function(*arguments: Any) -> Any:
        reply = ask(arguments)
        calls.append((arguments, reply))
        if reply.fault:
            raise _Faulted
        return reply.value

    try:
        check(SimpleNamespace(**{exercise: function}), reference, *inputs)
    except _Faulted:
        return Attempt(calls, calls[-1][1].fault)
    except Mismatch as mismatch:
        expected = reference.recorded(exercise, calls[-1][0]) if calls and is_tree(calls[-1][1].value) else None
        return Attempt(calls, mismatch.with_traceback(None), expected)
    return Attempt(calls, None)


def failure_of(failed: Attempt, exercise: str, parameters: Sequence[str], parts: Sequence[str] = ()) -> Failure:
    problem = failed.problem
    fault = problem if isinstance(problem, Fault) else Fault("wrong", _by_name(str(problem), parts))
    calls = [
        Call(
            arguments=shown_arguments(exercise, parameters, arguments, _shown),
            code=call_code(exercise, arguments),
            returned=None if reply.fault else _shown(reply.value),
            printed=reply.printed,
        )
        for arguments, reply in failed.calls[-1 if fault is problem else -_SHOWN_CALLS :]
    ]
    returned: Any = failed.calls[-1][1].value if failed.calls else None
    trees = compared(returned, failed.expected, fault.message) if is_tree(returned) else []
    return Failure(fault.cause, fault.message, fault.summary, calls, fault.lines, trees=trees)


def _shown(value: Any) -> str:
    return drawn(value) if is_tree(value) else show(value)


def _by_name(message: str, parts: Sequence[str]) -> str:
    """Recorded mistakes know a part by its number, so only what is shown can use its name."""
    for index, name in enumerate(parts):
        message = re.sub(rf"\bpart {index} of your answer", name, message)
    return re.sub(r"\bpart (\d+) of", r"item [\1] of", message)
