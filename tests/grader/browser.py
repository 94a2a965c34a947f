"""Headless Chromium for tests: the system's own, so that nothing is downloaded."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@contextmanager
def chromium():
    """A browser. With none on PATH, Playwright looks for its own and says how to install it."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, _NAMES)), None))
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def opened(browser, address, *, width=1100, height=800, **options):
    """A page showing a Path or a loopback URL.

    `page.problems` collects script errors, console errors, dialogs and requests for anything beyond this
    machine, which are never sent.
    """
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.problems = problems = []

    def refuse(route):
        problems.append(f"request: {route.request.url}")
        route.abort()

    def dismiss(dialog):
        problems.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    page.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1", "localhost"), refuse)
    page.on("dialog", dismiss)
    page.on("pageerror", lambda error: problems.append(f"script: {error}"))
    page.on("console", lambda line: problems.append(f"console: {line.text}") if line.type == "error" else None)
    try:
        page.goto(address if isinstance(address, str) else address.resolve().as_uri())
        yield page
    finally:
        page.close()
