"""What Tocsin is measured against. Each function gives a rate per second."""

import asyncio
import json
import secrets
import sqlite3
import ssl
import time
import uuid

from aioapns import APNs, NotificationRequest
from aioapns.connection import APNsProductionClientProtocol
from rig import TEXT, Rig, Sink

PAYLOAD = {
    "aps": {"alert": TEXT, "interruption-level": "time-sensitive", "sound": "default"},
    "tocsin": {"id": "0" * 32, "revision": 1, "priority": 4, "kind": "notice", "expires_at": "2030-01-01T00:00:00Z"},
}


def run_h2load(rig: Rig, count: int, body: object, headers: dict[str, str], options: list[str]) -> float:
    (rig.folder / "body").write_text(json.dumps(body, separators=(",", ":")))
    fields = [f"--header={name}: {value}" for name, value in headers.items()]
    report = rig.run(["h2load", f"--requests={count}", "--data=body", *fields, *options])
    assert f"status codes: {count} 2xx" in report, report
    return float(report.partition(" req/s")[0].split()[-1])


def h2load(rig: Rig, sink: Sink, count: int, connections: int = 1) -> float:
    """Requests like Tocsin's, with no store and no outcomes."""
    (rig.folder / "urls").write_text("".join(f"{sink.url}/3/device/{secrets.token_hex(32)}\n" for _ in range(10_000)))
    headers = {
        "authorization": "bearer " + secrets.token_urlsafe(128),
        "apns-id": str(uuid.uuid4()),
        "apns-topic": "org.example.app",
        "apns-push-type": "alert",
        "apns-priority": "10",
        "apns-expiration": "1900000000",
        "apns-collapse-id": "0" * 32,
    }
    rate = run_h2load(rig, count, PAYLOAD, headers, [f"--clients={connections}", "-m1000", "--input-file=urls"])
    assert sink.arrivals().count == count
    return rate


def aioapns(rig: Rig, sink: Sink, count: int) -> float:
    APNsProductionClientProtocol.APNS_SERVER, APNsProductionClientProtocol.APNS_PORT = "127.0.0.1", sink.port
    trust = ssl.create_default_context(cafile=rig.folder / "cert.pem")
    key = (rig.folder / "key.pem").read_text()

    async def send_all() -> float:
        client = APNs(key=key, key_id="K", team_id="T", topic="org.example.app", max_connections=1, ssl_context=trust)

        async def send(share: int) -> None:
            for _ in range(share):
                assert (
                    await client.send_notification(NotificationRequest(secrets.token_hex(32), PAYLOAD))
                ).is_successful

        await send(1)
        start = time.monotonic()
        await asyncio.gather(*(send(count // 100) for _ in range(100)))
        return count / (time.monotonic() - start)

    rate = asyncio.run(send_all())
    assert sink.arrivals().count == count + 1
    return rate


def sqlite_commits(rig: Rig, count: int) -> float:
    """One small row in each synced commit: what the disk allows a server that commits request by request."""
    store = sqlite3.connect(rig.folder / f"{secrets.token_hex(4)}.db", isolation_level=None)
    store.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE notes (body)")
    start = time.monotonic()
    for _ in range(count):
        store.execute("INSERT INTO notes VALUES (?)", [TEXT["body"]])
    seconds = time.monotonic() - start
    store.close()
    return count / seconds
