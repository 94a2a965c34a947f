"""What passes between the judge and a worker: MessagePack frames of plain data, never pickles."""

import struct
from typing import IO, Any, Literal

import msgspec
import numpy as np
from msgspec.msgpack import Decoder, Encoder, Ext

from mlkata.portable.faults import Fault
from mlkata.portable.values import MAX_ENTRIES, entries_in

MAX_REPLY_BYTES = 2**21

_DTYPES = [np.dtype(np.float64), np.dtype(np.int64), np.dtype(bool)]
_CODES = {dtype: code for code, dtype in enumerate(_DTYPES)}
_TUPLE = len(_DTYPES)
# The number of axes, then their lengths.
_SHAPES = [struct.Struct(f"<B{axes}I") for axes in range(9)]
_LENGTH = struct.Struct("<I")

# What decoding raises on bytes that `pack` and `send` did not write.
UNDECODABLE = (msgspec.DecodeError, struct.error, ValueError, TypeError, IndexError, RecursionError)

_encoder = Encoder()


def pack(value: Any) -> bytes:
    """Encode a plain value, keeping arrays and tuples as they are."""
    return _encoder.encode(_packable(value))


def _packable(value: Any) -> Any:
    kind = type(value)
    if kind is float or kind is int:
        return value
    if kind is np.ndarray:
        return Ext(_CODES[value.dtype], _SHAPES[value.ndim].pack(value.ndim, *value.shape) + value.tobytes())
    if kind is tuple:
        return Ext(_TUPLE, _encoder.encode([_packable(item) for item in value]))
    if kind is list:
        return [_packable(item) for item in value]
    if kind is dict:
        return {key: _packable(item) for key, item in value.items()}
    return value


def _unpacked(code: int, data: memoryview) -> Any:
    if code == _TUPLE:
        return tuple(unpack(data))
    header = _SHAPES[data[0]]
    array = np.ndarray(header.unpack_from(data)[1:], _DTYPES[code], data, header.size)
    if not array.size and entries_in(array) > MAX_ENTRIES:
        raise ValueError("an empty array with a huge axis")
    return array.copy()


unpack = Decoder(ext_hook=_unpacked).decode


class Step(msgspec.Struct, frozen=True, array_like=True):
    """A top-level statement for a worker to run. `place` is how feedback refers to its cell or file."""

    place: str
    line: int
    text: str
    binds: list[str]
    # Running a "definition" or "stub" evaluates nothing. No answer needs a "demo", so it gets little time.
    role: Literal["definition", "stub", "needed", "demo"]
    # Those of `binds` that must stay functions, whatever it assigns.
    keeps: list[str] = []
    # Why it cannot be run at all.
    fault: Fault | None = None


class Plan(msgspec.Struct, frozen=True):
    """One reading of a submission."""

    # By the name that imports them.
    modules: dict[str, list[Step]]
    packages: list[str]
    topics: list[str]
    # For its working folder: the topics' data, and handed-in files that the code names.
    files: dict[str, bytes]
    # The installed packages that it may import besides NumPy.
    allowed: tuple[str, ...] = ()

    def listings(self) -> dict[str, list[str]]:
        """Each place's lines as they are run, blank where no statement stands."""
        found: dict[str, list[str]] = {}
        for step in (step for steps in self.modules.values() for step in steps):
            lines, own = found.setdefault(step.place, []), [f"{line}\n" for line in step.text.split("\n")]
            lines += ["\n"] * (step.line - 1 - len(lines))
            lines[step.line - 1 : step.line - 1 + len(own)] = own
        return found


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds are CPU time, except that `waiting_seconds` catches code that sleeps."""

    call_seconds: float = 4.0
    exercise_seconds: float = 120.0
    submission_seconds: float = 600.0
    waiting_seconds: float = 10.0
    memory_megabytes: int = 512
    # For each top-level statement that an answer needs, such as one that fills a table.
    statement_seconds: float = 30.0


class Message(msgspec.Struct, array_like=True, tag=True):
    pass


class Load(Message):
    """Run a plan, without the top-level statements that ended an earlier worker."""

    plan: Plan
    skipped: list[tuple[str, int]]
    limits: Limits


class Run(Message):
    """Call one function on each packed tuple of arguments. Calls are numbered from `first`."""

    topic: str
    function: str
    banned: list[str]
    calls: list[bytes]
    first: int = 0
    # Functions, as topic.name, whose calls go back to the judge, with the names of their parameters.
    replaced: dict[str, list[str]] = {}


class Reach(Message):
    """Which of `candidates`, given as topic.name, might this function call?"""

    topic: str
    function: str
    candidates: list[str]


class Starting(Message):
    """The worker is about to run a top-level statement that may never end."""

    place: str
    line: int


class Loaded(Message):
    # For each module, the functions that are more than a stub.
    written: dict[str, list[str]]
    # For each module, the names whose definition failed.
    broken: dict[str, dict[str, Fault]]
    notes: list[str]


class Returned(Message):
    value: bytes
    fault: Fault | None = None
    printed: str = ""
    changed_arguments: bool = False
    seconds: float = 0.0


class Reached(Message):
    functions: list[str]


class Asking(Message):
    """A call of a replaced function. The judge answers with a Returned."""

    function: str
    arguments: bytes


from_judge = Decoder(Load | Run | Reach | Returned)
from_worker = Decoder(Starting | Loaded | Returned | Reached | Asking)


def send(stream: IO[bytes], message: Message) -> None:
    body = _encoder.encode(message)
    stream.write(_LENGTH.pack(len(body)) + body)
    stream.flush()


class Garbled(EOFError):
    """The other side sent something that is not a message."""


def receive(stream: IO[bytes], decoder: Decoder[Any], limit: int = 2**32) -> Any:
    """The next message. Raises EOFError if the other side has gone."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        raise EOFError
    (length,) = _LENGTH.unpack(header)
    if length > limit:
        raise Garbled
    body = stream.read(length)
    if len(body) < length:
        raise EOFError
    try:
        return decoder.decode(body)
    except UNDECODABLE as error:
        raise Garbled from error
