"""How fast alerts are encrypted and sent to browsers."""

import json
import secrets
import time
from base64 import urlsafe_b64encode
from types import SimpleNamespace
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from figures import RUNS, beside
from peers import PAYLOAD
from py_vapid import Vapid  # type: ignore[import-untyped]
from pywebpush import webpush  # type: ignore[import-untyped]
from rig import TEXT, Rig, Sink, Tocsin


def subscription(sink: Sink) -> dict[str, Any]:
    point = (
        ec.generate_private_key(ec.SECP256R1()).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    )
    keys = {"p256dh": urlsafe_b64encode(point).decode(), "auth": secrets.token_urlsafe(16)}
    return {"endpoint": f"{sink.url}/push/{secrets.token_urlsafe(100)}", "keys": keys}


def pywebpush(rig: Rig, subscriptions: list[dict[str, Any]]) -> float:
    """It speaks no HTTP/2, so its requests are built and not sent. That favours it."""
    key, text = Vapid.from_file(str(rig.folder / "key.pem")), json.dumps(TEXT | {"tocsin": PAYLOAD["tocsin"]})
    nowhere: Any = SimpleNamespace(post=lambda *_, **__: SimpleNamespace(status_code=201, text="", headers={}))
    start = time.monotonic()
    for one in subscriptions:
        webpush(one, text, key, {"sub": "mailto:bench@example.org"}, ttl=3600, requests_session=nowhere)
    return len(subscriptions) / (time.monotonic() - start)


def browsers(rig: Rig) -> None:
    sink = Sink(rig)
    tocsin, subscriptions = Tocsin(rig, sink), [subscription(sink) for _ in range(50_000)]
    rows = "".join(json.dumps({"platform": "webpush", "token": json.dumps(one)}) + "\n" for one in subscriptions)
    assert tocsin.call("POST /v1/devices/import", [rows.encode()])["imported"] == len(subscriptions)
    runs = [(tocsin.fan_out()[0], pywebpush(rig, subscriptions[:2000])) for _ in RUNS]
    print("50,000 browsers:", beside([a for a, _ in runs], "pywebpush", [b for _, b in runs]))
