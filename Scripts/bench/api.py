"""Whether any request that schemathesis makes from the OpenAPI document gets a 5xx."""

import secrets
import subprocess

from rig import KEY, Rig, Sink, Tocsin


def schemathesis(rig: Rig) -> None:
    # Whatever address a made-up request names, the server can reach only a closed port on loopback.
    tocsin = Tocsin(rig, Sink(rig), proxy="http://127.0.0.1:1", no_proxy=["127.0.0.1"])
    login = {"email": "someone@example.org", "password": secrets.token_hex(8)}
    person = tocsin.call("POST /v1/people", login | {"name": "Someone"})["id"]
    session = tocsin.call("POST /v1/sessions", login)["token"]
    device = tocsin.call("POST /v1/devices", {"platform": "apns", "token": secrets.token_hex(32)}, session)
    known = {
        "people": tocsin.call("POST /v1/people", {"name": "Dependant", "dependant": True}, session)["id"],
        "devices": device["id"],
        "alerts": tocsin.publish(check_in=True),
        "places": tocsin.call("POST /v1/places", {"kind": "exit", "lat": 1, "lon": 2})["id"],
        "runs": tocsin.call("POST /v1/runs/live", {}, session)["id"],
    }
    tocsin.call(f"PUT /v1/people/{person}/roles", {"roles": ["responder"]})
    # With real ids, requests get past the 404. Nothing ends the credentials or what the ids name.
    rules = [
        f'include-path-regex = "^/v1/{kind}/.id."\nparameters = {{ "path.id" = "{one}" }}'
        for kind, one in known.items()
    ]
    rules.append('include-name-regex = "^DELETE /v1/[a-z]+/.id.$"\nenabled = false')
    (rig.folder / "schemathesis.toml").write_text("".join(f"[[operations]]\n{rule}\n" for rule in reversed(rules)))
    for key in KEY, session, device["secret"]:
        command = ["schemathesis", "run", f"http://{tocsin.address}/openapi.json", "--checks", "not_a_server_error"]
        command += "--phases examples,coverage,fuzzing --max-examples 25 --seed 1 --max-redirects 0".split()
        command += ["--suppress-health-check", "all"]
        subprocess.run([*command, "-H", f"Authorization: Bearer {key}"], cwd=rig.folder, check=True)
