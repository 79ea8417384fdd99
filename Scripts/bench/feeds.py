"""How soon an official warning is pushed."""

import json
import queue
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from statistics import median

from areas import load_homes, tenth_of_the_square
from figures import RUNS, at_most, ratio
from rig import Rig, Sink, Tocsin, until


class Agency(HTTPServer):
    """Serves each document once, and notes when."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), FeedPage)
        self.documents: queue.Queue[bytes] = queue.Queue()
        self.answered_at: queue.Queue[float] = queue.Queue()


class FeedPage(BaseHTTPRequestHandler):
    server: Agency

    def do_GET(self) -> None:
        has_news = not self.server.documents.empty()
        body = self.server.documents.get() if has_news else b'{"features": []}'
        if has_news:
            self.server.answered_at.put(time.monotonic())
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The polls are not worth a line each."""


def warning(number: int) -> bytes:
    facts = {"id": f"warning-{number}", "messageType": "Alert", "event": "Flood Warning", "severity": "Severe"}
    feature = {"properties": facts | {"sent": datetime.now(UTC).isoformat()}, "geometry": tenth_of_the_square()}
    return json.dumps({"features": [feature]}).encode()


def feed(rig: Rig) -> None:
    """The peer is the same alert from a publisher, which needs no reading and no filing."""
    agency, sink = Agency(), Sink(rig)
    threading.Thread(target=agency.serve_forever, daemon=True).start()
    rig.callback(agency.shutdown)
    tocsin = Tocsin(
        rig, sink, feeds=[{"name": "bench", "url": f"http://127.0.0.1:{agency.server_port}/", "interval": 1}]
    )
    load_homes(tocsin)

    def alerts() -> list[str]:
        return [alert["id"] for alert in tocsin.call("GET /v1/alerts")["items"]]

    def push_from_feed(number: int) -> tuple[float, int]:
        known = len(alerts())
        agency.documents.put(warning(number))
        start = agency.answered_at.get(timeout=60)
        until(lambda: len(alerts()) > known and tocsin.is_sent(alerts()[0]))
        arrivals = sink.arrivals()
        return arrivals.first - start, arrivals.count

    ours, theirs = [], []
    for number in RUNS:
        theirs.append(tocsin.fan_out(audience={"area": tenth_of_the_square()})[1])
        seconds, pushes = push_from_feed(number)
        ours.append(seconds)
    print(
        f"From a feed's answer to the first push, for {pushes:,} of a million: {median(ours) * 1000:.0f} ms,",
        f"{ratio(theirs, ours):.2f} x as fast as a publisher's alert",
        at_most(median(ours), 1, "s"),
    )
