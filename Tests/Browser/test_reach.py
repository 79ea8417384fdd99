"""Texts and calls after a push: the ladder, what came of it, and a person's own number."""

import re

from conftest import go, press, tile, visit
from playwright.sync_api import expect
from server import CAMPUS, until
from test_publisher import write
from test_roster import ONE, PHONE, TWO, import_roster


def test_an_officer_sends_a_ladder_from_a_template_and_learns_who_was_warned(site, twilio):
    import_roster(site.start(**twilio.settings()))
    page = site.open("/console#/new", site.person("Officer", "publisher"), **PHONE)
    write(page, "Leave now.", "3 · High")
    page.get_by_role("radio", name="Topics").check()
    page.get_by_label("north").check()
    expect(page.locator(".count")).to_contain_text("People whom it cannot reach: 3")
    expect(page.get_by_role("button", name="Add an email")).to_have_count(0)
    press(page, "Add a call")
    press(page, "Add a text")
    press(page.get_by_role("group", name="Phone call"), "Remove")
    page.get_by_label("Seconds after the push").fill("90")
    expect(page.locator(".count")).to_contain_text("People whom it cannot reach: 1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "Save as a scenario")
    page.get_by_role("dialog").get_by_label("Name").fill("North")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.reload()
    press(page, "Start afresh")
    page.get_by_text("Start from a scenario").click()
    press(page, "North")
    press(page, "Send")
    for words in "3 people · 0 devices", "cannot reach: 1", "up to 2 · Segments: 2 · Sending takes about":
        expect(page.get_by_role("dialog")).to_contain_text(words)
    twilio.may_answer.clear()
    press(page, "Send now")
    expect(page.get_by_text("Text message · After 1 min 30 s · Unless it was received")).to_be_visible()
    expect(tile(page, "Texts", "Pending")).to_have_text("2")
    expect(page.locator(".badge")).to_have_text("Sending")

    twilio.may_answer.set()
    expect(page.locator(".badge")).to_have_text("People not reached: 1")
    expect(page.get_by_text("Not reached by any way: 1 of 3 people.")).to_be_visible()
    twilio.report_delivery(twilio.texts_to(ONE)[0])
    expect(tile(page, "Texts", "Received")).to_have_text("1")
    expect(tile(page, "Texts", "Accepted")).to_have_text("2")
    expect(tile(page, "People", "Acknowledged")).to_have_text("0")

    states = page.locator("[data-name=State]")
    press(page, "Show the names")
    expect(states).to_have_text(["Received, not acknowledged", "Accepted, with no receipt", "Was not reached"])
    twilio.reply(site, TWO, "OK")
    expect(tile(page, "People", "Acknowledged")).to_have_text("1")
    page.get_by_role("searchbox").fill("sam")
    press(page, "Show the names")
    expect(states).to_have_text(["Has acknowledged"])
    page.get_by_role("searchbox").clear()
    page.get_by_label("Show").select_option("Not reached")
    press(page, "Show the names")
    expect(page.locator("[data-name=Name]")).to_have_text(["Kim Three"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_push_that_leaves_people_out_is_green_on_no_page(site):
    import_roster(site.start(phone_region="ES"))
    site.device(topics=["north"])
    site.call("POST /v1/alerts", {"priority": 3, "body": "Fire", "audience": {"topics": ["north"]}})
    until(lambda: site.call("GET /v1/alerts")["items"][0]["state"] == "sent")
    page = site.open("/console#/alerts", site.person("Officer", "publisher"))
    expect(page.locator("tbody")).to_contain_text("1 / 1")
    expect(page.locator("tbody .badge.bad")).to_have_text("People not reached: 3")
    go(page, "Fire")
    expect(page.locator(".badge.bad")).to_have_text("People not reached: 3")


def test_a_refused_text_shows_for_the_person_and_under_health(site, twilio):
    import_roster(site.start(**twilio.settings()))
    twilio.bad_numbers.add(ONE)
    alert = {"priority": 5, "body": "Fire", "audience": {"external_people": ["s1"]}, "reach": [{"by": "sms"}]}
    page = site.open(f"/console#/alerts/{site.call('POST /v1/alerts', alert)['id']}", site.person("Ada", "admin"))
    expect(page.locator(".badge.bad")).to_have_text("Reached nobody")
    press(page, "Show the names")
    expect(page.locator("[data-name=Attempts]")).to_contain_text("Text message: Failed · ")
    visit(page, "Health")
    texts = page.locator("tr", has=page.get_by_role("cell", name="Texts", exact=True))
    expect(texts.locator("[data-name^=Undelivered]")).to_have_text("1")
    expect(texts.locator(".good")).to_have_count(0)
    expect(page.locator("tr", has_text="Calls")).to_contain_text("Working")


def test_the_people_of_an_area_are_read_only_on_request_and_only_by_an_admin(site):
    officer = site.start().person("Officer", "publisher")
    site.device(site.person("Resident")["token"], location=CAMPUS)
    alert = {"priority": 3, "body": "Gas", "audience": {"area": CAMPUS | {"radius": 300}}}
    page = site.open(f"/console#/alerts/{site.call('POST /v1/alerts', alert)['id']}", officer)
    expect(page.get_by_text("only admins may see them")).to_be_visible()
    expect(page.locator(".badge.good")).to_have_text("Sent")

    def reads():
        return len(site.call("GET /v1/audit?action=alert.read_recipients")["items"])

    site.call(f"PUT /v1/people/{officer['id']}/roles", {"roles": ["admin"]})
    page.reload()
    expect(page.get_by_text("written to the audit log")).to_be_visible()
    assert reads() == 0
    press(page, "Show the names")
    expect(page.locator("tbody")).to_contain_text("Push: Accepted")
    assert reads() == 1


def test_a_caretaker_chooses_steps_verifies_a_number_and_sets_quiet_hours(site, twilio):
    carer = site.start(**twilio.settings()).person("Carer")
    patient = site.call("POST /v1/people", {"name": "Patient", "dependant": True}, carer["token"])["id"]
    page = site.open(f"/console#/care/{patient}/setup", carer, timezone_id="Europe/Madrid", **PHONE)

    def save_steps():
        with page.expect_response(lambda answer: answer.request.method == "PATCH"):
            press(page, "Save the steps")
        return site.call(f"GET /v1/people/{patient}/care", key=carer["token"])["reach"]

    expect(page.get_by_text("Phone call · After 3 min · Unless it was acknowledged")).to_be_visible()
    page.get_by_label("Other steps").check()
    press(page.get_by_role("group", name="Text message"), "Remove")
    page.get_by_label("Seconds after the push").fill("30")
    assert save_steps() == [{"by": "voice", "after": 30, "unless": "acknowledged"}]
    page.reload()
    expect(page.get_by_label("Seconds after the push")).to_have_value("30")
    page.get_by_label("No steps").check()
    assert save_steps() == []
    page.get_by_label("The usual steps").check()
    assert save_steps() is None

    go(page.locator(".warning", has_text="No text or call reaches you"), "Account")
    page.get_by_label("Phone", exact=True).fill("600 00 00 01")
    press(page, "Save")
    press(page, "Text me a code")
    code = re.search(r"\b\d{6}\b", until(lambda: twilio.texts_to(ONE))[0]["Body"])[0]
    page.get_by_label("The code in the text").fill(f"{(int(code) + 1) % 10**6:06}")
    press(page, "Verify")
    expect(page.get_by_role("alert")).to_contain_text("code")
    page.get_by_label("The code in the text").fill(code)
    press(page, "Verify")
    expect(page.get_by_text(f"Texts and calls go to {ONE}.")).to_be_visible()

    def quiet_hours():
        return site.call("GET /v1/people/me", key=carer["token"])["quiet_hours"]

    page.get_by_label("Keep quiet hours").check()
    expect(page.get_by_text("but this device is in Europe/Madrid")).to_be_visible()
    page.get_by_label("From", exact=True).fill("23:30")
    press(page, "Save the quiet hours")
    assert until(quiet_hours) == {"from": "23:30", "to": "07:00"}
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    go(page, "Care")
    visit(page, "Account")
    expect(page.get_by_label("Phone", exact=True)).not_to_have_value("")
    page.get_by_label("Keep quiet hours").uncheck()
    press(page, "Save the quiet hours")
    until(lambda: quiet_hours() is None)


def test_a_text_is_not_green_until_its_report_comes(site, twilio):
    import_roster(site.start(**twilio.settings()))
    alert = {"priority": 4, "body": "Fire", "audience": {"external_people": ["s1"]}, "reach": [{"by": "sms"}]}
    sent = site.call("POST /v1/alerts", alert)
    page = site.open(f"/console#/alerts/{sent['id']}", site.person("Officer", "publisher"))
    expect(page.locator(".badge.warn")).to_have_text("Sent, with no report for 1")
    twilio.report_delivery(twilio.texts_to(ONE)[0])
    expect(page.locator(".badge.good")).to_have_text("Sent")
