"""A server with its mock, and Chromium. Any script error, policy violation or outside request fails the test."""

import json
import os
import re
import secrets
import socket
import sqlite3
import subprocess
import threading
import time
import urllib.request
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from twilio import Twilio

PASSWORD = "correct horse battery"
CAMPUS = {"lat": 40.3325, "lon": -3.766}
# For each window, Chromium would start further processes that draw its own address bar or wait for a next page.
COSTLY_FEATURES = [
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "PreloadTopChromeWebUI",
]
expect.set_options(timeout=30_000)


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)
    return value


class Site(ExitStack):
    def __init__(self, folder, browser):
        super().__init__()
        self.folder, self.browser, self.key, self.faults = folder, browser, secrets.token_hex(16), []
        self.programs = {}

    def run(self, name, *words):
        output, errors = (self.enter_context((self.folder / f"{name}.{kind}").open("w")) for kind in ("out", "err"))
        command = [os.environ["TOCSIN"], *words]
        self.programs[name] = self.enter_context(
            subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=errors)
        )
        self.callback(self.programs[name].kill)

    def start(self, **settings):
        self.run("mock", "mock-apns", "--listen", "127.0.0.1:0")
        until(lambda: "received" in (self.folder / "mock.err").read_text())
        printed = (self.folder / "mock.err").read_text()
        self.mock = dict(re.findall(r'(\w+): "(.*)"', printed))
        app = {"apns": self.mock, "webpush": json.loads(re.search(r"webpush: (.*)", printed)[1])}
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        self.url = f"http://{address}"
        usual = {"listen": address, "admin_key_file": "key", "apps": {"campus": app}, "map": CAMPUS}
        (self.folder / "key").write_text(self.key)
        (self.folder / "tocsin.yaml").write_text(json.dumps(usual | settings))
        return self.serve()

    def serve(self):
        self.run("server", "serve")
        until(lambda: "Serving" in (self.folder / "server.err").read_text())
        return self

    def stop(self):
        self.programs["server"].kill()
        self.programs["server"].wait()

    def call(self, route, body=None, key=None):
        method, path = route.split()
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {key or self.key}"}
        with urllib.request.urlopen(urllib.request.Request(self.url + path, data, headers, method=method)) as answer:
            return json.loads(answer.read() or "null")

    def device(self, key=None, **fields):
        token = secrets.token_hex(32)
        return self.call("POST /v1/devices", {"platform": "apns", "token": token} | fields, key) | {"token": token}

    def person(self, name, *roles):
        login = {"email": f"{secrets.token_hex(4)}@example.org", "password": PASSWORD}
        person = self.call("POST /v1/people", login | {"name": name})
        self.call(f"PUT /v1/people/{person['id']}/roles", {"roles": roles})
        return person | self.call("POST /v1/sessions", login)

    def database(self):
        return sqlite3.connect(self.folder / "tocsin.db")

    def pushes(self, kind):
        lines = (self.folder / "mock.out").read_text().split("\n")[:-1]
        return [push for push in map(json.loads, lines) if push["payload"]["tocsin"]["kind"] == kind]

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
