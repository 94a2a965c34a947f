"""Running one of a student's functions on a batch of calls."""

import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FunctionType
from typing import Any

from mlkata.portable.bans import diverted
from mlkata.portable.faults import FINAL, Fault
from mlkata.portable.scope import Scope
from mlkata.portable.scripts import SCRIPT, constructor
from mlkata.portable.values import MAX_ENTRIES, plain
from mlkata.wire import MAX_REPLY_BYTES, Returned, Run, pack, unpack

# Changing an argument is only worth a note, so a sample of the calls is enough to look at.
_WATCH_ARGUMENTS_EVERY = 16

# A script with no steps asks a stand-in for its class's methods. A function has None.
WHICH_METHODS = pack((SCRIPT,))

# Answers a call of a replaced function, given its name as topic.name and its packed arguments.
StandIn = Callable[[str, bytes], Returned]


def run(
    scope: Scope, request: Run, stand_in: StandIn, before_call: Callable[[], object] = lambda: None
) -> Iterator[Returned]:
    """A reply for each call, stopping after a final fault."""
    function = scope.function(request.topic, request.function)
    with scope.calling(request.banned), _replacing(scope, request, stand_in):
        for number, packed in enumerate(request.calls, request.first):
            arguments = unpack(packed)
            before_call()
            started = time.process_time()
            value, fault, printed = scope.call(function, arguments, number)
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


@contextmanager
def _replacing(scope: Scope, request: Run, stand_in: StandIn) -> Iterator[None]:
    """Swap each replaced function for a call to the judge, under every name and inside whatever holds it."""
    before = [(namespace, namespace.copy()) for namespace in scope.namespaces.values()] if request.replaced else []
    own = scope.namespaces[request.topic].get(request.function)
    with ExitStack() as diversions:
        for qualified, parameters in request.replaced.items():
            topic, _, name = qualified.partition(".")
            original = scope.namespaces.get(topic, {}).get(name)
            relay = _relay(qualified, _parameters(original) or parameters, stand_in)
            if not isinstance(original, FunctionType) and (methods := unpack(stand_in(qualified, WHICH_METHODS).value)):
                relay = constructor(relay, methods)
            if callable(original) and original is not own:
                for namespace, _ in before:
                    namespace.update({alias: relay for alias, value in namespace.items() if value is original})
                inner = inspect.unwrap(original)
                if isinstance(inner, FunctionType) and inner.__name__ == name and not inner.__closure__:
                    diversions.enter_context(diverted(inner, relay))
            scope.namespaces.get(topic, {})[name] = relay
        try:
            yield
        finally:
            for namespace, saved in before:
                namespace.clear()
                namespace.update(saved)


def _parameters(function: Any) -> list[str]:
    """The student's own names for them, unless a decorator hides those."""
    with suppress(TypeError, ValueError):
        parameters = inspect.signature(function).parameters.values()
        return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return []


def _relay(qualified: str, parameters: list[str], stand_in: StandIn) -> Callable[..., Any]:
    def relay(*arguments: Any, **named: Any) -> Any:
        arguments += tuple(named.pop(name) for name in parameters[len(arguments) :] if name in named)
        if named:
            raise TypeError(f"{qualified} takes no argument called {next(iter(named))}")
        reply = stand_in(qualified, pack(plain(arguments)))
        if reply.fault:
            raise ValueError(f"a correct {qualified} cannot take the arguments that it was given")
        return unpack(reply.value)

    return relay
