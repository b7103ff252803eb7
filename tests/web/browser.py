"""Real Chromium, for tests anywhere in the suite."""

import os
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.programs import program

DESKTOP = {"width": 1280, "height": 860}
LAPTOP = {"width": 1366, "height": 657}
PHONE = {"width": 360, "height": 660}
"""Both are what a browser leaves of the screen."""

expect.set_options(timeout=45_000)


@pytest.fixture(scope="module")
def chromium():
    """For one module only: while Playwright runs, its event loop shuts out `asyncio.run`."""
    path = program(os.environ.get("CARDARENA_CHROMIUM") or "chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-gpu"]
        )
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Opens a page on a site, given a context's options.

    The test fails on a console error, or a request to any other host. Errors that hold
    the text `expected` are let pass.
    """
    contexts, problems = [], []

    def open_page(url, *, expected=None, **options):
        def on_console(message):
            if message.type == "error" and not (expected and expected in message.text):
                problems.append(f"{page.url}: {message.text}")

        def on_request(request):
            if urlsplit(request.url).netloc != urlsplit(url).netloc:
                problems.append(f"{page.url} asked for {request.url}")

        contexts.append(chromium.new_context(**{"base_url": url, "viewport": DESKTOP} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)  # It only stops a broken test from hanging.
        page.on("console", on_console)
        page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
        page.on("request", on_request)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@contextmanager
def still_loading(page, path):
    """Opens a page and holds its modules back, as a slow network would, until the block ends."""
    page.wait_for_load_state()
    held = []
    page.route("**/site.js", lambda route: held.append(route), times=1)
    with page.expect_request("**/site.js"):
        page.goto(path, wait_until="commit")
    yield
    held[0].continue_()
    page.wait_for_load_state()
