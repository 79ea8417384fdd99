"""/openapi.json says what the server does, and a generator makes a working client of it."""

import importlib
import json
import re
import subprocess
import sys
from fnmatch import fnmatch
from urllib.parse import parse_qs

import pytest
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from server import PROJECT, Server, until

# The Swift tests leave one request and answer of each form there.
EXCHANGES = PROJECT / ".build/exchanges.jsonl"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server.start()


def operations(document):
    return [(path, method, found) for path, item in document["paths"].items() for method, found in item.items()]


def closed(schema):
    """The schema with no room for a member that it does not name. The file itself leaves room for later ones."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {name: closed(value) for name, value in schema.items()}
    return {"additionalProperties": False} | copy if "properties" in schema and "type" in schema else copy


class Description:
    def __init__(self, document):
        self.document = closed(document)
        # A literal segment wins over a parameter.
        self.paths = sorted(document["paths"], key=lambda path: [part.startswith("{") for part in path.split("/")])

    def find(self, exchange):
        path = exchange["target"].partition("?")[0]
        for pattern in self.paths:
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path):
                return self.document["paths"][pattern].get(exchange["method"].lower())
        return None

    def faults(self, value, schema):
        validator = Draft202012Validator(schema | {"components": self.document["components"]})
        for error in validator.iter_errors(value):
            cause = best_match([error])
            place = re.sub(r"\[\d+\]", "[]", cause.json_path)
            yield f"{place}: {cause.message[-200:]}"

    def answer_faults(self, exchange, operation):
        status, responses = str(exchange["status"]), operation["responses"]
        response = responses.get(status) or responses.get(f"{status[0]}XX")
        if exchange["status"] >= 400 and (not response or exchange["type"] == "application/problem+json"):
            response = self.document["components"]["responses"]["Problem"]
        if status == "304":
            return []
        if response is None:
            return ["the status is not described"]
        media_type = (exchange["type"] or "").partition(";")[0]
        if not media_type and "content" not in response:
            return []
        described = [media for name, media in response.get("content", {}).items() if fnmatch(media_type, name)]
        if not described:
            return [f"{media_type} is not described"]
        return self.faults(exchange["answer"], described[0]["schema"]) if media_type.endswith("json") else []

    def request_faults(self, exchange, operation):
        path, _, query = exchange["target"].partition("?")
        # Pages and other programs' routes pass over the parameters that they do not know.
        given = parse_qs(query).keys() if path.startswith("/v1/") else set()
        known = {parameter.get("name") for parameter in operation["parameters"]}
        yield from (f"?{name} is not described" for name in given - known)
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        if body and exchange["request"] is not None:
            yield from self.faults(without_nulls(exchange["request"]), body["schema"])


def without_nulls(value):
    """The server reads a null in a request as a member that is left out."""
    if not isinstance(value, dict):
        return value
    return {name: without_nulls(member) for name, member in value.items() if member is not None}


def test_the_tests_requests_and_answers_are_as_described(server):
    document = server.call("GET /openapi.json")
    description = Description(document)
    faults, succeeded = set(), set()
    for exchange in map(json.loads, EXCHANGES.read_text().split("\n")[:-1]):
        if not (operation := description.find(exchange)):
            continue
        name = operation["operationId"]
        faults |= {f"{name} {exchange['status']} {fault}" for fault in description.answer_faults(exchange, operation)}
        if exchange["status"] < 300:
            succeeded.add(name)
            faults |= {f"{name} request {fault}" for fault in description.request_faults(exchange, operation)}

    assert not faults, "\n".join(sorted(faults))
    assert len(succeeded) > 0.8 * len(operations(document)), "Run all of the Swift tests first."


def test_each_operation_has_a_name_and_a_tag_of_the_document(server):
    document = server.call("GET /openapi.json")
    names = [operation["operationId"] for _, _, operation in operations(document)]
    assert len(set(names)) == len(names)
    used = {tag for _, _, operation in operations(document) for tag in operation["tags"]}
    assert used == {tag["name"] for tag in document["tags"] if tag.get("description")}


def test_a_generated_client_registers_publishes_and_follows(server, tmp_path, monkeypatch):
    document = server.call("GET /openapi.json")
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    command = "openapi-python-client generate --path openapi.json --meta none --fail-on-warning".split()
    generator = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert generator.returncode == 0, generator.stdout + generator.stderr

    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    modules = [file for file in tmp_path.glob("tocsin_client/api/*/*.py") if file.stem != "__init__"]
    assert len(modules) == len(operations(document))
    api = {file.stem: importlib.import_module(f"tocsin_client.api.{file.parent.name}.{file.stem}") for file in modules}
    package, models = importlib.import_module("tocsin_client"), importlib.import_module("tocsin_client.models")
    publisher = package.AuthenticatedClient(server.url, token=server.key)

    registration = models.Registration(platform=models.Platform.APNS, token="ab" * 32, topics=["staff"])
    device = api["register_device"].sync(client=package.Client(server.url), body=registration)
    wanted = models.NewAlert(
        priority=4,
        title="Flood",
        body="Leave.",
        audience=models.Audience(topics=["staff"]),
        apns=models.AppleOptions(badge=2),
    )
    alert = api["publish_alert"].sync(client=publisher, body=wanted, idempotency_key="flood")
    until(lambda: api["get_alert"].sync(alert.id, client=publisher).counts.accepted == 1)

    assert until(lambda: server.pushes("notice"))[0]["payload"]["aps"]["badge"] == 2
    phone = package.AuthenticatedClient(server.url, token=device.secret)
    assert [notice.body for notice in api["list_notices"].sync(device.id, client=phone).items] == ["Leave."]
    assert api["get_alert"].sync("nothing", client=publisher).status == 404
