"""How fast alerts reach a provider."""

import time
from statistics import median, quantiles

import peers
from rig import KEY, TEXT, Rig, Sink, Tocsin

MILLION = 1_000_000
RUNS = range(5)


def beside(rates: list[float], peer: str, others: list[float]) -> str:
    ratio = median(ours / theirs for ours, theirs in zip(rates, others, strict=True))
    return f"{median(rates):,.0f}/s, {ratio:.2f} x {peer} ({median(others):,.0f}/s)"


def register(tocsin: Tocsin) -> dict[str, list[str]]:
    """An audience of one new device."""
    return {"devices": [tocsin.call("POST /v1/devices", {"platform": "apns", "token": "ab" * 32})["id"]]}


def million(rig: Rig) -> None:
    sink, echoing = Sink(rig), Sink(rig, echoes=True)
    tocsin = Tocsin(rig, sink).load(MILLION)
    runs = [(peers.h2load(rig, sink, MILLION), peers.aioapns(rig, echoing, 5000), *tocsin.fan_out()) for _ in RUNS]
    wire, library, rates, firsts = (list(column) for column in zip(*runs, strict=True))
    print("a million devices:", beside(rates, "h2load", wire))
    print("a million devices:", beside(rates, "aioapns", library))
    print(f"first push: {median(firsts) * 1000:.0f} ms")
    print(f"peak memory with the import: {tocsin.peak_megabytes():.0f} MB")


def overtaking(rig: Rig) -> None:
    sink = Sink(rig)
    tocsin = Tocsin(rig, sink).load(MILLION)
    audience, tails, middles = register(tocsin), [], []
    for _ in RUNS:
        crowd, asked = tocsin.publish(), []
        while not tocsin.is_sent(crowd):
            asked.append(time.monotonic())
            last = tocsin.publish(5, title=None, body="probe", audience=audience)
            time.sleep(0.02)
        while not tocsin.is_sent(last):
            time.sleep(0.02)
        waits = [(arrival - start) * 1000 for start, arrival in zip(asked, sink.arrivals().probes, strict=True)]
        tails.append(quantiles(waits, n=100, method="inclusive")[98])
        middles.append(median(waits))
    print(f"priority 5 to one device during a fan-out: median {median(middles):.0f} ms, p99 {median(tails):.0f} ms")


def singles(rig: Rig) -> None:
    sink, count = Sink(rig), 20_000
    tocsin = Tocsin(rig, sink)
    alert = {"priority": 3, "audience": register(tocsin)} | TEXT
    key = tocsin.call("POST /v1/keys", {"name": "bench", "roles": ["publisher"]}, KEY)["key"]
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
    print("single alerts, stored and pushed:", beside(rates, "one SQLite row per commit", disk))


def delayed(rig: Rig) -> None:
    sink = Sink(rig, delay_ms=100)
    for connections in 1, 4, 16:
        count = 30_000 * connections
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
