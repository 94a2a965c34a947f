"""Looking for a smaller failing input than the recorded ones, with live Hypothesis."""

import random
import time
from contextlib import suppress

import numpy as np

from mlkata.authoring.checks import Check
from mlkata.authoring.dice import Inputs
from mlkata.judge.cases import quiet_settings
from mlkata.judge.recorded import Case
from mlkata.judge.replay import Replay
from mlkata.portable.attempt import Attempt
from mlkata.portable.replay import is_final
from mlkata.portable.values import as_code, plain
from mlkata.wire import pack

_SECONDS = 0.3


class _Stop(BaseException):
    """Ends the search without being taken for a failing example."""


def shrunk(replay: Replay, check: Check, failed: Attempt, seed: int) -> Attempt:
    """The shortest attempt found that fails in the same way, which may be `failed` itself."""
    strategy = check.strategy(tiny=True)
    if strategy is None or is_final(failed.problem):
        return failed
    import hypothesis

    found: list[Attempt] = [failed]
    deadline = time.monotonic() + _SECONDS

    def fails(inputs: Inputs) -> bool:
        tried = replay.one_case(check, Case(pack(plain(inputs)), []), iter(()))
        alike = type(tried.problem) is type(failed.problem) and not is_final(tried.problem)
        if alike:
            found.append(tried)
        if time.monotonic() > deadline or is_final(tried.problem):
            raise _Stop
        return alike

    settings = quiet_settings(max_examples=100, phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink])
    with suppress(_Stop, hypothesis.errors.HypothesisException), np.errstate(all="ignore"):
        hypothesis.find(strategy, fails, settings=settings, random=random.Random(seed))
    # Hypothesis goes from complex to simple, so of two as short the later is better.
    return min(found[::-1], key=_length)


def _length(tried: Attempt) -> int:
    return sum(len(as_code(arguments)) for arguments, _ in tried.calls)
