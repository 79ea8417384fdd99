"""A server with its mock, and Chromium. Any script error, policy violation or outside request fails the test."""

import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from server import PASSWORD, Server
from twilio import Twilio

# For each window, Chromium would start further processes that draw its own address bar or wait for a next page.
COSTLY_FEATURES = [
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "PreloadTopChromeWebUI",
]
expect.set_options(timeout=30_000)


class Site(Server):
    def __init__(self, folder, browser):
        super().__init__(folder)
        self.browser, self.faults = browser, []

    def open(self, path="/console", person=None, **options):
        context = self.browser.new_context(**{"locale": "en-GB"} | options)
        self.callback(context.close)
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda note: "Security Policy" in note.text and self.faults.append(note.text))
        page.on(
            "request",
            lambda sent: (
                sent.url.startswith(("http://127.0.0.1", "https://127.0.0.1", "data:")) or self.faults.append(sent.url)
            ),
        )
        page.goto(self.url + path)
        if person:
            page.locator("[name=email]").fill(person["email"])
            page.locator("[name=password]").fill(PASSWORD)
            page.keyboard.press("Enter")
            expect(page.locator("nav a").first).to_be_visible()
        return page


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def visit(page, section):
    """Opens a section of the console through the page More, which lists them all."""
    page.get_by_role("navigation", name="Menu").get_by_role("link", name="More").click()
    page.locator(".more").get_by_role("link", name=section, exact=True).click()


def tile(page, card, label):
    """The figure under a label, in the card with that title."""
    section = page.locator("section", has=page.get_by_role("heading", name=card, exact=True))
    return section.locator(".tiles div", has=page.get_by_text(label, exact=True)).locator("dd")


@pytest.fixture
def twilio():
    with Twilio() as twilio:
        threading.Thread(target=twilio.serve_forever, args=[0.02]).start()
        yield twilio
        twilio.may_answer.set()
        twilio.shutdown()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        arguments = [
            "--disable-gpu",
            "--use-fake-device-for-media-stream",
            f"--disable-features={','.join(COSTLY_FEATURES)}",
        ]
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium", args=arguments)


@pytest.fixture
def site(tmp_path, browser):
    with Site(tmp_path, browser) as site:
        yield site
        assert site.faults == []
