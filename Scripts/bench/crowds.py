"""How long an emergency waits behind a fan-out and behind visitors, and how fast visitors are served."""

import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles

import peers
from delivery import register
from figures import MILLION, RUNS, at_least, at_most, beside, ratio, scaled
from rig import TEXT, Rig, Sink, Tocsin, until

VISITORS = scaled(2000)
SAMPLES_IN_RUN = scaled(400, least=20)
SECONDS_BETWEEN_SAMPLES = 0.01
# A server that takes seconds for each sample gets fewer of them, and their number is printed.
MOST_SECONDS_IN_RUN = scaled(60, least=5)
SECONDS_OF_READING = scaled(5)
READING_CONNECTIONS = 64
FEED_LENGTH = 10


class Probe:
    """Sends priority 5 to one device with a publisher's key, one alert at a time.

    A sample runs from just before the request to the time that the sink has noted, so the driver adds only the
    writing of one request. The figure of the idle server includes that, and so bounds it.
    """

    def __init__(self, tocsin: Tocsin) -> None:
        self.tocsin = tocsin
        self.key = tocsin.new_key("publisher")
        self.alert = {"priority": 5, "body": "probe", "audience": register(tocsin)}
        self.other_pushes = 0
        self.sample()  # It opens the connection to the provider.

    def take_arrivals(self) -> list[float]:
        """Counts the other pushes that have come, and gives the times of the probes."""
        arrivals = self.tocsin.sink.arrivals()
        self.other_pushes += arrivals.count - len(arrivals.probes)
        return arrivals.probes

    def sample(self) -> float:
        """In milliseconds."""
        start = time.monotonic()
        self.tocsin.call("POST /v1/alerts", self.alert, self.key)
        while time.monotonic() < start + 600:
            time.sleep(SECONDS_BETWEEN_SAMPLES)
            if times := self.take_arrivals():
                return (times[0] - start) * 1000
        raise TimeoutError("The probe never came")

    def samples(self) -> list[float]:
        waits: list[float] = []
        deadline = time.monotonic() + MOST_SECONDS_IN_RUN
        while len(waits) < SAMPLES_IN_RUN and time.monotonic() < deadline:
            waits.append(self.sample())
        return waits

    def samples_during_fan_outs(self) -> list[float]:
        """Each begins after the first push of a fan-out has reached the provider, and before its last."""
        waits: list[float] = []
        deadline = time.monotonic() + MOST_SECONDS_IN_RUN
        while len(waits) < SAMPLES_IN_RUN and time.monotonic() < deadline:
            waits += self.samples_during_one_fan_out()
        assert waits, "Every fan-out ended before a sample began"
        return waits

    def samples_during_one_fan_out(self) -> list[float]:
        self.other_pushes = 0
        alert = self.tocsin.publish()
        until(lambda: self.take_arrivals() or self.other_pushes)
        waits = []
        while self.other_pushes < MILLION:
            waits.append(self.sample())
        until(lambda: self.tocsin.is_sent(alert))
        self.take_arrivals()
        return waits


def percentile_99(waits: list[float]) -> float:
    return quantiles(waits, n=100, method="inclusive")[98] if len(waits) > 1 else waits[0]


def print_waits(title: str, runs: list[list[float]], target: float | None = None) -> None:
    middle = median(median(waits) for waits in runs)
    tail = median(percentile_99(waits) for waits in runs)
    figures = f"median {middle:.1f} ms, p99 {tail:.1f} ms, from {min(map(len, runs))} or more samples a run"
    print(f"priority 5 to one device {title}:", figures, at_most(tail, target, "ms") if target else "")


def fill_feed(tocsin: Tocsin) -> str:
    """Publishes as many public alerts as the front page shows, and gives the id of one."""
    alerts = [tocsin.publish(2, audience={"topics": ["nobody"]}, public=True) for _ in range(FEED_LENGTH)]
    return alerts[-1]


def wrk(url: str, connections: int, seconds: int) -> list[str]:
    return ["wrk", "--threads=1", f"--connections={connections}", f"--duration={seconds}", "--timeout=600", url]


def rate_in(report: str) -> float:
    """Fails if wrk has seen a refusal or a broken connection."""
    assert "Non-2" not in report and "Socket errors" not in report, report
    return float(report.partition("Requests/sec:")[2].split()[0])


@contextmanager
def visiting(rig: Rig, tocsin: Tocsin, rates: list[float]) -> Iterator[None]:
    """Visitors load the front page as fast as they can meanwhile. Their rate is added to `rates`."""
    script = Path(__file__).with_name("statuses.lua").resolve()
    command = [*wrk(f"http://{tocsin.address}/", VISITORS, seconds=3600), f"--script={script}"]
    descriptors = Path(f"/proc/{tocsin.process.pid}/fd")
    crowd = rig.start(command, stdout=subprocess.PIPE)
    until(lambda: len(list(descriptors.iterdir())) > VISITORS, seconds=120)
    yield
    assert crowd.poll() is None, "The visitors left early"
    crowd.send_signal(signal.SIGINT)
    rates.append(rate_in(crowd.communicate()[0]))
    tocsin.fetch("GET /", key=None)  # It waits behind what the visitors have left.


def overtaking(rig: Rig) -> None:
    probe = Probe(Tocsin(rig, Sink(rig)).load(MILLION))
    idle, busy = [], []
    for _ in RUNS:
        idle.append(probe.samples())
        busy.append(probe.samples_during_fan_outs())
    print_waits("on an idle server", idle)
    print_waits("during a fan-out", busy, target=20)


def visitors(rig: Rig) -> None:
    tocsin = Tocsin(rig, Sink(rig)).load(MILLION)
    fill_feed(tocsin)
    probe = Probe(tocsin)
    idle, alone, with_fan_out = [], [], []
    rates_alone: list[float] = []
    rates_with_fan_out: list[float] = []
    for _ in RUNS:
        idle.append(probe.samples())
        with visiting(rig, tocsin, rates_alone):
            alone.append(probe.samples())
        with visiting(rig, tocsin, rates_with_fan_out):
            with_fan_out.append(probe.samples_during_fan_outs())
    print_waits("on an idle server", idle)
    print_waits(f"beside {VISITORS:,} visitors", alone, target=100)
    print_waits(f"beside {VISITORS:,} visitors and a fan-out", with_fan_out, target=100)
    print(f"pages for the visitors: {median(rates_alone):,.0f}/s, and {median(rates_with_fan_out):,.0f}/s in a fan-out")


@contextmanager
def streaming(tocsin: Tocsin) -> Iterator[None]:
    """Keeps streams open meanwhile, and fails unless each has been sent the probes."""
    host, _, port = tocsin.address.partition(":")
    with ExitStack() as stack:
        streams = [stack.enter_context(socket.create_connection((host, int(port)), 60)) for _ in range(VISITORS)]
        for stream in streams:
            stream.sendall(b"GET /v1/stream HTTP/1.1\r\nhost: tocsin\r\n\r\n")
        for stream in streams:
            assert stream.recv(4096).startswith(b"HTTP/1.1 200")
        yield
        for stream in streams:
            while b"probe" not in (piece := stream.recv(65536)):
                assert piece, "A stream has ended"


def streams(rig: Rig) -> None:
    """Each probe is public, so each also goes out on every stream."""
    tocsin = Tocsin(rig, Sink(rig))
    probe = Probe(tocsin)
    probe.alert |= {"public": True, "ttl": 1}
    idle, busy = [], []
    for _ in RUNS:
        idle.append(probe.samples())
        with streaming(tocsin):
            busy.append(probe.samples())
    print_waits("on an idle server", idle)
    print_waits(f"beside {VISITORS:,} open streams", busy)
    speed = ratio([median(waits) for waits in idle], [median(waits) for waits in busy])
    print(f"Beside the streams, its median is {speed:.2f} x as fast as on the idle server")


def public_pages(rig: Rig) -> None:
    tocsin = Tocsin(rig, Sink(rig))
    paths = {"feed": "/v1/feed", "page": f"/alerts/{fill_feed(tocsin)}"}
    files = {name: tocsin.fetch(f"GET {path}", key=None) for name, path in paths.items()}
    assert all(TEXT["body"].encode() in content for content in files.values())
    nginx = peers.start_nginx(rig, files)

    def rate(url: str) -> float:
        return rate_in(rig.run(wrk(url, READING_CONNECTIONS, SECONDS_OF_READING)))

    for name, path in paths.items():
        ours, theirs = [], []
        for _ in RUNS:
            theirs.append(rate(f"http://{nginx}/{name}"))
            ours.append(rate(f"http://{tocsin.address}{path}"))
        verdict = at_least(ratio(ours, theirs), 1 / 3, "x")
        print(f"a public {name} of {len(files[name]):,} bytes:", beside(ours, "nginx", theirs), verdict)
