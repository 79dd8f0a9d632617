import os
import shutil

import pytest
from django.test import Client
from playwright.sync_api import sync_playwright

from tests.conftest import unavailable

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    found = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not found:
        unavailable("no Chromium on PATH: install it, on Debian with `apt-get install chromium`")
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def page(browser, live_server, transactional_db):
    """A page on which a script error, a breach of the content policy or a foreign request fails."""
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 800})
    context.set_default_timeout(20_000)
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(live_server.url), refuse)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def sign_in(page, live_server):
    def sign_in(user):
        client = Client()
        client.force_login(user)
        cookies = client.cookies.items()
        page.context.add_cookies(
            [{"name": name, "value": each.value, "url": live_server.url} for name, each in cookies]
        )

    return sign_in
