import re

from conftest import PASSWORD, go, press, until
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}}


def test_a_caretaker_signs_up_pairs_draws_a_zone_and_acknowledges_an_exit(site):
    site.start()
    patient = site.open(person=site.person("Patient"), **PHONE)
    press(patient, "Show a pairing code")
    page = site.open(**PHONE)
    press(page, "Make an account")
    for label, text in ("Name", "Carer"), ("Email", "carer@example.org"), ("Password", PASSWORD):
        page.get_by_role("dialog").get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    page.get_by_label("The code on their phone").fill(patient.locator(".code").inner_text())
    press(page, "Pair")
    site.device(site.call("POST /v1/sessions", {"email": "carer@example.org", "password": PASSWORD})["token"])

    go(page, "Places")
    press(page, "Add a safe zone")
    page.get_by_role("dialog").get_by_label("Name").fill("Home")
    page.locator("dialog .map").click()
    press(page, "Save")
    expect(page.locator(".items")).to_contain_text("Home")
    go(page, "Set-up")
    page.get_by_label("Tracker app").select_option("Traccar Client")
    press(page, "Set up a tracker")
    secret = re.search(r"id=(\w+)", page.get_by_role("link", name="Open in Traccar Client").get_attribute("href"))[1]
    site.call(f"GET /track/osmand?id={secret}&lat=40.34&lon=-3.766&accuracy=12")
    until(lambda: site.pushes("zone_exit"))

    page.goto(site.pushes("zone_exit")[0]["payload"]["url"])
    expect(page.get_by_text("Outside the safe zones", exact=True)).to_be_visible()
    expect(page.get_by_text("within 12 m")).to_be_visible()
    press(page, "I am on it")
    expect(page.get_by_text("Acknowledged")).to_be_visible()
    go(page, "History")
    expect(page.get_by_label("Replay")).to_be_visible()
    go(page, "Reports")
    expect(page.locator("tbody")).to_contain_text("Left a safe zone")
