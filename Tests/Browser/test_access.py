from datetime import UTC, datetime, timedelta

import pyotp
from conftest import go, press, visit
from playwright.sync_api import expect
from server import CAMPUS, PASSWORD, until
from test_app import open_app

NORTH = {"type": "Polygon", "coordinates": [[[-4, 40], [-3, 40], [-3, 41], [-4, 41], [-4, 40]]]}


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat(timespec="seconds")


def test_an_admin_keeps_a_scope_limits_a_key_resets_an_account_and_reads_it_in_the_log(site):
    officer = site.start().person("Officer", "publisher")
    site.call(f"PUT /v1/people/{officer['id']}/roles", {"roles": ["publisher"], "scope": {"topics": ["north staff"]}})
    begun = site.call("POST /v1/second-factor", {"current_password": PASSWORD}, officer["token"])
    site.call("POST /v1/second-factor/confirm", {"code": pyotp.TOTP(begun["secret"]).now()}, officer["token"])
    page = site.open("/console#/access", site.person("Ada", "admin"))
    dialog = page.get_by_role("dialog")
    line = page.locator("tr", has_text="Officer")
    press(line, "Change roles")
    dialog.get_by_label("Admin").check()
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("An admin cannot have a scope.")
    dialog.get_by_label("Admin").uncheck()
    dialog.get_by_label("Responder").check()
    press(dialog, "Save")
    expect(line).to_contain_text("Responder")
    assert site.call(f"GET /v1/people/{officer['id']}")["scope"] == {"topics": ["north staff"]}
    press(line, "Reset the second factor")
    press(dialog, "Reset")
    expect(line).to_contain_text("Not set up")
    press(line, "End all sessions")
    press(dialog, "End all sessions")
    expect(page.get_by_text("The sessions have ended.")).to_be_visible()

    press(page, "New key")
    dialog.get_by_label("Name").fill("Backend")
    dialog.get_by_text("Scope", exact=True).click()
    dialog.get_by_label("Apps").fill("campus")
    site.device(topics=["north"])
    dialog.get_by_label("Topics").fill("north\nnroth")
    expect(dialog.get_by_role("status")).to_have_text("Nobody has these topics yet, so check their spelling: nroth")
    dialog.get_by_label("Expires at").fill(in_hours(48)[:16])
    press(dialog, "Save")
    key = page.locator("tr", has_text="Backend")
    expect(key).to_contain_text("Apps: campus")
    expect(key).to_contain_text("Ada")
    expect(key).not_to_contain_text("Has expired")

    visit(page, "Audit log")
    page.get_by_label("Show").select_option("Second factor")
    expect(page.locator("tbody tr")).to_contain_text(["Reset a second factor", "Added a second factor"])
    expect(page.locator("tbody tr").first).to_contain_text("Officer")
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=4))
    visit(page, "Access")
    expect(key).to_contain_text("Has expired")


def test_an_officer_with_a_scope_sends_within_it_and_is_offered_nothing_else(site):
    site.start().call("PUT /v1/zones/CAMPUS/NORTH", NORTH)
    inside = site.device(location=CAMPUS)
    site.device()
    other = site.call("POST /v1/alerts", {"priority": 0, "body": "Elsewhere", "audience": {"topics": ["south"]}})
    site.call(
        "POST /v1/templates", {"name": "Town", "alert": {"priority": 5, "body": "Fire", "audience": {"everyone": True}}}
    )
    officer = site.person("Officer", "publisher")
    site.call(f"PUT /v1/people/{officer['id']}/roles", {"roles": ["publisher"], "scope": {"zones": ["CAMPUS:NORTH"]}})
    page = site.open(f"/console#/alerts/{other['id']}", officer)
    expect(page.get_by_text("This alert reaches beyond your scope")).to_be_visible()
    expect(page.get_by_role("link", name="Map and guides")).to_have_count(0)
    visit(page, "Review")
    expect(page.get_by_text("Nothing waits for approval.")).to_be_visible()
    expect(page.locator("h2")).to_have_text(["Waits for approval"])

    visit(page, "New alert")
    page.get_by_text("Start from a scenario").click()
    press(page, "Town")
    expect(page.get_by_text("The scenario reaches beyond your scope.")).to_be_visible()
    expect(page.get_by_text("Zones: CAMPUS:NORTH")).to_be_visible()
    expect(page.get_by_role("radio", name="Everyone")).to_have_count(0)
    expect(page.get_by_role("button", name="scenario")).to_have_count(0)
    press(page, "Send")
    press(page, "Send now")
    expect(page.locator(".tiles div", has_text="Accepted")).to_contain_text("1")
    assert [push["token"] for push in site.pushes("notice")] == [inside["token"]]


def test_a_held_alert_says_why_and_an_update_holds_it_again(site):
    author = site.start(approval_from=5).person("Author", "publisher")
    reviewer = site.person("Reviewer", "publisher")
    alert = {"priority": 5, "body": "Drill at noon", "audience": {"everyone": True}, "send_at": in_hours(1)}
    held = site.call("POST /v1/alerts", alert, author["token"])
    site.call(f"POST /v1/alerts/{held['id']}/approve", {}, reviewer["token"])
    site.call("POST /v1/alerts", alert | {"priority": 3, "body": "Orphan"}, author["token"])
    page = site.open(f"/console#/alerts/{held['id']}", reviewer)
    press(page, "Update")
    page.get_by_role("dialog").get_by_label("Message").fill("Drill at one")
    press(page, "Ask for approval")
    expect(page.get_by_text("This alert is held.")).to_be_visible()

    site.call(f"PUT /v1/people/{author['id']}/roles", {"roles": []})
    visit(page, "Review")
    expect(page.locator("tr", has_text="Orphan")).to_contain_text("Its sender may no longer send it")
    go(page, "Orphan")
    expect(page.locator(".warning")).to_contain_text("Its sender may no longer send it")


def test_a_held_alert_shows_its_times_and_says_when_it_was_never_sent(site):
    author = site.start(approval_from=4).person("Author", "publisher")
    alert = {"priority": 4, "audience": {"everyone": True}, "ttl": 3600}
    late = site.call("POST /v1/alerts", alert | {"body": "Late", "send_at": in_hours(24)}, author["token"])
    site.call("POST /v1/alerts", alert | {"body": "Mistake"}, author["token"])
    page = site.open("/console#/review", author, timezone_id="UTC")
    for heading, field in ("Send at", "send_at"), ("Expires", "expires_at"):
        cell = page.locator("tr", has_text="Late").locator(f"[data-name='{heading}']")
        expect(cell).to_contain_text(f"{datetime.fromisoformat(late[field]):%H:%M}")

    go(page, "Mistake")
    press(page, "Cancel the alert")
    press(page.get_by_role("dialog"), "Cancel the alert")
    expect(page.locator(".badge").first).to_have_text("Cancelled")
    expect(page.locator("main").get_by_role("button")).to_have_count(0)

    visit(page, "Review")
    go(page, "Late")
    expect(page.get_by_text("This alert is held.")).to_be_visible()
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=2))
    expect(page.get_by_text("so it was never sent")).to_be_visible()
    expect(page.locator(".badge").first).to_have_text("Never approved, never sent")
    expect(page.get_by_text("No push has had trouble.")).to_be_hidden()


def test_a_former_caretakers_tracker_is_marked_until_it_is_confirmed(site):
    former = site.start().person("Former")
    carer = site.person("Carer")
    an_hour_ago = int(datetime.now(UTC).timestamp()) - 3600
    patient = site.call("POST /v1/people", {"name": "Patient", "dependant": True}, former["token"])["id"]
    tracker = site.call("POST /v1/devices", {"platform": "tracker", "person": patient}, former["token"])
    home = {"name": "Home", "area": CAMPUS | {"radius": 100}}
    site.call(f"POST /v1/people/{patient}/safe-zones", home, former["token"])
    site.call(f"GET /track/osmand?id={tracker['secret']}&lat=40.3325&lon=-3.766&accuracy=7&timestamp={an_hour_ago}")
    link = site.call("GET /v1/care-links", key=former["token"])["items"][0]
    code = site.call(f"POST /v1/people/{patient}/pairing-codes", {}, former["token"])["code"]
    site.call("POST /v1/care-links", {"code": code}, carer["token"])
    site.call(f"DELETE /v1/care-links/{link['id']}", key=carer["token"])
    site.call(f"GET /track/osmand?id={tracker['secret']}&lat=40.34&lon=-3.766&accuracy=12")

    page = site.open("/console#/care", carer, viewport={"width": 360, "height": 740})
    expect(page.locator("li", has_text="Patient")).to_contain_text("Unconfirmed device")
    expect(page.locator("li", has_text="Patient")).to_contain_text("within 12 m · This comes from a device that waits")
    page.locator("a.alarm").click()
    expect(page.get_by_role("alert").filter(has_text="Tracker")).to_contain_text("Set up by Former")
    assert "destination=40.34," in page.get_by_role("link", name="Directions", exact=True).get_attribute("href")
    expect(page.locator(".map").get_by_text("Unconfirmed device")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "Confirm")
    expect(page.get_by_role("dialog")).to_contain_text("may still know its secret")
    press(page.get_by_role("dialog"), "Confirm")
    expect(page.get_by_text("is not confirmed")).to_have_count(0)
    assert site.call(f"GET /v1/people/{patient}/care", key=carer["token"])["unconfirmed_devices"] == 0


def test_a_runner_is_warned_until_the_contact_agrees(site):
    contact = site.start().person("Contact")
    runner = site.person("Runner")
    phone = open_app(site, runner)
    phone.goto(site.url + "/app#/run")
    press(phone, "Start a run")
    phone.get_by_role("dialog").get_by_label("Their email or username").fill(contact["email"])
    press(phone, "Start")
    run = until(lambda: site.call("GET /v1/runs?open=true", key=runner["token"])["items"])[0]

    def state():
        return site.call(f"GET /v1/runs/{run['id']}", key=runner["token"])

    expect(phone.get_by_text(state()["warning"])).to_be_visible()
    phone.reload()
    expect(phone.get_by_text(state()["warning"])).to_be_visible()
    page = site.open("/console#/runs", contact)
    press(page, "Agree")
    expect(page.get_by_text("You have agreed")).to_be_visible()
    assert state()["contact_agreed"]
    press(page, "Withdraw")
    expect(page.get_by_text("You have not agreed")).to_be_visible()


def test_the_silent_of_an_area_are_read_only_on_request_and_only_by_a_responder(site):
    officer = site.start().person("Officer", "publisher")
    site.device(site.person("Quiet")["token"], location=CAMPUS)
    stranger = site.device(location=CAMPUS)
    alert = {"priority": 3, "body": "Quake", "audience": {"area": CAMPUS | {"radius": 300}}, "check_in": True}
    alert_id = site.call("POST /v1/alerts", alert, officer["token"])["id"]
    until(lambda: len(site.pushes("notice")) == 2)
    site.call(f"POST /v1/alerts/{alert_id}/check-ins", {"status": "safe", "name": "Joan"}, stranger["secret"])

    def reads():
        return len(site.call("GET /v1/audit?action=alert.read_silent")["items"])

    page = site.open(f"/console#/help/{alert_id}", officer)
    expect(page.locator("tbody")).to_contain_text("Joan Name not verified")
    press(page, "Show the names")
    expect(page.get_by_text("only responders and admins may see them")).to_be_visible()
    site.call(f"PUT /v1/people/{officer['id']}/roles", {"roles": ["responder"]})
    page.reload()
    expect(page.locator("tbody")).to_contain_text("Joan")
    assert reads() == 0
    press(page, "Show the names")
    expect(page.get_by_role("cell", name="Quiet")).to_be_visible()
    assert reads() == 1
