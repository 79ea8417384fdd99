"""What app teams meet in a browser: a site of their own, an alert's attachments, and the reference."""

import functools
import http.server
import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import go
from playwright.sync_api import Error, expect
from server import PROJECT, until
from test_app import PHONE, hand_over, open_app, subscription_at_mock


@pytest.fixture
def own_site(tmp_path):
    """The origin of a site with the manual's page and worker."""
    folder = tmp_path / "site"
    folder.mkdir()
    page, worker = re.findall(r"```js\n(.*?)```", (PROJECT / "docs/channels.md").read_text(), re.DOTALL)
    (folder / "index.html").write_text(f"<!doctype html><script>{page}</script>")
    (folder / "worker.js").write_text(worker)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def open_own_site(site, origin):
    page = site.open("/healthz", **PHONE)
    subscription = subscription_at_mock(site, "own")
    page.add_init_script(f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription}) }})")
    page.goto(origin)
    return page


def test_a_site_on_a_listed_origin_registers_its_browser_and_cannot_publish(site, own_site):
    page = open_own_site(site.start(registration={"origins": [own_site]}), own_site)
    device = page.evaluate("(server) => subscribe(server)", site.url)
    assert page.evaluate("([server, secret]) => subscribe(server, secret)", [site.url, device["secret"]]) == device

    site.call("POST /v1/alerts", {"priority": 3, "body": "Hello.", "audience": {"devices": [device["id"]]}})
    assert until(lambda: site.pushes("notice"))[0]["payload"]["body"] == "Hello."
    with pytest.raises(Error, match="Failed to fetch"):
        publish = "([url, key]) => fetch(url, {method: 'POST', headers: {Authorization: `Bearer ${key}`}})"
        page.evaluate(publish, [f"{site.url}/v1/alerts", site.key])


def test_a_site_that_is_not_listed_registers_nothing(site, own_site):
    page = open_own_site(site.start(), own_site)
    with pytest.raises(Error, match="Failed to fetch"):
        page.evaluate("(server) => subscribe(server)", site.url)
    assert site.call("GET /v1/devices")["items"] == []


@pytest.mark.parametrize("priority", [3, 5])
def test_the_app_and_the_console_show_a_subtitle_a_link_and_buttons(site, priority):
    page = open_app(site.start())
    attached = {
        "url": "https://example.org/a",
        "actions": [{"id": "b", "title": "<b>Detour", "url": "https://example.org/b"}],
    }
    words = {"title": "Flood", "subtitle": "North campus", "body": "Leave."}
    alert = site.call("POST /v1/alerts", words | attached | {"priority": priority, "audience": {"everyone": True}})

    assert hand_over(site, page, "notice") == [["Flood", "North campus\nLeave."]]
    expect(page.get_by_text("North campus")).to_be_visible()
    expect(page.get_by_role("link", name="Open the page")).to_have_attribute("href", "https://example.org/a")
    expect(page.get_by_role("link", name="<b>Detour")).to_have_attribute("href", "https://example.org/b")

    console = site.open(f"/console#/alerts/{alert['id']}", site.person("Officer", "publisher"))
    expect(console.get_by_text("North campus").first).to_be_visible()
    expect(console.get_by_text("https://example.org/a").first).to_be_visible()


def test_the_reference_leads_from_an_operation_to_its_fields_on_a_phone(site):
    page = site.start().open("/reference", viewport=PHONE["viewport"])
    go(page, "publishAlert")
    page.locator("#publishAlert").get_by_role("link", name="NewAlert").click()
    expect(page.locator("#schema-NewAlert dt", has_text="audience")).to_be_in_viewport()

    broken = "[...document.querySelectorAll('a[href^=\"#\"]')].filter((a) => !document.getElementById(a.hash.slice(1)))"
    assert page.evaluate(f"{broken}.map((a) => a.hash)") == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page, context="#publishAlert, #schema-NewAlert, nav").response["violations"]
    assert [found["id"] for found in violations if found["impact"] in ("serious", "critical")] == []


def test_an_alert_that_reached_nobody_stays_red_after_an_update(site):
    alert = site.start().call("POST /v1/alerts", {"priority": 4, "body": "Leave.", "audience": {"topics": ["empty"]}})
    site.call(f"POST /v1/alerts/{alert['id']}/updates", {"body": "Stay out."})
    console = site.open(f"/console#/alerts/{alert['id']}", site.person("Officer", "publisher"))
    expect(console.locator(".badge.bad", has_text="Reached nobody").first).to_be_visible()
