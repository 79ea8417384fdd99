"""How fast the nearest place is found, for one who asks and for a million who are told."""

import random
import secrets
import sqlite3
import time
from statistics import median, quantiles

from areas import somewhere
from figures import MILLION, RUNS, beside
from rig import Rig, Sink, Tocsin


def furnish(tocsin: Tocsin, chance: random.Random) -> list[tuple[float, ...]]:
    spots = [tuple(somewhere(chance).values()) for _ in range(100_000)]
    rows = "".join(f"Car park {number},{lat},{lon}\n" for number, (lat, lon) in enumerate(spots))
    answer = tocsin.call("POST /v1/places/import?kind=assembly_point", [b"name,lat,lon\n", rows.encode()])
    assert answer["imported"] == len(spots)
    return spots


def nearest(rig: Rig) -> None:
    chance, tocsin = random.Random(1), Tocsin(rig, Sink(rig))
    plain = sqlite3.connect(":memory:")
    plain.execute("CREATE TABLE places (lat, lon)")
    plain.executemany("INSERT INTO places VALUES (?, ?)", furnish(tocsin, chance))
    tails, scans = [], []
    for _ in RUNS:
        waits = []
        for number in range(2000):
            lat, lon = somewhere(chance).values()
            start = time.monotonic()
            # One in ten asks from 500 km away.
            found = tocsin.call(f"GET /v1/places/nearest?lat={lat + (number % 10 == 0) * 5}&lon={lon}&limit=5")
            waits.append((time.monotonic() - start) * 1000)
            assert len(found["items"]) == 5
        tails.append(quantiles(waits, n=100)[98])
        start = time.monotonic()
        plain.execute("SELECT * FROM places ORDER BY (lat - 40) * (lat - 40) + lon * lon LIMIT 5").fetchall()
        scans.append((time.monotonic() - start) * 1000)
    tail, scan = median(tails), median(scans)
    print(f"nearest among 100,000: p99 {tail:.1f} ms, {scan / tail:.0f} x as fast as a scan in SQLite ({scan:.1f} ms)")


def directions(rig: Rig) -> None:
    chance, tocsin = random.Random(1), Tocsin(rig, Sink(rig))
    furnish(tocsin, chance)
    homes = (somewhere(chance).values() for _ in range(MILLION))
    rows = "".join(f"{secrets.token_hex(32)},{lat},{lon}\n" for lat, lon in homes)
    tocsin.call("POST /v1/devices/import", [b"token,lat,lon\n", rows.encode()])
    runs = [(tocsin.fan_out(nearest="assembly_point")[0], tocsin.fan_out()[0]) for _ in RUNS]
    print("a million, each with a nearest place:", beside([run[0] for run in runs], "plain", [run[1] for run in runs]))
