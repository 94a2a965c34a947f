import re
from datetime import timedelta

import pytest

from mlkata.bank import builtin_root
from mlkata.course.course import Student
from mlkata.course.grade.run import grade
from mlkata.course.marks.facts import Marked
from mlkata.course.marks.reading import read_mark
from mlkata.course.marks.sync import refresh
from mlkata.render.html import result_html
from tests.grader.browser import opened
from tests.grader.course.classroom import ABSOLUTE, HIDDEN_INPUT, PAST, RIGHT, edit, hand_in, page, stock_gradebook
from tests.grader.pages.pictures import PICTURE

MARKUP = "</title></style><script>alert(1)</script><img src=x onerror=alert(2)>"
RAISING = RIGHT | {"largest": f"def largest(xs):\n    print('{MARKUP}')\n    raise ValueError('{MARKUP}')"}
PROMISE = "after the deadline"


def test_a_page_leads_with_the_whole_grade_and_then_the_topic(course, mlkata, feedback):
    hand_in(course, "ann", RAISING)
    mlkata("grade", "hw")
    with feedback("ann") as shown:
        assert shown.inner_text("#total") == "7 / 12"
        assert shown.inner_text("#part") == "5 / 10"
        assert shown.locator("#sum tr").all_inner_texts() == ["Sums\t5 / 10", "Signs\t2 / 2"]
        assert shown.inner_text("#exercise-largest .code .marked").strip().startswith("raise ValueError(")
        assert shown.problems == []
    with feedback("ann", "signs") as shown:
        assert (shown.inner_text("#total"), shown.inner_text("#part")) == ("7 / 12", "2 / 2")


def test_everything_that_moved_the_grade_is_named(course, mlkata, feedback):
    mlkata("policy", "hw", "--due", PAST.isoformat(), "--late", "10%", "--drop", "largest")
    hand_in(course, "ann", ABSOLUTE, PAST + timedelta(hours=30), written="So.")
    mlkata("grade", "hw")
    mlkata("override", "hw", "ann", "2.5", "--exercise", "total", "--reason", "Only a typo.")
    with stock_gradebook(course) as gradebook:
        given = gradebook.find_grade("written-why", "sums", "hw", "ann")
        given.manual_score, given.extra_credit = 3, 0.5
        gradebook.db.commit()
    mlkata("grade", "hw")
    with feedback("ann") as shown:
        assert shown.inner_text("#total") == "8 / 11"
        assert shown.locator("#sum tr").all_inner_texts() == ["Sums\t8 / 9", "Signs\t2 / 2", "Late penalty\t−2"]
        assert "0.5 for why" in shown.inner_text("#grade")
        assert "0.5 points of extra credit" in shown.inner_text("#written-why")
        assert "does not count" in shown.inner_text("#exercise-largest")
    assert "The checks gave 2 / 3. Reason: Only a typo." in page(course, "ann")
    mlkata("override", "hw", "ann", "10.5", "--reason", "Ill that week.")
    for topic in ("sums", "signs"):
        with feedback("ann", topic) as shown:
            assert shown.inner_text("#total") == "10.5 / 11"
            assert "Ill that week." in shown.inner_text("#grade")
            assert "Late penalty" not in shown.inner_text("#grade")


@pytest.mark.parametrize("student", ["absent", "damaged"])
def test_there_is_a_page_for_as_long_as_there_is_a_grade(course, mlkata, feedback, student):
    course.enrol([Student("absent")])
    (hand_in(course, "damaged") / "sums.ipynb").write_text('{"cells": [')
    grade(course, "hw")
    mlkata("override", "hw", student, "3", "--reason", "Marked from the printout.")
    with feedback(student) as shown:
        assert shown.inner_text("#total") == "3 / 12"
        assert "printout" in shown.inner_text("#grade")
        assert shown.locator("section").count() == 0
    mlkata("override", "hw", student, "--clear")
    assert not (course.feedback / student / "hw").exists()


def test_a_grade_that_is_not_final_says_why(course, mlkata, feedback):
    mlkata("policy", "hw", "--due", PAST.isoformat(), "--late", "10%")
    hand_in(course, "unmarked", time=PAST, written="So.")
    hand_in(course, "undated")
    (hand_in(course, "doubted", {"total": RIGHT["total"]}, PAST) / "flip.txt").write_text(RIGHT["flip"])
    grade(course, "hw")
    for student, why in [("unmarked", "1 written answer is"), ("undated", "late penalty"), ("doubted", "settle")]:
        with feedback(student) as shown:
            assert shown.inner_text("#total") == "Not final"
            assert why in shown.inner_text("#grade")
            assert "mlkata" not in shown.inner_text("main")


def test_a_score_that_no_longer_stands_is_not_shown(course, mlkata, feedback):
    hand_in(course, "ann")
    mlkata("grade", "hw")
    hand_in(course, "ann", ABSOLUTE)
    refresh(course, "hw")
    with feedback("ann") as shown:
        assert shown.inner_text("#total") == "Not final"
        assert "/ " not in shown.inner_text("main")


def test_more_is_promised_only_if_it_will_come(course, mlkata):
    mlkata("policy", "hw", "--due", "2220-03-01 12:00 UTC")
    hand_in(course, "ann", ABSOLUTE, PAST)
    hand_in(course, "right", RIGHT, PAST)
    mlkata("grade", "hw")
    assert PROMISE in page(course, "ann") and HIDDEN_INPUT not in page(course, "ann")
    assert PROMISE not in page(course, "ann", "signs") + page(course, "right")
    mlkata("policy", "hw", "--feedback", "concealed")
    assert PROMISE not in page(course, "ann") and HIDDEN_INPUT not in page(course, "ann")
    mlkata("policy", "hw", "--feedback", "full")
    assert PROMISE not in page(course, "ann") and HIDDEN_INPUT in page(course, "ann")


def test_concealed_feedback_shows_nothing_from_a_call(course, mlkata):
    hand_in(course, "ann", RAISING | {"total": ABSOLUTE["total"]})
    mlkata("policy", "hw", "--feedback", "full")
    mlkata("grade", "hw")
    whole = page(course, "ann")
    mlkata("policy", "hw", "--feedback", "concealed")
    for secret in (", expected ", "you returned", "you printed", "ValueError: "):
        assert secret in whole
        assert secret not in page(course, "ann")


def test_a_notebook_fragment_keeps_student_text_as_text(course, mlkata):
    hand_in(course, "ann", RAISING)
    mlkata("grade", "hw")
    fragment = result_html(read_mark(course.assignment("hw"), "ann").result)
    assert "&lt;script&gt;" in fragment
    assert "<script" not in fragment and "<img" not in fragment


def test_a_concealed_timeout_names_the_limit(course, mlkata):
    mlkata("policy", "hw", "--feedback", "concealed")
    hand_in(course, "ann", RIGHT | {"flip": "def flip(x):\n    while True:\n        pass"})
    mlkata("grade", "hw")
    assert f"{course.settings.limits.call_seconds:g} s of computing for one call" in page(course, "ann", "signs")


def test_pictures_and_mathematics_are_shown_offline_and_fit_a_phone(course, mlkata, feedback):
    long = "+".join("x" * 80)
    hand_in(course, "ann", written=f"\\( \\frac{{a}}{{b}} \\) ![image.png]({PICTURE}) \\[{long}\\] ${long}$")
    mlkata("grade", "hw")
    with feedback("ann", width=390) as shown:
        above, below = (shown.locator("mfrac > *").nth(n).bounding_box() for n in (0, 1))
        assert above["y"] + above["height"] <= below["y"]
        assert shown.locator(".answer img").evaluate("img => img.naturalWidth > 390 && img.width < 390")
        assert shown.evaluate("document.documentElement.scrollWidth") <= 390
        assert shown.problems == []


def test_student_text_stays_text(course, mlkata, feedback, browser):
    course.enrol([Student("ann", MARKUP)])
    text = f"{MARKUP} ![x](http://127.0.0.1:1/x) [x](javascript:alert(3)) $\\text{{{MARKUP}}}$ \ud800 {'w' * 500}"
    hand_in(course, "ann", RAISING, written=text)
    mlkata("policy", "hw", "--feedback", "full")
    mlkata("grade", "hw")
    mlkata("override", "hw", "ann", "1", "--exercise", "largest", "--reason", MARKUP)
    mlkata("override", "hw", "ann", "1", "--reason", MARKUP)
    with feedback("ann", width=380) as shown:
        assert shown.locator("script, img, a[href^=javascript]").count() == 0
        for part in ("header", "#grade", "#exercise-largest dl", "#exercise-largest .comment", ".answer"):
            assert MARKUP in shown.inner_text(part)
        assert shown.evaluate("document.documentElement.scrollWidth") <= 380
        assert shown.problems == []
    path = course.root / "tampered.html"
    path.write_text(page(course, "ann").replace("<main>", "<script>document.title = 'ran'</script>"), "utf-8")
    with opened(browser, path) as shown:
        assert shown.title() == "hw: Sums"


def test_nothing_of_the_bank_or_the_machine_is_shown(course, mlkata):
    hand_in(course, "ann", RAISING, written="So.")
    mlkata("grade", "hw")
    for secret in ("model answer", "np.max", "expect_close", str(builtin_root()), str(course.root), "site-packages"):
        assert secret not in page(course, "ann")


def test_in_print_nothing_is_folded_and_bars_keep_their_colour(course, mlkata, feedback):
    hand_in(course, "ann", ABSOLUTE)
    mlkata("grade", "hw")
    with feedback("ann") as shown:
        shown.emulate_media(media="print", color_scheme="dark")
        assert (
            shown.locator(".checks, .code").evaluate_all("all => all.map(one => one.checkVisibility())") == [True] * 4
        )
        assert shown.locator(".bar span").first.evaluate("one => getComputedStyle(one).printColorAdjust") == "exact"


def test_a_student_sees_a_rubric_s_points_and_only_markers_its_text(course, mlkata):
    rubric = '[{name = "says_mean", points = 3, text = "It is $1/n$ each."}, {name = "clear", points = 1}]'
    edit(course.root.parent / "bank/exercises/sums.toml", "rubric = ", f"rubric = {rubric}  # in place of ")
    mlkata("assign", "hw", "--update")
    hand_in(course, "ann", written="So.")
    mlkata("grade", "hw")
    assignment = course.assignment("hw")
    files = read_mark(assignment, "ann").attempt.files
    assignment.add("ann", Marked("sums.written-why", files, 2.5, 4, criteria={"says_mean": 2, "clear": 0.5}))
    mlkata("report", "hw")
    assert re.findall(r"<th>(Says mean|Clear)</th><td[^>]*>(.*?)<", page(course, "ann")) == [
        ("Says mean", "2 / 3"),
        ("Clear", "0.5 / 1"),
    ]
    assert " each." not in page(course, "ann")
    for path in (course.autograded / "ann/hw/sums.ipynb", course.root / "reports/hw.html"):
        assert "</math></span> each." in path.read_text(encoding="utf-8")


def test_a_page_is_written_again_only_if_it_differs(course, mlkata):
    hand_in(course, "ann")
    hand_in(course, "bo")
    mlkata("grade", "hw")
    paths = [course.feedback / student / "hw/sums.html" for student in ("ann", "bo")]
    before = [path.stat().st_mtime_ns for path in paths]
    mlkata("override", "hw", "bo", "1", "--reason", "Copied.")
    mlkata("grade", "hw")
    assert [path.stat().st_mtime_ns == old for path, old in zip(paths, before)] == [True, False]
