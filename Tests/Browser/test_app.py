import json
import ssl
import urllib.request

from conftest import go, press
from playwright.sync_api import expect
from server import CAMPUS, until

PHONE = {"viewport": {"width": 360, "height": 740}, "permissions": ["notifications", "geolocation"]}
HERE = {"latitude": 41.0, "longitude": 2.0}


def subscription_at_mock(site, name):
    trust = ssl.create_default_context(cafile=site.mock["ca_file"])
    with urllib.request.urlopen(f"{site.mock['url']}/mock/subscriptions/{name}", context=trust) as answer:
        return answer.read().decode()


def open_app(site, person=None):
    """Chromium's own push service is Google's, so the subscription is the mock's."""
    subscription = subscription_at_mock(site, "phone")
    page = site.open(person=person, geolocation=HERE, **PHONE)
    page.add_init_script(f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription}) }})")
    page.goto(site.url + "/app")
    press(page, "Get alerts on this phone")
    expect(page.get_by_role("button", name="Get alerts on this phone")).to_have_count(0)
    return page


def hand_over(site, page, kind):
    """Gives the service worker what the mock has decrypted, and returns the notifications that are then shown."""
    push = until(lambda: site.pushes(kind))[-1]
    session, found = page.context.new_cdp_session(page), []
    session.on("ServiceWorker.workerRegistrationUpdated", lambda event: found.extend(event["registrations"]))
    session.send("ServiceWorker.enable")
    until(lambda: page.evaluate("1") and found)
    message = {"origin": site.url, "registrationId": found[0]["registrationId"], "data": json.dumps(push["payload"])}
    page.evaluate(
        "window.isShown = false; navigator.serviceWorker.addEventListener('message', () => { isShown = true; })"
    )
    session.send("ServiceWorker.deliverPushMessage", message)
    until(lambda: page.evaluate("isShown"))  # Asking while one is being shown makes Chromium drop it.
    shown = "async () => (await (await navigator.serviceWorker.ready).getNotifications()).map((n) => [n.title, n.body])"
    return until(lambda: page.evaluate(shown))


def test_a_resident_subscribes_chooses_is_notified_acknowledges_and_reads_offline(site):
    page = open_app(site.start(web_app={"topics": ["library"], "emergency_number": "112"}))

    def reached(**audience):
        return site.call("POST /v1/alerts?dry_run=true", {"priority": 3, "body": "?", "audience": audience})[
            "recipients"
        ]

    expect(page.get_by_role("link", name="Call 112")).to_have_attribute("href", "tel:112")
    go(page, "More")
    page.get_by_label("library").check()
    page.get_by_label("Share my position").check()
    until(lambda: reached(area={"lat": 41, "lon": 2, "radius": 50}, topics=["library"]))
    press(page, "Watch a spot")
    page.get_by_role("dialog").get_by_label("Name").fill("School")
    press(page, "Save")
    until(lambda: reached(area=CAMPUS | {"radius": 50}))
    page.get_by_label("Share my position").uncheck()
    until(lambda: not reached(area={"lat": 41, "lon": 2, "radius": 50}))

    text = {"title": "Fire", "body": "<b>Leave</b> now."}
    alert = site.call("POST /v1/alerts", text | {"priority": 5, "audience": {"topics": ["library"]}})
    assert hand_over(site, page, "notice") == [list(text.values())]
    press(page, "Acknowledge")
    until(lambda: site.call(f"GET /v1/alerts/{alert['id']}")["counts"]["acknowledged"])
    press(page, "Torch")
    press(page, "Touch to turn off")

    until(lambda: page.evaluate("async () => Boolean(await caches.match('/app'))"))
    site.programs["server"].kill()
    page.reload()
    expect(page.get_by_text("There is no connection.")).to_be_visible()
    expect(page.get_by_text(text["body"])).to_be_visible()


def test_a_caretaker_finishes_with_a_test(site):
    page = open_app(site.start(), site.person("Carer"))
    go(page, "More")
    press(page, "Send me a test alert")
    assert hand_over(site, page, "test")
    go(page, "Alerts")
    press(page, "Acknowledge")
    expect(page.get_by_text("The set-up is complete.")).to_be_visible()
    expect(page.get_by_role("button", name="SOS")).to_have_count(0)


def test_a_refused_test_does_not_complete_the_set_up(site):
    page = open_app(site.start(), site.person("Carer"))
    refusal = json.dumps({"tokens": {"phone": "Forbidden"}}).encode()
    steering = urllib.request.Request(f"{site.mock['url']}/mock/behaviour", refusal, method="PUT")
    urllib.request.urlopen(steering, context=ssl.create_default_context(cafile=site.mock["ca_file"])).close()
    go(page, "More")
    press(page, "Send me a test alert")
    expect(page.get_by_text("The push service has refused the test").first).to_be_visible()
    page.goto(site.url + "/app")
    press(page, "Acknowledge")
    expect(page.get_by_text("The push service has refused the test").first).to_be_visible()
    expect(page.get_by_text("The set-up is complete.")).to_have_count(0)


def test_a_test_never_covers_a_real_alert(site):
    carer = site.start().person("Carer")
    page = open_app(site, carer)
    site.call("POST /v1/alerts", {"priority": 4, "title": "Gas leak", "body": "Leave.", "audience": {"everyone": True}})
    site.call("POST /v1/test-alerts", key=carer["token"], body={})
    page.reload()
    expect(page.get_by_role("heading", name="Test alert")).to_be_attached()
    expect(page.locator(".emergency h1")).to_have_text("Gas leak")


def test_a_caretaker_is_told_that_signing_out_ends_the_alarms(site):
    carer = site.start().person("Carer")
    site.call("POST /v1/people", {"name": "Walker", "dependant": True}, carer["token"])
    page = open_app(site, carer)
    page.goto(site.url + "/console#/care")
    press(page, "Sign out")
    expect(page.get_by_role("dialog")).to_contain_text("This phone will no longer get your own alerts")
    press(page.get_by_role("dialog"), "Sign out")
    expect(page.locator("[name=password]")).to_be_visible()
    expect(site.open("/console#/care", carer).get_by_text("alerts cannot reach your phone")).to_be_visible()


def test_a_phone_that_the_server_has_forgotten_says_so(site):
    page = open_app(site.start())
    [device] = site.call("GET /v1/devices")["items"]
    site.call(f"DELETE /v1/devices/{device['id']}")
    page.reload()
    expect(page.get_by_text("Alerts have stopped on this phone")).to_be_visible()
    press(page, "Get alerts on this phone")
    expect(page.get_by_text("Alerts have stopped on this phone")).to_have_count(0)


def test_the_worker_renews_a_replaced_subscription_or_says_that_it_could_not(site):
    page = open_app(site.start())
    worker = until(lambda: page.evaluate("1") and page.context.service_workers)[0]

    def replace(name):
        worker.evaluate(f"""() => new Promise((done) => {{
            PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription_at_mock(site, name)}) }});
            dispatchEvent(Object.assign(new Event('pushsubscriptionchange'), {{ waitUntil: done }}));
        }})""")

    replace("renewed")
    site.call("POST /v1/alerts", {"priority": 5, "body": "Fire", "audience": {"everyone": True}})
    assert "renewed" in until(lambda: site.pushes("notice"))[0]["token"]

    site.programs["server"].kill()
    replace("lost")
    shown = "async () => (await registration.getNotifications()).map((note) => note.title)"
    assert until(lambda: worker.evaluate(shown)) == ["Alerts have stopped on this phone"]


def test_an_iphone_is_told_about_the_home_screen(site):
    page = site.start().open("/app", user_agent="Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)")
    expect(page.get_by_text("Add to Home Screen")).to_be_visible()
    assert (
        page.request.get(site.url + page.locator("link[rel=manifest]").get_attribute("href")).json()["start_url"]
        == "/app"
    )


def test_an_emergency_stays_on_the_screen_behind_many_newer_alerts_and_an_update_is_acknowledged_anew(site):
    page = open_app(site.start())
    mine = {"audience": {"devices": [site.call("GET /v1/devices")["items"][0]["id"]]}}
    fire = site.call("POST /v1/alerts", mine | {"priority": 5, "body": "Leave now."})
    for number in range(25):
        site.call("POST /v1/alerts", mine | {"priority": 1, "body": f"News {number}"})
    page.reload()
    emergency = page.locator(".emergency")
    press(emergency, "Acknowledge")
    expect(emergency.get_by_text("Acknowledged")).to_be_visible()

    site.call(f"POST /v1/alerts/{fire['id']}/updates", {"body": "Use the stairs."})
    page.reload()
    expect(emergency.get_by_text("Use the stairs.")).to_be_visible()
    expect(emergency.get_by_role("button", name="Acknowledge")).to_be_visible()


def test_a_topic_whose_change_failed_is_not_dropped_by_the_next(site):
    page = open_app(site.start(web_app={"topics": ["library", "sports"]}))
    go(page, "More")

    def topics():
        return sorted(site.call("GET /v1/devices")["items"][0]["topics"])

    page.get_by_label("library").check()
    until(lambda: topics() == ["library"])
    page.route("**/v1/devices/*", lambda route: route.abort(), times=1)
    page.get_by_label("library").click()
    expect(page.get_by_label("library")).to_be_checked()
    page.get_by_label("sports").check()
    assert until(lambda: "sports" in topics() and topics()) == ["library", "sports"]
