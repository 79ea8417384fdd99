"""What the public sees without asking: the public page, a lobby's screen and the banner on another site."""

import sqlite3
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from conftest import press
from playwright.sync_api import expect
from server import CAMPUS

FLOOD = {
    "priority": 5,
    "title": "Flood <b>",
    "body": "Go up.",
    "translations": {"es": {"title": "Inundación", "body": "Suba."}},
    "audience": {"everyone": True},
}


def test_the_public_page_renews_itself(site):
    page = site.start().open("/")
    expect(page.get_by_text("No alert is in force.")).to_be_visible()
    site.call("POST /v1/alerts", FLOOD | {"audience": {"area": CAMPUS | {"radius": 300}}})
    expect(page.get_by_role("link", name="Flood <b>")).to_be_visible()
    expect(page.locator(".map path")).to_have_count(1)
    expect(page.get_by_text("No alert is in force.")).to_have_count(0)


def test_a_screen_shows_every_language_whole_and_says_when_it_has_lost_its_connection(site):
    page = site.start().open("/screen", viewport={"width": 1280, "height": 720})
    expect(page.get_by_text("No alert is in force.")).to_be_visible()
    site.call("POST /v1/alerts", FLOOD | {"body": "Go up. " * 120})
    expect(page.get_by_role("heading", name="Flood <b>")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Suba.")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("alert")).to_be_hidden()

    site.programs["server"].kill()
    site.programs["server"].wait()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    expect(page.get_by_role("heading", name="Flood <b>")).to_be_visible()
    site.run("server", "serve")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_manuals_banner_takes_no_room_until_there_is_an_alert(site, tmp_path):
    site.start()
    manual = (Path(__file__).parents[2] / "docs/screens.md").read_text()
    snippet = manual.split("```html\n")[1].split("```")[0]
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text(snippet.replace("https://alerts.example.org", site.url))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, args=[0.02], daemon=True).start()
        page = site.open("/healthz")
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        expect(page.locator("iframe")).to_have_css("height", "0px")
        site.call("POST /v1/alerts", FLOOD)
        expect(page.frame_locator("iframe").get_by_role("link")).to_contain_text("Flood <b>")
        expect(page.locator("iframe")).not_to_have_css("height", "0px")
        other.shutdown()


def test_a_map_has_the_servers_own_tiles_the_buildings_the_zones_and_a_search_by_name(site):
    image = Path("Templates/web/shared/icon.png").read_bytes()
    with closing(sqlite3.connect(site.folder / "map.mbtiles")) as tiles, tiles:
        tiles.execute("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
        tiles.execute("CREATE TABLE metadata AS SELECT 'attribution' AS name, 'Town survey' AS value")
        tiles.execute("INSERT INTO tiles VALUES (14, 8020, 10200, ?)", [image])
    site.start(map=CAMPUS | {"mbtiles": "map.mbtiles"})
    site.call("POST /v1/places", {"kind": "building", "name": "Librería"} | CAMPUS)
    site.call("PUT /v1/zones/SITE/N?title=North", CAMPUS | {"radius": 200})
    page = site.open("/console#/new", site.person("Officer", "publisher"))
    expect(page.locator(".map img.leaflet-tile-loaded")).to_have_count(1)
    expect(page.locator(".credit")).to_have_text("Town survey")
    page.get_by_label("Name or coordinates").fill("libreria")
    press(page, "Find")
    expect(page.locator(".landmark:visible")).to_have_text(["North", "Librería"])
    expect(page.locator(".count")).to_contain_text("0 recipients")
