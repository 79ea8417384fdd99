"""Care on a phone's screen: from nothing to a first alarm, from an alarm to "found", and a care home."""

import base64
import json
import re
import time
from urllib.parse import unquote

from conftest import go, press
from playwright.sync_api import expect
from server import CAMPUS, PASSWORD, until

PHONE = {"viewport": {"width": 360, "height": 740}}
AT_HOME = {"geolocation": {"latitude": CAMPUS["lat"], "longitude": CAMPUS["lon"]}, "permissions": ["geolocation"]}
METRES_IN_DEGREE = 111_040


def report(site, secret, north, ago=0, more=""):
    """A tracker app sends a fix so many metres north of the campus."""
    place = f"lat={CAMPUS['lat'] + north / METRES_IN_DEGREE}&lon={CAMPUS['lon']}"
    site.call(f"GET /track/osmand?id={secret}&{place}&accuracy=12&timestamp={int(time.time() - ago)}{more}")


def protect(site, patient, session):
    """Gives a patient a zone and a tracker at home, and returns the tracker's secret."""
    site.call(f"POST /v1/people/{patient}/safe-zones", {"name": "Home", "area": CAMPUS | {"radius": 100}}, session)
    secret = site.call("POST /v1/devices", {"platform": "tracker", "person": patient}, session)["secret"]
    report(site, secret, 0, ago=900)
    return secret


def family(site):
    carer = site.person("Carer")
    site.device(carer["token"])
    patient = site.call("POST /v1/people", {"name": "Walker", "dependant": True}, carer["token"])["id"]
    return carer, patient, protect(site, patient, carer["token"])


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_nothing_to_a_first_alarm(site):
    site.start(map=None)
    patient = site.open(person=site.person("Patient"), **PHONE)
    press(patient, "Show a pairing code")
    page = site.open(**PHONE, **AT_HOME)
    press(page, "Make an account")
    for label, text in ("Name", "Carer"), ("Email", "carer@example.org"), ("Password", PASSWORD):
        page.get_by_role("dialog").get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    page.get_by_label("The code on their phone").fill(patient.locator(".code").inner_text())
    press(page, "Pair")
    expect(page.get_by_text("Not ready", exact=True)).to_have_count(3)
    site.device(site.call("POST /v1/sessions", {"email": "carer@example.org", "password": PASSWORD})["token"])

    go(page, "Safe zones")
    press(page, "Add a safe zone")
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Home")
    press(page, "Use my position")
    expect(page.get_by_text("40.33250, -3.76600")).to_be_visible()
    press(page, "Save")
    expect(page.locator(".items")).to_contain_text("Home")
    go(page, "Set-up")
    press(page, "Set up a tracker")
    expect(page.get_by_alt_text("QR code for Traccar Client")).to_be_visible()
    expect(page.get_by_text("Continuous tracking")).to_be_visible()
    secret = re.search(r"id=(\w+)", page.get_by_role("link", name="Open in Traccar Client").get_attribute("href"))[1]
    report(site, secret, 0, ago=300)
    expect(page.get_by_text("Ready", exact=True)).to_have_count(3)
    assert fits(page)
    report(site, secret, 800)

    [alarm] = until(lambda: site.pushes("zone_exit"))
    assert "700 m north of Home" in alarm["payload"]["aps"]["alert"]["body"]
    page.goto(alarm["payload"]["url"])
    expect(page.get_by_text("Outside the safe zones", exact=True)).to_be_in_viewport()
    expect(page.get_by_role("button", name="I am on it")).to_be_in_viewport()
    go(page, "History")
    expect(page.get_by_label("Replay")).to_be_visible()
    go(page, "Reports")
    expect(page.locator("tbody")).to_contain_text("Left a safe zone")


def test_from_an_alarm_through_a_search_to_found(site):
    site.start()
    carer, patient, secret = family(site)
    page = site.open(f"/console#/care/{patient}/setup", person=carer, **PHONE)
    page.get_by_label("Description").fill("Tall, with a <b>grey</b> coat")
    page.get_by_label("The number that a finder is to call").fill("600 000 002")
    page.get_by_label("Their own number").fill("600 000 001")
    page.get_by_label("Photo").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": page.screenshot()})
    press(page.locator("section", has_text="For a search"), "Save")
    expect(page.get_by_alt_text("Photo")).to_be_visible()

    report(site, secret, 800, ago=300)
    go(page, "Now")
    press(page, "I am on it")
    expect(page.get_by_text("On it: Carer")).to_be_visible()
    expect(page.get_by_role("link", name="Call Walker")).to_have_attribute("href", "tel:600 000 001")
    press(page, "Hand back")
    press(page.get_by_role("dialog"), "Hand back")
    expect(page.get_by_text("Nobody is on it yet")).to_be_visible()
    press(page, "Start a search")
    press(page, "Make the link")
    link = page.get_by_role("link", name="Open and print").get_attribute("href")
    assert fits(page)

    neighbour = site.open(link[link.index("/search/") :], **PHONE)
    expect(neighbour.get_by_text("Tall, with a <b>grey</b> coat")).to_be_visible()
    assert until(lambda: neighbour.get_by_alt_text("Walker").evaluate("photo => photo.naturalWidth")) == 360
    report(site, secret, 1110.4)
    expect(neighbour.get_by_text("40.3425")).to_be_visible()
    assert fits(neighbour)
    expect(neighbour.locator(".qr-code")).to_be_hidden()
    neighbour.emulate_media(media="print")
    expect(neighbour.locator(".qr-code")).to_be_visible()

    press(page, "Found")
    page.get_by_label("Note, if you like").fill("At the bakery")
    press(page.get_by_role("dialog"), "Found")
    expect(page.get_by_text("With Carer until")).to_be_visible()
    expect(neighbour.get_by_text("This search has ended")).to_be_visible()
    until(lambda: site.pushes("all_clear"))
    go(page, "Incidents")
    page.locator("tbody a").click()
    expect(page.locator("tbody")).to_contain_text("Handed it back · Carer")
    expect(page.locator("tbody")).to_contain_text("At the bakery")


def test_an_outing_is_one_tap_and_a_journey_is_a_form(site):
    site.start()
    carer, patient, secret = family(site)
    page = site.open(f"/console#/care/{patient}", person=carer, **PHONE)
    page.get_by_role("button", name="With me until").first.click()
    expect(page.get_by_text("With Carer until")).to_be_visible()
    report(site, secret, 800)
    expect(page.get_by_text("Outside the safe zones", exact=True)).to_be_visible()
    assert site.pushes("zone_exit") == []
    press(page, "End it now")
    press(page.get_by_role("dialog"), "End it now")
    until(lambda: site.pushes("zone_exit"))

    go(page, "Places")
    press(page, "Add a journey")
    for label, text in ("Name", "Bus home"), ("Earliest departure", "16:00"), ("Latest arrival", "16:45"):
        page.get_by_role("dialog").get_by_label(label).fill(text)
    press(page, "Save")
    expect(page.get_by_text("→ Home")).to_contain_text("16:00\N{EN DASH}16:45")


def test_the_zone_editor_reads_coordinates_as_maps_apps_copy_them(site):
    site.start()
    carer, patient, _ = family(site)
    page = site.open(f"/console#/care/{patient}/places", person=carer, **PHONE)
    press(page, "Add a safe zone")
    readings = {
        "40.4169, -3.7035": "40.41690, -3.70350",
        "41,3874; 2,1686": "41.38740, 2.16860",
        "33.8688° S, 151.2093° E": "-33.86880, 151.20930",
        "40°25'01.2\"N 3°42'12.6\"W": "40.41700, -3.70350",
        "https://www.google.com/maps/place/x/@48.85,2.29,17z/data=!3d48.8584!4d2.2945": "48.85840, 2.29450",
        "https://www.openstreetmap.org/#map=18/51.50070/-0.12460": "51.50070, -0.12460",
        "Calle Mayor 1": "Give coordinates such as",
        "140.5, 3.1": "Give coordinates such as",
    }
    for typed, shown in readings.items():
        page.get_by_label("Name or coordinates").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text(shown)


def test_the_link_for_owntracks_chooses_move_mode(site):
    site.start()
    carer, patient, _ = family(site)
    page = site.open(f"/console#/care/{patient}/setup", person=carer, **PHONE)
    page.get_by_label("Tracker app").select_option("OwnTracks")
    press(page, "Set up a tracker")
    link = page.get_by_role("link", name="Open in OwnTracks").get_attribute("href")
    assert json.loads(base64.b64decode(unquote(link.split("inline=")[1])))["monitoring"] == 2


def test_a_care_home_sees_its_trouble_first_and_a_viewer_changes_nothing(site):
    site.start()
    boss = site.person("Boss")
    site.device(boss["token"])
    page = site.open(person=boss, **PHONE)
    press(page, "Make a team")
    page.get_by_label("The name of the team").fill("Sunny")
    press(page, "Save")
    page.get_by_label("Role").select_option("View only")
    press(page, "Make an invitation")
    viewer = site.open(person=site.person("Viewer"), **PHONE)
    press(viewer, "Join a team")
    viewer.get_by_label("Your invitation code").fill(page.locator(".code").inner_text())
    press(viewer, "Join")
    expect(viewer.get_by_role("heading", name="Sunny")).to_be_visible()
    assert fits(page)

    residents = f"POST /v1/care-teams/{page.url.split('/')[-1]}/residents"
    for number in range(12):
        resident = site.call(residents, {"name": f"Resident {number:02}"}, boss["token"])["person"]
        secret = protect(site, resident, boss["token"])
    report(site, secret, 0, more="&alarm=sos")
    go(page, "Care")
    page.get_by_role("switch", name="On duty at Sunny").click()
    expect(page.get_by_role("switch")).to_be_checked()
    first = page.locator(".items li").first
    expect(first).to_contain_text("Resident 11")
    expect(first.get_by_role("link", name="SOS")).to_be_in_viewport()
    expect(first.locator(".good")).to_have_count(0)
    expect(page.locator(".items .good")).to_have_count(11)

    go(viewer, "Care")
    go(viewer, "Resident 11")
    expect(viewer.get_by_text("SOS from Resident 11")).to_be_visible()
    expect(viewer.locator("main button:visible")).to_have_count(0)
    expect(viewer.get_by_role("link", name="Set-up")).to_have_count(0)
