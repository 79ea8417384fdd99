"""How many answers are stored while a large alert goes out."""

import asyncio
import secrets
import time
from statistics import median

import peers
from figures import MILLION, RUNS, beside, scaled
from rig import Rig, Sink, Tocsin


async def answer(tocsin: Tocsin, alert: str, keys: list[str]) -> None:
    host, port = tocsin.address.split(":")
    reader, writer = await asyncio.open_connection(host, port)
    for key in keys:
        head = f"POST /v1/alerts/{alert}/check-ins HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {key}\r\n"
        writer.write((head + 'Content-Length: 17\r\n\r\n{"status":"safe"}').encode())
        assert (await reader.readuntil(b"}")).startswith(b"HTTP/1.1 201")
    writer.close()


async def answer_all(tocsin: Tocsin, alert: str, keys: list[str]) -> None:
    await asyncio.gather(*(answer(tocsin, alert, keys[start::200]) for start in range(200)))


def load_crowd(tocsin: Tocsin) -> list[str]:
    """Loads a million devices, and returns the secrets of the first few thousand."""
    keys = [
        tocsin.call("POST /v1/devices", {"platform": "apns", "token": secrets.token_hex(32)})["secret"]
        for _ in range(scaled(6000))
    ]
    tocsin.load(MILLION - len(keys))
    return keys


def check_ins(rig: Rig) -> None:
    tocsin = Tocsin(rig, Sink(rig))
    keys = load_crowd(tocsin)
    rates, commits, sent = [], [], []
    for _ in RUNS:
        alert = tocsin.publish(check_in=True)
        while tocsin.call(f"GET /v1/alerts/{alert}")["counts"]["targeted"] < len(keys):
            time.sleep(0.005)
        start = time.monotonic()
        asyncio.run(answer_all(tocsin, alert, keys))
        rates.append(len(keys) / (time.monotonic() - start))
        sent.append(tocsin.call(f"GET /v1/alerts/{alert}")["counts"]["accepted"])
        assert sent[-1] < MILLION, "The fan-out ended first"
        while not tocsin.is_sent(alert):
            time.sleep(0.02)
        counts = tocsin.call(f"GET /v1/alerts/{alert}/check-ins")["counts"]
        assert counts == {"safe": len(keys), "help": 0, "silent": MILLION - len(keys)}, counts
        commits.append(peers.sqlite_commits(rig, 1000))
    print("check-ins during a fan-out:", beside(rates, "one row per commit", commits))
    print(f"pushes meanwhile: {median(sent):,.0f}")
