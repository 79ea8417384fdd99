"""A stand-in for Twilio on loopback. It takes texts and calls, and reports back with Twilio's signature."""

import base64
import hmac
import json
import secrets
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

ACCOUNT = "AC" + "0" * 32
SENDER = "+15005550006"


class Twilio(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Orders)
        self.token = secrets.token_hex(16)
        self.texts = []
        self.calls = []
        self.bad_numbers = set()
        self.may_answer = threading.Event()
        self.may_answer.set()

    def settings(self):
        account = {"account_sid": ACCOUNT, "auth_token": self.token, "url": f"http://127.0.0.1:{self.server_port}"}
        way = {"from": SENDER, "twilio": account}
        return {"phone_region": "ES", "sms": way, "voice": way}

    def texts_to(self, number):
        return [text for text in self.texts if text["To"] == number]

    def call_back(self, url, **fields):
        signed = url + "".join(name + value for name, value in sorted(fields.items()))
        signature = base64.b64encode(hmac.digest(self.token.encode(), signed.encode(), "sha1"))
        request = urllib.request.Request(url, urlencode(fields).encode(), {"X-Twilio-Signature": signature})
        urllib.request.urlopen(request).close()

    def report_delivery(self, text):
        self.call_back(text["StatusCallback"], MessageSid=text["sid"], MessageStatus="delivered")

    def reply(self, site, number, body):
        fields = {"MessageSid": f"SM{secrets.token_hex(16)}", "From": number, "To": SENDER, "Body": body}
        self.call_back(f"{site.url}/hooks/twilio/sms", **fields)

    def handle_error(self, request, client_address):
        """A server that is stopped drops its connections, which is no fault."""


class Orders(BaseHTTPRequestHandler):
    def do_POST(self):
        order = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.may_answer.wait()
        if order["To"] in self.server.bad_numbers:
            self.answer(400, {"code": 21211, "message": "The number is not valid.", "status": 400})
            return
        is_text = self.path.endswith("/Messages.json")
        order["sid"] = ("SM" if is_text else "CA") + secrets.token_hex(16)
        (self.server.texts if is_text else self.server.calls).append(order)
        self.answer(201, {"sid": order["sid"], "status": "queued"})

    def answer(self, status, fields):
        body = json.dumps(fields).encode()
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
