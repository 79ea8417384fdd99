"""A phone with a position, a compass and a camera that a test moves."""

import math

from geographiclib.geodesic import Geodesic
from playwright.sync_api import expect
from server import CAMPUS, until

SCREEN = {"width": 360, "height": 740}
FLAT, UPRIGHT = 0, 90


def at(north, east, origin=CAMPUS):
    """So many metres from the campus."""
    way = Geodesic.WGS84.Direct(
        origin["lat"], origin["lon"], math.degrees(math.atan2(east, north)), math.hypot(north, east)
    )
    return {"lat": way["lat2"], "lon": way["lon2"]}


def way_between(start, end):
    """The metres and the bearing, by GeographicLib."""
    way = Geodesic.WGS84.Inverse(start["lat"], start["lon"], end["lat"], end["lon"])
    return way["s12"], way["azi1"]


def turn(start, end):
    return (end - start + 180) % 360 - 180


def rectangle(south, west, north, east):
    corners = [at(south, west), at(south, east), at(north, east), at(north, west), at(south, west)]
    return {"type": "Polygon", "coordinates": [[[corner["lon"], corner["lat"]] for corner in corners]]}


def add_place(site, kind, name, point=None, /, **details):
    return site.call("POST /v1/places", {"kind": kind, "name": name} | (point or {}) | details)["id"]


class Phone:
    def __init__(
        self, site, path, where=None, person=None, has_compass=True, permissions=("geolocation", "camera"), **options
    ):
        self.site = site
        self.page = site.open(
            "/console" if person else "/", person, viewport=SCREEN, permissions=permissions, **options
        )
        self.sensors = self.page.context.new_cdp_session(self.page)
        if has_compass:
            self.page.context.grant_permissions(["accelerometer", "gyroscope", "magnetometer"])
            self.sensors.send("Emulation.setSensorOverrideEnabled", {"enabled": True, "type": "absolute-orientation"})
        if where:
            self.walk_to(where)
        self.page.goto(site.url + path)

    def walk_to(self, point, accuracy=5):
        self.page.context.set_geolocation({"latitude": point["lat"], "longitude": point["lon"], "accuracy": accuracy})

    def face(self, heading, tilt=FLAT, roll=0):
        """Turns it about the vertical, then raises its top edge, then rolls it about the screen's own axis."""

        def rotation(axis, degrees):
            half = math.radians(degrees) / 2
            return {"w": math.cos(half), "x": 0, "y": 0, "z": 0} | {axis: math.sin(half)}

        def product(a, b):
            return {
                "w": a["w"] * b["w"] - a["x"] * b["x"] - a["y"] * b["y"] - a["z"] * b["z"],
                "x": a["w"] * b["x"] + a["x"] * b["w"] + a["y"] * b["z"] - a["z"] * b["y"],
                "y": a["w"] * b["y"] - a["x"] * b["z"] + a["y"] * b["w"] + a["z"] * b["x"],
                "z": a["w"] * b["z"] + a["x"] * b["y"] - a["y"] * b["x"] + a["z"] * b["w"],
            }

        quaternion = product(product(rotation("z", -heading), rotation("x", tilt)), rotation("z", roll))
        reading = {"type": "absolute-orientation", "reading": {"quaternion": quaternion}}
        self.sensors.send("Emulation.setSensorOverrideReadings", reading)

    def expect_arrow(self, angle):
        arrow = self.page.locator(".big-arrow")
        expect(arrow).to_be_visible()
        until(lambda: abs(turn(angle, arrow.evaluate("(arrow) => parseFloat(arrow.style.rotate)"))) < 0.5)

    def lose_network(self, *kept):
        """Once the app has kept itself, its places and any further addresses, it is reloaded without a server."""
        for path in ("/app", "/v1/places/bundle", *kept):
            until(lambda path=path: self.page.evaluate("async (path) => Boolean(await caches.match(path))", path))
        self.site.stop()
        self.page.reload()
