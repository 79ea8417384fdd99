"""A server with some of everything, in which one thing at a time can be made larger."""

import math
import random
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from areas import post_all, somewhere
from care import ago, fix
from figures import scaled
from rig import KEY, TEXT, Tocsin, until

GROWTH = 10
# The phones that can be named, check in or ask for help. There are enough for ten times the usual.
PHONES = GROWTH * scaled(500, least=20)
FIXES_IN_REQUEST = 1000
LARGE_AREAS = 3
NOBODY = {"topics": ["nobody"]}
LOGIN = {"email": "carer@example.org", "password": KEY}


def new_phone(**fields: Any) -> dict[str, Any]:
    return {"platform": "apns", "token": secrets.token_hex(32)} | fields


class Campus:
    """Its methods with a `numbers` parameter add the things that have those numbers, counted from 0."""

    def __init__(self, tocsin: Tocsin) -> None:
        self.tocsin = tocsin
        self.chance = random.Random(1)
        self.publisher = tocsin.new_key("publisher")
        self.phones = post_all(tocsin, (("/v1/devices", KEY, new_phone(topics=["phones"])) for _ in range(PHONES)))

        carer = tocsin.call("POST /v1/people", LOGIN | {"name": "Carer"})["id"]
        tocsin.call(f"PUT /v1/people/{carer}/roles", {"roles": ["responder"]})
        self.session = tocsin.call("POST /v1/sessions", LOGIN)["token"]
        tocsin.call("POST /v1/devices", new_phone(), self.session)
        self.patient = tocsin.call("POST /v1/people", {"name": "Patient", "dependant": True}, self.session)["id"]
        self.tracker = tocsin.call("POST /v1/devices", {"platform": "tracker", "person": self.patient}, self.session)

        self.alert = tocsin.publish(5, audience={"devices": [self.phones[0]["id"]]}, public=True, check_in=True)
        self.roll_call = tocsin.publish(audience={"topics": ["phones"]}, check_in=True)
        circle = {"area": somewhere(self.chance) | {"radius": 1}}
        self.large_areas = [tocsin.publish(audience=circle) for _ in range(LARGE_AREAS)]
        until(lambda: tocsin.is_sent(self.roll_call))

    def publish_all(self, alerts: list[dict[str, Any]]) -> None:
        post_all(self.tocsin, (("/v1/alerts", KEY, {"priority": 2} | TEXT | alert) for alert in alerts))

    def update(self, alert: str, **fields: Any) -> None:
        self.tocsin.call(f"POST /v1/alerts/{alert}/updates", fields)
        until(lambda: self.tocsin.is_sent(alert))

    def add_ended_alerts(self, numbers: range) -> None:
        self.publish_all([{"audience": NOBODY, "public": True, "ttl": 1} for _ in numbers])
        time.sleep(1)

    def add_live_alerts(self, numbers: range) -> None:
        self.publish_all([{"audience": NOBODY, "public": True} for _ in numbers])

    def add_alerts_to_others(self, numbers: range) -> None:
        """Their audience is too large for the store to list it device by device."""
        others = {"devices": [phone["id"] for phone in self.phones[-110:]]}
        self.publish_all([{"audience": others} for _ in numbers])

    def add_own_alerts(self, numbers: range) -> None:
        self.publish_all([{"audience": {"devices": [self.phones[0]["id"]]}} for _ in numbers])

    def add_translations(self, numbers: range) -> None:
        tags = [first + second for first in "xy" for second in ascii_lowercase][: numbers.stop]
        self.update(self.alert, translations={tag: {"body": TEXT["body"] * 20} for tag in tags})

    def add_recipients(self, numbers: range) -> None:
        self.update(self.alert, audience={"devices": [phone["id"] for phone in self.phones[: numbers.stop]]})

    def add_devices(self, numbers: range) -> None:
        """They are far from every area."""
        rows = "".join(f"{secrets.token_hex(32)},students,{50 + self.chance.random():.6f},1\n" for _ in numbers)
        self.tocsin.call("POST /v1/devices/import", [b"token,topics,lat,lon\n", rows.encode()])

    def add_topics(self, numbers: range) -> None:
        rows = "".join(f"{secrets.token_hex(32)},course{number}\n" for number in numbers)
        self.tocsin.call("POST /v1/devices/import", [b"token,topics\n", rows.encode()])

    def add_people(self, numbers: range) -> None:
        for number in numbers:
            self.tocsin.call(f"PUT /v1/external-people/{number}", {"name": f"Student {number}"})

    def add_sessions(self, numbers: range) -> None:
        for _ in numbers:
            self.tocsin.call("POST /v1/sessions", LOGIN)

    def add_places(self, numbers: range) -> None:
        row = "Door {0},Hall {1},{lat},{lon}\n"
        rows = "".join(row.format(number, number // 10, **somewhere(self.chance)) for number in numbers)
        self.tocsin.call("POST /v1/places/import?kind=exit", [b"name,building,lat,lon\n", rows.encode()])

    def add_live_areas(self, numbers: range) -> None:
        self.publish_all([{"audience": {"area": somewhere(self.chance) | {"radius": 200}}} for _ in numbers])

    def add_vertices(self, numbers: range) -> None:
        """Each large area is a disc around the middle of the campus."""
        angles = [math.tau * step / numbers.stop for step in range(numbers.stop)]
        for index, alert in enumerate(self.large_areas):
            radius = 0.4 + index / 100
            ring = [[round(0.5 + radius * math.cos(a), 6), round(40.5 + radius * math.sin(a), 6)] for a in angles]
            self.update(alert, audience={"area": {"type": "Polygon", "coordinates": [ring]}})

    def add_check_ins(self, numbers: range) -> None:
        """They come from the last phones, so that the first can still answer for the first time."""
        path = f"/v1/alerts/{self.roll_call}/check-ins"
        answer = {"status": "safe", "listed": True}
        post_all(self.tocsin, ((path, self.phones[-1 - n]["secret"], answer | {"name": f"Guest {n}"}) for n in numbers))

    def add_help_requests(self, numbers: range) -> None:
        post_all(self.tocsin, (("/v1/help-requests", self.phones[-1 - n]["secret"], {"text": "Hurt"}) for n in numbers))

    def add_history(self, numbers: range) -> None:
        """A fix a minute, back into the past, each far enough from the last to be kept."""
        fixes = [fix(100 * (number % 2), 0) | ago(60 * (number + 1)) for number in reversed(numbers)]
        path = f"/v1/devices/{self.tracker['id']}/locations"
        for start in range(0, len(fixes), FIXES_IN_REQUEST):
            post_all(self.tocsin, [(path, self.tracker["secret"], fixes[start : start + FIXES_IN_REQUEST])])


@dataclass
class Size:
    name: str
    usual: int
    add: Callable[[Campus, range], None]


SIZES = [
    Size("own alerts", scaled(100), Campus.add_own_alerts),
    Size("ended public alerts", scaled(2000), Campus.add_ended_alerts),
    Size("live public alerts", scaled(100), Campus.add_live_alerts),
    Size("alerts to others", scaled(100), Campus.add_alerts_to_others),
    Size("translations", 5, Campus.add_translations),
    Size("named recipients", PHONES // GROWTH, Campus.add_recipients),
    Size("devices", scaled(20_000), Campus.add_devices),
    Size("topics", scaled(200), Campus.add_topics),
    Size("people", scaled(1000), Campus.add_people),
    Size("sessions", scaled(9), Campus.add_sessions),
    Size("places", scaled(5000), Campus.add_places),
    Size("live areas", scaled(100), Campus.add_live_areas),
    Size("vertices of large areas", scaled(40_000, least=10), Campus.add_vertices),
    Size("check-ins", scaled(400), Campus.add_check_ins),
    Size("help requests", scaled(200), Campus.add_help_requests),
    Size("fixes of history", scaled(5000), Campus.add_history),
]
