"""The package of release 0.1 is in use and in the middle of an alert when the new package is installed over it."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from installation import CONFIGURATION, Installation, run_inside
from playwright.sync_api import expect, sync_playwright
from server import CAMPUS, until

STAFF_PATHS = ["keys", "people", "templates", "places", "topics", "events", "devices?limit=500", "runs", "care-links"]
PATIENT_PATHS = ["safe-zones", "bookmarks", "locations"]


@pytest.fixture(params=["sqlite", "postgres"])
def site(request, tmp_path):
    with Installation(tmp_path) as site:
        site.install("old")
        site.callback(site.remove)
        site.configure(site.start_mock(), os.environ["TEST_POSTGRES_URL"] if request.param == "postgres" else None)
        site.login = site.load_demo()
        yield site.serve()


@pytest.fixture
def phone():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        yield browser.new_context(locale="en-GB", permissions=["notifications"]).new_page()


def losses(old, new, path):
    """Where a new answer lacks something of the old one. It may have more members, and another cursor."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for name in old.keys() - {"next"} for loss in losses(old[name], new.get(name), f"{path}.{name}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for index, item in enumerate(old) for loss in losses(item, new[index], f"{path}.{index}")]
    return [] if old == new else [f"{path} was {old!r}, and is {new!r}"]


def install_web_app(site, phone):
    """Chromium's own push service is Google's, so the subscription is the mock's."""
    subscription = site.call_mock("GET /mock/subscriptions/phone")
    phone.add_init_script(f"""
        const subscription = {{ toJSON: () => ({subscription}) }};
        PushManager.prototype.subscribe = async () => {{ localStorage.isSubscribed = true; return subscription; }};
        PushManager.prototype.getSubscription = async () => (localStorage.isSubscribed ? subscription : null);""")
    phone.goto(site.url + "/app")
    phone.get_by_role("button", name="Get alerts on this phone").click()
    expect(phone.get_by_role("button", name="Get alerts on this phone")).to_have_count(0)
    phone.reload()
    until(lambda: phone.evaluate("async () => Boolean(await caches.match('/app'))"))


def answers_at(site, paths, session):
    return {path: site.call(f"GET /v1/{path}", key=session) for path in paths}


def test_an_upgrade_in_the_middle_of_an_alert_loses_nothing(site, phone):
    install_web_app(site, phone)
    session = site.call("POST /v1/sessions", site.login)["token"]
    key = site.call("POST /v1/keys", {"name": "Fire panel", "roles": ["publisher"]})["key"]
    device = site.device()
    patient = site.call("GET /v1/care-links", key=session)["items"][0]["patient"]
    tracker = site.call("POST /v1/devices", {"platform": "tracker", "person": patient}, session)
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat(timespec="seconds")
    everyone = {"audience": {"everyone": True}}
    scheduled = site.call("POST /v1/alerts", {"priority": 3, "body": "A drill.", "send_at": tomorrow} | everyone, key)
    second_page = "devices?cursor=" + site.call("GET /v1/devices")["next"]
    paths = [*STAFF_PATHS, second_page, *(f"people/{patient}/{path}" for path in PATIENT_PATHS)]
    answers = answers_at(site, paths, session)
    configuration = CONFIGURATION.read_text()

    site.call_mock("PUT /mock/behaviour", {"delay": 1, "streams": 5})
    live = site.call("POST /v1/alerts", {"priority": 5, "body": "Leave now.", "check_in": True} | everyone, key)

    def counts():
        return site.call(f"GET /v1/alerts/{live['id']}", key=key)["counts"]

    until(lambda: counts()["accepted"])
    site.call(f"POST /v1/alerts/{live['id']}/check-ins", {"status": "help"}, device["secret"])
    site.install("new")
    assert counts()["pending"] > 0
    site.end("server")
    site.call_mock("PUT /mock/behaviour", {})
    site.serve()

    assert "0.1.0" not in run_inside("tocsin", "--version")
    assert CONFIGURATION.read_text() == configuration
    until(lambda: counts()["pending"] == 0)
    assert counts()["accepted"] == counts()["targeted"] > 10_000
    assert len(site.tokens_told_of(live)) == counts()["targeted"]
    assert losses(answers, answers_at(site, paths, session), "") == []
    assert site.call(f"GET /v1/alerts/{scheduled['id']}")["state"] == "scheduled"
    assert [request["state"] for request in site.call("GET /v1/help-requests")["items"]] == ["open"]

    # The admin key, the made key and the session have worked above. These are the other credentials.
    assert site.call("POST /v1/sessions", site.login)["token"]
    site.call(f"POST /v1/alerts/{live['id']}/check-ins", {"status": "safe"}, device["secret"])
    assert site.call(f"GET /v1/alerts/{live['id']}/check-ins")["counts"]["safe"] == 1
    site.call(f"POST /v1/devices/{tracker['id']}/locations", CAMPUS | {"accuracy": 5}, tracker["secret"])
    assert site.call(f"GET /v1/people/{patient}/care", key=session)["state"] == "outside"

    phone.reload()
    until(lambda: phone.evaluate("async () => (await (await caches.match('/app')).text()).includes('app/main.js')"))
    phone.get_by_role("button", name="I am safe").click()
    until(lambda: site.call(f"GET /v1/alerts/{live['id']}/check-ins")["counts"]["safe"] == 2)
    forecast = site.call("POST /v1/alerts?dry_run=true", {"priority": 3, "body": "Who is left?"} | everyone)
    assert forecast["recipients"] == counts()["targeted"]
