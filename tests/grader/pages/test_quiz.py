from mlkata.course.course import Student
from tests.grader.browser import opened


def test_name_and_id_are_in_the_head_that_is_printed_on_every_page(course, mlkata, browser):
    course.enrol([Student("ann", "Ann", "<Ash>"), Student("bo")])
    mlkata("quiz", "ridge", "svm", "--questions", "6")
    with opened(browser, course.root / "quizzes/ridge-svm.html", width=390) as page:
        ann, bo = page.locator(".paper > table:has(.questions) > thead").all_inner_texts()
        assert ann.split()[-4:] == ["Name:", "Ann", "<Ash>", "ann"]
        assert "Name: ___" in bo and bo.split()[-1] == "bo"
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "Ann &lt;Ash&gt;" in (course.root / "quizzes/ridge-svm-key.html").read_text(encoding="utf-8")
