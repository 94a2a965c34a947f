"""The built-in bank: a quick audit of every topic, and its answers through a real worker."""

from pathlib import Path

import pytest

from mlkata.audit import audit
from mlkata.bank import Bank, builtin_root
from mlkata.bank.scaffold import new_topic
from mlkata.judge import InProcess, Launcher, Session, judge, record
from mlkata.judge.runners import outline_of

BANK = Bank([builtin_root()])


@pytest.mark.parametrize("name", sorted({*BANK.names, *BANK.question_files}))
def test_audit_passes(name):
    (findings,) = audit(BANK, [name], range(1))
    assert findings.faults == {}
    assert findings.remarks == []


@pytest.mark.parametrize("name", BANK.names)
def test_topic_has_drills_pictures_and_written_questions(name):
    topic = BANK.topic(name)
    assert all(path.is_file() for path in (topic.path("drills"), topic.path("drills", ".toml"), topic.path("plots")))
    assert topic.manifest.written


@pytest.mark.parametrize("name", BANK.names)
def test_a_renamed_fork_grades_the_reference_in_a_confined_worker(name, tmp_path):
    new_topic(tmp_path, "forked", BANK.topic(name))
    bank = Bank.with_builtin([tmp_path])
    fork = bank.topic("forked")
    assert fork.stub == BANK.topic(name).stub
    assert fork.mistakes == BANK.topic(name).mistakes
    with Launcher() as launcher, Session(launcher, outline_of("forked", fork.text("reference"))) as session:
        assert judge(bank, [record(fork, seed=1, mistakes=False)], session).passed


@pytest.mark.parametrize("name", BANK.names)
def test_slips_written_from_the_stub_alone_lose_points(name):
    topic = BANK.topic(name)
    slips = outline_of(name, (Path(__file__).parent / "slips" / f"{name}.py").read_text(encoding="utf-8"))
    result = judge(BANK, [record(topic, seed=1, mistakes=False)], InProcess(slips))
    assert [each.name for each in result.exercises if each.status not in ("failed", "error")] == []


def test_zeros_do_not_take_the_name_of_a_mistake_that_often_gives_them():
    zeros = outline_of("sparsity", "def lasso(Phi, y, lam):\n    return [0.0] * Phi.shape[1]")
    cases = record(BANK.topic("sparsity"), seed=2).only(["lasso"])
    (result,) = judge(BANK, [cases], InProcess(zeros)).exercises
    assert result.status == "failed"
    assert result.mistake is None or result.mistake.id.startswith("general:")
