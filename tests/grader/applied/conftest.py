import textwrap

import pytest

from mlkata.bank import Bank
from mlkata.cli import main
from mlkata.judge import Launcher, Session, judge, record
from mlkata.judge.runners import outline_of
from mlkata.wire import Limits
from tests.grader.applied.lab import SOLUTION, write_bank


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    bank = Bank.with_builtin([write_bank(tmp_path_factory.mktemp("lab"))])
    bank.topic("models").write_stub()
    return bank


@pytest.fixture(scope="session")
def cases(lab):
    return record(lab.topic("models"), seed=1)


@pytest.fixture(scope="module")
def confined():
    with Launcher("required") as launcher:
        yield launcher


@pytest.fixture
def results(lab, cases, confined):
    """Grades the solution with `changes` below it, in a confined worker, and gives the results by name."""

    def grade(changes="", *exercises, source=SOLUTION, on=confined):
        topic = lab.topic("models")
        outline = outline_of("models", f"{source}\n{textwrap.dedent(changes)}", topic.exercises, topic.supplies)
        with Session(on, outline, Limits(memory_megabytes=100)) as session:
            result = judge(lab, [cases.only(exercises or topic.exercises)], session)
        return {each.name: each for each in result.exercises}

    return grade


@pytest.fixture
def command(capsys):
    def run(*arguments, exits=0):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        printed = "".join(capsys.readouterr())
        assert (exit.value.code or 0) == exits, printed
        return printed

    return run
