"""Recorded cases: drawn once, then replayed for every student, regrade and appeal."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from mlkata.authoring.dice import Inputs
from mlkata.errors import BankError
from mlkata.portable.diagnosis import Failures
from mlkata.portable.result import NamedMistake
from mlkata.wire import pack, unpack

FORMAT = 1


class Case(msgspec.Struct, dict=True, array_like=True):
    packed_inputs: bytes
    # The packed arguments of the student calls that depend on no answer, so they can be sent ahead.
    calls: list[bytes]
    # The reference's calls, as (function, packed arguments, packed value).
    reference_calls: list[tuple[str, bytes, bytes]] = []

    @cached_property
    def inputs(self) -> Inputs:
        inputs: Inputs = _read_only(unpack(self.packed_inputs))
        return inputs

    @cached_property
    def reference_values(self) -> dict[tuple[str, bytes], Any]:
        return {(name, arguments): _read_only(unpack(value)) for name, arguments, value in self.reference_calls}

    def remember(self, name: str, arguments: bytes, value: Any) -> None:
        self.reference_values[name, arguments] = _read_only(value)
        self.reference_calls.append((name, arguments, pack(value)))


class RecordedCheck(msgspec.Struct):
    name: str
    # A hash of the code that the cases came from.
    version: str
    cases: list[Case]


class RecordedMistake(msgspec.Struct, dict=True):
    named: NamedMistake
    # Its packed outcomes on each case that it fails. Cases are numbered through the exercise's checks.
    packed_failures: dict[int, bytes]

    @cached_property
    def failures(self) -> Failures:
        return {case: unpack(outcomes) for case, outcomes in self.packed_failures.items()}


class RecordedExercise(msgspec.Struct):
    name: str
    # A hash of everything in the bank that can change this exercise's verdict.
    version: str
    checks: list[RecordedCheck]
    mistakes: list[RecordedMistake]


class Recording(msgspec.Struct):
    topic: str
    seed: int
    exercises: dict[str, RecordedExercise]
    format: int = FORMAT

    def only(self, exercises: Iterable[str]) -> "Recording":
        return Recording(self.topic, self.seed, {name: self.exercises[name] for name in exercises})

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def decode(cls, data: bytes) -> "Recording":
        try:
            recording = msgspec.msgpack.decode(data, type=cls)
        except msgspec.DecodeError as error:
            raise BankError(f"The recorded cases are damaged ({error}).") from error
        if recording.format > FORMAT:
            raise BankError("The cases were recorded by a later version of mlkata. Upgrade it.")
        return recording


def _read_only(value: Any) -> Any:
    """Cases are decoded once and shared by all students, so a check must not be able to change them."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _read_only(part)
    return value
