import json
import subprocess

from conftest import go, press, visit
from playwright.sync_api import expect
from server import CAMPUS, until
from test_app import open_app


def upload(page, text):
    page.locator("[type=file]").set_input_files({"name": "file", "mimeType": "text/plain", "buffer": text.encode()})


def test_imported_exits_are_found_from_a_phone(site):
    desk = site.start().open("/console#/map", site.person("Officer", "publisher"))
    desk.get_by_label("Kind").fill("exit")
    upload(desk, "Far door;41,01;2\nEast door;41;2,001\n")
    press(desk, "Show a preview")
    expect(desk.locator(".problem:visible")).to_contain_text("which column is the latitude")
    desk.locator("[name=columns]").fill("name:1, lat:2, lon:3")
    press(desk, "Show a preview")
    expect(desk.get_by_text("The first: Far door, East door")).to_be_visible()
    assert site.call("GET /v1/places")["items"] == []
    press(desk, "Import")
    press(desk.get_by_role("row", name="East door"), "Guide")
    desk.locator("[name=text]").fill("Push the bar.")
    desk.get_by_role("dialog").locator("[type=file]").set_input_files("Templates/web/shared/icon.png")
    press(desk, "Save")
    expect(desk.get_by_role("dialog")).to_have_count(0)

    phone = open_app(site)
    go(phone, "Exit")
    expect(phone.locator(".lead")).to_contain_text("East door84 m E")
    phone.locator(".way").get_by_role("link", name="Guide").click()
    expect(phone.get_by_text("Push the bar.")).to_be_visible()
    expect(phone.get_by_role("img", name="Photo")).to_have_js_property("naturalWidth", 512)


def test_a_run_is_imported_shown_renamed_and_deleted(site):
    page = site.start().open("/console#/runs", site.person("Runner"))
    point = '<trkpt lat="{}" lon="{}"><ele>{}</ele><time>2026-05-01T10:{:02}:00Z</time></trkpt>'
    points = "".join(point.format(CAMPUS["lat"] + n / 500, CAMPUS["lon"], 600 + 3 * n, n) for n in range(11))
    upload(page, f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
    press(page, "Import")
    expect(page.locator(".tiles").first).to_contain_text("Distance2.22 kmDuration10:00Ascent30 m")
    expect(page.locator(".map path")).to_be_attached()
    expect(page.get_by_role("img", name="Height")).to_be_visible()
    press(page, "Edit")
    page.locator("[name=name]").fill("<i>Hill</i>")
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("<i>Hill</i>")
    visit(page, "Runs")
    go(page, "<i>Hill</i>")
    press(page, "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("Only you see your runs.")).to_be_visible()


def test_a_run_is_recorded_in_the_web_app(site):
    runner = site.start().person("Runner")
    phone = open_app(site, runner)
    go(phone, "More")
    go(phone, "Runs")
    press(phone, "Start a run")
    press(phone, "Start")
    expect(phone.get_by_role("button", name="Pause")).to_be_visible()

    def distance():
        return site.call("GET /v1/runs", key=runner["token"])["items"][0]["distance"]

    steps = iter(range(1, 1000))

    def stride():
        phone.context.set_geolocation({"latitude": 41 + next(steps) / 100_000, "longitude": 2})
        phone.wait_for_timeout(300)
        return distance() > 5

    until(stride)
    press(phone, "Finish")
    assert until(lambda: site.pushes("run_finished"))


def test_an_admin_previews_a_zipped_shapefile_of_zones_and_imports_it(site, tmp_path):
    square = {"type": "Polygon", "coordinates": [[[-4, 40], [-3, 40], [-3, 41], [-4, 41], [-4, 40]]]}
    ward = {"type": "Feature", "properties": {"Num": 7, "Name": "Río", "Area": 3}, "geometry": square}
    (tmp_path / "wards.geojson").write_text(json.dumps(ward))
    subprocess.run(["ogr2ogr", "-t_srs", "EPSG:25830", "wards.shp.zip", "wards.geojson"], cwd=tmp_path, check=True)
    site.start().device(location=CAMPUS)
    page = site.open("/console#/map", site.person("Operator", "admin"))
    card = page.locator(".card", has=page.get_by_label("File of zones"))

    card.get_by_label("File of zones").set_input_files(tmp_path / "wards.shp.zip")
    card.get_by_label("Scheme").fill("WARD")
    card.get_by_label("Property with the code").fill("Number")
    press(card, "Show a preview")
    expect(card.locator(".problem:visible")).to_contain_text("The features have: Num, Name, Area")
    card.get_by_label("Property with the code").fill("Num")
    press(card, "Show a preview")
    expect(card).to_contain_text("The first: WARD:7 Río")
    expect(card).to_contain_text("Ignored columns: Area")
    assert site.call("GET /v1/zones")["items"] == []
    press(card, "Import")

    expect(card.get_by_role("row", name="WARD:7")).to_be_visible()
    alert = {"priority": 3, "body": "-", "audience": {"zones": ["WARD:7"]}}
    assert site.call("POST /v1/alerts?dry_run=true", alert)["recipients"] == 1
