import functools

import pytest

from mlkata.bank import Bank, builtin_root
from mlkata.course.grade.intake import with_doubts
from mlkata.judge import Launcher, Session, judge, record
from mlkata.submission import Outline, find_work

BANK = Bank([builtin_root()])


@functools.cache
def recording(topic, exercises):
    return record(BANK.topic(topic), 1, exercises)


@pytest.fixture(scope="session")
def launcher():
    with Launcher("required") as launcher:
        yield launcher


@pytest.fixture(scope="session")
def grade(launcher):
    """The results of some exercises, given as topic.name, for files given as text or bytes."""

    def results(files, *exercises, limits=None):
        assigned = BANK.select(exercises)
        work = find_work(
            {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}, assigned
        )
        with Session(launcher, Outline(work.modules, assigned), limits) as session:
            recordings = [recording(topic, tuple(names)) for topic, names in assigned.items()]
            return with_doubts(judge(BANK, recordings, session), work).exercises

    return results
