from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import running_server
from tests.browser.chromium import system_chromium

AXE = Path(__file__).parent / "vendor" / "axe.min.js"
BAD_STATUS = "Failed to load resource: the server responded with a status of"
# Without a graphics card, WebGL needs the software renderer.
FLAGS = ["--enable-unsafe-swiftshader", "--disable-quic"]
PATIENCE = 15_000  # milliseconds

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running.url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=system_chromium(), args=FLAGS)


@pytest.fixture
def new_page(browser, server):
    """Opens a page in a browser context of its own. An error in its console fails the test."""
    contexts, errors = [], []

    def note_response(response):
        # A refusal or a place in the queue is an answer; a missing file or a crash is not.
        asked = response.request.resource_type in {"document", "fetch", "xhr"}
        answered = response.status < 500 or "refresh" in response.headers
        if response.status >= 400 and not (asked and answered):
            errors.append((response.status, response.url))

    def note_message(message):
        if message.type == "error" and not message.text.startswith(BAD_STATUS):
            errors.append((message.text, message.location["url"]))

    def open_page(**options):
        defaults = {"base_url": server, "viewport": {"width": 1440, "height": 900}}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("response", note_response)
        context.on("console", note_message)
        context.on("weberror", lambda error: errors.append((str(error.error), "")))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def audit():
    """Asserts that axe-core finds no serious or critical violation on a page."""
    source = AXE.read_text(encoding="utf-8")

    def check(page):
        page.evaluate(source)
        violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        grave = [
            f"{violation['id']} at {node['target']}: {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in {"serious", "critical"}
            for node in violation["nodes"]
        ]
        assert not grave, "\n".join(grave)

    return check
