"""The shipped mock, as Twilio and as a mail server."""

import json
import re
import secrets
import ssl
import time
from http.client import HTTPSConnection
from typing import Any

from rig import Rig


class Mock:
    def __init__(self, rig: Rig, *options: str) -> None:
        name = f"mock-{secrets.token_hex(4)}"
        command = [str(rig.binary), "mock-apns", "--quiet", "--dir", name, "--listen", "127.0.0.1:0"]
        log = rig.folder / f"{name}.log"
        with log.open("w") as output:
            process = rig.start([*command, "--twilio-port", "0", "--smtp-port", "0", *options], stderr=output)
        while not (found := re.search(r"https://(\S+)/mock/pushes", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.02)
        self.address = found[1]
        self.trust = ssl.create_default_context(cafile=rig.folder / name / "ca.pem")
        sections = re.findall(r"^(sms|smtp): (.*)", log.read_text(), re.MULTILINE)
        self.settings: dict[str, Any] = {key: json.loads(section) for key, section in sections}

    def record(self, route: str) -> Any:
        """What it has received, such as `twilio/texts`."""
        connection = HTTPSConnection(self.address, context=self.trust)
        try:
            connection.request("GET", f"/mock/{route}")
            return json.load(connection.getresponse())
        finally:
            connection.close()
