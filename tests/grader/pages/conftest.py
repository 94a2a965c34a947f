import pytest

from tests.grader.browser import chromium, opened
from tests.grader.course.conftest import course, course_template, mlkata  # noqa: F401


# Playwright keeps an event loop running, which would break any later test that starts its own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def feedback(browser, course):  # noqa: F811
    """Opens a student's page."""
    return lambda student, topic="sums", **options: opened(
        browser, course.feedback / student / f"hw/{topic}.html", offline=True, **options
    )


@pytest.fixture
def report(browser, course, mlkata):  # noqa: F811
    """Writes the report and opens it."""

    def show(**options):
        mlkata("report", "hw")
        return opened(browser, course.root / "reports/hw.html", offline=True, **options)

    return show
