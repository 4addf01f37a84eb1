import re
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import find_chromium, start_server, wait_until_idle

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("there is no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture(scope="session")
def server():
    with start_server() as running:
        yield running


@pytest.fixture
def open_tab(browser, server):
    """Open a URL in a new context. An error or a request to another host fails the test."""
    contexts, problems = [], []

    def check_host(request):
        if urlparse(request.url).hostname not in (None, "127.0.0.1"):
            problems.append(request.url)

    def check_message(message):
        """Tests that stop the server see its connections fail."""
        if message.type == "error" and not re.search(
            "ERR_CONNECTION|WebSocket|Client Error|disconnected|not responding", message.text
        ):
            problems.append(message.text)

    def open_tab(address, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        contexts.append(context)
        context.on("request", check_host)
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", check_message)
        page.goto(address if urlparse(address).scheme else server.url + address)
        if not address.startswith("file:"):
            wait_until_idle(page)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not problems
