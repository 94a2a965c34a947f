"""Runs the checks in tests/hidden as live Hypothesis tests: `pytest tests/hidden --answers FOLDER`."""

from pathlib import Path

import pytest

from mlkata.bank import Bank
from mlkata.judge.live import run_live

ROOT = Path(__file__).parents[1]
BANK = Bank([ROOT])


def pytest_addoption(parser):
    parser.addoption("--answers", type=Path, default=ROOT / "solutions", help="the folder of <topic>.py files to check")


def pytest_collect_file(file_path, parent):
    if file_path.parent == ROOT / "tests/hidden" and file_path.stem in BANK.names:
        return TopicChecks.from_parent(parent, path=file_path)
    return None


class TopicChecks(pytest.File):
    def collect(self):
        topic = BANK.topic(self.path.stem)
        answer = self.config.getoption("--answers") / f"{topic.name}.py"
        for checks in topic.checks.values() if answer.is_file() else []:
            for check in checks:
                name = f"{check.exercise}-{check.name}"
                yield LiveCheck.from_parent(self, name=name, topic=topic, check=check, answer=answer)


class LiveCheck(pytest.Item):
    def __init__(self, *, topic, check, answer, **options):
        super().__init__(**options)
        self.topic, self.check, self.answer = topic, check, answer

    def runtest(self):
        run_live(self.topic, self.check, self.answer.read_text(encoding="utf-8-sig"))

    def repr_failure(self, excinfo):
        return str(excinfo.value) if excinfo.errisinstance(AssertionError) else super().repr_failure(excinfo)
