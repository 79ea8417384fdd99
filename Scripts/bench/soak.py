"""Whether memory and descriptors stay flat under ten minutes of mixed traffic."""

import random
import secrets
import socket
import time
from pathlib import Path

from areas import somewhere
from rig import Rig, Sink, Tocsin

TRACK = b'<gpx><rte><rtept lat="40" lon="3"/><rtept lat="40.01" lon="3"/></rte></gpx>'


def one_round(tocsin: Tocsin, chance: random.Random, sessions: list[str]) -> None:
    here, session = somewhere(chance), chance.choice(sessions)
    device = tocsin.call("POST /v1/devices", {"platform": "apns", "token": secrets.token_hex(32), "location": here})
    path, secret = f"/v1/devices/{device['id']}", device["secret"]
    alert = tocsin.publish(
        chance.randrange(6), audience={"area": here | {"radius": 8000}}, nearest="exit", check_in=True, ttl=20
    )
    tocsin.call(f"POST /v1/alerts/{alert}/check-ins", {"status": "safe"}, secret)
    tocsin.call(f"POST {path}/locations", somewhere(chance), secret)
    tocsin.call(f"GET {path}/alerts?limit=5", key=secret)
    tocsin.call(f"POST /v1/alerts/{alert}/cancel", {"body": "All clear", "ttl": 20})
    tocsin.call(f"DELETE {path}", key=secret)
    place = tocsin.call("POST /v1/places", {"kind": "exit"} | here)
    tocsin.call(f"GET /v1/places/nearest?lat={here['lat']}&lon={here['lon']}")
    tocsin.call(f"DELETE /v1/places/{place['id']}")
    tocsin.call(f"DELETE /v1/runs/{tocsin.call('POST /v1/runs', [TRACK], session)['id']}", key=session)
    tocsin.call("GET /v1/feed")
    host, port = tocsin.address.split(":")
    for opening in (
        b"POST /v1/devices HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n\r\n{",
        b"PRI * HTTP/2.0",
        b"?\r\n\r\n",
    ):
        with socket.create_connection((host, int(port))) as stranger:
            stranger.sendall(opening)


def soak(rig: Rig) -> None:
    chance, tocsin = random.Random(1), Tocsin(rig, Sink(rig))
    rows = "".join("{},{lat},{lon}\n".format(secrets.token_hex(32), **somewhere(chance)) for _ in range(100_000))
    tocsin.call("POST /v1/devices/import", [b"token,lat,lon\n", rows.encode()])
    tocsin.call("POST /v1/places", {"kind": "exit", "lat": 40.5, "lon": 0.5})
    logins = [{"email": f"{number}@example.org", "password": secrets.token_hex(8)} for number in range(3)]
    for login in logins:
        tocsin.call("POST /v1/people", login | {"name": "Runner"})
    sessions = [tocsin.call("POST /v1/sessions", login)["token"] for login in logins]
    process, start, rounds, readings = Path(f"/proc/{tocsin.process.pid}"), time.monotonic(), 0, []
    for minute in range(1, 11):
        tocsin.publish(1, ttl=60)
        while time.monotonic() < start + 60 * minute:
            one_round(tocsin, chance, sessions)
            rounds += 1
        resident = int((process / "status").read_text().partition("VmRSS:")[2].split()[0]) // 1024
        readings.append((resident, len(list((process / "fd").iterdir()))))
    print(f"soak: {rounds * 15:,} requests and {tocsin.sink.arrivals().count:,} pushes")
    print("MB and descriptors, each minute:", readings)
