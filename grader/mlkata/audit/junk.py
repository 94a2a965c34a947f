"""Sharp against junk: lazy answers earn nothing, malformed ones break no check, and every check can fail."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlkata.audit.findings import Findings
from mlkata.bank import Bank, Topic
from mlkata.errors import BankError
from mlkata.judge import InProcess, Recording, judge
from mlkata.judge.runners import outline_of
from mlkata.portable.evidence import GENERAL
from mlkata.portable.result import ExerciseResult
from mlkata.portable.values import plain
from mlkata.wire import Returned, Run, pack, unpack
from mlkata.worker.running import StandIn

_LAST_ARGUMENTS = "returning the last arguments"

# Makes an answer from a call's arguments and the right answer.
Doctor = Callable[[tuple[Any, ...], Any], Any]


class _Doctored(InProcess):
    """The solution, with every answer passed through `doctor`."""

    def __init__(self, topic: Topic) -> None:
        super().__init__(outline_of(topic.name, topic.solution, supplies=topic.supplies))
        self.doctor: Doctor = lambda arguments, right: right
        self._right: dict[tuple[str, bytes], bytes] = {}

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        replies = []
        for call in request.calls:
            if (request.function, call) not in self._right:
                (reply,) = super().run(Run(request.topic, request.function, [], [call]))
                self._right[request.function, call] = reply.value
            with np.errstate(all="ignore"):
                answer = self.doctor(unpack(call), unpack(self._right[request.function, call]))
            replies.append(Returned(pack(plain(answer))))
        return replies


def audit_junk(bank: Bank, topic: Topic, recording: Recording, findings: Findings, *, thorough: bool) -> None:
    """The lazy answers are tried on every seed. `thorough` adds the malformed ones, which need only one."""
    runner = _Doctored(topic)

    def graded(exercise: str, label: str, doctor: Doctor) -> ExerciseResult | None:
        runner.doctor = doctor
        try:
            return judge(bank, [recording.only([exercise])], runner).exercises[0]
        except BankError as error:
            findings.fault("sharp", f"a check of {exercise} breaks on a malformed answer", f"{label}: {error}")
            return None

    for exercise in recording.exercises:
        for label, doctor in _lazy_answers(0 if exercise in topic.classes else len(topic.parameters(exercise))).items():
            findings.counts["lazy answers"] += 1
            if (result := graded(exercise, label, doctor)) and (verdict := _undeserved(result, label)):
                findings.fault("sharp", f"{exercise}: {label} {verdict}", f"seed {recording.seed}")
        if thorough:
            for label, doctor in _malformed_answers().items():
                graded(exercise, label, doctor)
            results = [graded(exercise, label, doctor) for label, doctor in _well_formed_answers().items()]
            failed = {check.name for result in results if result for check in result.checks if check.failure}
            failed |= _failed_by_mistakes(recording, exercise)
            for check in recording.exercises[exercise].checks:
                findings.require(check.name in failed, "complete", f"no well-formed answer fails {check.name}")


def _undeserved(result: ExerciseResult, label: str) -> str | None:
    for check in result.checks:
        if (check.kind, check.status) == ("pin", "passed"):
            return f"passes the pin {check.name}"
    # A real mistake can come to the same as an echo, as when a factor cancels to 1.
    is_echo = label.startswith("echoing")
    # What an experiment says of returned arguments is true of them, as that one of the others is ignored.
    is_described = label == _LAST_ARGUMENTS and result.mistake and result.mistake.id.startswith(GENERAL)
    return f"is named {result.mistake.id}" if result.mistake and not (is_echo or is_described) else None


def _failed_by_mistakes(recording: Recording, exercise: str) -> set[str]:
    recorded = recording.exercises[exercise]
    check_of_case = [check.name for check in recorded.checks for _ in check.cases]
    return {check_of_case[case] for mistake in recorded.mistakes for case in mistake.packed_failures}


def _lazy_answers(parameters: int) -> dict[str, Doctor]:
    first: list[Any] = []

    def always_the_first(arguments: tuple[Any, ...], right: Any) -> Any:
        first.append(right)
        return first[0]

    def echo(index: int, arguments: tuple[Any, ...], right: Any) -> Any:
        return arguments[index]

    return {
        "returning 0": lambda arguments, right: 0,
        "returning 1": lambda arguments, right: 1.0,
        "returning []": lambda arguments, right: [],
        "returning one case's answer every time": always_the_first,
        "returning zeros of the right shape": _on_numbers(np.zeros_like),
        "returning ones of the right shape": _on_numbers(np.ones_like),
        _LAST_ARGUMENTS: lambda a, right: a[-len(right) :] if isinstance(right, tuple) else None,
        **{f"echoing argument {index + 1}": partial(echo, index) for index in range(parameters)},
    }


def _well_formed_answers() -> dict[str, Doctor]:
    rng = np.random.default_rng(0)
    return {
        "negated": _on_numbers(lambda x: -1 * x),
        "zeros": _on_numbers(np.zeros_like),
        "noisy": _on_numbers(lambda x: x + rng.integers(-3, 4, np.shape(x))),
        "magnified": _on_numbers(lambda x: 1e6 * (x + 1)),
    }


def _malformed_answers() -> dict[str, Doctor]:
    rng = np.random.default_rng(0)
    junk: list[Any] = [None, "text", {}, [], (), [[1, 2], [3]], [None], {"a": 1}, np.zeros((2, 0)), np.ones((2, 2, 2))]
    junk += [np.nan, np.inf, -1, 10**9, 0.5, True]

    def damaged(value: Any) -> Any:
        """The value with one part, at any depth, dropped or replaced by junk."""
        if not isinstance(value, list | tuple | dict) or not value or rng.random() < 0.15:
            return junk[rng.integers(len(junk))]
        parts = dict(value) if isinstance(value, dict) else dict(enumerate(value))
        key = list(parts)[rng.integers(len(parts))]
        if rng.random() < 0.2:
            del parts[key]
        else:
            parts[key] = damaged(parts[key])
        return parts if isinstance(value, dict) else type(value)(parts.values())

    return {
        "nan": _on_numbers(lambda x: x * np.nan),
        "huge": _on_numbers(lambda x: (x + 1) * 1e300),
        "one entry short": _on_numbers(lambda x: x[:-1] if np.ndim(x) else x),
        **{f"damaged {number}": lambda arguments, right: damaged(right) for number in range(6)},
    }


def _on_numbers(change: Callable[[Any], Any]) -> Doctor:
    def changed(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(changed, value))
        if isinstance(value, dict):
            return {key: changed(part) for key, part in value.items()}
        return np.asarray(change(value))[()] if isinstance(value, float | int | np.ndarray) else value

    return lambda arguments, right: changed(right)
