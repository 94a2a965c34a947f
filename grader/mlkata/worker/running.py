"""Running one function of a loaded program on a batch of calls."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from mlkata.portable.calling import call, quietly, seed_generators
from mlkata.portable.faults import FINAL, Fault
from mlkata.portable.rules import banning
from mlkata.portable.values import MAX_ENTRIES, plain
from mlkata.wire import MAX_REPLY_BYTES, Reach, Returned, Run, pack, unpack
from mlkata.worker.program import Program

# Changing an argument is only worth a note, so a sample of the calls is enough to look at.
_WATCH_ARGUMENTS_EVERY = 16

# Answers a call of a replaced function, given its name as topic.name and its packed arguments.
StandIn = Callable[[str, bytes], Returned]


def run(
    program: Program, request: Run, stand_in: StandIn, before_call: Callable[[], object] = lambda: None
) -> Iterator[Returned]:
    """A reply for each call, stopping after a final fault."""
    function = program.namespace(request.topic)[request.function]
    printout, is_students = program.printout, program.is_students
    with (
        quietly(printout),
        banning(request.banned, is_students),
        _replacing(program, request.replaced, stand_in),
    ):
        for number, packed in enumerate(request.calls, request.first):
            arguments = unpack(packed)
            if program.uses_randomness:
                seed_generators(number)
            before_call()
            started = time.process_time()
            value, fault, printed = call(function, arguments, printout, is_students)
            changed = number % _WATCH_ARGUMENTS_EVERY == 0 and _differs(arguments, packed)
            yield _returned(value, fault, printed, changed, started)
            if fault and fault.cause in FINAL:
                return


def _returned(value: Any, fault: Fault | None, printed: str, changed: bool, started: float) -> Returned:
    try:
        packed = pack(value)
    except IndexError:
        packed, fault = pack(None), Fault("wrong", "your function returned an array with too many axes")
    if len(packed) > MAX_REPLY_BYTES // 2:
        message = f"your function returned far too much data (the limit is about {MAX_ENTRIES:,} numbers)"
        packed, fault = pack(None), Fault("wrong", message)
    return Returned(packed, fault, printed, changed, time.process_time() - started)


def _differs(arguments: tuple[Any, ...], packed: bytes) -> bool:
    try:
        return pack(arguments) != packed
    except (TypeError, KeyError, OverflowError, RecursionError):  # changed into something that is not plain
        return True


def reachable(program: Program, request: Reach) -> list[str]:
    """The candidates whose names appear in the function, or in any of the student's code that it names."""
    names, pending = set(), [request.function]
    namespaces = [vars(module) for module in program.modules.values()]
    found = []
    while pending:
        name = pending.pop()
        if name not in names:
            names.add(name)
            values = [namespace[name] for namespace in namespaces if name in namespace]
            found += values
            pending += [used for value in values for used in _names_used_by(value)]
    return [
        candidate
        for candidate in request.candidates
        if candidate.partition(".")[2] in names or any(value is _function(program, candidate) for value in found)
    ]


def _function(program: Program, qualified: str) -> Any:
    topic, _, name = qualified.partition(".")
    return vars(program.modules[topic]).get(name, qualified) if topic in program.modules else qualified


def _names_used_by(value: Any) -> list[str]:
    if isinstance(value, CodeType):
        return [*value.co_names, *(name for constant in value.co_consts for name in _names_used_by(constant))]
    if isinstance(value, type) and value.__module__.startswith("submission."):
        return [name for member in vars(value).values() for name in _names_used_by(member)]
    return _names_used_by(value.__code__) if isinstance(value, FunctionType) else []


@contextmanager
def _replacing(program: Program, functions: list[str], stand_in: StandIn) -> Iterator[None]:
    """Swap each function for a call to the judge, under every name that the student's modules give it."""
    before = [(vars(module), vars(module).copy()) for module in program.modules.values()] if functions else []
    for qualified in functions:
        topic, _, name = qualified.partition(".")
        original = _function(program, qualified)
        relay = _relay(qualified, original, stand_in)
        for namespace, _ in before:
            namespace.update({alias: relay for alias, value in namespace.items() if value is original})
        program.namespace(topic)[name] = relay
    try:
        yield
    finally:
        for namespace, saved in before:
            namespace.clear()
            namespace.update(saved)


def _relay(qualified: str, original: Any, stand_in: StandIn) -> Callable[..., Any]:
    code = original.__code__ if isinstance(original, FunctionType) else None
    parameters = code.co_varnames[: code.co_argcount] if code else ()

    def relay(*arguments: Any, **named: Any) -> Any:
        arguments += tuple(named.pop(name) for name in parameters[len(arguments) :] if name in named)
        if named:
            raise TypeError(f"{qualified} takes no argument called {next(iter(named))}")
        reply = stand_in(qualified, pack(plain(arguments)))
        if reply.fault:
            raise ValueError(f"a correct {qualified} cannot take the arguments that it was given")
        return unpack(reply.value)

    return relay
