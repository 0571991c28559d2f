"""A real headless browser. Import both fixtures: `from support.browser import chromium, page`."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def chromium():
    """Closed after each module: Playwright's event loop must not outlive it into asyncio tests."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "Chromium is not installed"
        )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """Fails its test on a console error, an exception, a dialog or a request to the outside."""
    context = chromium.new_context(viewport={"width": 1280, "height": 800})
    problems = []

    def check_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("file", "data", "blob") and address.hostname != "127.0.0.1":
            problems.append(f"request to {request.url}")

    context.on("request", check_request)
    context.on("console", lambda said: said.type == "error" and problems.append(said.text))
    context.on("weberror", lambda raised: problems.append(str(raised.error)))
    context.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    yield context.new_page()
    context.close()
    assert problems == []
