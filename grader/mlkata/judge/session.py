"""One submission in a worker, which is replaced whenever the student's code ends it."""

import os
import re
import signal
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import msgspec

from mlkata import wire
from mlkata.judge.launcher import Launcher, Process, WorkerLost
from mlkata.judge.runners import no_stand_in
from mlkata.portable.faults import FINAL, LONGEST_LINE, SHOWN_LINES, Fault, too_slow
from mlkata.portable.result import Line
from mlkata.portable.values import printable
from mlkata.submission import Outline, Reading
from mlkata.wire import Limits, Loaded, Reach, Returned, Run
from mlkata.worker.running import StandIn
from mlkata.worker.serve import FLOOD_MARK

_MOST_FATAL_STATEMENTS = 12
# A worker reports its own CPU time and could lie, so a submission also has this multiple of it by the wall.
_WALL_ALLOWANCE = 3
_FRAME = re.compile(r'^  File "(.+)", line (\d+) in ', re.MULTILINE)
_OUT_OF_CPU = -getattr(signal, "SIGPROF", 27)
_KILLED = -getattr(signal, "SIGKILL", 9)


class _Died(Exception):
    """The worker has gone."""


class _Tampered(_Died):
    """The worker has said something that no honest worker would."""


@dataclass
class _Allowance:
    """What is left of one submission's time, over all of its readings."""

    seconds: float
    end_of_wall_time: float


class Session:
    def __init__(
        self,
        launcher: Launcher,
        outline: Outline,
        limits: Limits | None = None,
        reading: Reading | None = None,
        allowance: _Allowance | None = None,
    ) -> None:
        self.outline = outline
        self._plan = outline.plan(reading)
        self._launcher = launcher.allowing(outline.supplies.packages)
        self._limits = limits = limits or Limits()
        self._skipped: list[tuple[str, int]] = []
        seconds = limits.submission_seconds
        self._left = allowance or _Allowance(seconds, time.monotonic() + _WALL_ALLOWANCE * seconds)
        self._exercise_seconds_left = limits.exercise_seconds
        self._process: Process | None = None
        # Only the first load counts: it is the one that cannot have seen a hidden input.
        self.loaded = self._load()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process:
            self._end()

    def sibling(self, outline: Outline, reading: Reading | None = None) -> "Session":
        # The student chooses the arguments, so the bank's code needs a worker's limits too.
        return Session(self._launcher, outline, self._limits, reading, self._left if outline is self.outline else None)

    def begin_exercise(self) -> None:
        self._exercise_seconds_left = self._limits.exercise_seconds

    def reach(self, request: Reach) -> list[str]:
        if self._left.seconds < 0:
            return []
        try:
            self._send(request)
            reply = self._receive()
            if not isinstance(reply, wire.Reached):
                raise _Tampered
        except _Died:
            self.close()
            return []
        return [name for name in request.candidates if name in reply.functions]

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        replies: list[Returned] = []
        for is_last_try in (False, True):
            try:
                self._collect(request, stand_in or no_stand_in, replies)
                break
            except _Died as death:
                fault, is_certain = self._cause_of(death)
                # A busy machine can look like a sleeper, and a kill from outside like a crash.
                if is_certain or is_last_try:
                    if fault is None:
                        raise WorkerLost("a worker was killed from outside twice") from None
                    replies.append(Returned(b"", fault))
                    break
        if replies and replies[-1].fault and replies[-1].fault.cause in FINAL:
            self.close()
        for reply in replies:
            reply.fault = reply.fault and self._with_source(reply.fault)
        return replies

    def _collect(self, request: Run, stand_in: StandIn, replies: list[Returned]) -> None:
        if fault := self._overdue():
            replies.append(Returned(b"", fault))
            return
        done = len(replies)
        self._send(msgspec.structs.replace(request, calls=request.calls[done:], first=request.first + done))
        while len(replies) < len(request.calls):
            message = self._receive()
            if isinstance(message, wire.Asking):
                answer = stand_in(message.function, message.arguments)
                self._send(answer)
                self._spend(answer.seconds)
                if not self._overdue():
                    continue
            elif isinstance(message, Returned):
                self._spend(message.seconds)
            else:
                raise _Tampered
            if fault := self._overdue():
                message = Returned(b"", fault)
            assert isinstance(message, Returned)
            replies.append(message)
            if message.fault and message.fault.cause in FINAL:
                return

    def _spend(self, seconds: float) -> None:
        if seconds > 0:
            self._left.seconds -= seconds
            self._exercise_seconds_left -= seconds

    @cached_property
    def _listings(self) -> dict[str, list[str]]:
        return self._plan.listings()

    def _with_source(self, fault: Fault) -> Fault:
        """Fill in the text of a fault's lines from the submission itself. A worker's word for it is not taken."""
        lines = [
            Line(line.place, line.number, printable(source[line.number - 1].strip()[:LONGEST_LINE]))
            for line in fault.lines[-SHOWN_LINES:]
            if 0 < line.number <= len(source := self._listings.get(line.place, []))
        ]
        return replace(fault, message=printable(fault.message[:1000]), lines=lines)

    def _require_wall_time(self) -> None:
        # A busy machine could be the cause, so this is no verdict.
        if time.monotonic() > self._left.end_of_wall_time:
            raise WorkerLost("the submission's time by the clock ran out before its CPU time did")

    def _overdue(self) -> Fault | None:
        if self._exercise_seconds_left < 0:
            seconds = self._limits.exercise_seconds
            return Fault("timeout", f"your function is too slow: its calls took over {seconds:g} s in all")
        if self._left.seconds < 0:
            seconds = self._limits.submission_seconds
            return Fault("timeout", f"the whole submission used up its {seconds:g} s before this was finished")
        self._require_wall_time()
        return None

    def _load(self) -> Loaded:
        unexplained = 0
        while len(self._skipped) <= _MOST_FATAL_STATEMENTS and unexplained < 2:
            self._process = self._launcher.start(self._limits.memory_megabytes)
            self._process.spare_cpu_seconds = self._limits.statement_seconds + self._limits.call_seconds
            started = None
            try:
                self._send(wire.Load(self._plan, self._skipped, self._limits))
                while isinstance(message := self._receive(), wire.Starting):
                    started = (message.place, message.line)
                    self._require_wall_time()
                if not isinstance(message, Loaded):
                    raise _Tampered
            except _Died as death:
                fault, _ = self._cause_of(death)
            else:
                notes = [f"{place}, line {line} was left out: it hung or crashed" for place, line in self._skipped]
                self._process.spare_cpu_seconds = self._limits.call_seconds
                broken = {
                    module: {name: self._with_source(fault) for name, fault in own.items()}
                    for module, own in message.broken.items()
                }
                return Loaded(message.written, broken, notes + message.notes)
            if started and fault:
                self._skipped.append(started)
            else:
                unexplained += 1
        raise WorkerLost("the code kept ending its worker while it was being loaded")

    def _send(self, message: wire.Message) -> None:
        if not self._process:
            self._load()
        assert self._process
        if isinstance(message, Run):
            self._process.last_words.seek(0)
            self._process.last_words.truncate()
        self._process.deadline = time.monotonic() + self._limits.waiting_seconds
        try:
            wire.send(self._process.requests, message)
        except OSError as error:
            raise _Died from error
        finally:
            self._process.deadline = float("inf")

    def _receive(self) -> wire.Message:
        process = self._process
        assert process
        process.deadline = time.monotonic() + self._limits.waiting_seconds
        try:
            message: wire.Message = wire.receive(process.replies, wire.from_worker, wire.MAX_REPLY_BYTES)
        except EOFError as error:
            raise _Tampered if isinstance(error, wire.Garbled) else _Died from error
        finally:
            process.deadline = float("inf")
        return message

    def _end(self) -> int:
        assert self._process
        process, self._process = self._process, None
        return self._launcher.end(process)

    def _cause_of(self, death: _Died) -> tuple[Fault | None, bool]:
        """Why the worker died, or None if it was killed from outside; and whether a retry would be futile."""
        process = self._process
        assert process
        stack = _last_words(process)
        code = self._end()
        places = self._listings
        frames = _FRAME.findall(stack.rpartition("most recent call first")[2])
        lines = [Line(place, int(number)) for place, number in frames if place in places][SHOWN_LINES - 1 :: -1]
        if code == _OUT_OF_CPU:
            self._spend(self._limits.call_seconds)
            message = too_slow(self._limits.call_seconds, is_printing=FLOOD_MARK in stack)
            return Fault("timeout", message, lines), True
        if process.kept_waiting:
            seconds = self._limits.waiting_seconds
            return Fault(
                "timeout", f"one call gave no answer in {seconds:g} s. Is it sleeping or waiting?", lines
            ), False
        if isinstance(death, _Tampered):
            return Fault("crash", "your code interfered with the grader's connection to it"), False
        if code == _KILLED:
            return None, False
        return Fault("crash", f"your code ended the Python process {_described(code)}", lines), False


def _last_words(process: Process) -> str:
    size = process.last_words.seek(0, os.SEEK_END)
    process.last_words.seek(max(0, size - 2**16))
    return process.last_words.read().decode("ascii", "replace")


def _described(code: int) -> str:
    with suppress(ValueError):
        if code < 0:
            return f"with a crash ({signal.strsignal(-code)})"
    return f"with exit code {code}"
