"""How fast devices are found by position, and positions stored."""

import json
import math
import random
import secrets
import selectors
import socket
import sqlite3
import time
from collections.abc import Iterable
from statistics import median
from typing import Any

import peers
from figures import MILLION, RUNS, beside, ratio
from rig import KEY, Rig, Sink, Tocsin


def post_all(tocsin: Tocsin, requests: Iterable[tuple[str, str, object]]) -> list[Any]:
    """Posts each (path, key, body) over 64 connections. The answers come in any order."""
    waiting, answers, selector = iter(requests), [], selectors.DefaultSelector()
    host, port = tocsin.address.split(":")

    def send_next(connection: socket.socket) -> None:
        for path, key, fields in waiting:
            body = json.dumps(fields)
            head = f"POST {path} HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer {key}\r\nContent-Length: {len(body)}"
            return connection.sendall(f"{head}\r\n\r\n{body}".encode())
        selector.unregister(connection)
        connection.close()

    for _ in range(64):
        connection = socket.create_connection((host, int(port)))
        selector.register(connection, selectors.EVENT_READ, connection)
        send_next(connection)
    while selector.get_map():
        for ready, _events in selector.select():
            head, _gap, body = ready.data.recv(65536).partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 2"), body
            answers.append(json.loads(body) if body else None)
            send_next(ready.data)
    return answers


def somewhere(chance: random.Random) -> dict[str, float]:
    """In a square of one degree."""
    return {"lat": round(40 + chance.random(), 6), "lon": round(chance.random(), 6)}


def load_homes(tocsin: Tocsin) -> list[tuple[float, ...]]:
    """Gives a million devices a position each."""
    chance = random.Random(1)
    homes = [tuple(somewhere(chance).values()) for _ in range(MILLION)]
    rows = "".join(f"{secrets.token_hex(32)},{lat},{lon}\n" for lat, lon in homes)
    tocsin.call("POST /v1/devices/import", [b"token,lat,lon\n", rows.encode()])
    return homes


def tenth_of_the_square() -> dict[str, Any]:
    """A polygon of 500 vertices."""
    angles = [step * math.tau / 500 for step in range(500)]
    ring = [[0.5 + r * math.cos(a), 40.5 + r * math.sin(a)] for a in angles for r in [0.178 + 0.02 * math.sin(25 * a)]]
    return {"type": "Polygon", "coordinates": [ring]}


def polygon(rig: Rig) -> None:
    sink = Sink(rig)
    tocsin = Tocsin(rig, sink)
    homes = load_homes(tocsin)
    plain = sqlite3.connect(":memory:")
    plain.execute("CREATE TABLE homes (lat, lon)")
    plain.executemany("INSERT INTO homes VALUES (?, ?)", homes)
    plain.execute("CREATE INDEX by_position ON homes (lat, lon)")

    ours, theirs = [], []
    for _ in RUNS:
        start = time.monotonic()
        plain.execute("SELECT rowid FROM homes WHERE lat BETWEEN 40.3 AND 40.7 AND lon BETWEEN 0.3 AND 0.7").fetchall()
        theirs.append(time.monotonic() - start)
        start = time.monotonic()
        alert = {"priority": 4, "body": "Flood", "audience": {"area": tenth_of_the_square()}}
        answer = tocsin.call("POST /v1/alerts", alert)
        ours.append(time.monotonic() - start)
        while not tocsin.is_sent(answer["id"]):
            time.sleep(0.05)
        assert answer["counts"]["targeted"] == sink.arrivals().count
    print(
        f"{answer['counts']['targeted']:,} of a million inside a polygon, to committed batches:",
        f"{median(ours) * 1000:.0f} ms, {ratio(theirs, ours):.2f} x as fast as listing its box in SQLite",
    )


def fixes(rig: Rig) -> None:
    chance, tocsin, count = random.Random(1), Tocsin(rig, Sink(rig)), 20_000
    devices = post_all(
        tocsin, (("/v1/devices", KEY, {"platform": "apns", "token": secrets.token_hex(32)}) for _ in range(count))
    )
    for _ in range(1000):
        tocsin.publish(audience={"area": somewhere(chance) | {"radius": 500}})
    rates, disk = [], []
    for _ in RUNS:
        disk.append(peers.sqlite_commits(rig, 2000))
        start = time.monotonic()
        post_all(tocsin, ((f"/v1/devices/{one['id']}/locations", one["secret"], somewhere(chance)) for one in devices))
        rates.append(count / (time.monotonic() - start))
    assert tocsin.sink.arrivals().count > 0
    print("fixes stored with 1,000 live areas:", beside(rates, "one SQLite row per commit", disk))
