"""A worker's life: answer the judge's requests until the pipe closes."""

import faulthandler
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from mlkata import wire
from mlkata.portable.calling import Printout
from mlkata.portable.reach import reachable
from mlkata.worker.clock import HAS_TIMERS, TopLevelClock
from mlkata.worker.program import Program
from mlkata.worker.running import run

FLOOD_MARK = "flood of output"


class Server:
    def __init__(self, requests: int, replies: int, last_words: int) -> None:
        self._requests = os.fdopen(requests, "rb")
        self._replies = os.fdopen(replies, "wb")
        self._last_words = last_words

    def serve(self) -> NoReturn:
        leave = os._exit
        # An exception keeps the student's line, which a real exit would lose.
        os._exit = sys.exit  # type: ignore[assignment]
        try:
            self._answer_requests()
        finally:
            leave(0)

    def _answer_requests(self) -> None:
        load = self._receive()
        assert isinstance(load, wire.Load)
        self._limits = load.limits
        printout = Printout(on_flood=lambda: os.write(self._last_words, f"{FLOOD_MARK}\n".encode()))
        for name, data in load.plan.files.items():
            with suppress(OSError):  # the code that wants it will say so
                Path(name).write_bytes(data)
        program = Program(load.plan, printout, load.skipped)
        clock = TopLevelClock(load.limits, lambda step: self._send(wire.Starting(step.place, step.line)))
        self._send(program.load(clock.guard))
        while True:
            request = self._receive()
            self._start_call_clock()
            if isinstance(request, wire.Reach):
                self._send(wire.Reached(reachable(program, request.function, request.candidates)))
                continue
            assert isinstance(request, wire.Run)
            for reply in run(program, request, self._ask_judge, self._start_call_clock):
                self._send(reply)

    def _receive(self) -> wire.Message:
        message: wire.Message = wire.receive(self._requests, wire.from_judge)
        return message

    def _send(self, message: wire.Message) -> None:
        wire.send(self._replies, message)

    def _ask_judge(self, function: str, arguments: bytes) -> wire.Returned:
        self._send(wire.Asking(function, arguments))
        reply = self._receive()
        assert isinstance(reply, wire.Returned)
        return reply

    def _start_call_clock(self) -> None:
        """Out of time, the first timer writes down the stack and the second ends the process.

        Neither runs any Python code, so a bare `except` or a loop inside NumPy cannot hold them up.
        """
        seconds = self._limits.call_seconds
        if HAS_TIMERS:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds / 4, seconds / 4)
            signal.setitimer(signal.ITIMER_PROF, seconds)
        else:
            faulthandler.dump_traceback_later(2 * seconds, file=self._last_words)
