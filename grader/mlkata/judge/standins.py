"""Answering calls of a student's wrong functions from the reference, which runs apart from them."""

from mlkata.bank import Bank
from mlkata.judge.runners import Runner, no_stand_in, outline_of
from mlkata.portable.scripts import SCRIPT, is_public_script, is_script
from mlkata.wire import UNDECODABLE, Returned, Run, pack, unpack
from mlkata.worker.running import WHICH_METHODS

# A class shares its cases, so its students ask the reference much the same things. By source, function and arguments.
_answered: dict[tuple[str, str, bytes], Returned] = {}
_MOST_KEPT = 20_000
_LARGEST_KEPT_BYTES = 1000


class StandIns:
    def __init__(self, bank: Bank, runner: Runner, allowed: list[str]) -> None:
        self.used: dict[str, None] = {}
        self._bank = bank
        self._runner = runner
        self._sources = {function: bank.topic(function.partition(".")[0]).text("reference") for function in allowed}
        self._references: dict[str, Runner] = {}

    def answer(self, function: str, arguments: bytes) -> Returned:
        if function not in self._sources:
            return no_stand_in(function, arguments)
        if arguments == WHICH_METHODS:
            topic, _, name = function.partition(".")
            return Returned(pack(self._bank.topic(topic).classes.get(name)))
        self.used[function] = None
        if self._runner.outline.supplies.data:  # this student's code could have rewritten what the reference loads
            return self._computed(function, arguments)
        key = self._sources[function], function, arguments
        reply = _answered.get(key) or self._computed(function, arguments)
        if not reply.fault and len(arguments) + len(reply.value) <= _LARGEST_KEPT_BYTES:
            if len(_answered) >= _MOST_KEPT:
                _answered.clear()
            _answered[key] = reply
        return reply

    def _computed(self, function: str, arguments: bytes) -> Returned:
        topic, _, name = function.partition(".")
        if not self._is_fair(topic, name, arguments):
            return no_stand_in(function, arguments)
        if topic not in self._references:
            exercises = self._bank.topic(topic).exercises
            outline = outline_of(topic, self._sources[function], exercises, self._runner.outline.supplies)
            self._references[topic] = self._runner.sibling(outline)
        reply = self._references[topic].run(Run(topic, name, [], [arguments]))[0]
        # A fault would name lines of the reference, so only the fact of it goes back.
        return no_stand_in(function, arguments) if reply.fault else Returned(reply.value, seconds=reply.seconds)

    def _is_fair(self, topic: str, name: str, arguments: bytes) -> bool:
        """A student's worker writes the script, and may use no more of the reference than a check could."""
        if SCRIPT.encode() not in arguments:
            return True
        try:
            call = unpack(arguments)
            return not is_script(call) or (name in self._bank.topic(topic).classes and is_public_script(call))
        except (*UNDECODABLE, LookupError, AttributeError):
            return False

    def close(self) -> None:
        for reference in self._references.values():
            reference.close()
