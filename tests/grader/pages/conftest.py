import pytest

from tests.grader.browser import chromium


# Playwright keeps an event loop running, which would break any later test that starts its own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
