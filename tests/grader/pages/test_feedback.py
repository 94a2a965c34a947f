from dataclasses import replace

import pytest

from mlkata.bank import Bank, builtin_root
from mlkata.course.output.feedback import Feedback, FinalMark, WrittenAnswer, feedback_page
from mlkata.judge import InProcess, judge, record
from mlkata.render.html import result_html
from tests.grader.browser import opened

MARKUP = "</title></style><script>alert(1)</script><img src=x onerror=alert(2)>"
CODE = f"""\
import numpy as np

def ridge_objective(Phi, y, theta, lam):
    return 0.5 * np.sum((Phi @ theta - y) ** 2) + 0.5 * lam * theta @ theta

def ridge_gradient(Phi, y, theta, lam):
    return Phi.T @ (Phi @ theta - y) + 2 * lam * theta

def ridge(Phi, y, lam):
    print("{MARKUP}")
    raise ValueError("{MARKUP} saw " + str(lam))

raise RuntimeError("{MARKUP}")
"""


@pytest.fixture(scope="module")
def feedback():
    bank = Bank.with_builtin()
    runner = InProcess.trusted("ridge", CODE)
    recording = record(bank.topic("ridge"), 1, ["ridge_objective", "ridge_gradient", "ridge", "ridge_svd"])
    result = judge(bank, [recording], runner)
    return Feedback("synthetic-007", "hw1", "Ridge regression", result)


@pytest.fixture
def show(browser, tmp_path):
    def show(feedback, **options):
        (tmp_path / "page.html").write_text(feedback_page(feedback), encoding="utf-8")
        return opened(browser, tmp_path / "page.html", **options)

    return show


def test_a_student_sees_the_score_the_mistake_and_the_line_at_fault(feedback, show):
    with show(feedback) as page:
        # The gradient passes one check of four, the one with λ = 0.
        assert page.inner_text("#total") == "2.75 / 13"
        assert "The half cancels the 2." in page.inner_text("#ridge_gradient .diagnosis")
        assert "not attempted" in page.inner_text("#ridge_svd")
        page.click("#ridge summary")
        assert page.inner_text("#ridge .code .marked").strip().startswith("raise ValueError(")
        assert page.get_attribute("#ridge .code .marked", "data-line") == "11"
        assert page.problems == []


def test_the_total_follows_manual_marks_drops_written_answers_and_lateness(feedback, show):
    marks = {"ridge": FinalMark(3, 4, reason="Only a typo."), "ridge_svd": FinalMark(0, 4, dropped=True)}
    written = [WrittenAnswer("a", "Why?", "Because.", 2, 3, "Nearly."), WrittenAnswer("b", "How?", "So.", None, 5)]
    with show(replace(feedback, marks=marks, written=written, late_penalty=1.5)) as page:
        assert page.inner_text("#total") == f"{2 + 0.75 + 3 + 2 - 1.5} / {2 + 3 + 4 + 3 + 5}"
        assert "The checks gave 0 / 4. Reason: Only a typo." in page.inner_text("#ridge")
        assert "does not count" in page.inner_text("#ridge_svd")
        assert "Nearly." in page.inner_text("#written-a")
        assert "worth 5 points are still to be marked" in page.inner_text("main")


def test_mathematics_is_typeset_offline(feedback, show):
    written = [WrittenAnswer("a", r"What is $\frac{a}{b}$?", "So\n\\begin{align}x &= \\sqrt{y}\\end{align}", 1, 1)]
    with show(replace(feedback, written=written), offline=True) as page:
        above, below = (page.locator("mfrac > *").nth(n).bounding_box() for n in (0, 1))
        assert above["y"] + above["height"] <= below["y"]
        assert page.locator(".answer msqrt").is_visible()
        assert page.problems == []


def test_student_text_stays_text_and_the_page_fits_a_phone(feedback, show):
    text = f"{MARKUP} ![x](http://127.0.0.1:1/x) [x](javascript:alert(3)) $\\text{{{MARKUP}}}$ \ud800 {'w' * 500}"
    hostile = replace(
        feedback,
        student=MARKUP,
        assignment=MARKUP,
        notes=[MARKUP],
        marks={"ridge": FinalMark(1, 4, MARKUP, text)},
        written=[WrittenAnswer("a", text, text, 1, 1, text)],
    )
    with show(hostile, width=380) as page:
        assert page.locator("script, img, a[href^=javascript]").count() == 0
        assert MARKUP in page.inner_text("header")
        assert MARKUP in page.inner_text("#ridge dl")
        assert MARKUP in page.inner_text(".answer")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert page.problems == []


def test_no_script_could_run_even_if_one_got_in(feedback, browser, tmp_path):
    path = tmp_path / "page.html"
    path.write_text(feedback_page(feedback).replace("<main>", "<script>document.title = 'ran'</script>"), "utf-8")
    with opened(browser, path) as page:
        assert page.title() == "hw1: Ridge regression"


def test_before_the_deadline_nothing_from_a_call_is_shown(feedback):
    whole, concealed = feedback_page(feedback), feedback_page(replace(feedback, concealed=True))
    for secret in (", expected ", "you returned", "you printed", "ValueError: "):
        assert secret in whole
        assert secret not in concealed.replace("ValueError(", "")
    assert "The half cancels the 2." in concealed
    assert "shown after the deadline" in concealed


def test_nothing_of_the_bank_or_the_machine_is_shown(feedback):
    page = feedback_page(feedback)
    for secret in ("np.linalg.solve", "expect_close", "reference.", str(builtin_root()), "site-packages"):
        assert secret not in page


def test_a_notebook_fragment_keeps_student_text_as_text(feedback):
    fragment = result_html(feedback.result)
    assert "&lt;script&gt;" in fragment
    assert "<script" not in fragment and "<img" not in fragment
