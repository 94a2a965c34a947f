"""One check tried on one case, and the Failure that describes it."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from .calling import Reply
from .expect import Mismatch
from .faults import Fault
from .result import Call, Failure
from .scripts import call_code, shown_arguments
from .values import show

_SHOWN_CALLS = 3

Arguments = tuple[Any, ...]
Ask = Callable[[Arguments], Reply]


class Attempt(NamedTuple):
    calls: list[tuple[Arguments, Reply]]
    problem: Mismatch | Fault | None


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
        return Attempt(calls, mismatch.with_traceback(None))
    return Attempt(calls, None)


def failure_of(failed: Attempt, exercise: str, parameters: Sequence[str]) -> Failure:
    problem = failed.problem
    fault = problem if isinstance(problem, Fault) else Fault("wrong", str(problem))
    calls = [
        Call(
            arguments=shown_arguments(exercise, parameters, arguments),
            code=call_code(exercise, arguments),
            returned=None if reply.fault else show(reply.value),
            printed=reply.printed,
        )
        for arguments, reply in failed.calls[-1 if fault is problem else -_SHOWN_CALLS :]
    ]
    return Failure(fault.cause, fault.message, fault.summary, calls, fault.lines)
