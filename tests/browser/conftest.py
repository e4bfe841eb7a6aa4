"""Every test that takes `visit` runs in Chromium and in Firefox, as Debian builds them."""

import shutil
from importlib.metadata import version

import pytest
from playwright.sync_api import sync_playwright

# Playwright turns off updates and telemetry. With no DNS, nothing else can call home either.
CHROMIUM_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.useOverlayScrollbars": 1,  # they take no width, as in Chromium
}
# Later ones send a WebDriver command that Firefox ESR 153 lacks. pyproject.toml has the same cap.
LAST_PLAYWRIGHT = (1, 64)


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """Where both browsers save files. Playwright hears of only some of Firefox's downloads."""
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, require, downloads):
    with sync_playwright() as playwright:
        if request.param == "chromium":
            require(path := shutil.which("chromium"), "Chromium")
            yield playwright.chromium.launch(
                executable_path=path, args=CHROMIUM_FLAGS, downloads_path=downloads
            )
        else:
            require(path := shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
            installed = tuple(map(int, version("playwright").split(".")[:2]))
            require(installed <= LAST_PLAYWRIGHT, "the Playwright that pyproject.toml names")
            # This channel drives a stock Firefox, through WebDriver BiDi.
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=path,
                firefox_user_prefs=FIREFOX_PREFERENCES,
                downloads_path=downloads,
            )


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails on any script error, and on a request to elsewhere.

    A file may ask for nothing more, and a served page for nothing from another server.
    """
    context = browser.new_context()
    context.set_default_timeout(30_000)
    problems = []

    def open_page(address, width=1280):
        own = "/".join(address.split("/")[:3]) + "/" if address.startswith("http:") else None

        def check_request(sent):
            if not (sent.url.startswith((own, "data:")) if own else sent.is_navigation_request()):
                problems.append(sent.url)

        def check_message(message):
            # Chromium logs the answers in which the server refuses a query.
            if not (own and message.text.startswith("Failed to load resource")):
                problems.append(message.text)

        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", check_message)
        page.on("request", check_request)
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert problems == []
