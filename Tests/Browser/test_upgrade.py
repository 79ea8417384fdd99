"""A phone has installed the first release's web app, and the server is then upgraded.

That release's service worker races the network against its cache for each file alone, and keeps each good answer.
"""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from server import until

FIRST_RELEASE = Path(__file__).parent / "first_release"
WORKER = "/assets/service-worker.js"
OLD_COLOUR = "rgb(1, 2, 3)"

with_either_worker = pytest.mark.parametrize("is_worker_new", [False, True], ids=["old worker", "new worker"])


def first_release_answer(path):
    if path == "/app":
        return 200, {"content-type": "text/html"}, (FIRST_RELEASE / "page.html").read_bytes()
    if path == "/assets/style.css":
        return 200, {"content-type": "text/css"}, f"body {{ color: {OLD_COLOUR} }}".encode()
    if path == "/assets/icon.svg":
        return 200, {"content-type": "image/svg+xml"}, b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    if not path.endswith(".js"):
        return 404, {}, b""
    file = FIRST_RELEASE / Path(path).name
    script = file.read_bytes() if file.exists() else b"export const isFirstRelease = true;"
    return 200, {"content-type": "text/javascript", "service-worker-allowed": "/app"}, script


class Network(ThreadingHTTPServer):
    """Stands between the phone and the server. It plays the first release until `is_upgraded` is set."""

    def __init__(self, server_url):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upgraded_server = urlsplit(server_url).netloc
        self.is_upgraded = False
        self.carries = lambda path: True
        self.missing_paths = set()
        self.page_may_pass = threading.Event()
        self.page_may_pass.set()

    def answer(self, path):
        if not self.is_upgraded:
            return first_release_answer(path)
        if path in self.missing_paths:
            return 404, {}, b""
        if path == "/app":
            self.page_may_pass.wait()
        connection = http.client.HTTPConnection(self.upgraded_server)
        connection.request("GET", path)
        response = connection.getresponse()
        answer = response.status, dict(response.getheaders()), response.read()
        connection.close()
        return answer

    def handle_error(self, request, client_address):
        """A page that is left drops its connections, which is no fault."""


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.server.carries(self.path):
            return
        status, headers, body = self.server.answer(self.path)
        self.send_response_only(status)
        # Only the service worker's cache may answer for the network, and never the browser's own.
        headers = {name.lower(): value for name, value in headers.items()}
        headers |= {"cache-control": "no-store", "connection": "close", "content-length": len(body)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


class Phone:
    def __init__(self, site, network):
        self.network = network
        site.url = f"http://127.0.0.1:{network.server_port}"
        self.page = site.open("/app")
        assert self.page.evaluate("installed")
        until(lambda: self.page.evaluate("Boolean(navigator.serviceWorker.controller)"))

    def upgrade_server(self, is_worker_new):
        """A browser looks for a new worker when it chooses. Here it either finds it at once, or never does."""
        self.network.is_upgraded = True
        self.go_online()
        if is_worker_new:
            self.network.carries = lambda path: True
            self.page.evaluate("""async () => {
                const changed = new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done; });
                await (await navigator.serviceWorker.ready).update();
                await changed;
            }""")

    def go_online(self):
        self.network.carries = lambda path: path != WORKER

    def go_offline(self):
        self.network.carries = lambda path: False

    def has_kept_new_page(self):
        return "app/main.js" in self.page.evaluate("async () => (await caches.match('/app')).text()")

    def expect_old_app(self):
        expect(self.page.locator("body")).to_have_text("The first release runs.")
        expect(self.page.locator("body")).to_have_css("color", OLD_COLOUR)

    def expect_new_app(self):
        expect(self.page.get_by_role("button", name="Torch")).to_be_visible()


@pytest.fixture
def phone(site):
    with Network(site.start().url) as network:
        threading.Thread(target=network.serve_forever).start()
        try:
            yield Phone(site, network)
        finally:
            network.page_may_pass.set()
            network.shutdown()


@with_either_worker
def test_one_visit_brings_the_new_app_which_then_works_offline_in_any_language(phone, is_worker_new):
    phone.upgrade_server(is_worker_new)
    phone.page.reload()
    phone.expect_new_app()
    until(phone.has_kept_new_page)

    phone.go_offline()
    phone.page.reload()
    expect(phone.page.get_by_text("There is no connection.")).to_be_visible()
    phone.page.get_by_label("Language").select_option("es")
    expect(phone.page.locator("h1")).to_have_text("Alertas")


@with_either_worker
def test_the_old_app_works_offline_until_that_visit(phone, is_worker_new):
    phone.upgrade_server(is_worker_new)
    phone.go_offline()
    phone.page.reload()
    phone.expect_old_app()


@with_either_worker
def test_a_page_that_loses_the_race_leaves_the_old_app_whole(phone, is_worker_new):
    phone.upgrade_server(is_worker_new)
    phone.network.page_may_pass.clear()
    phone.page.reload()
    phone.expect_old_app()

    # The new page arrives late, and nothing loads its scripts.
    phone.network.page_may_pass.set()
    phone.page.evaluate("installed")
    phone.page.evaluate("async () => (await fetch('/app')).text()")
    phone.go_offline()
    phone.page.reload()
    phone.expect_old_app()


@with_either_worker
def test_a_network_that_fails_halfway_leaves_the_old_app_whole(phone, is_worker_new):
    phone.upgrade_server(is_worker_new)
    phone.network.carries = lambda path: path not in (WORKER, "/assets/shared/dom.js")
    phone.page.reload()

    phone.go_offline()
    phone.page.reload()
    phone.expect_old_app()

    phone.go_online()
    phone.page.reload()
    phone.expect_new_app()


@with_either_worker
def test_an_old_page_that_stays_open_can_load_files_later(phone, is_worker_new):
    phone.upgrade_server(is_worker_new)
    assert phone.page.evaluate("async () => (await import('/assets/dom.js?later')).isFirstRelease")
    for name in "icon.png", "icon.svg", "style.css", "leaflet.js", "leaflet.css":
        assert phone.page.evaluate("async (name) => (await fetch(`/assets/${name}`)).ok", name), name


def test_the_new_app_is_also_kept_where_leaflet_is_not_installed(phone):
    phone.network.missing_paths = {"/assets/leaflet.js", "/assets/leaflet.css"}
    phone.upgrade_server(is_worker_new=True)
    phone.page.reload()
    until(phone.has_kept_new_page)
    phone.go_offline()
    phone.page.reload()
    phone.expect_new_app()


def test_the_new_app_reads_what_the_old_one_remembered(phone):
    alert = {"id": "1", "body": "Flood", "author": "Town", "updated_at": "2025-01-01T00:00:00Z", "priority": 5}
    phone.page.evaluate("(alerts) => localStorage.setItem('app.alerts', alerts)", json.dumps([alert]))
    phone.upgrade_server(is_worker_new=True)
    phone.network.carries = lambda path: not path.startswith("/v1/")
    phone.page.reload()
    expect(phone.page.get_by_text("Flood")).to_be_visible()


def test_the_manifest_keeps_the_icon_that_installed_apps_know(site):
    page = site.start().open("/app")
    icons = page.request.get(site.url + "/app/manifest").json()["icons"]
    assert [icon["src"] for icon in icons] == ["/assets/icon.png"]
    assert page.request.get(site.url + "/assets/icon.png").body().startswith(b"\x89PNG")


def test_only_the_web_files_are_served_as_assets(site):
    page = site.start().open("/app")
    for path in "pages/frame.html", "openapi/api.yaml", "shared/missing.js", "locales/missing.js", "web/shared":
        assert page.request.get(f"{site.url}/assets/{path}").status == 404, path
