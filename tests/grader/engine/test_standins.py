"""The reference's answers are shared by a class, but never across references."""

from contextlib import closing

import numpy as np

from mlkata.bank import Bank
from mlkata.bank.scaffold import new_topic
from mlkata.judge import InProcess
from mlkata.judge.standins import StandIns
from mlkata.wire import pack, unpack

FAIR_COIN = pack((np.array([0, 1]),))


def answered(bank, allowed="information.entropy"):
    with closing(StandIns(bank, InProcess.trusted("empty", ""), [allowed])) as stand_ins:
        return stand_ins.answer("information.entropy", FAIR_COIN), list(stand_ins.used)


def test_a_kept_answer_still_counts_as_a_stand_in():
    for _ in range(2):
        reply, used = answered(Bank.with_builtin())
        assert (unpack(reply.value), used) == (1.0, ["information.entropy"])


def test_a_kept_answer_is_refused_where_the_function_is_not_replaced():
    answered(Bank.with_builtin())
    reply, used = answered(Bank.with_builtin(), allowed="information.gini")
    assert reply.fault and used == []


def test_a_forked_reference_gives_its_own_answer(tmp_path):
    answered(Bank.with_builtin())
    new_topic(tmp_path, "information", Bank.with_builtin().topic("information"))
    (tmp_path / "reference/information.py").write_text("def entropy(labels):\n    return 0.69\n")
    assert unpack(answered(Bank.with_builtin([tmp_path]))[0].value) == 0.69
