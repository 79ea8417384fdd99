"""A packaged Tocsin inside a clean Debian, which `make verify-shipping` makes with both packages in its /given."""

import json
import os
import re
import ssl
import subprocess
import urllib.request
from pathlib import Path

from server import PROJECT, Server, until

ROOT = Path(os.environ["DEBIAN_ROOT"])
CONFIGURATION = ROOT / "etc/tocsin/tocsin.yaml"
AS_SERVICE = ["setpriv", "--reuid", "tocsin", "--regid", "tocsin", "--clear-groups"]


def inside(*command):
    return [PROJECT / "Scripts/in-root", ROOT, *command]


def run_inside(*command):
    return subprocess.run(inside(*command), check=True, stdout=subprocess.PIPE, text=True).stdout


class Installation(Server):
    def run(self, name, *words):
        """Starts the installed program as the service's user, as systemd would."""
        output, errors = (self.enter_context((self.folder / f"{name}.{kind}").open("w")) for kind in ("out", "err"))
        command = inside(*AS_SERVICE, "tocsin", *words)
        self.programs[name] = self.enter_context(subprocess.Popen(command, stdout=output, stderr=errors))
        self.callback(self.programs[name].kill)

    def end(self, name):
        self.programs[name].terminate()
        assert self.programs[name].wait(60) == 0

    def wait_for(self, file, pattern):
        return until(lambda: re.search(pattern, (self.folder / file).read_text()))

    def install(self, package):
        run_inside("apt-get", "install", "--yes", "--quiet", "--no-install-recommends", f"/given/{package}.deb")

    def remove(self):
        run_inside("dpkg", "--purge", "tocsin")
        run_inside("rm", "--recursive", "/etc/tocsin", "/var/lib/tocsin")

    def start_mock(self):
        """Returns the settings of an app that sends to it."""
        self.run("mock", "mock-apns", "--dir", "/var/lib/tocsin/mock", "--listen", "127.0.0.1:0")
        self.wait_for("mock.err", "received")
        printed = (self.folder / "mock.err").read_text()
        self.mock = dict(re.findall(r'(\w+): "(.*)"', printed))
        return {"apns": self.mock, "webpush": json.loads(re.search(r"webpush: (.*)", printed)[1])}

    def call_mock(self, route, body=None):
        method, path = route.split()
        data = None if body is None else json.dumps(body).encode()
        trust = ssl.create_default_context(cafile=f"{ROOT}{self.mock['ca_file']}")
        request = urllib.request.Request(self.mock["url"] + path, data, method=method)
        with urllib.request.urlopen(request, context=trust) as answer:
            return answer.read().decode()

    def configure(self, app, database):
        """Edits the file that the package wrote, as an operator would."""
        address = self.reserve_address()
        text = CONFIGURATION.read_text()
        text = re.sub(r"(?m)^listen: .*", f"listen: {address}", text)
        text = re.sub(r"(?m)^  main:\n(    .*\n)+", f"  demo: {json.dumps(app)}\n", text)
        if database:
            text = re.sub(r"(?m)^database: .*", f"database: {database}", text)
        CONFIGURATION.write_text(text)
        self.url = f"http://{address}"
        self.key = (CONFIGURATION.parent / "admin.key").read_text().strip()

    def load_demo(self):
        """Makes the demo's data this server's, and returns the demo's login."""
        self.run("demo", "demo", "--listen", self.reserve_address())
        email, password = self.wait_for("demo.out", r"Sign in as (\S+) with the password (\S+)").groups()
        [folder] = (ROOT / "tmp").glob("tocsin-demo-*")
        backup = "/var/lib/tocsin/demo.backup"
        run_inside(*AS_SERVICE, "tocsin", "backup", "--config", f"/tmp/{folder.name}/tocsin.yaml", backup)
        self.end("demo")
        run_inside(*AS_SERVICE, "tocsin", "restore", backup)
        return {"email": email, "password": password}

    def tokens_told_of(self, alert):
        pushes = self.pushes("notice")
        return {push["token"] for push in pushes if push["payload"]["tocsin"]["id"] == alert["id"]}
