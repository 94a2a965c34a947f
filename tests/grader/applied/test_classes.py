"""Exercises that are classes."""

import ast

import numpy as np
import pytest

from mlkata.audit.mutation import mutants
from mlkata.bank.classes import classes_in
from mlkata.drill.items import Coding
from mlkata.judge import InProcess
from mlkata.judge.standins import StandIns
from mlkata.portable.scripts import SCRIPT, Step, call_code, called, constructor
from mlkata.portable.values import plain
from mlkata.portable.wording import feedback_text
from mlkata.wire import pack
from tests.grader.applied.lab import CENTRE, OTHER, RIDGE, SOLUTION

WRONG_CENTRE = SOLUTION.replace("pd.DataFrame(X).mean()", "pd.DataFrame(X).median()")


def statuses(found):
    return [each.status for each in found.values()]


@pytest.mark.parametrize("source", [SOLUTION, OTHER])
def test_right_answers_pass(results, source):
    assert statuses(results(source=source)) == ["passed"] * 3


def test_a_stub_has_public_methods_and_is_not_attempted(lab, results):
    stub = lab.topic("models").stub.module()
    assert '    def predict(self, Z):\n        """Zθ + b."""\n        raise NotImplementedError' in stub
    assert "def __init__(self, lam: float = 1.0):" in stub
    assert "from sklearn.base import BaseEstimator" in stub
    assert "_solved" not in stub
    assert statuses(results(source=stub)) == ["not_attempted"] * 3
    assert statuses(results(stub)) == ["passed"] * 3, "a stub hides no answer"


def test_a_stub_may_be_filled_in_from_outside(lab, results):
    filled = """
        def fit(self, X):
            self.mean_ = X.mean(axis=0)
            return self
        Centre.fit = fit
        Centre.transform = lambda self, Z: Z - self.mean_
    """
    centre = results(filled, "Centre", source=lab.topic("models").stub.module())["Centre"]
    assert centre.status == "passed"
    assert any("X.mean(axis=0)" in excerpt.text for excerpt in centre.code)


def test_a_mistake_is_named_and_try_it_repeats_it(results):
    source = SOLUTION.replace(" + self.intercept_", "")
    ridge = results("", "Ridge", source=source)["Ridge"]
    assert (ridge.score, ridge.mistake.id) == (2, "no_intercept")
    call = ridge.first_failure.failure.calls[-1]
    assert call.arguments["answer"] == "Ridge(lam).fit(X, y).predict(Z)"
    assert call.code in feedback_text(ridge)
    exec(source, scope := {})
    assert np.allclose(eval(call.code, scope), ast.literal_eval(call.returned), rtol=1e-5)


def test_an_unknown_mistake_is_explained_by_its_answers(results):
    source = SOLUTION.replace("return pd.DataFrame(Z) - self.mean_", "return self.mean_ - pd.DataFrame(Z)")
    assert "opposite sign" in results("", "Centre", source=source)["Centre"].mistake.explanation
    error = results("", "house_error", source=SOLUTION.replace("return mean_sq", "return 2 * mean_sq"))["house_error"]
    assert "twice the right one" in error.mistake.explanation


def test_returning_self_counts_only_where_it_is_checked(results):
    found = results("", "Centre", source=SOLUTION.replace("        return self\n", ""))
    assert found["Centre"].status == "passed"
    found = results("", "Ridge", source=SOLUTION.replace("self.coef_\n        return self\n", "self.coef_\n"))
    assert [check.name for check in found["Ridge"].checks if check.failure] == ["chains"]


def test_state_that_survives_a_second_fit_is_seen(results):
    source = SOLUTION.replace("pd.DataFrame(X).mean()", "getattr(self, 'mean_', X.mean(axis=0))")
    checks = results("", "Centre", source=source)["Centre"].checks
    assert [check.name for check in checks if check.failure] == ["refitted"]


@pytest.mark.parametrize("source", [WRONG_CENTRE, SOLUTION.replace(CENTRE, "")])
def test_a_wrong_class_costs_once(results, source):
    found = results(source=source)
    assert found["Centre"].status != "passed"
    assert (found["Ridge"].status, found["Ridge"].carried) == ("passed", ["models.Centre"])
    assert found["house_error"].status == "passed"


def test_a_stand_in_runs_only_public_scripts_on_classes(lab):
    runner = InProcess.trusted("models", SOLUTION, lab.topic("models").supplies)
    stand_ins = StandIns(lab, runner, ["models.Ridge", "models.house_error"])

    def fault(name, attribute):
        return stand_ins.answer(name, pack(plain((SCRIPT, Step("__init__", (2.0,)), Step(attribute))))).fault

    assert not fault("models.Ridge", "lam")
    assert fault("models.Ridge", "__dict__")
    assert fault("models.house_error", "real")


def test_a_missing_attribute_and_an_unwritten_method_are_said(results):
    ridge = results("", "Ridge", source=SOLUTION.replace("coef_", "w"))["Ridge"]
    assert "no attribute 'coef_'" in feedback_text(ridge)
    source = SOLUTION.replace("return Z @ self.coef_ + self.intercept_", "raise NotImplementedError")
    ridge = results("", "Ridge", source=source)["Ridge"]
    assert ridge.score == 2
    assert "`Ridge.predict` is not written yet" in feedback_text(ridge)


def test_a_drill_shows_one_whole_class_with_the_bug(lab, results):
    topic = lab.topic("models")
    drill = Coding.with_bug(topic, next(each for each in topic.mistakes if each.named.id == "no_intercept"))
    assert drill.start.count("class Ridge") == 1
    assert results(drill.start, "Ridge", source=drill.surroundings)["Ridge"].mistake == drill.mistake


def test_calls_are_sent_ahead(cases):
    counts = {check.name: len(check.cases[0].calls) for check in cases.exercises["Ridge"].checks}
    assert counts == {"small_fits": 1, "predictions": 1, "stationary": 2, "chains": 1}


COUNTER = """
class _Base:
    def add(self, *amounts, times=1):
        self.total += times * sum(amounts)

class Counter(_Base):
    def __init__(self, start):
        self.total = start

    def double(self):
        return self.add(self.total)

    def pop(self):
        total, self.total = self.total, 0
        return total

    @property
    def half(self):
        return self.total / 2

    def __call__(self, x):
        return self.total * x
"""


def test_a_script_does_what_the_object_would():
    exec(COUNTER, scope := {})
    scripts = []

    def ask(*script):
        scripts.append(plain(script))
        return called(scope["Counter"], scripts[-1])

    counter = constructor(ask, classes_in(ast.parse(COUNTER))["Counter"])(1)
    counter.add(1, 2, times=2)
    counter.double()
    assert [counter.half, counter(2), counter.pop(), counter.total] == [7, 28, 14, 0]
    exec(call_code("Counter", scripts[-1]), scope)
    assert scope["model"].total == 0
    with pytest.raises(AttributeError, match="read but not set"):
        counter.total = 3


def test_a_mutant_of_a_base_class_reaches_its_heirs():
    mutant = next(each for each in mutants(ast.parse(COUNTER)) if "-=" in each.name)
    exec(f"{COUNTER}\n{mutant.source}", scope := {})
    counter = scope["Counter"](5)
    counter.add(1)
    assert counter.total == 4


def test_the_audit_passes(lab, command):
    printed = command(
        "audit", "models", "--bank", lab.roots[0], "--seeds", 1, "--only", "complete", "fair", "sharp", "mutants"
    )
    assert "of 6 mistakes tried, 6 caught, 6 named" in printed
    assert any("Ridge: " in mutant.name for mutant in mutants(ast.parse(RIDGE)))
