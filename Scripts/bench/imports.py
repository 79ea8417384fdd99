"""How fast a file of devices is imported."""

import secrets
import time

import peers
from figures import MILLION, RUNS, at_least, beside, ratio
from rig import Rig, Sink, Tocsin


def importing(rig: Rig) -> None:
    sink = Sink(rig)
    file = ("token\n" + "".join(secrets.token_hex(32) + "\n" for _ in range(MILLION))).encode()
    ours, theirs = [], []
    for _ in RUNS:
        tocsin = Tocsin(rig, sink)
        start = time.monotonic()
        report = tocsin.call("POST /v1/devices/import", [file])
        ours.append(MILLION / (time.monotonic() - start))
        assert report["imported"] == MILLION, report
        tocsin.stop()
        theirs.append(peers.sqlite_import(rig, tocsin.database, MILLION))
        (rig.folder / tocsin.database).unlink()
    verdict = at_least(ratio(ours, theirs), 0.5, "x")
    print("importing a million devices:", beside(ours, "sqlite3's .import", theirs), verdict)
