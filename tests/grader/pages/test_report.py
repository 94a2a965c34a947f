import csv
import io
from datetime import timedelta
from statistics import fmean

import pytest

from mlkata.course.course import Student
from mlkata.course.grade.receipt import write_receipt
from mlkata.course.grade.run import grade
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.scores import scores_csv
from tests.grader.course.classroom import ABSOLUTE, PAST, RIGHT, hand_in, mark_by_hand
from tests.grader.pages.pictures import PICTURE

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
ODD = "zoë #1 50%"
LONG = "def total(xs):\n    x = 0\n" + "".join(f"    x = x * {n} + xs[:{n}].count({n})\n" for n in range(20))
UNFOLD = "document.querySelectorAll('details').forEach(one => one.open = true)"


def signed(student, answers=RIGHT):
    return {name: code.replace(":\n", f":  # {name} by {student}\n", 1) for name, code in answers.items()}


@pytest.fixture
def varied(course, mlkata):
    """A student in every state."""
    mlkata("policy", "hw", "--due", PAST.isoformat(), "--late", "40%")
    course.enrol([Student("absent"), Student("excused")])
    for student, answers in {
        "right": RIGHT,
        "wrong": ABSOLUTE,
        ODD: ABSOLUTE,
        "weak": {"largest": RIGHT["largest"]},
        "stopped": RIGHT | {"flip": "def flip(x):\n    return - (x"},
    }.items():
        hand_in(course, student, signed(student, answers), PAST)
    hand_in(course, "late", signed("late"), PAST + timedelta(days=2))
    hand_in(course, "undated", signed("undated"))
    hand_in(course, "marked", signed("marked"), PAST, written="So.")
    hand_in(course, "unmarked", signed("unmarked"), PAST, written=f"\\(\\lambda\\) ![]({PICTURE})")
    (hand_in(course, "damaged", signed("damaged"), PAST) / "signs.ipynb").write_text('{"cells": [')
    hand_in(course, "again", ABSOLUTE, PAST)
    grade(course, "hw")
    hand_in(course, "again", signed("again"), PAST)
    mark_by_hand(course, "marked", "written-why", 4)
    mark_by_hand(course, "wrong", "check-total", 0.5)
    mlkata("override", "hw", "excused", "9", "--reason", "Oral exam.")


def test_the_figures_are_those_of_export(course, varied, report):
    with report() as page:
        assignment = course.assignment("hw")
        table = list(csv.DictReader(io.StringIO(scores_csv(assignment, each_mark(assignment)))))

        def mean(column):
            return f"{round(fmean(float(row[column]) for row in table if row[column]), 2):g}"

        assert [page.inner_text(f"#{name}") for name in ("graded", "missing", "not-final", "full")] == list("8141")
        assert page.inner_text("#mean") == mean("score")
        for item in assignment.items:
            assert page.inner_text(f"tr[data-exercise='{item.id}'] .mean") == f"{mean(item.id)} / {item.max_score:g}"
        # Nine were checked: seven right, one with 2 and one with 0.5 by hand, less the one who left it blank.
        assert page.inner_text("tr[data-exercise='sums.total'] .mean") == f"{(6 * 3 + 2 + 0.5) / 9:.2f} / 3"
        widths = [part.bounding_box()["width"] for part in page.locator("tr[data-exercise='sums.total'] span").all()]
        assert [round(width / widths[-1]) for width in widths] == [6, 2, 1]
        assert page.problems == []


def test_everyone_is_listed_with_what_is_the_matter(course, varied, report):
    with report() as page:
        rows = dict(zip(page.locator(".who").all_text_contents(), page.locator(".student").all_text_contents()))
        assert list(rows) == course.assignment("hw").students()
        for student, says in {
            "absent": "missing",
            "excused": "Oral exam.",
            "damaged": "signs.ipynb",
            "undated": "undated",
            "unmarked": "unmarked",
            "again": "mlkata grade hw",
            "late": "2d late: 8 earned, less 6.4",
        }.items():
            assert says in rows[student].replace(student, "", 1)
        assert sorted(page.locator("#waiting a").all_inner_texts()) == ["again", "damaged", "undated", "unmarked"]
        assert page.locator("#late th").all_inner_texts() == ["late"]
        assert page.locator("#concerns th").all_inner_texts() == ["weak", "wrong", "stopped"]
        assert page.locator("#clusters .members").all_text_contents() == [f"wrong, {ODD}"]
        page.click("#written summary")
        assert page.locator("#written .answer math").is_visible()
        assert page.locator("#written .answer img").evaluate("img => img.naturalWidth") > 0


def test_every_link_to_code_lands_on_that_code(varied, report):
    with report(height=400) as page:
        links = page.locator(".cells a:not([title=why])").evaluate_all(
            "all => all.map(a => [a.closest('.student').querySelector('.who').textContent, a.title, a.href])"
        )
        links += [["stopped", "flip", page.locator("#concerns td a").evaluate("a => a.href")]]
        links += page.locator("#clusters .members a").evaluate_all("all => all.map(a => [a.text, 'total', a.href])")
        assert {("damaged", "total"), ("again", "flip"), ("undated", "flip")} <= {(s, name) for s, name, _ in links}
        for student, name, address in links:
            page.goto(address)
            is_blank = student == "weak" and name != "largest"
            assert ("not attempted" if is_blank else f"# {name} by {student}") in page.inner_text(":target")
            assert 0 <= round(page.locator(":target").bounding_box()["y"]) < 400


def test_members_of_one_group_are_not_a_pair_and_do_not_hide_one(course, report):
    for student, group in [*((f"a{n}", "A") for n in range(5)), ("outsider", "")]:
        write_receipt(hand_in(course, student, RIGHT | {"total": LONG}), None, group=group)
    write_receipt(hand_in(course, "a5", ABSOLUTE | {"total": LONG, "flip": "flip = abs"}), None, group="A")
    grade(course, "hw")
    with report() as page:
        pairs = [pair.locator("a").all_inner_texts() for pair in page.locator(".pair summary").all()]
        assert sorted(pairs) == [["a0", "outsider"], ["a5", "outsider"]]


def test_student_text_stays_text_and_the_page_is_readable_on_a_phone_and_in_print(course, report):
    answers = RIGHT | {"total": f"{LONG}    raise ValueError('{MARKUP}')"}
    course.enrol(Student(student, MARKUP) for student in "ab")
    for student in "ab":
        hand_in(course, student, answers, written=MARKUP)
    grade(course, "hw")
    with report(width=390) as page:
        page.emulate_media(media="print")
        assert page.locator(".code").evaluate_all("all => all.length && all.every(one => one.checkVisibility())")
        page.emulate_media(media="screen")
        page.evaluate(UNFOLD)
        for part in ("#clusters summary", "#clusters .code", "#waiting", "#pairs .code", ".answer", ".who"):
            assert MARKUP in page.text_content(part)
        assert page.locator("script, img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for part in ("#exercises tr[data-exercise] th", "#exercises .bar", "#pairs .code", ".list th", ".who"):
            assert min(one.bounding_box()["width"] for one in page.locator(part).all()) > 150
        assert page.problems == []


def test_a_class_with_little_to_report(course, mlkata, report):
    assert "nothing to report" in mlkata("report", "hw", exits=2)
    (hand_in(course, "damaged") / "sums.ipynb").write_text('{"cells": [')
    grade(course, "hw")
    with report() as page:
        assert page.inner_text("#mean") == "–"
    mlkata("override", "hw", "damaged", "12", "--reason", "By hand.")
    mlkata("policy", "hw", "--drop", "flip")
    with report() as page:
        assert page.locator("#exercises .mean").all_inner_texts() == ["– / 3", "– / 2", "– / 1", "– / 4"]
        assert "Nobody is held" in page.inner_text("#attention")
