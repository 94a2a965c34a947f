from datetime import UTC, datetime, timedelta

import pytest

from mlkata.course.grade.run import grade
from mlkata.course.roster import Student
from tests.grader.course.classroom import (
    ABSOLUTE,
    FUTURE,
    HIDDEN_INPUT,
    PAST,
    hand_in,
    mark_by_hand,
    marks,
    page,
    pages,
    scores,
    set_policy,
    stock_gradebook,
)

DAY = timedelta(days=1)
SECOND = timedelta(seconds=1)


def stock_score(course, student):
    with stock_gradebook(course) as gradebook:
        submission = gradebook.find_submission("hw", student)
        return submission.score - submission.late_submission_penalty, submission.max_score


def is_revealed(course):
    shown = {HIDDEN_INPUT.encode() in data for name, data in pages(course).items() if "/sums." in name}
    assert len(shown) == 1, "the feedback and the autograded notebook disagree"
    return shown.pop()


def test_lateness_is_charged_by_the_started_day_after_the_grace_period(course, mlkata):
    grace = timedelta(minutes=15)
    times = {"a": -DAY, "b": grace, "c": grace + SECOND, "d": DAY, "e": DAY + SECOND, "f": 30 * DAY}
    for student, after in times.items():
        hand_in(course, student, time=PAST + after)
    hand_in(course, "undated")
    mlkata("grade", "hw", "--jobs", "1")
    printed = mlkata("policy", "hw", "--due", "2020-03-01 20:00 Asia/Shanghai", "--late", "25%", "--grace", "15m")
    assert scores(course) == {"a": 8, "b": 8, "c": 6, "d": 6, "e": 4, "f": 0, "undated": "undated"}
    assert "e 8 to 4: late penalty 0 to 4" in " ".join(printed.split())
    assert stock_score(course, "e") == (4, 12)
    assert "1d 1m late, which costs 50%" in page(course, "e")
    mark_by_hand(course, "e", "written-why", 4)
    assert scores(course)["e"] == 6, "the penalty follows later marks"
    mlkata("policy", "hw", "--due", "none")
    assert scores(course)["f"] == 8


def test_extensions_before_and_after_submitting_and_in_the_formgrader(course, mlkata):
    set_policy(course, due=PAST, late_percent=25)
    course.enrol([Student("early")])
    mlkata("extend", "hw", "early", "--until", "2020-03-03 12:00 UTC")
    for student in ("early", "after", "formgrader"):
        hand_in(course, student, time=PAST + 2 * DAY)
    mlkata("grade", "hw", "--jobs", "1")
    assert scores(course) == {"after": 4, "early": 8, "formgrader": 4}
    assert "4 to 6" in mlkata("extend", "hw", "after", "--by", "1d")
    with stock_gradebook(course) as gradebook:
        assert [gradebook.find_submission("hw", each).extension for each in ("early", "after")] == [2 * DAY, DAY]
        gradebook.grant_extension("hw", "formgrader", days=3)
    mlkata("extend", "hw", "early", "--by", "0")
    assert scores(course) == {"after": 6, "early": 4, "formgrader": 8}


def test_hidden_inputs_are_shown_only_after_every_deadline(course, mlkata):
    hand_in(course, "ann", ABSOLUTE)
    course.enrol([Student("bob")])
    grade(course, "hw", jobs=1)
    assert is_revealed(course), "there is no deadline"
    set_policy(course, due=FUTURE)
    assert not is_revealed(course)
    mlkata("policy", "hw", "--feedback", "full")
    assert is_revealed(course)
    mlkata("policy", "hw", "--feedback", "after-deadline")
    course.assignment("hw").gradebook.set_due(PAST)  # as if the deadline had passed
    assert not is_revealed(course)
    assert grade(course, "hw", jobs=1).run == 0
    assert is_revealed(course)
    set_policy(course, due=datetime.now(UTC) - DAY)
    mlkata("extend", "hw", "bob", "--by", "2d")
    assert not is_revealed(course), "Bob is still working"
    mlkata("extend", "hw", "bob", "--by", "0")
    mlkata("policy", "hw", "--feedback", "concealed")
    assert not is_revealed(course)


def test_points_and_drops_apply_without_running_anything(course, mlkata):
    hand_in(course, "ann", ABSOLUTE, written="Because.")
    grade(course, "hw")
    mark_by_hand(course, "ann", "written-why", 3)
    mlkata("policy", "hw", "--points", "total=100", "why=8")
    assert stock_score(course, "ann") == pytest.approx((66.66 + 5 + 6, 113))
    assert "(100 points)" in (course.release / "hw/sums.ipynb").read_text()
    assert "total 66.66 to 0 (dropped)" in mlkata("policy", "hw", "--drop", "total", "sums.why")
    (mark,) = marks(course, "hw")
    assert (mark.score, mark.max_score) == (5, 5)
    mlkata("policy", "hw", "--restore", "why")
    assert stock_score(course, "ann") == (11, 13)
    assert grade(course, "hw").run == 0
    assert scores(course) == {"ann": 11}


def test_overrides_outlast_a_regrade_and_reach_the_student(course, mlkata):
    hand_in(course, "ann", ABSOLUTE, written="Because.")
    grade(course, "hw")
    mlkata("override", "hw", "ann", "2.5", "--exercise", "total", "--reason", "Nearly <there>")
    mlkata("override", "hw", "ann", "4", "--exercise", "why", "--reason", "Well put")
    grade(course, "hw", force=True)
    assert stock_score(course, "ann") == (11.5, 12)
    assert "Nearly &lt;there&gt;" in page(course, "ann")
    assert "Well put" in page(course, "ann")
    assert "11.5 to 0: overridden: Copied" in mlkata("override", "hw", "ann", "0", "--reason", "Copied")
    grade(course, "hw", force=True)
    assert scores(course) == {"ann": 0}
    assert "Copied" in page(course, "ann", "signs")
    assert "stay as they are: ann" in mlkata("policy", "hw", "--drop", "flip")
    assert "Changed" not in mlkata("policy", "hw", "--restore", "flip")
    mlkata("override", "hw", "ann", "--clear")
    mlkata("override", "hw", "ann", "--clear", "--exercise", "total")
    assert scores(course) == {"ann": 11}
    mark_by_hand(course, "ann", "written-why", 1)
    grade(course, "hw")
    assert "Well put" not in page(course, "ann")


def test_an_override_settles_held_or_missing_work_until_new_work_comes(course, mlkata):
    course.enrol([Student("paper")])
    (hand_in(course, "cut") / "sums.ipynb").write_text("{")
    mlkata("grade", "hw", "--jobs", "1", exits=1)
    assert "only the whole score" in mlkata(
        "override", "hw", "cut", "1", "--exercise", "flip", "--reason", "x", exits=2
    )
    for student in ("cut", "paper"):
        mlkata("override", "hw", student, "5", "--reason", "Marked on paper")
    mlkata("grade", "hw", "--jobs", "1")
    assert scores(course) == {"cut": 5, "paper": 5}
    hand_in(course, "cut")
    assert "5 to 8: the override of 5 is set aside" in mlkata("grade", "hw", "--jobs", "1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("extend hw ann --by 1d", "no due date"),
        ("override hw anne 1 --reason x", "Did you mean 'ann'"),
        ("override hw ann 1", "needs a --reason"),
        ("override hw ann 13 --reason x", "from 0 to 12"),
        ("override hw ann nan --reason x", "from 0 to 12"),
        ("override hw ann --reason x", "either a score"),
        ("policy hw --drop totl", "no exercise"),
        ("policy hw --late 101", "percentage"),
        ("policy hw --grace 15", "not a duration"),
    ],
)
def test_unclear_decisions_are_refused(course, mlkata, arguments, cause):
    hand_in(course, "ann")
    assert cause in mlkata(*arguments.split(), exits=2)
