"""Runs the benchmarks of docs/performance.md: python3 Scripts/bench BINARY [NAME...]"""

import sys

import api
import areas
import care
import check_in
import cluster
import delivery
import places
import soak
import web_push
from rig import Rig

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        delivery.million,
        delivery.overtaking,
        delivery.singles,
        delivery.delayed,
        delivery.ten_million,
        web_push.browsers,
        areas.polygon,
        areas.fixes,
        care.exits,
        care.still_phone,
        check_in.check_ins,
        places.nearest,
        places.directions,
        cluster.postgres,
        cluster.three_nodes,
        soak.soak,
        api.schemathesis,
    )
}

binary, *names = sys.argv[1:]
if unknown := set(names) - BENCHMARKS.keys():
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose among {', '.join(BENCHMARKS)}.")
for name in names or [name for name in BENCHMARKS if name != "schemathesis"]:
    with Rig(binary) as rig:
        BENCHMARKS[name](rig)
    sys.stdout.flush()
