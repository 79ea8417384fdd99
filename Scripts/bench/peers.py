"""What Tocsin is measured against. A function that measures gives a rate per second."""

import asyncio
import json
import secrets
import smtplib
import socket
import sqlite3
import ssl
import subprocess
import time
import uuid
from contextlib import closing
from email.message import EmailMessage

from aioapns import APNs, NotificationRequest
from aioapns.connection import APNsProductionClientProtocol
from rig import TEXT, Rig, Sink, until

PAYLOAD = {
    "aps": {"alert": TEXT, "interruption-level": "time-sensitive", "sound": "default"},
    "tocsin": {"id": "0" * 32, "revision": 1, "priority": 4, "kind": "notice", "expires_at": "2030-01-01T00:00:00Z"},
}

# As in Sources/Platform/Database/SQLiteConnection.swift.
JOURNAL_SETTINGS = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;
PRAGMA cache_size = -24000; PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 67108864;
"""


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


def sqlite_import(rig: Rig, model: str, count: int) -> float:
    """The `sqlite3` program fills an empty table of devices, made with the indexes of the database `model`."""
    with closing(sqlite3.connect(rig.folder / model)) as store:
        query = "SELECT sql FROM sqlite_schema WHERE tbl_name = 'devices' AND type IN ('table', 'index') ORDER BY rowid"
        schema = "".join(f"{statement};" for (statement,) in store.execute(query) if statement)
    database = rig.folder / "peer.db"
    rig.run(["sqlite3", str(database), JOURNAL_SETTINGS + schema])
    # `.import` reads only text, so a token is 32 letters in place of 32 bytes. A row ends before the column of its
    # person, since that is the only way to have NULL there. The program remarks on each such row, to /dev/null.
    rows = (f"{number + 1},1,0,{secrets.token_urlsafe(24)},,1900000000000,,0,0\n" for number in range(count))
    (rig.folder / "peer.csv").write_text("".join(rows))

    command = ["sqlite3", str(database), JOURNAL_SETTINGS, ".import --csv peer.csv devices"]
    start = time.monotonic()
    subprocess.run(command, cwd=rig.folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds = time.monotonic() - start
    assert int(rig.run(["sqlite3", str(database), "SELECT count(*) FROM devices WHERE person_id IS NULL"])) == count
    database.unlink()
    return count / seconds


def start_nginx(rig: Rig, files: dict[str, bytes]) -> str:
    """Serves the files from one process, with no access log, and gives its address."""
    (rig.folder / "static").mkdir()
    for name, content in files.items():
        (rig.folder / "static" / name).write_bytes(content)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    spools = "".join(f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (rig.folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; keepalive_requests 1000000000; {spools} server {{ listen {address}; root static; }} }}
    """)
    rig.start(["/usr/sbin/nginx", "-p", str(rig.folder), "-c", "nginx.conf", "-e", "stderr"])
    until((rig.folder / "nginx.pid").exists, seconds=10)
    return address


def smtplib_letters(url: str, count: int) -> float:
    """Letters like Tocsin's on one kept connection, which is opened before the time starts."""
    with smtplib.SMTP(url.removeprefix("smtp://"), local_hostname="localhost") as server:
        server.ehlo()
        start = time.monotonic()
        for n in range(count):
            letter = EmailMessage()
            letter["From"] = "safety@example.org"
            letter["To"] = f"s{n}@example.org"
            letter["Subject"] = TEXT["title"]
            letter.set_content(TEXT["body"])
            server.send_message(letter)
        return count / (time.monotonic() - start)
