"""Lateness is never guessed."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from mlkata.course.course import Course
from mlkata.course.grade.receipt import read_receipt, write_receipt
from mlkata.course.grade.run import grade
from mlkata.course.marks.decide import date_work
from mlkata.course.roster import Student
from tests.grader.course.classroom import ABSOLUTE, FUTURE, PAST, RIGHT, edit, hand_in, marks, page, scores, set_policy

DAY, HOUR = timedelta(days=1), timedelta(hours=1)


def resubmit(course, student, answers, time, **options):
    """As an import does, which keeps the earlier attempt."""
    assignment = course.assignment("hw")
    earlier = assignment.superseded(student)
    earlier.mkdir(parents=True, exist_ok=True)
    shutil.move(assignment.submitted(student), earlier / str(len(list(earlier.iterdir())) + 1))
    hand_in(course, student, answers, time, **options)


def test_an_unknown_time_leaves_the_score_open_until_a_rule_or_a_time_is_given(course, mlkata):
    hand_in(course, "flagged", late=True)
    hand_in(course, "silent")
    hand_in(course, "nothing", {})
    write_receipt(hand_in(course, "punctual"), flag="on time")
    set_policy(course, PAST)
    mlkata("grade", "hw", "--jobs", "1")
    assert set(scores(course).values()) == {0, 8}, "lateness costs nothing so far"
    assert "--undated on-time" in mlkata("policy", "hw", "--late", "25%")
    assert scores(course) == {"flagged": "undated", "nothing": 0, "punctual": 8, "silent": "undated"}
    assert "flagged,,12,undated" in mlkata("export", "hw", "--zero", "unmarked", exits=1)
    for student in ("flagged", "punctual"):
        date_work(course.assignment("hw"), student, PAST + 3 * DAY)
    assert "silent" in mlkata("policy", "hw", "--undated", "1d")
    assert scores(course) == {"flagged": 2, "nothing": 0, "punctual": 8, "silent": 6}
    mlkata("policy", "hw", "--undated", "on-time")
    assert scores(course)["silent"] == 8
    mlkata("policy", "hw", "--undated", "none")
    mlkata("grade", "hw", exits=1)
    hand_in(course, "flagged", ABSOLUTE, late=True)
    grade(course, "hw", jobs=1)
    assert scores(course)["flagged"] == "undated", "the time was that of other work"


def test_bounds_settle_a_time_where_both_cost_the_same(course):
    hand_in(course, "flagged", late=True)
    hand_in(course, "silent")
    set_policy(course, FUTURE, late_percent=25)
    grade(course, "hw", jobs=1)
    assert scores(course)["silent"] == 8, "it was here before the deadline"
    set_policy(course, datetime.now(UTC) - HOUR)
    assert scores(course) == {"flagged": 6, "silent": "undated"}
    set_policy(course, PAST, cap_percent=25)
    assert scores(course) == {"flagged": 6, "silent": "undated"}


@pytest.mark.parametrize(
    ("stamp", "in_berlin", "with_no_zone"),
    [
        ("2020-03-01 12:30", 8, "undated"),
        ("2020-03-01 12:30:00.5 CET", 8, "undated"),
        ("2020-03-01 12:30 UTC", 6, 6),
        ("Sunday, 1 March 2020, 1:30 PM", 6, "undated"),
        ("2020-03-01 12:30 PST", "undated", "undated"),
    ],
)
def test_a_timestamp_is_read_in_the_courses_zone(course, stamp, in_berlin, with_no_zone):
    (hand_in(course, "ann") / "timestamp.txt").write_text(stamp)
    set_policy(course, PAST, late_percent=25)
    grade(course, "hw")
    assert scores(course) == {"ann": with_no_zone}
    edit(course.root / "mlkata.toml", 'timezone = ""', 'timezone = "Europe/Berlin"')
    assert scores(Course(course.root)) == {"ann": in_berlin}


def test_a_cap_and_a_cutoff(course, mlkata):
    for student, days in {"one": 1, "three": 3, "five": 5, "extended": 5, "twice": 0}.items():
        hand_in(course, student, ABSOLUTE if student == "twice" else RIGHT, PAST + days * DAY)
    resubmit(course, "twice", RIGHT, PAST + 5 * DAY)
    set_policy(course, PAST)
    mlkata("extend", "hw", "extended", "--by", "1d")
    mlkata("policy", "hw", "--late", "25%", "--cap", "50%", "--cutoff", "2020-03-05 12:00 UTC")
    mlkata("grade", "hw", "--jobs", "1")
    assert scores(course) == {"one": 6, "three": 4, "five": 0, "extended": 4, "twice": 7}
    assert "after the cutoff" in page(course, "five")
    assert "An earlier attempt" in page(course, "twice")
    mlkata("policy", "hw", "--cutoff", "none", "--cap", "none")
    assert scores(course) == {"one": 6, "three": 2, "five": 0, "extended": 0, "twice": 0}


def test_a_standing_accommodation_covers_every_assignment(course, mlkata):
    course.enrol([Student("ann")])
    mlkata("extend", "ann", "--by", "2d")
    set_policy(course, PAST, late_percent=25)
    hand_in(course, "ann", time=PAST + 3 * DAY)
    grade(course, "hw")
    assert scores(course) == {"ann": 6}
    assert "2020-03-03 12:00" in mlkata("extend", "hw", "ann", "--by", "1d"), "the longer one counts"
    assert "6 to 4" in mlkata("extend", "ann", "--by", "0")
    assert "Did you mean 'ann'" in mlkata("extend", "anne", "--by", "1d", exits=2)


def test_the_best_attempt_counts_after_its_penalty(course, mlkata):
    set_policy(course, PAST, late_percent=25)
    for student in ("late", "worse", "better"):
        hand_in(course, student, RIGHT if student == "worse" else ABSOLUTE, PAST - DAY)
    resubmit(course, "late", RIGHT, PAST + HOUR)
    resubmit(course, "better", RIGHT, PAST)
    grade(course, "hw", jobs=1)
    hand_in(course, "worse", {}, PAST)  # as `nbgrader collect --update` does, which keeps nothing
    grade(course, "hw", jobs=1)
    assert scores(course) == {"late": 6, "worse": 0, "better": 8}
    mlkata("policy", "hw", "--attempt", "best")
    grade(course, "hw", jobs=1)
    assert scores(course) == {"late": 7, "worse": 8, "better": 8}
    edit(course.root / "../bank/tests/hidden/signs.py", "(2,)", "(5,)")
    mlkata("assign", "hw", "--update")
    grade(course, "hw", jobs=1)
    assert scores(course) == {"late": 7, "worse": 8, "better": 8}


def test_the_best_attempt_is_not_final_while_another_could_beat_it(course, mlkata):
    set_policy(course, attempt="best")
    hand_in(course, "ann", written="First thoughts.")
    resubmit(course, "ann", RIGHT, None, written="Second thoughts.")
    grade(course, "hw", jobs=1)
    for answer, score in (("Second thoughts.", "1"), ("First thoughts.", "3")):
        (mark,) = marks(course)
        assert (mark.status, mark.items["sums.written-why"].answer) == ("unmarked", answer)
        mlkata("override", "hw", "ann", score, "--exercise", "why", "--reason", "Read")
    assert marks(course)[0].score == 11


def test_the_same_files_through_the_exchange_again_are_not_late(course):
    set_policy(course, PAST, late_percent=25)
    for secret, time in {"first": PAST, "second": PAST + DAY}.items():
        (hand_in(course, "ann", time=time) / "submission_secret.txt").write_text(secret)
        grade(course, "hw")
    assert scores(course) == {"ann": 8}


@pytest.mark.parametrize("policy", [{"cutoff": DAY}, {"attempt": "best"}])
def test_an_attempt_that_does_not_count_sets_no_override_aside(course, mlkata, policy):
    set_policy(course, PAST, **policy)
    hand_in(course, "ann", time=PAST)
    grade(course, "hw", jobs=1)
    mlkata("override", "hw", "ann", "11", "--reason", "An appeal.")
    resubmit(course, "ann", ABSOLUTE, PAST + 3 * DAY)
    grade(course, "hw", jobs=1)
    assert scores(course) == {"ann": 11}


@pytest.mark.parametrize(
    "text",
    [
        "1. März 2020, 14:00",
        "2020年3月1日 14:00",
        "Sun Mar  1 13:00:00 UTC 2020",
        "01.03.2020 14:00",
        "2020-03-01 21:00 GMT+8",
    ],
)
def test_a_timestamp_is_read_as_any_imported_time(tmp_path, text):
    (tmp_path / "timestamp.txt").write_text(text, encoding="utf-8")
    assert read_receipt(tmp_path, "Europe/Berlin").time == PAST + HOUR
