"""Runs the benchmarks of docs/performance.md: python3 Scripts/bench BINARY [NAME...]

For a quick look, BENCH_RUNS=1 BENCH_SCALE=0.05 makes one run of each at a twentieth of its size.
"""

import sys

import api
import apps
import areas
import care
import check_in
import cluster
import crowds
import delivery
import feeds
import figures
import imports
import places
import reach
import receipts
import sizes
import soak
import web_push
from rig import Rig

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        delivery.million,
        crowds.overtaking,
        crowds.visitors,
        crowds.streams,
        crowds.public_pages,
        delivery.singles,
        imports.importing,
        apps.many_apps,
        sizes.sizes,
        delivery.delayed,
        delivery.ten_million,
        web_push.browsers,
        areas.polygon,
        feeds.feed,
        areas.fixes,
        care.exits,
        care.real_phones,
        check_in.check_ins,
        receipts.receipts,
        reach.people,
        reach.letters,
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
if figures.SCALE != 1:
    print(f"Sizes are {figures.SCALE:g} of those named, and the targets are meant for the full ones.")
for name in names or [name for name in BENCHMARKS if name != "schemathesis"]:
    with Rig(binary) as rig:
        BENCHMARKS[name](rig)
    sys.stdout.flush()
