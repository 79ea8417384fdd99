"""How fast a caretaker is told, and how often for nothing."""

import math
import random
import secrets
import time
from datetime import UTC, datetime
from statistics import median, quantiles
from typing import Any

from areas import post_all
from rig import KEY, Rig, Sink, Tocsin

DEGREE = 111_320


def caretaker(tocsin: Tocsin) -> str:
    """The session of a new caretaker with a phone."""
    login = {"email": f"{secrets.token_hex(8)}@example.org", "password": KEY}
    tocsin.call("POST /v1/people", login | {"name": "Caretaker"})
    session = str(tocsin.call("POST /v1/sessions", login)["token"])
    tocsin.call("POST /v1/devices", {"platform": "apns", "token": secrets.token_hex(32)}, session)
    return session


def patients(tocsin: Tocsin, session: str, count: int, zones: int) -> list[Any]:
    """The trackers of new patients, whose zones of 100 m stand 1 km apart to the west of home."""
    people = post_all(tocsin, [("/v1/people", session, {"name": "Patient", "dependant": True})] * count)
    circles = [{"name": "Zone", "area": fix(-1000 * index, 0) | {"radius": 100}} for index in range(zones)]
    post_all(tocsin, [(f"/v1/people/{one['id']}/safe-zones", session, zone) for one in people for zone in circles])
    return post_all(tocsin, [("/v1/devices", session, {"platform": "tracker", "person": one["id"]}) for one in people])


def fix(east: float, north: float) -> dict[str, Any]:
    return {"lat": 0.001 + north / DEGREE, "lon": 10 + east / DEGREE}


def ago(seconds: float) -> dict[str, str]:
    return {"time": datetime.fromtimestamp(time.time() - seconds, UTC).isoformat()}


def exits(rig: Rig) -> None:
    sink = Sink(rig)
    tocsin, waits, plain = Tocsin(rig, sink), [], []
    trackers = [tracker for _ in range(100) for tracker in patients(tocsin, caretaker(tocsin), 100, zones=10)]
    phone = {"devices": [tocsin.call("POST /v1/devices", {"platform": "apns", "token": "ab" * 32})["id"]]}

    def until_pushed(route: str, body: dict[str, Any], key: str) -> float:
        start = time.monotonic()
        tocsin.call(route, body, key)
        while not (arrivals := sink.arrivals()).count:
            assert time.monotonic() < start + 10
            time.sleep(0.001)
        return (arrivals.first - start) * 1000

    for tracker in trackers[::10]:
        route = f"POST /v1/devices/{tracker['id']}/locations"
        tocsin.call(route, fix(0, 0) | ago(60), tracker["secret"])
        waits.append(until_pushed(route, fix(300, 0), tracker["secret"]))
        plain.append(until_pushed("POST /v1/alerts", {"priority": 4, "body": "Plain", "audience": phone}, KEY))
    ours, theirs = (quantiles(values, n=100)[98] for values in (waits, plain))
    print(
        f"from a fix to the exit's push, with 100,000 zones: median {median(waits):.1f} ms, p99 {ours:.1f} ms,",
        f"{ours / theirs:.2f} x a plain alert's",
    )


def still_phone(rig: Rig) -> None:
    """A fix a minute for 1,000 hours in the middle of a zone of 100 m. One in a hundred is an outlier."""
    tocsin = Tocsin(rig, Sink(rig))
    for kind in "honest or too fast", "too fast, and also back to back", "sharp and slow":
        chance, session, fixes, outliers = random.Random(1), caretaker(tocsin), [], 0
        [tracker] = patients(tocsin, session, 1, zones=1)
        for minute in range(60_000):
            is_due = chance.random() < 0.01 if "back to back" in kind else minute % 100 == 50
            distance, accuracy = abs(chance.gauss(0, 20)), chance.uniform(5, 40)
            if is_due and kind == "sharp and slow":
                distance = math.exp(chance.uniform(math.log(50), math.log(4000)))
            elif is_due and kind == "honest or too fast" and chance.random() < 0.5:
                distance = chance.uniform(150, 5000)
                accuracy = distance * chance.uniform(1, 2)
            elif is_due:
                distance = chance.uniform(4500, 50_000)
            angle, outliers = chance.uniform(0, math.tau), outliers + is_due
            place = fix(distance * math.cos(angle), distance * math.sin(angle))
            fixes.append(place | {"accuracy": accuracy} | ago(60 * (60_000 - minute)))
        for start in range(0, len(fixes), 1000):
            post_all(
                tocsin, [(f"/v1/devices/{tracker['id']}/locations", tracker["secret"], fixes[start : start + 1000])]
            )
        alerts = tocsin.call("GET /v1/people/me/export", key=session)["alerts"]
        false_exits = sum(alert["kind"] == "zone_exit" for alert in alerts)
        print(f"a still phone for 1,000 hours, {outliers} outliers that are {kind}: {false_exits} false exits")
