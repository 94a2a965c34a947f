import functools
import textwrap

import pytest

from mlkata.bank import Bank, builtin_root
from mlkata.judge import Launcher, Session, judge, record
from mlkata.judge.runners import outline_of
from mlkata.wire import Limits

BANK = Bank([builtin_root()])
QUICK = Limits(call_seconds=0.5, waiting_seconds=1.0, memory_megabytes=100)


@functools.cache
def recording(topic):
    return record(BANK.topic(topic), seed=1)


@pytest.fixture(scope="session")
def bank():
    return BANK


@pytest.fixture(scope="session")
def launcher():
    with Launcher("required") as launcher:
        yield launcher


@pytest.fixture
def graded(launcher):
    """Grades a topic's solution with `changes` appended, in a confined worker."""

    def grade(changes, *exercises, topic="information", alone=False, limits=QUICK, on=launcher, **options):
        source = textwrap.dedent(changes).lstrip("\n")
        source = source if alone else f"{BANK.topic(topic).solution}\n{source}"
        cases = recording(topic).only(exercises) if exercises else recording(topic)
        with Session(on, outline_of(topic, source, BANK.topic(topic).exercises), limits) as session:
            return judge(BANK, [cases], session, **options)

    return grade
