"""A worker's life: answer the judge's requests until the pipe closes."""

import faulthandler
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from mlkata import wire
from mlkata.portable.calling import Printout
from mlkata.worker.program import Program
from mlkata.worker.running import reachable, run

FLOOD_MARK = "flood of output"
_SLOW_DEMO_SECONDS = 1.0
_DEMO_SECONDS_AFTER_THAT = 0.1
_HAS_TIMERS = hasattr(signal, "setitimer")


class Server:
    def __init__(self, requests: int, replies: int, last_words: int) -> None:
        self._requests = os.fdopen(requests, "rb")
        self._replies = os.fdopen(replies, "wb")
        self._last_words = last_words
        self._demo_seconds = _SLOW_DEMO_SECONDS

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
        program = Program(load.modules, printout, load.skipped, self._top_level)
        self._send(program.load(load.topics))
        while True:
            request = self._receive()
            self._start_call_clock()
            if isinstance(request, wire.Reach):
                self._send(wire.Reached(reachable(program, request)))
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
        if _HAS_TIMERS:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds / 4, seconds / 4)
            signal.setitimer(signal.ITIMER_PROF, seconds)
        else:
            faulthandler.dump_traceback_later(2 * seconds, file=self._last_words)

    @contextmanager
    def _top_level(self, place: str, line: int) -> Iterator[None]:
        """Interrupt a slow demo. If that fails, the judge knows which statement to leave out next time."""
        self._send(wire.Starting(place, line))
        if not _HAS_TIMERS:
            yield
            return
        out_of_cpu = time.process_time() + self._demo_seconds
        # A statement that is waiting for its turn on a busy machine has not been slow, so this is generous.
        out_of_patience = time.monotonic() + self._demo_seconds * self._limits.waiting_seconds / 2

        def interrupt(*details: object) -> None:
            if time.process_time() > out_of_cpu or time.monotonic() > out_of_patience:
                self._demo_seconds = _DEMO_SECONDS_AFTER_THAT
                raise TimeoutError("top-level code took too long")

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, _DEMO_SECONDS_AFTER_THAT, _DEMO_SECONDS_AFTER_THAT)
        signal.setitimer(signal.ITIMER_PROF, _SLOW_DEMO_SECONDS + self._limits.call_seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_PROF, 0)
