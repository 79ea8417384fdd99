"""What many apps cost, at rest and in a fan-out."""

import secrets
import signal
import time
from statistics import median

from figures import RUNS, at_least, at_most, ratio, scaled
from rig import Rig, Sink, Tocsin

MANY_APPS = 200
DEVICES = scaled(400_000, least=MANY_APPS)
IDLE_SECONDS = scaled(5)
SETTLING_SECONDS = 0.5


class Host:
    """A server whose devices are spread evenly over its apps. It is paused between its turns, to disturb no other."""

    def __init__(self, rig: Rig, apps: int) -> None:
        sink = Sink(rig)
        self.tocsin = Tocsin(rig, sink, apps={f"app{number}": {"apns": sink.apns()} for number in range(apps)})
        rows = "".join(f"{secrets.token_hex(32)},app{number % apps}\n" for number in range(DEVICES))
        assert self.tocsin.call("POST /v1/devices/import", [b"token,app\n", rows.encode()])["imported"] == DEVICES
        self.tocsin.fan_out()  # It opens the connections.
        self.tocsin.process.send_signal(signal.SIGSTOP)
        self.microseconds_per_push: list[float] = []
        self.idle_cores: list[float] = []

    def take_turn(self) -> None:
        self.tocsin.process.send_signal(signal.SIGCONT)
        time.sleep(SETTLING_SECONDS)
        self.microseconds_per_push.append(self.tocsin.processor_seconds(self.tocsin.fan_out) / DEVICES * 1e6)
        time.sleep(SETTLING_SECONDS)
        self.idle_cores.append(self.tocsin.processor_seconds(lambda: time.sleep(IDLE_SECONDS)) / IDLE_SECONDS)
        self.tocsin.process.send_signal(signal.SIGSTOP)


def many_apps(rig: Rig) -> None:
    one = Host(rig, apps=1)
    many = Host(rig, apps=MANY_APPS)
    for _ in RUNS:
        one.take_turn()
        many.take_turn()
    idle = median(many.idle_cores)
    print(
        f"an idle server with {MANY_APPS} apps: {idle:.3f} cores, and {median(one.idle_cores):.3f} with one",
        at_most(idle, 0.02, "cores"),
    )
    speed = ratio(one.microseconds_per_push, many.microseconds_per_push)
    print(
        f"a push in a fan-out to {DEVICES:,} over {MANY_APPS} apps: {median(many.microseconds_per_push):.1f} µs,",
        f"{speed:.2f} x as fast as with one app ({median(one.microseconds_per_push):.1f} µs)",
        at_least(speed, 0.5, "x"),
    )
