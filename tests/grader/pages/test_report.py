from dataclasses import replace

import pytest

from mlkata.course.output.report.entries import ClassResults, Entry, Item
from mlkata.course.output.report.page import report_page
from mlkata.portable.result import Call, CheckResult, Excerpt, ExerciseResult, Failure, NamedMistake
from tests.grader.browser import opened

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
RIGHT = ExerciseResult("t", "f", "passed", 10, 10)
BLANK = replace(RIGHT, status="not_attempted", score=0)


def wrong(score, *, mistake="", behaviour="", cause="wrong", message="expected 1"):
    failure = Failure(cause, message, "wrong", [Call({"x": "1"}, "f(1)", "2")])
    return replace(
        RIGHT,
        status="failed",
        score=score,
        mistake=NamedMistake(mistake, f"{mistake} something.") if mistake else None,
        behaviour=behaviour,
        checks=[CheckResult("holds", "It holds.", "pin", "failed", failure)],
    )


def entry(student, result, code="def f(x):\n    return 2 * x"):
    return Entry(student, "graded", score=result.score, results={"t.f": result}, code={"t.f": [Excerpt("", 1, code)]})


ENTRIES = [
    *(entry(f"right-{n}", RIGHT) for n in range(3)),
    entry("halves", wrong(9, mistake="halving", behaviour="h")),
    entry("doubles-1", wrong(5, mistake="doubling", behaviour="d"), "def f(x):\n    y = 2 * x\n    return y"),
    entry("doubles-2", wrong(5, mistake="doubling", behaviour="d")),
    entry("alike-1", wrong(0, behaviour="a")),
    entry("alike-2", wrong(0, behaviour="a")),
    entry("slow", wrong(6, behaviour="b", cause="timeout")),
    entry("blank", BLANK),
    Entry("damaged", "held", cause="The file is cut off."),
    Entry("absent", "missing"),
]


@pytest.fixture
def show(browser, tmp_path):
    def show(entries, max_score=10, **options):
        page = report_page(ClassResults("hw", max_score, [Item("t.f", 10, dropped=not max_score)], entries))
        (tmp_path / "report.html").write_text(page, encoding="utf-8")
        return opened(browser, tmp_path / "report.html", offline=True, **options)

    return show


def test_the_figures_count_graded_students_only(show):
    with show(ENTRIES) as page:
        tiles = [page.inner_text(f"#{name}") for name in ("graded", "missing", "held", "median", "mean", "full")]
        assert tiles == ["10", "1", "1", "5.5", "5.5", "3"]
        assert page.locator(".histogram div").all_inner_texts() == ["3", "", "", "", "", "2", "1", "", "", "4"]
        assert page.locator("#exercises .figure").all_inner_texts()[2:] == ["30%", "5.5 / 10"]
        widths = [part.bounding_box()["width"] for part in page.locator("#exercises .bar span").all()]
        assert [round(width / widths[-1]) for width in widths] == [3, 4, 2, 1]
        assert page.problems == []


def test_it_says_what_to_reteach_and_whom_to_see(show):
    with show(ENTRIES) as page:
        assert page.locator("#mistakes .members").all_text_contents() == ["doubles-1, doubles-2", "halves"]
        page.click("#mistakes summary")
        assert "2 20%" in page.inner_text("#mistakes .group")
        assert "Doubling something." in page.inner_text("#mistakes .group")
        assert page.inner_text("#mistakes .code") == "def f(x):\n    return 2 * x"
        assert page.locator("#clusters .members").all_text_contents() == ["alike-1, alike-2"]
        assert "like no other: 1" in page.inner_text("#clusters")
        assert page.locator("#concerns th").all_inner_texts() == ["alike-1", "alike-2", "blank", "slow"]
        assert "The file is cut off." in page.inner_text("#held-list")
        assert "absent" in page.inner_text("#missing-list")


def test_student_text_stays_text_and_the_page_fits_a_phone(show):
    code = f"def f(x):\n    # {MARKUP}\n" + "".join(f"    x = x * {n} + x[{n}]\n" for n in range(20))
    result = wrong(0, behaviour="a", cause="exception", message=MARKUP)
    entries = [replace(entry(f"{MARKUP}{n}", result, code), name=MARKUP) for n in range(2)]
    with show([*entries, Entry(MARKUP, "held", cause=MARKUP)], width=380) as page:
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        for part in ("#clusters summary", "#clusters .code", "#held-list td", "#pairs .code"):
            assert MARKUP in page.inner_text(part)
        assert page.locator("script, img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert page.problems == []


@pytest.mark.parametrize(
    ("entries", "max_score", "says"),
    [
        ([Entry("a", "held", cause="Cut off.")], 10, "Cut off."),
        ([entry("a", RIGHT)], 10, "Nobody made a known mistake."),
        ([Entry("overridden", "graded", score=12)], 10, "Nobody is held"),
        ([entry("a", replace(RIGHT, score=0, max_score=0))], 0, "(dropped)"),
    ],
)
def test_a_class_with_little_to_report(show, entries, max_score, says):
    with show(entries, max_score) as page:
        assert says in page.inner_text("main")
