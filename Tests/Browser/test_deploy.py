import json
import re
import ssl
import subprocess
import urllib.error
import urllib.request
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

import pytest
from conftest import press, visit
from playwright.sync_api import expect
from server import until

DEPLOY = Path(__file__).parents[2] / "Deploy"


def start_behind_nginx(site, requests_at_once=256):
    """Gives the address of the front."""
    front = site.reserve_address()
    site.start(trusted_proxies=["127.0.0.1"], public_url=f"https://{front}")
    making = "openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=front -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"], cwd=site.folder, check=True)
    given = (DEPLOY / "nginx.conf").read_text().replace("443", front).replace("127.0.0.1:8470", site.url[7:])
    given = given.replace("limit_conn tocsin 256", f"limit_conn tocsin {requests_at_once}")
    own = re.sub(r"/etc/letsencrypt/live/alerts.example.org|/var/log/nginx", str(site.folder), given)
    spools = "".join(f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {spools} {own} }}"
    (site.folder / "nginx.conf").write_text(settings)
    command = ["/usr/sbin/nginx", "-p", site.folder, "-c", "nginx.conf", "-e", "stderr"]
    site.callback(site.enter_context(subprocess.Popen(command)).kill)
    until((site.folder / "pid").exists)
    return front


def test_the_nginx_front_gives_public_alerts_to_an_address_that_is_at_its_limit(site):
    front = start_behind_nginx(site, requests_at_once=1)
    alert = site.call("POST /v1/alerts", {"priority": 5, "body": "Fire", "audience": {"everyone": True}})
    trust = ssl.create_default_context(cafile=site.folder / "fullchain.pem")

    def status(path):
        with closing(HTTPSConnection(front, context=trust)) as connection:
            connection.request("GET", path)
            return connection.getresponse().status

    with closing(HTTPSConnection(front, context=trust)) as unfinished:
        unfinished.request("POST", "/v1/devices", headers={"Content-Length": "2"})
        until(lambda: status("/healthz") == 429)
        for path in "/", "/app", "/assets/icon.png", "/v1/feed?language=es", "/cap", f"/alerts/{alert['id']}":
            assert status(path) == 200, path


def test_the_console_works_behind_the_nginx_front(site):
    front = start_behind_nginx(site)
    officer = site.person("Officer", "publisher")
    site.url = f"https://{front}"
    page = site.open(person=officer, ignore_https_errors=True)
    visit(page, "Account")
    press(page.locator("main"), "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()

    trust = ssl.create_default_context(cafile=site.folder / "fullchain.pem")
    rows = "token\n" + "".join(f"ab{number:062}\n" for number in range(20_000))
    loading = urllib.request.Request(
        site.url + "/v1/devices/import", rows.encode(), {"Authorization": f"Bearer {site.key}"}
    )
    assert json.load(urllib.request.urlopen(loading, context=trust))["imported"] == 20_000
    for path in "/metrics", "/track/osmand?id=a-secret":
        with pytest.raises(urllib.error.HTTPError, match="401"):
            urllib.request.urlopen(site.url + path, context=trust)
    log = site.folder / "tocsin.log"
    until(lambda: "osmand" in log.read_text())
    assert "a-secret" not in log.read_text()


def test_the_prometheus_rules_name_real_metrics(site):
    with urllib.request.urlopen(site.start().url + "/metrics") as answer:
        served = set(re.findall(r"# TYPE (\w+)", answer.read().decode()))
    named = set(re.findall(r"tocsin_\w+", (DEPLOY / "prometheus-rules.yaml").read_text()))
    assert named and named <= served
