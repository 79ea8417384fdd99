"""The built program with its mock, for the tests that use it from outside."""

import json
import os
import re
import secrets
import socket
import sqlite3
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PASSWORD = "correct horse battery"
CAMPUS = {"lat": 40.3325, "lon": -3.766}


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)
    return value


class Server(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.key = folder, secrets.token_hex(16)
        self.programs = {}

    def run(self, name, *words):
        output, errors = (self.enter_context((self.folder / f"{name}.{kind}").open("w")) for kind in ("out", "err"))
        command = [os.environ["TOCSIN"], *words]
        self.programs[name] = self.enter_context(
            subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=errors)
        )
        self.callback(self.programs[name].kill)

    def reserve_address(self):
        """Holds a free port without listening, so that only a server which is told the port can take it."""
        holder = self.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{holder.getsockname()[1]}"

    def start(self, **settings):
        self.run("mock", "mock-apns", "--listen", "127.0.0.1:0")
        until(lambda: "received" in (self.folder / "mock.err").read_text())
        printed = (self.folder / "mock.err").read_text()
        self.mock = dict(re.findall(r'(\w+): "(.*)"', printed))
        app = {"apns": self.mock, "webpush": json.loads(re.search(r"webpush: (.*)", printed)[1])}
        address = self.reserve_address()
        self.url = f"http://{address}"
        usual = {"listen": address, "admin_key_file": "key", "apps": {"campus": app}, "map": CAMPUS}
        (self.folder / "key").write_text(self.key)
        (self.folder / "tocsin.yaml").write_text(json.dumps(usual | settings))
        return self.serve()

    def serve(self):
        self.run("server", "serve")
        until(lambda: "Serving" in (self.folder / "server.err").read_text())
        return self

    def stop(self):
        self.programs["server"].kill()
        self.programs["server"].wait()

    def call(self, route, body=None, key=None):
        method, path = route.split()
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {key or self.key}"}
        with urllib.request.urlopen(urllib.request.Request(self.url + path, data, headers, method=method)) as answer:
            return json.loads(answer.read() or "null")

    def device(self, key=None, **fields):
        token = secrets.token_hex(32)
        return self.call("POST /v1/devices", {"platform": "apns", "token": token} | fields, key) | {"token": token}

    def person(self, name, *roles):
        login = {"email": f"{secrets.token_hex(4)}@example.org", "password": PASSWORD}
        person = self.call("POST /v1/people", login | {"name": name})
        self.call(f"PUT /v1/people/{person['id']}/roles", {"roles": roles})
        return person | self.call("POST /v1/sessions", login)

    def database(self):
        return sqlite3.connect(self.folder / "tocsin.db")

    def pushes(self, kind):
        lines = (self.folder / "mock.out").read_text().split("\n")[:-1]
        return [push for push in map(json.loads, lines) if push["payload"]["tocsin"]["kind"] == kind]
