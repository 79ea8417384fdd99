"""The programs that a benchmark starts: the sink, and Tocsin."""

import http.client
import json
import re
import resource
import secrets
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

KEY = secrets.token_hex(16)
TEXT = {"title": "Flood", "body": "The river is over its banks. Leave the ground floor and walk to the north car park."}

Body = dict[str, Any] | Iterable[bytes] | None


def until(condition: Callable[[], object], seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)


class Rig(ExitStack):
    """A folder with keys and the built sink. What is started through it ends with it."""

    def __init__(self, binary: str) -> None:
        super().__init__()
        # A crowd needs more descriptors than a shell usually allows, and what is started inherits the limit.
        _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
        self.binary = Path(binary).resolve()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="tocsin-bench-")))
        (self.folder / "admin.key").write_text(KEY)
        self.run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=sink"
            " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem".split()
        )
        self.run(["cc", "-O2", str(Path(__file__).with_name("sink.c").resolve()), "-osink", "-lssl", "-lnghttp2"])

    def run(self, command: list[str]) -> str:
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True, timeout=600).stdout

    def start(self, command: list[str], **streams: Any) -> "subprocess.Popen[str]":
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, text=True, **streams))
        self.callback(process.kill)
        return process


@dataclass
class Arrivals:
    count: int
    first: float
    probes: list[float]


class Sink:
    def __init__(self, rig: Rig, delay_ms: int = 0, echoes: bool = False) -> None:
        command = ["./sink", "cert.pem", "key.pem", str(delay_ms), str(int(echoes))]
        process = rig.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout
        self.port = int(self.output.readline())
        self.url = f"https://127.0.0.1:{self.port}"

    def arrivals(self) -> Arrivals:
        """What came since the last call."""
        print(file=self.input, flush=True)
        count, first, *probes = self.output.readline().split()
        return Arrivals(int(count), float(first), [float(probe) for probe in probes])

    def apns(self, connections: int = 2) -> dict[str, Any]:
        """The settings of an app that sends here."""
        identity = {"topic": "org.example.app", "team_id": "T", "key_id": "K", "key_file": "key.pem"}
        return identity | {"url": self.url, "ca_file": "cert.pem", "connections": connections}


class Tocsin:
    def __init__(self, rig: Rig, sink: Sink, database: str | None = None, connections: int = 2, **more: Any) -> None:
        webpush = {"key_file": "key.pem", "subject": "mailto:bench@example.org", "ca_file": "cert.pem"}
        name = secrets.token_hex(4)
        self.sink, self.database = sink, database or f"{name}.db"
        settings = {
            "listen": "127.0.0.1:0",
            "admin_key_file": "admin.key",
            "database": self.database,
            "rate_limits": {"exempt": ["127.0.0.1"]},
            "apps": {
                "bench": {
                    "apns": sink.apns(connections),
                    "webpush": webpush | {"allowed_hosts": [f"127.0.0.1:{sink.port}"]},
                }
            },
        }
        (rig.folder / name).write_text(json.dumps(settings | more))
        log = rig.folder / f"{name}.log"
        with log.open("w") as output:
            self.process = rig.start([str(rig.binary), "serve", "--config", name], stderr=output)
        while not (found := re.search(r'"address":"(.*?)"', log.read_text())):
            assert self.process.poll() is None, log.read_text()
            time.sleep(0.02)
        self.address = found[1]
        self.connection = http.client.HTTPConnection(self.address, timeout=3600)
        self.used_at = time.monotonic()

    def fetch(self, route: str, body: Body = None, key: str | None = KEY) -> bytes:
        if time.monotonic() - self.used_at > 30:
            self.connection.close()
        method, path = route.split()
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        self.connection.request(method, path, content, {"Authorization": f"Bearer {key}"} if key else {})
        response = self.connection.getresponse()
        answer = response.read()
        self.used_at = time.monotonic()
        assert response.status < 300, (route, answer)
        return answer

    def call(self, route: str, body: Body = None, key: str = KEY) -> Any:
        return json.loads(self.fetch(route, body, key) or "null")

    def new_key(self, role: str) -> str:
        return str(self.call("POST /v1/keys", {"name": role, "roles": [role]})["key"])

    def load(self, devices: int) -> "Tocsin":
        def rows() -> Iterator[bytes]:
            yield b"token\n"
            for start in range(0, devices, 10_000):
                yield "".join(secrets.token_hex(32) + "\n" for _ in range(min(10_000, devices - start))).encode()

        assert self.call("POST /v1/devices/import", rows())["imported"] == devices
        return self

    def publish(self, priority: int = 4, **fields: Any) -> str:
        return str(
            self.call("POST /v1/alerts", {"priority": priority, "audience": {"everyone": True}} | TEXT | fields)["id"]
        )

    def is_sent(self, alert: str) -> bool:
        return bool(self.call(f"GET /v1/alerts/{alert}")["state"] == "sent")

    def fan_out(self, **fields: Any) -> tuple[float, float]:
        """Pushes a second from the request to the last outcome on disk, and seconds to the first push."""
        start, alert = time.monotonic(), self.publish(**fields)
        while not self.is_sent(alert):
            time.sleep(0.02)
        seconds, arrivals = time.monotonic() - start, self.sink.arrivals()
        counts = self.call(f"GET /v1/alerts/{alert}")["counts"]
        assert counts["targeted"] == counts["accepted"] == arrivals.count, (counts, arrivals.count)
        return arrivals.count / seconds, arrivals.first - start

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def nanoseconds_by_thread(self) -> dict[str, int]:
        used = {}
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):  # The thread has just ended.
                used[thread.name] = int((thread / "schedstat").read_text().split()[0])
        return used

    def processor_seconds(self, action: Callable[[], object]) -> float:
        """What the server uses while `action` runs."""
        before = self.nanoseconds_by_thread()
        action()
        return sum(used - before.get(thread, 0) for thread, used in self.nanoseconds_by_thread().items()) / 1e9

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()
