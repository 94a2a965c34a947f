"""A check as an ordinary Hypothesis test, on trusted code in this process."""

from mlkata.authoring.checks import Check
from mlkata.authoring.dice import Inputs
from mlkata.bank import Topic
from mlkata.judge.cases import quiet_settings
from mlkata.judge.recorded import Case
from mlkata.judge.recording import trusted
from mlkata.judge.replay import Replay
from mlkata.portable.attempt import failure_of
from mlkata.portable.values import plain
from mlkata.wire import pack


def run_live(topic: Topic, check: Check, source: str, seed: int = 0) -> None:
    """Raise AssertionError, with a shrunk counterexample, unless the module in `source` passes."""
    import hypothesis

    runner = trusted(topic.name, source, topic.supplies)
    if check.exercise not in runner.loaded.written[topic.name]:
        raise AssertionError(f"{check.exercise} is not attempted")
    replay = Replay(topic, check.exercise, runner)

    def holds(inputs: Inputs) -> None:
        tried = replay.one_case(check, Case(pack(plain(inputs)), []), iter(()))
        if tried.problem:
            failure = failure_of(tried, check.exercise, topic.parameters(check.exercise))
            calls = [f"{call.code}\n  returned {call.returned}" for call in failure.calls]
            raise AssertionError("\n".join([check.description, *calls, failure.message]))

    for example in check.examples:
        holds(example)
    tiny, full = check.strategy(tiny=True), check.strategy(tiny=False)
    if tiny is not None and full is not None:
        hypothesis.seed(seed)(quiet_settings(max_examples=check.cases)(hypothesis.given(tiny | full)(holds)))()
