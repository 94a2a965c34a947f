import json
import re
import sys
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
from fsrs import Rating

from mlkata.authoring import Calculation
from mlkata.bank import Bank
from mlkata.course.create import create_course
from mlkata.course.roster import Student
from mlkata.drill.answers import NotANumber, agrees, is_rounded_too_far, read_number, shown
from mlkata.drill.items import Coding, Item, Sum, concept_questions, generators
from mlkata.judge import InProcess
from mlkata.learn import schedule
from mlkata.learn.workspace import Workspace

BANK = Bank.with_builtin()
OBJECTIVE = "return (np.sum((Phi @ theta - y) ** 2) + lam * theta @ theta) / 2"


@pytest.mark.parametrize(
    "typed",
    ["3/8", "0.375", "37.5%", " .375 ", "37.5 %", "3 / 8", "⅜", "０．３７５", "0。375", "0,375", "θ = 3/8", "3.75e-1",
     "0.375 bits", "03/08", "3/2^3", "1.5/2²", "−3/−8", "3×0.125", "log2(8)/8", "√9/8", "3*ln(e)/8", "+0.375"],
)  # fmt: skip
def test_ways_to_type_three_eighths(typed):
    assert read_number(typed) == pytest.approx(0.375)


@pytest.mark.parametrize(("typed", "value"), [("1 1/2", 1.5), ("-1½", -1.5), ("100", 100), ("1.005", 1.005), ("0", 0)])
def test_other_numbers(typed, value):
    assert read_number(typed) == value


@pytest.mark.parametrize(
    "typed",
    ["", "abc", "1/0", "1,000", "1 2", "log(2)", "9**9**9", "1e999", "(-1)**.5", "exit()", "1j", "-" * 999 + "1"],
)
def test_what_is_not_one_number_is_asked_for_again(typed):
    with pytest.raises(NotANumber):
        read_number(typed)


@pytest.mark.parametrize(
    ("given", "answer", "is_right"),
    [(0.333, 1 / 3, True), (0.33, 1 / 3, False), (0.666, 2 / 3, True), (0.376, 0.375, False), (0, 1e-17, True),
     (0.001, 0, False), (1001, 1000, False), (0.000123, 0.0001234, True), (0, 0.0001, False), (-0.5, 0.5, False)],
)  # fmt: skip
def test_three_significant_digits_are_needed(given, answer, is_right):
    assert agrees(given, answer) == is_right


def test_too_few_digits_is_not_called_wrong():
    assert is_rounded_too_far(0.38, 0.375)
    assert not is_rounded_too_far(0.39, 0.375)


@pytest.mark.parametrize("topic", BANK.names)
def test_every_generator_accepts_its_own_answer_as_rounded(topic):
    rng = np.random.default_rng(0)
    for generator in generators(BANK, topic).values():
        for _ in range(3):
            question = Sum.drawn(BANK.topic(topic), generator, rng)
            for typed in (shown(question.answer), repr(question.answer), f"{question.answer:.3g}"):
                is_large_and_whole = abs(question.answer) >= 1000 and "e" in typed
                assert is_large_and_whole or question.marked(read_number(typed)) == (True, []), generator.name
            assert not question.marked(1.02 * question.answer + 0.01)[0] or question.answer < 0


@pytest.mark.parametrize("topic", BANK.topics, ids=lambda topic: topic.name)
def test_every_bug_to_find_is_a_module_that_does_not_say_what_the_bug_is(topic):
    for mistake in topic.mistakes:
        coding = Coding.with_bug(topic, mistake)
        assert mistake.exercise in InProcess.trusted(topic.name, coding.start).loaded.written[topic.name]
        assert f"def {mistake.named.id}(" not in coding.start
        assert mistake.named.explanation not in " ".join(coding.start.split())


def test_a_number_that_two_mistakes_give_names_both():
    two_rows = Calculation("", (np.ones((2, 1)), np.ones(2), 3.0), steps=[], result=2 / 5, pick=lambda theta: theta[0])
    is_right, mistakes = Sum(BANK.topic("ridge"), "ridge", two_rows, 2 / 5).marked(2 / 8)
    assert not is_right
    assert [mistake.id.rpartition(".")[2] for mistake in mistakes] == ["lambda_doubled", "lambda_times_n"]


def test_a_sum_by_hand_names_a_known_mistake(learner):
    terminal = learner.terminal("drill", "ridge", "--kind", "hand", "--count", "1", "--seed", "1", columns=200)
    terminal.expect(r"values (\[.*\]) and the targets are (\[.*\]). With λ = (\d)")
    x, y, lam = (np.array(json.loads(text)) for text in terminal.match.groups())
    terminal.sendline("no idea")
    terminal.expect_exact("not a number")
    terminal.sendline(f"{x @ y}/{x @ x + 2 * lam}")
    terminal.expect_exact("This looks like: solving with 2λ")
    terminal.sendline(f"{x @ y / (x @ x + lam):.1%}")
    for text in ("Right.", "ΦᵀΦ = ", "1 of 1 right"):
        terminal.expect_exact(text)
    assert terminal.wait() == 0
    assert [review.rating for review in learner.progress.reviews()] == [Rating.Hard]
    assert "solving with 2λ" in learner.run("progress")[1]


def test_a_wrong_option_gets_its_reason_and_stopping_keeps_the_answers(learner):
    question = next(iter(concept_questions(BANK, "foundations").values()))
    option, reason = next(iter(question.wrong.items()))
    terminal = learner.terminal("drill", "foundations", columns=200)
    terminal.expect(rf"([a-d])\) {re.escape(option)}")
    terminal.sendline(terminal.match[1].upper())
    for text in (reason, question.answer, "Again tomorrow", "2/6", "> "):
        terminal.expect_exact(text)
    terminal.sendeof()
    terminal.expect_exact("0 of 1 right")
    assert re.search(r"foundations +1 drilled, 0% remembered", learner.run("progress")[1])


@pytest.mark.parametrize("kind", ["bug", "memory"])
def test_code_is_drilled_only_after_a_pass_and_checked_for_real(learner, kind, tmp_path):
    assert "nothing of that kind yet" in learner.run("drill", "--kind", kind)[1]
    learner.write("ridge_objective", OBJECTIVE)
    learner.run("check")
    own = learner.file.read_bytes()
    editor = tmp_path / "editor.py"
    answer = f"def ridge_objective(Phi, y, theta, lam):\n    {OBJECTIVE}\n"
    editor.write_text(f"import sys, pathlib\npathlib.Path(sys.argv[1]).write_text({answer!r})")
    terminal = learner.terminal("drill", "--kind", kind, VISUAL=f"{sys.executable} {editor}")
    terminal.expect_exact("press Enter")
    terminal.sendline("")
    terminal.expect_exact("smallest failing input" if kind == "bug" else "has no answer yet")
    terminal.expect_exact("\n> ")
    assert "looks like" not in terminal.before
    (path,) = (learner.root / "drills").iterdir()
    path.write_text("# deleted, so that only the solution's own function could pass\n")
    terminal.sendline("")
    terminal.expect_exact("has no answer yet")
    terminal.sendline("e")
    terminal.expect_exact("The bug was" if kind == "bug" else "Right.")
    terminal.expect_exact("1 of 1 right")
    assert learner.file.read_bytes() == own


def test_right_answers_come_back_later_and_later_and_a_miss_comes_back_sooner(learner):
    item, now, gaps = Item("concept", "ridge", "rising_lambda"), datetime(2030, 1, 1, tzinfo=UTC), []
    for rating in (Rating.Good, Rating.Good, Rating.Good, Rating.Again):
        due = schedule.review(learner.progress, item, rating, now)
        gaps.append((due - now).days)
        now = due
    assert 1 <= gaps[0] < gaps[1] < gaps[2] > gaps[3] >= 1


def test_a_round_starts_with_what_is_overdue_and_mixes_the_kinds(learner):
    learner.solve_all()
    learner.run("check")
    today, now = date.today(), datetime.now(UTC)
    assert "memory" not in {item.kind for item in schedule.available(Workspace.here(), ["ridge"], today)}
    items = schedule.available(Workspace.here(), ["ridge"], today + timedelta(days=1))
    kinds = [item.kind for item in schedule.round_of(items, {}, today, 6, [], False)]
    assert kinds == ["hand", "concept", "bug", "memory", "hand", "concept"]
    due = {items[0].id: now + timedelta(days=3), items[-1].id: now - timedelta(days=2), items[-2].id: now}
    assert schedule.round_of(items, due, today, 3, [], False)[:2] == [items[-1], items[-2]]
    assert items[0] not in schedule.round_of(items, due, today, 99, [], False)
    assert items[0] in schedule.round_of(items, due, today, 99, [], True)


def test_a_quiz_differs_for_each_student_and_its_key_is_right(learner, tmp_path, monkeypatch):
    course = create_course(tmp_path / "course")
    course.enrol(Student(id) for id in ["o'neil&co", *(f"s{n}" for n in range(29))])
    monkeypatch.chdir(course.root)
    assert learner.run("quiz", "ridge", "--seed", 5)[0] == 0
    papers = (course.root / "quizzes/ridge.html").read_text(encoding="utf-8").split("<section")[1:]
    keys = (course.root / "quizzes/ridge-key.html").read_text(encoding="utf-8").split("<section")[1:]
    assert len({paper.partition("</header>")[2] for paper in papers}) == len(keys) == 30
    assert "o&#x27;neil&amp;co" in papers[0]
    for paper, key in zip(papers, keys):
        found = re.search(r"(\[[\d, ]+\]) and .* (\[[\d, ]+\]). With λ = (\d)", paper)
        x, y, lam = (np.array(json.loads(text)) for text in found.groups())
        assert f"<b>{x @ y / (x @ x + lam):.4g}</b>" in key
        letter, option = re.search(r"<b>([a-d])</b>&ensp;<small>(.*?)</small>", key).groups()
        assert re.findall("<li>(.*?)</li>", paper.rpartition("<ol>")[2])[ord(letter) - ord("a")] == option

    learner.run("quiz", "ridge", "--seed", 5)
    learner.run("quiz", "ridge")
    first, same, other = ((course.root / f"quizzes/ridge{n}.html").read_bytes() for n in ("", "-2", "-3"))
    assert first == same != other
