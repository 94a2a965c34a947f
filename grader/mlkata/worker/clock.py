"""Time limits on top-level statements. Each has its own, in CPU time, so neither others nor a busy machine matter."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mlkata.wire import Limits, Step

HAS_TIMERS = hasattr(signal, "setitimer")
_DEMO_SECONDS = 0.25
_TICK = 0.05
# A process that waits for its turn sees no tick until it runs, and then uses more CPU than this before the next.
_ASLEEP = 0.0003


@dataclass
class _Running:
    step: Step
    seconds: float
    sleep_left: float
    used: float = 0.0


class TopLevelClock:
    def __init__(self, limits: Limits, announce: Callable[[Step], None]) -> None:
        """`announce` tells the judge which statement to leave out next time, should this one end the worker."""
        self._limits = limits
        self._announce = announce
        # An import runs another module's statements, and its own clock stands still meanwhile.
        self._stack: list[_Running] = []
        self._last = 0.0

    @contextmanager
    def guard(self, step: Step) -> Iterator[None]:
        if step.role == "needed":
            self._stack.append(_Running(step, self._limits.statement_seconds, self._limits.waiting_seconds / 2))
        else:
            self._stack.append(_Running(step, _DEMO_SECONDS, _DEMO_SECONDS))
        self._resume()
        try:
            yield
        finally:
            _set_timers(0, 0)
            self._stack.pop()
            if self._stack:
                self._resume()

    def _resume(self) -> None:
        running = self._stack[-1]
        self._announce(running.step)
        self._last = time.process_time()
        if HAS_TIMERS:
            signal.signal(signal.SIGALRM, self._tick)
        _set_timers(_TICK, running.seconds + self._limits.call_seconds)

    def _tick(self, *details: object) -> None:
        if not self._stack:
            return
        running, now = self._stack[-1], time.process_time()
        spent, self._last = now - self._last, now
        running.used += spent
        running.sleep_left -= _TICK * (spent < _ASLEEP)
        if running.used > running.seconds:
            raise TimeoutError(f"this top-level statement ran for over {running.seconds:g} s")
        if running.sleep_left < 0:
            raise TimeoutError("this top-level statement kept sleeping or waiting")


def _set_timers(tick: float, fatal: float) -> None:
    """The second ends the process, for code that swallows the interruption or never leaves NumPy."""
    if HAS_TIMERS:
        signal.setitimer(signal.ITIMER_REAL, tick, tick)
        signal.setitimer(signal.ITIMER_PROF, fatal)
