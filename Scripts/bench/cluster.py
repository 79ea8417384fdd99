"""What PostgreSQL costs, and what more nodes bring."""

import os
import secrets
from pathlib import Path
from statistics import median

from figures import MILLION, RUNS, beside
from rig import Rig, Sink, Tocsin


def query(rig: Rig, url: str, text: str) -> str:
    return rig.run(["psql", "--no-psqlrc", "--tuples-only", "--no-align", "--command", text, url])


def new_database(rig: Rig) -> str:
    url, name = os.environ["TEST_POSTGRES_URL"], f"bench_{secrets.token_hex(4)}"
    query(rig, url, f"CREATE DATABASE {name}")
    return f"{url.rpartition('/')[0]}/{name}"


def cost(rig: Rig, url: str) -> tuple[float, float]:
    """Seconds of processor time that the nodes' sessions have used, and bytes of write-ahead log, so far."""
    sessions = query(rig, url, "SELECT pid FROM pg_stat_activity WHERE application_name = 'tocsin'").split()
    ticks = sum(int(field) for pid in sessions for field in Path(f"/proc/{pid}/stat").read_text().split()[13:15])
    return ticks / os.sysconf("SC_CLK_TCK"), float(query(rig, url, "SELECT pg_current_wal_lsn() - '0/0'"))


def postgres(rig: Rig) -> None:
    sink, url = Sink(rig), new_database(rig)
    ours, peer = Tocsin(rig, sink, url).load(MILLION), Tocsin(rig, sink).load(MILLION)
    rates, others, costs = [], [], []
    for _ in RUNS:
        before = cost(rig, url)
        rates.append(ours.fan_out()[0])
        costs.append([(after - start) / (MILLION / 1000) for after, start in zip(cost(rig, url), before, strict=True)])
        others.append(peer.fan_out()[0])
    seconds, log = (median(column) for column in zip(*costs, strict=True))
    size = int(query(rig, url, "SELECT pg_total_relation_size('devices')")) / MILLION
    print("a million devices on PostgreSQL:", beside(rates, "SQLite", others))
    print(f"a batch costs it {seconds * 1000:.1f} ms and {log / 1000:.1f} kB of log, and a device {size:.0f} bytes")


def three_nodes(rig: Rig) -> None:
    sink, shared = Sink(rig, delay_ms=100), new_database(rig)
    nodes = [Tocsin(rig, sink, shared) for _ in range(3)]
    first, alone = nodes[0].load(300_000), Tocsin(rig, sink, new_database(rig)).load(300_000)
    runs = [(first.fan_out()[0], alone.fan_out()[0]) for _ in RUNS]
    print("three nodes, 100 ms of delay:", beside([a for a, _ in runs], "one node", [b for _, b in runs]))
