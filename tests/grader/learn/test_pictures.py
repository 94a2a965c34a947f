import numpy as np
import pytest

from mlkata.bank import Bank
from mlkata.judge import InProcess
from mlkata.learn.pictures import drawn

BANK = Bank.with_builtin()
RIDGE = BANK.topic("ridge")
SOLVED = "np.linalg.solve(Phi.T @ Phi + {} * lam * np.eye(Phi.shape[1]), Phi.T @ y)"


def first_row(body):
    figure, problems = drawn(RIDGE, InProcess.trusted("ridge", f"def ridge(Phi, y, lam):\n    {body}"))
    return *(panel.axes[0] for panel in figure.subfigs[0].subfigs), problems


def test_the_left_panel_is_the_learners_own_code():
    for factor, is_same in ((1, True), (2, False)):
        yours, expected, problems = first_row(f"return {SOLVED.format(factor)}[:, None].tolist()")
        assert problems == []
        assert np.allclose(yours.lines[0].get_ydata(), expected.lines[0].get_ydata()) == is_same


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise NotImplementedError", "Write ridge to see this picture."),
        ("return (", "SyntaxError"),
        ("return 1 / 0", "ridge.py, line 2"),
        ("pass", "should be an array of shape (5,), not None"),
        ("return Phi", "not an array of shape (20, 5)"),
        ("return [[1], [2, 3]]", "rows differ in length"),
        ("raise ValueError('$\\\\broken{$')", "broken"),
    ],
)
def test_a_panel_says_why_it_cannot_be_drawn(body, message):
    yours, expected, problems = first_row(body)
    assert message in problems[0]
    assert yours.texts[0].get_text().split() == problems[0].split()
    assert expected.has_data()


def test_code_that_crashes_its_process_still_gives_a_picture(learner):
    learner.write("ridge", "import os; os.abort()")
    code, printed, _ = learner.run("plot")
    assert code == 0
    assert "ridge: " in printed
    assert (learner.root / "plots/ridge.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("topic", BANK.topics, ids=lambda topic: topic.name)
def test_every_topic_draws_from_a_submission(topic):
    assert drawn(topic, InProcess.trusted(topic.name, topic.text("reference")))[1] == []
