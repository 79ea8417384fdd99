"""How fast the people of a roster are reached, by push, email and text."""

import copy
import secrets
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import median
from typing import Any

import peers
from figures import RUNS, SCALE, at_least, at_most, beside, scaled
from rig import Rig, Sink, Tocsin
from shipped_mock import Mock

REGISTRARS = 16


def load_roster(tocsin: Tocsin, size: int) -> None:
    """Everyone has an address and a number. The mock is all that these ever reach."""
    rows = "".join(f"s{n},Student {n},s{n}@example.org,+34600{n:06}\n" for n in range(size))
    report = tocsin.call("POST /v1/people/import?source=bench", [f"id,name,email,phone\n{rows}".encode()])
    assert report["created"] == size, report


def give_phones(tocsin: Tocsin, size: int) -> None:
    """Registers a device for each person, on several connections so that they share commits."""

    def register(first: int) -> None:
        registrar = copy.copy(tocsin)
        registrar.connection = HTTPConnection(tocsin.address)
        for n in range(first, size, REGISTRARS):
            person = registrar.call(f"GET /v1/external-people/s{n}")["id"]
            registrar.call("POST /v1/devices", {"platform": "apns", "token": secrets.token_hex(32), "person": person})
        registrar.connection.close()

    with ThreadPoolExecutor(REGISTRARS) as pool:
        list(pool.map(register, range(REGISTRARS)))


def hand_over(tocsin: Tocsin, size: int, ways: list[str], **fields: Any) -> dict[str, float]:
    """Publishes an alert, and returns the seconds until each way has had everyone's message accepted."""
    start = time.monotonic()
    alert = tocsin.publish(**fields)
    seconds: dict[str, float] = {}
    while len(seconds) < len(ways):
        assert time.monotonic() < start + 3600, "It never ended"
        time.sleep(0.1)
        answer = tocsin.call(f"GET /v1/alerts/{alert}")
        for way in ways:
            counts = answer["counts"] if way == "push" else answer["channels"][way]
            assert counts["failed"] == counts["expired"] == 0, (way, counts)
            if counts["accepted"] == size:
                seconds.setdefault(way, time.monotonic() - start)
    return seconds


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def people(rig: Rig) -> None:
    """One run, since the pace sets its length. The mock reports each text as sent and as delivered."""
    size = scaled(50_000)
    sink = Sink(rig, delay_ms=100)
    mock = Mock(rig, "--twilio-delay", "0.1", "--smtp-data-delay", "0.1")
    sms = mock.settings["sms"] | {"per_second": 200}
    tocsin = Tocsin(rig, sink, listen=free_address(), sms=sms, smtp=mock.settings["smtp"])
    load_roster(tocsin, size)
    give_phones(tocsin, size)

    steps = [{"by": "email"}, {"by": "sms"}]
    seconds = hand_over(tocsin, size, ["push", "email", "sms"], body="Leave the ground floor.", reach=steps)
    texts, mail = mock.record("twilio/texts"), mock.record("smtp/letters")
    assert sink.arrivals().count == texts["received"] == mail["received"] == size
    assert {text["segments"] for text in texts["items"]} == {1}
    verdict = at_most(max(seconds.values()), 600 * SCALE, "s")
    print(f"{size:,} people by push, email and text: {max(seconds.values()):.0f} s", verdict)
    for way, taken in seconds.items():
        print(f"{way}: {taken:.1f} s, {size / taken:,.0f}/s")
    reports = mock.record("twilio/callbacks")
    assert reports["accepted"] == reports["received"], reports["items"][-1]
    print(f"delivery reports taken meanwhile: {reports['accepted']:,}, SMTP connections: {mail['connections']}")
    print(f"peak memory with the import: {tocsin.peak_megabytes():.0f} MB")


def letters(rig: Rig) -> None:
    size, peer_size = scaled(2000), scaled(50, least=10)
    mock = Mock(rig, "--smtp-delay", "0.02")
    tocsin = Tocsin(rig, Sink(rig), smtp=mock.settings["smtp"])
    load_roster(tocsin, size)
    ours, theirs = [], []
    for _ in RUNS:
        theirs.append(peers.smtplib_letters(mock.settings["smtp"]["url"], peer_size))
        ours.append(size / hand_over(tocsin, size, ["email"], email=True)["email"])
    assert mock.record("smtp/letters")["accepted"] == (size + peer_size) * len(RUNS)
    verdict = at_least(median(ours), 100, "a second")
    print("letters with 20 ms for each reply:", beside(ours, "smtplib on one connection", theirs), verdict)
