"""How fast a caretaker is told, and how often for nothing."""

import json
import os
import secrets
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from areas import post_all
from rig import KEY, Rig, Sink, Tocsin

DEGREE = 111_320
PATIENTS_OF_ONE_CARETAKER = 90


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
        tocsin.call(route, fix(0, 0) | ago(120), tracker["secret"])
        waits.append(until_pushed(route, fix(300, 0), tracker["secret"]))
        plain.append(until_pushed("POST /v1/alerts", {"priority": 4, "body": "Plain", "audience": phone}, KEY))
    ours, theirs = (quantiles(values, n=100)[98] for values in (waits, plain))
    print(
        f"from a fix to the exit's push, with 100,000 zones: median {median(waits):.1f} ms, p99 {ours:.1f} ms,",
        f"{theirs / ours:.2f} x as fast as a plain alert",
    )


def first_alarm(tocsin: Tocsin, session: str, fixes: list[list[float]]) -> tuple[float, int] | None:
    """The trace's second at which an episode is told of, and at which priority. Each fix is a request of its own."""
    [tracker] = patients(tocsin, session, 1, zones=1)
    inbox = "GET /v1/people/me/alerts?limit=5"
    known = {alert["id"] for alert in tocsin.call(inbox, key=session)["items"]}
    start = time.time() - fixes[-1][0] - 5
    for second, east, north, accuracy in fixes:
        report = fix(east, north) | {"accuracy": accuracy} | ago(time.time() - start - second)
        tocsin.call(f"POST /v1/devices/{tracker['id']}/locations", report, tracker["secret"])
        for alert in tocsin.call(inbox, key=session)["items"]:
            if alert["id"] not in known and alert["kind"] == "zone_exit":
                return second, alert["priority"]
    return None


def real_phones(rig: Rig) -> None:
    """Replays the file that EPISODES names. docs/care.md gives its form."""
    if "EPISODES" not in os.environ:
        print("real phones: not run, since EPISODES names no file of traces")
        return
    tocsin = Tocsin(rig, Sink(rig))
    alarms: dict[str, list[tuple[float, int] | None]] = {"noise": [], "exit": []}
    for number, episode in enumerate(json.loads(Path(os.environ["EPISODES"]).read_text())):
        if number % PATIENTS_OF_ONE_CARETAKER == 0:
            session = caretaker(tocsin)
        alarms[episode["label"]].append(first_alarm(tocsin, session, episode["fixes"]))
    false = [alarm[1] for alarm in alarms["noise"] if alarm]
    delays = [alarm[0] for alarm in alarms["exit"] if alarm]
    print(
        f"real phones: {len(false)} of {len(alarms['noise'])} episodes of noise are told,",
        f"{false.count(4)} of them as alarms; {len(delays)} of {len(alarms['exit'])} exits are told,",
        f"median {median(delays):.0f} s and p90 {quantiles(delays, n=10)[8]:.0f} s after the first fix outside",
    )
