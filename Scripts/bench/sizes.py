"""Which requests cost the server more when something is ten times its usual size.

For each size, two servers start from copies of one database, and that one thing grows in the second. Each request
then goes to both in turn. Lists ask for a page that is full in both.
"""

import copy
import random
import secrets
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from areas import somewhere
from campus import GROWTH, SIZES, Campus, Size, new_phone
from care import fix
from figures import RUNS, at_most, ratio, scaled
from rig import KEY, TEXT, Rig, Sink, Tocsin, until

REQUESTS_IN_RUN = scaled(10, least=2)
MOST_GROWTH = 2
# What a request leaves to do, such as its push, counts if it is done by then.
SETTLING_SECONDS = 0.002

Request = Callable[[Tocsin, int], object]
"""It takes the server, and a number that counts how often that server has had this request."""


def common_requests(campus: Campus) -> dict[str, Request]:
    """Those that write come last, so that they add nothing to what the others read."""

    def get(path: str, key: str | None = None) -> Request:
        return lambda tocsin, _: tocsin.fetch(f"GET {path}", key=key)

    def post(path: str, key: str | None, body: Callable[[int], dict[str, Any]]) -> Request:
        return lambda tocsin, turn: tocsin.fetch(f"POST {path}", body(turn), key)

    def post_from_next_phone(path: str, body: Callable[[int], dict[str, Any]]) -> Request:
        def send(tocsin: Tocsin, turn: int) -> None:
            sender = campus.phones[turn]
            tocsin.fetch(f"POST {path.format(id=sender['id'])}", body(turn), sender["secret"])

        return send

    def publish(audience: dict[str, Any]) -> Request:
        return post("/v1/alerts", campus.publisher, lambda _: TEXT | {"priority": 3, "audience": audience})

    def spot(turn: int) -> dict[str, float]:
        return somewhere(random.Random(turn))

    def edit_and_search(tocsin: Tocsin, turn: int) -> None:
        tocsin.call("POST /v1/places", {"kind": "exit"} | spot(turn))
        tocsin.fetch(f"GET /v1/places/nearest?{here}", key=None)

    phone, tracker, session, publisher = campus.phones[0], campus.tracker, campus.session, campus.publisher
    alert, roll_call = f"/v1/alerts/{campus.alert}", f"/v1/alerts/{campus.roll_call}"
    here = "lat=40.5&lon=0.5"
    return {
        "feed": get("/v1/feed"),
        "front page": get("/"),
        "an alert's page": get(f"/alerts/{campus.alert}"),
        "/cap": get("/cap"),
        "an alert in CAP": get(f"/cap/{campus.alert}"),
        "disasters": get("/v1/disasters?limit=10"),
        "disasters nearby": get(f"/v1/disasters?limit=10&{here}"),
        "a device's alerts": get(f"/v1/devices/{phone['id']}/alerts?limit=20", phone["secret"]),
        "a person's alerts": get("/v1/people/me/alerts?limit=20", session),
        "a person's profile": get("/v1/people/me", session),
        "list of devices": get("/v1/devices?limit=20", KEY),
        "list of people": get("/v1/people?limit=20", KEY),
        "search of people": get("/v1/people?limit=20&search=carer", KEY),
        "list of alerts": get("/v1/alerts?limit=20", publisher),
        "an alert's status": get(alert, publisher),
        "an area alert's status": get(f"/v1/alerts/{campus.large_areas[0]}", publisher),
        "a roll call": get(f"{roll_call}/check-ins?limit=20", session),
        "list of roll calls": get("/v1/roll-calls", session),
        "search of the safe": get(f"{roll_call}/safe?limit=20&search=guest", phone["secret"]),
        "list of help requests": get("/v1/help-requests?limit=20", session),
        "a patient's state": get(f"/v1/people/{campus.patient}/care", session),
        "a patient's history": get(f"/v1/people/{campus.patient}/locations?limit=20", session),
        "/v1/status": get("/v1/status", KEY),
        "/metrics": get("/metrics", KEY),
        "/v1/topics": get("/v1/topics?limit=20", publisher),
        "nearest places": get(f"/v1/places/nearest?{here}&limit=5"),
        "nearest buildings": get(f"/v1/places/buildings?{here}&limit=5"),
        "search of places": get("/v1/places?limit=5&search=door+123"),
        "places that serve": get(f"/v1/places/serving?{here}&role=student&limit=5"),
        "the place faced": get(f"/v1/places/facing?{here}&heading=0"),
        "kinds of places": get("/v1/places/kinds"),
        "acknowledgement": post_from_next_phone(f"{alert}/ack", lambda _: {}),
        "check-in": post_from_next_phone(f"{alert}/check-ins", lambda _: {"status": "safe"}),
        "check-in to a roll call": post_from_next_phone(f"{roll_call}/check-ins", lambda _: {"status": "safe"}),
        "help request": post_from_next_phone("/v1/help-requests", lambda _: {}),
        "SOS": post("/v1/sos", tracker["secret"], lambda _: {}),
        "a phone's fix": post_from_next_phone("/v1/devices/{id}/locations", spot),
        "a patient's fix": post(f"/v1/devices/{tracker['id']}/locations", tracker["secret"], lambda n: fix(n % 2, 0)),
        "registration": post("/v1/devices", None, lambda _: new_phone(topics=["students"])),
        "publishing to a device": publish({"devices": [phone["id"]]}),
        "publishing to a topic": publish({"topics": ["course0"]}),
        "publishing to a circle": publish({"area": spot(0) | {"radius": 50}}),
        "a new place and a search": edit_and_search,
    }


@dataclass
class Growth:
    size: Size
    factor: float
    usual_seconds: float
    grown_seconds: float

    def __str__(self) -> str:
        costs = f"{self.usual_seconds * 1000:.2f} to {self.grown_seconds * 1000:.2f} ms"
        return f"{self.factor:.1f} x with {GROWTH * self.size.usual:,} {self.size.name} ({costs})"


def wait_until_idle(tocsin: Tocsin) -> None:
    until(lambda: tocsin.processor_seconds(lambda: time.sleep(0.05)) < 0.005)


def start_copy(rig: Rig, original: Tocsin) -> Tocsin:
    database = f"{secrets.token_hex(4)}.db"
    for file in rig.folder.glob(f"{original.database}*"):
        shutil.copy(file, rig.folder / file.name.replace(original.database, database))
    return Tocsin(rig, original.sink, database)


def cost(tocsin: Tocsin, request: Request, run: int) -> float:
    """Seconds of the server's processor time for one request."""

    def send_all() -> None:
        for number in range(REQUESTS_IN_RUN):
            request(tocsin, 1 + run * REQUESTS_IN_RUN + number)
        time.sleep(SETTLING_SECONDS)

    return tocsin.processor_seconds(send_all) / REQUESTS_IN_RUN


def measure(rig: Rig, campus: Campus, size: Size) -> dict[str, Growth]:
    usual = start_copy(rig, campus.tocsin)
    grown = start_copy(rig, campus.tocsin)
    larger = copy.deepcopy(campus, {id(campus.tocsin): grown})
    size.add(larger, range(size.usual, GROWTH * size.usual))
    wait_until_idle(grown)

    growths = {}
    for name, request in common_requests(campus).items():
        for tocsin in usual, grown:
            request(tocsin, 0)  # It fills the caches.
        before, after = [], []
        for run in RUNS:
            before.append(cost(usual, request, run))
            after.append(cost(grown, request, run))
        growths[name] = Growth(size, ratio(after, before), median(before), median(after))
    for tocsin in usual, grown:
        tocsin.stop()
        (rig.folder / tocsin.database).unlink()
    return growths


def sizes(rig: Rig) -> None:
    campus = Campus(Tocsin(rig, Sink(rig)))
    for size in SIZES:
        size.add(campus, range(size.usual))
    wait_until_idle(campus.tocsin)
    campus.tocsin.stop()

    print(f"processor time of a request when one thing is {GROWTH} times its usual size")
    measured = []
    for size in SIZES:
        growths = measure(rig, campus, size)
        measured.append(growths)
        for name, growth in growths.items():
            if growth.factor > MOST_GROWTH:
                print(f"  {name}: {growth}", flush=True)
    print("each request at its worst:")
    for name in measured[0]:
        worst = max((growths[name] for growths in measured), key=lambda growth: growth.factor)
        print(f"  {name}: {worst}", at_most(worst.factor, MOST_GROWTH, "x"))
