"""How fast alerts reach a provider."""

import time
from statistics import median

import peers
from figures import MILLION, RUNS, at_least, at_most, beside, ratio, scaled
from rig import TEXT, Rig, Sink, Tocsin


def register(tocsin: Tocsin) -> dict[str, list[str]]:
    """An audience of one new device."""
    return {"devices": [tocsin.call("POST /v1/devices", {"platform": "apns", "token": "ab" * 32})["id"]]}


def million(rig: Rig) -> None:
    sink, echoing = Sink(rig), Sink(rig, echoes=True)
    tocsin = Tocsin(rig, sink).load(MILLION)
    runs = [
        (peers.h2load(rig, sink, MILLION), peers.aioapns(rig, echoing, 100 * scaled(50)), *tocsin.fan_out())
        for _ in RUNS
    ]
    wire, library, rates, firsts = (list(column) for column in zip(*runs, strict=True))
    print("a million devices:", beside(rates, "h2load", wire), at_least(ratio(rates, wire), 1.2, "x"))
    print("a million devices:", beside(rates, "aioapns", library))
    print(f"first push: {median(firsts) * 1000:.0f} ms")
    peak = tocsin.peak_megabytes()
    print(f"peak memory with the import: {peak:.0f} MB", at_most(peak, 150, "MB"))


def singles(rig: Rig) -> None:
    """h2load posts with an ordinary publisher's key, 200 at a time, from an address without rate limits."""
    sink, count = Sink(rig), scaled(20_000)
    tocsin = Tocsin(rig, sink)
    alert = {"priority": 3, "audience": register(tocsin)} | TEXT
    key = tocsin.new_key("publisher")
    rates, disk = [], []
    for _ in RUNS:
        disk.append(peers.sqlite_commits(rig, 2000))
        start, arrived = time.monotonic(), 0
        options = ["--clients=2", "-m100", f"http://{tocsin.address}/v1/alerts"]
        peers.run_h2load(rig, count, alert, {"authorization": f"Bearer {key}"}, options)
        while (arrived := arrived + sink.arrivals().count) < count:
            assert time.monotonic() < start + 300
            time.sleep(0.005)
        rates.append(count / (time.monotonic() - start))
    verdict = at_least(ratio(rates, disk), 1.5, "x")
    print("single alerts with a publisher's key:", beside(rates, "one SQLite row per commit", disk), verdict)


def delayed(rig: Rig) -> None:
    sink = Sink(rig, delay_ms=100)
    for connections in 1, 4, 16:
        count = scaled(30_000) * connections
        tocsin = Tocsin(rig, sink, connections=connections).load(count)
        runs = [(tocsin.fan_out()[0], peers.h2load(rig, sink, count, connections)) for _ in RUNS]
        print(
            f"100 ms of delay, {connections} connections:", beside([a for a, _ in runs], "h2load", [b for _, b in runs])
        )
        tocsin.stop()


def ten_million(rig: Rig) -> None:
    sink = Sink(rig)
    small, large = Tocsin(rig, sink).load(MILLION), Tocsin(rig, sink).load(10 * MILLION)
    runs = [(large.fan_out()[0], small.fan_out()[0]) for _ in RUNS]
    print("ten million devices:", beside([a for a, _ in runs], "one million", [b for _, b in runs]))
    print(f"peak memory with the import: {large.peak_megabytes():.0f} MB")
