"""Finding the way: the exits of one's own floor, a scanned sign, walking steps, and the way home."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import go, press, visit
from phone import FLAT, UPRIGHT, Phone, add_place, at, rectangle, way_between
from playwright.sync_api import expect
from server import CAMPUS, until

STAIRS = at(24, 18)


def build_library(site):
    """The three exits that are nearest to the middle are not those of the second floor."""
    add_place(site, "building", "Library", outline=rectangle(-30, -30, 30, 30))
    for number in range(3):
        add_place(site, "exit", f"Door {number}", at(3 + number, 0), building="Library", floor="0")
    add_place(site, "exit", "East stairs", STAIRS, building="Library", floor="2")
    add_place(site, "exit", "West stairs", at(-28, -28), building="Library", floor="2")
    add_place(site, "exit", "Gym door", at(0, 8), building="Gym", floor="2")


def test_a_walk_to_the_nearest_exit_of_the_right_floor_without_a_network(site):
    build_library(site.start())
    phone = Phone(site, "/app", CAMPUS)
    page = phone.page
    phone.lose_network()
    go(page, "Exit")
    expect(page.get_by_text("Which floor are you on?")).to_be_visible()
    press(page, "2")
    expect(page.locator(".lead h2")).to_have_text("East stairs")
    expect(page.locator(".way .items strong")).to_have_text(["West stairs"])

    poses = [(0, FLAT, 0), (130, 45, 0), (250, UPRIGHT, 0), (310, UPRIGHT, 25), (75, 110, 0), (200, UPRIGHT, 90)]
    for number, (heading, tilt, roll) in enumerate(poses):
        here = at(number * 2, -number)
        metres, bearing = way_between(here, STAIRS)
        phone.walk_to(here)
        phone.face(heading, tilt, roll)
        expect(page.locator(".away")).to_contain_text(f"{round(metres)} m")
        phone.expect_arrow(bearing - heading)

    phone.walk_to(at(22, 17))
    expect(page.locator(".away")).to_have_text("You are there.")


def test_each_part_of_the_view_works_without_the_others(site):
    add_place(site.start(), "defibrillator", "Reception", at(0, 60), description="Behind the desk")
    no_compass = Phone(site, "/app#/way/kind/defibrillator", CAMPUS, has_compass=False, permissions=["geolocation"])
    no_compass.expect_arrow(90)
    expect(no_compass.page.get_by_text("north is at the top")).to_be_visible()
    press(no_compass.page, "Camera")
    expect(no_compass.page.get_by_text("The camera is not available.")).to_be_visible()

    add_place(site, "toilet", "Upstairs", CAMPUS, floor="5")
    beneath = Phone(site, "/app#/way/kind/toilet", CAMPUS).page
    expect(beneath.locator(".away")).to_have_text("It is here, on floor 5.")

    no_position = Phone(site, "/app#/way/kind/defibrillator", permissions=[]).page
    expect(no_position.get_by_text("Your position is not available.")).to_be_visible()
    expect(no_position.locator(".lead")).to_contain_text("Behind the desk")
    expect(no_position.locator(".big-arrow")).to_be_hidden()


def test_a_printed_sign_sets_the_building_the_floor_and_the_position(site, tmp_path):
    build_library(site.start())
    corridor = at(20, 0)
    add_place(site, "sign", "Corridor & <lift>", corridor, building="Library", floor="2")
    desk = site.open(person=site.person("Officer", "publisher"))
    visit(desk, "Signs")
    desk.get_by_label("Building").select_option("Library")
    press(desk, "Make the signs")
    expect(desk.locator(".sign")).to_contain_text("Library · Floor 2Corridor & <lift>")
    desk.emulate_media(media="print")
    desk.locator(".sign").screenshot(path=tmp_path / "sign.png")
    scan = subprocess.run(
        ["zbarimg", "--quiet", "--raw", tmp_path / "sign.png"], capture_output=True, text=True, check=True
    )

    phone = Phone(site, "/app")
    phone.walk_to(at(-70, 40), accuracy=80)
    phone.page.goto(scan.stdout.strip())
    metres, bearing = way_between(corridor, STAIRS)
    phone.face(20)
    expect(phone.page.locator(".lead")).to_contain_text(f"East stairs{round(metres)} m")
    phone.expect_arrow(bearing - 20)


@pytest.fixture
def router():
    """Answers as OSRM does, with a way that goes 100 m north and then 100 m east."""
    corners = [[point["lon"], point["lat"]] for point in (CAMPUS, at(100, 0), at(100, 100))]
    turns = [{"type": "depart"}, {"type": "turn", "modifier": "right"}, {"type": "arrive"}]
    steps = [
        {"maneuver": maneuver | {"location": corner}, "name": name, "distance": 100}
        for maneuver, corner, name in zip(turns, corners, ("", "Oak Street", ""), strict=True)
    ]
    route = {"distance": 200, "geometry": {"coordinates": corners}, "legs": [{"steps": steps}]}

    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path.startswith("/route/v1/foot/-3.766000,40.332500;") else 500)
            self.end_headers()
            self.wfile.write(json.dumps({"code": "Ok", "routes": [route]} if server.is_up else {}).encode())

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        server.is_up = True
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def test_a_router_gives_one_step_at_a_time_and_without_it_there_is_the_arrow(site, router):
    add_place(
        site.start(router_url=f"http://127.0.0.1:{router.server_port}"), "assembly_point", "Car park", at(100, 100)
    )
    phone = Phone(site, "/app#/way/kind/assembly_point", CAMPUS)
    phone.face(0)
    expect(phone.page.locator(".step-words")).to_have_text("Turn right in 100 m, into Oak Street.")
    phone.expect_arrow(0)
    phone.walk_to(at(100, 20))
    expect(phone.page.locator(".step-words")).to_have_text("Go on for 80 m, and you are there.")
    phone.expect_arrow(90)

    router.is_up = False
    other = Phone(site, "/app#/way/kind/assembly_point", CAMPUS)
    other.face(0)
    other.expect_arrow(45)
    expect(other.page.locator(".step-words")).to_be_hidden()


def test_a_patient_has_three_large_things_and_finds_home_without_a_network(site):
    carer, patient = site.start().person("Marta"), site.person("Patient")
    site.call("PATCH /v1/people/me", {"phone": "+34 600 000 011"}, carer["token"])
    site.device(carer["token"])
    code = site.call("POST /v1/people/me/pairing-codes", {}, patient["token"])["code"]
    site.call("POST /v1/care-links", {"code": code}, carer["token"])
    site.call("POST /v1/people/me/bookmarks", CAMPUS | {"name": "Home", "home": True}, patient["token"])
    site.call("POST /v1/people/me/bookmarks", at(-300, 10) | {"name": "Bakery"}, patient["token"])
    phone = Phone(site, "/app", at(-300, 0), patient)
    page = phone.page
    things = page.locator("a:visible, button:visible, select:visible")
    expect(things).to_have_text(["SOS", "Take me home", "Call Marta"])
    phone.lose_network()
    expect(things).to_have_text(["SOS", "Take me home", "Call Marta"])
    assert things.last.get_attribute("href").replace(" ", "") == "tel:+34600000011"

    go(page, "Take me home")
    press(page, "Camera")
    phone.face(10, UPRIGHT)
    phone.expect_arrow(-10)
    expect(page.locator(".marker.direction")).to_have_text("Home↑ 300 m")
    until(lambda: page.locator("video").evaluate("(video) => video.videoWidth"))
    phone.walk_to(at(-60, 0))
    expect(page.locator(".marker.pin")).to_have_text("Home 60 m")
    assert page.locator(".marker").evaluate("(marker) => parseFloat(marker.style.left)") < 40
    phone.face(120, UPRIGHT)
    expect(page.locator(".marker.direction")).to_have_text("Home← 60 m")

    phone.walk_to(at(-300, 0))
    expect(page.get_by_role("link", name="Bakery")).to_be_visible()
    go(page, "Where am I?")
    expect(page.get_by_text("You are at Bakery.")).to_be_visible()

    go(page, "Go back")
    press(page, "SOS")
    press(page, "Yes, get help")
    expect(page.get_by_role("alertdialog", name="Not sent yet")).to_be_visible()
    site.serve()
    assert until(lambda: site.pushes("sos"))
    expect(page.get_by_role("alertdialog")).to_have_count(0)
    expect(page.get_by_role("button", name="SOS")).to_contain_text("Sent at")
