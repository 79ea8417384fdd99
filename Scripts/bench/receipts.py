"""How many receipts are stored while a large alert goes out, beside check-ins."""

import re
import selectors
import socket
import time
from contextlib import ExitStack
from statistics import median

from check_in import load_crowd
from figures import MILLION, RUNS, at_least, beside, ratio
from rig import Rig, Sink, Tocsin, until

CONNECTIONS = 200


def is_whole(answer: bytes) -> bool:
    head, gap, body = answer.partition(b"\r\n\r\n")
    length = re.search(rb"content-length: (\d+)", head.lower())
    return bool(gap) and len(body) >= (int(length[1]) if length else 0)


def post_as_each(tocsin: Tocsin, keys: list[str], path: str, body: str = "") -> None:
    """Keeps one request open on each connection. asyncio would take more of the processor than a receipt does."""
    host, port = tocsin.address.split(":")
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
    requests = [f"{head}Authorization: Bearer {key}\r\n\r\n{body}".encode() for key in keys]
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for _ in range(min(CONNECTIONS, len(requests))):
            connection = stack.enter_context(socket.create_connection((host, int(port))))
            connection.sendall(requests.pop())
            selector.register(connection, selectors.EVENT_READ, (connection, bytearray()))
        while selector.get_map():
            for ready, _ in selector.select():
                connection, answer = ready.data
                piece = connection.recv(65536)
                assert piece, "The server closed a connection"
                answer += piece
                if not is_whole(answer):
                    continue
                assert answer.startswith(b"HTTP/1.1 2"), answer
                answer.clear()
                if requests:
                    connection.sendall(requests.pop())
                else:
                    selector.unregister(connection)


def count(tocsin: Tocsin, alert: str, name: str) -> int:
    return int(tocsin.call(f"GET /v1/alerts/{alert}")["counts"][name])


def receipt_rate(tocsin: Tocsin, alert: str, keys: list[str]) -> float:
    """A receipt may be answered before it is written, so the time runs until the alert counts them all."""
    start = time.monotonic()
    post_as_each(tocsin, keys, f"/v1/alerts/{alert}/receipt")
    while count(tocsin, alert, "received") < len(keys):
        assert time.monotonic() < start + 300, "Receipts were lost"
        time.sleep(0.005)
    return len(keys) / (time.monotonic() - start)


def check_in_rate(tocsin: Tocsin, alert: str, keys: list[str]) -> float:
    start = time.monotonic()
    post_as_each(tocsin, keys, f"/v1/alerts/{alert}/check-ins", '{"status":"safe"}')
    return len(keys) / (time.monotonic() - start)


def rates_during_fan_out(tocsin: Tocsin, keys: list[str]) -> tuple[float, float, int]:
    """Receipts and check-ins a second, and the pushes that had gone when both were done."""
    alert = tocsin.publish(check_in=True)
    until(lambda: count(tocsin, alert, "accepted") >= len(keys))
    received = receipt_rate(tocsin, alert, keys)
    checked_in = check_in_rate(tocsin, alert, keys)
    pushed = count(tocsin, alert, "accepted")
    assert pushed < MILLION, "The fan-out ended first"
    until(lambda: tocsin.is_sent(alert))
    assert count(tocsin, alert, "received") == len(keys)
    assert tocsin.call(f"GET /v1/alerts/{alert}/check-ins")["counts"]["safe"] == len(keys)
    return received, checked_in, pushed


def receipts(rig: Rig) -> None:
    tocsin = Tocsin(rig, Sink(rig))
    keys = load_crowd(tocsin)
    runs = [rates_during_fan_out(tocsin, keys) for _ in RUNS]
    ours, check_ins, pushed = (list(column) for column in zip(*runs, strict=True))
    verdict = at_least(ratio(ours, check_ins), 3, "x")
    print("receipts during a fan-out:", beside(ours, "check-ins", check_ins), verdict)
    print(f"pushes meanwhile: {median(pushed):,.0f}")
