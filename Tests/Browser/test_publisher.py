import json
import re

from conftest import go, press, visit
from playwright.sync_api import expect
from server import CAMPUS, until

FAR = {"lat": 40.5, "lon": -3.766}
ONE_RECIPIENT = re.compile(r"(?<!\d)1 recipient(?!s)")


def write(page, text, priority):
    page.get_by_label("What should people do?").fill(text)
    page.get_by_role("radio", name=priority).check()


def test_an_officer_draws_an_area_sends_once_and_sends_the_all_clear(site):
    site.start()
    inside, _outside, unlocated = site.device(location=CAMPUS), site.device(location=FAR), site.device()
    page = site.open("/console#/new", site.person("Officer", "publisher"))
    write(page, "Leave the ground floor.", "3 · High")
    page.locator(".map.drawing").click()
    expect(page.locator(".count")).to_contain_text(ONE_RECIPIENT)
    page.get_by_role("radio", name="5 · Emergency").check()
    expect(page.locator(".count")).to_contain_text("1 person · 2 devices")
    press(page, "Send")
    dialog = page.get_by_role("dialog")
    for words in "This is not a drill.", "Leave the ground floor.", "2 devices", "whom it cannot reach: 1":
        expect(dialog).to_contain_text(words)
    assert site.pushes("notice") == []
    dialog.get_by_role("button", name="Send now").dblclick()
    expect(page.locator(".tiles div", has_text="Accepted")).to_contain_text("2")
    assert len(site.call("GET /v1/alerts")["items"]) == 1
    assert {push["token"] for push in site.pushes("notice")} == {inside["token"], unlocated["token"]}

    press(page, "All clear…")
    press(dialog, "Send the all-clear")
    until(lambda: len(site.pushes("all_clear")) == 2)
    go(page, "Alerts")
    page.get_by_role("searchbox").fill("is over")
    expect(page.locator("tbody")).to_contain_text("All clear")
    page.get_by_role("searchbox").fill("nothing like it")
    expect(page.get_by_text("No alerts match.")).to_be_visible()


def test_a_polygon_by_keyboard_and_a_file_become_a_scenario(site):
    site.start().device(location=CAMPUS)
    page = site.open("/console#/new", site.person("Officer", "publisher"))
    write(page, "Stay inside.", "2 · Normal")
    press(page, "Polygon")
    for keys in ["ArrowUp"], ["ArrowDown", "ArrowDown", "ArrowLeft"], ["ArrowRight", "ArrowRight"]:
        for key in keys:
            page.locator(".map").press(key)
            expect(page.locator(".leaflet-pan-anim")).to_have_count(0)
        page.get_by_role("button", name="Mark the middle").press("Enter")
    expect(page.locator(".count")).to_contain_text(ONE_RECIPIENT)
    elsewhere = {"type": "Polygon", "coordinates": [[[1, 1], [2, 1], [2, 2], [1, 1]]]}
    file = {"name": "a.geojson", "mimeType": "application/json", "buffer": json.dumps(elsewhere).encode("utf-16")}
    page.get_by_label("GeoJSON file").set_input_files(file)
    expect(page.locator(".count")).to_contain_text("0 recipients")
    press(page, "Save as a scenario")
    page.get_by_role("dialog").get_by_label("Name").fill("Shelter")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.reload()
    press(page, "Start afresh")
    page.get_by_text("Start from a scenario").click()
    press(page, "Shelter")
    expect(page.locator(".phone")).to_contain_text("Stay inside.")
    expect(page.locator(".count")).to_contain_text("0 recipients")


def test_a_setting_demands_a_second_person(site):
    site.start(approval_from=4).device()
    first = site.open("/console#/new", site.person("First", "publisher"))
    write(first, "Evacuate.", "4 · Urgent")
    first.get_by_role("radio", name="Everyone").check()
    press(first, "Send")
    press(first, "Ask for approval")
    expect(first.get_by_text("Another person must approve it.")).to_be_visible()
    expect(first.locator("main").get_by_role("button")).to_have_text(["Update", "Cancel the alert"])
    visit(first, "Review")
    expect(first.locator("[data-name='Send at']")).to_have_text("As soon as it is approved")
    expect(first.get_by_role("button", name="Approve and send")).to_have_count(0)
    assert site.pushes("notice") == []
    second = site.open("/console#/review", site.person("Second", "publisher"))
    press(second, "Approve and send")
    expect(second.get_by_role("dialog")).to_contain_text("2 people · 1 device")
    press(second.get_by_role("dialog"), "Approve and send")
    until(lambda: site.pushes("notice"))


def test_an_operator_imports_tests_a_device_and_places_an_alert(site):
    site.start()
    site.call("POST /v1/ingest", b"<alert><identifier>1</identifier><info><event>Storm</event></info></alert>")
    page = site.open("/console#/devices", site.person("Operator", "admin"))
    rows = f"token,lat,lon\n{'ab' * 32},40.3325,-3.766\n(null),,\n".encode()
    page.get_by_label("CSV, .xlsx or JSON Lines file").set_input_files(
        {"name": "d.csv", "mimeType": "text/csv", "buffer": rows}
    )
    press(page, "Import")
    expect(page.get_by_text("Usable: 1. Rejected: 1.")).to_be_visible()
    expect(page.locator("tr", has_text="before iOS")).to_contain_text("Line 3")
    page.locator("td a").click()
    press(page, "Send a test push")
    expect(page.locator("tbody")).to_contain_text("Accepted")
    visit(page, "Review")
    press(page, "Place on the map")
    page.locator(".map.drawing").click()
    press(page, "Place and send")
    until(lambda: site.pushes("disaster"))

    page.route("**/v1/status", lambda route: route.abort())
    visit(page, "Health")
    expect(page.get_by_role("alert")).to_have_text("The server cannot be reached.")
    page.unroute("**/v1/status")
    expect(page.locator("tr", has_text="apns · production")).to_contain_text("Working")
