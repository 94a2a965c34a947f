"""The one way to call a student's functions in this process, whether we loaded them or a kernel did."""

import random
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import PurePath
from types import FrameType
from typing import Any

import numpy as np

from .bans import banning, is_relay
from .calling import Printout, Reply, quietly, refuse_input, seed_generators
from .faults import Fault, OutOfTime, fault_of
from .rules import Namespace, allowed_packages_only, allowing, broken_rules
from .scripts import called
from .values import plain

Function = Callable[..., Any]


class Scope:
    """The namespaces that a student's functions live in, by module."""

    uses_randomness = True

    def __init__(
        self, namespaces: dict[str, Namespace], printout: Printout | None = None, allowed: Iterable[str] = ()
    ) -> None:
        """`allowed` are the packages that they may import besides NumPy."""
        self.allowed = tuple(allowed)
        self.namespaces = namespaces
        self.printout = printout or Printout()

    def is_students(self, frame: FrameType) -> bool:
        return any(frame.f_globals is namespace for namespace in self.namespaces.values()) and not is_relay(frame)

    def function(self, topic: str, name: str) -> Function:
        function: Function = self.namespaces[topic][name]
        return function

    @contextmanager
    def calling(self, banned: Iterable[str] = ()) -> Iterator[None]:
        with quietly(self.printout), allowing(self.allowed), self.entered(), banning(banned, self.is_students):
            yield

    def call(self, function: Function, arguments: tuple[Any, ...], number: int) -> Reply:
        """Inside `calling`, on arguments that the function is free to change. `number` seeds the generators."""
        if self.uses_randomness:
            seed_generators(number)
        broken_rules.clear()
        try:
            value = plain(self._called(function, arguments))
            if broken_rules:
                raise broken_rules[0]
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, MemoryError):
                _free_locals(error)
            return Reply(None, self.fault_of(broken_rules[0] if broken_rules else error), self.printout.take())
        return Reply(value, None, self.printout.take())

    def fault_of(self, error: BaseException) -> Fault:
        return fault_of(error, self.is_students)

    def entered(self) -> AbstractContextManager[None]:
        return nullcontext()

    def _called(self, function: Function, arguments: tuple[Any, ...]) -> Any:
        return called(function, arguments)


class Kernel(Scope):
    """A notebook's live namespace, under the grader's rules. It is left as it was found."""

    def __init__(
        self,
        topic: str,
        namespace: Namespace,
        call_seconds: float,
        given: dict[str, Function] | None = None,
        allowed: Iterable[str] = (),
    ) -> None:
        """`given` holds functions that the namespace may not have under their exercise's name."""
        super().__init__({topic: namespace}, allowed=allowed)
        self.shell = namespace.get("get_ipython", lambda: None)()
        self._namespace = namespace
        self._seconds = call_seconds
        self._given = given or {}

    def function(self, topic: str, name: str) -> Function:
        return self._given.get(name) or super().function(topic, name)

    def _called(self, function: Function, arguments: tuple[Any, ...]) -> Any:
        return _time_limited(called, self._seconds)(function, arguments)

    def fault_of(self, error: BaseException) -> Fault:
        fault = super().fault_of(error)
        return replace(fault, lines=[replace(line, place=self._place(line.place)) for line in fault.lines])

    def _place(self, file: str) -> str:
        """A kernel calls a cell by the name of a temporary file, where the learner sees In[7]."""
        label = getattr(self.shell.compile, "format_code_name", lambda file: None)(file) if self.shell else None
        return f"cell {label[1]}" if label else PurePath(file).name

    @contextmanager
    def entered(self) -> Iterator[None]:
        # In a kernel, `exit()` would end the session and `input()` would wait for ever.
        stand_ins = {"input": refuse_input, "exit": sys.exit, "quit": sys.exit}
        hidden = {name: self._namespace[name] for name in stand_ins if name in self._namespace}
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            with allowed_packages_only(self._namespace):
                self._namespace.update(stand_ins)
                yield
        finally:
            for name in stand_ins:
                self._namespace.pop(name, None)
            self._namespace.update(hidden)
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def _time_limited(function: Function, seconds: float) -> Function:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return function

    def interrupt(*details: object) -> None:
        raise OutOfTime(seconds)

    def limited(*arguments: Any) -> Any:
        before = signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            return function(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, before)

    return limited


def _free_locals(error: BaseException) -> None:
    """Describing the error needs some memory, and the frames in its traceback hold all of it."""
    entry = error.__traceback__
    while entry:
        if entry.tb_frame is not sys._getframe(1):
            entry.tb_frame.clear()
        entry = entry.tb_next
