"""The clients and scopes that Berth accepts in a token are the ones that Google's own code names."""

import json
import re
import secrets
import shutil
from pathlib import Path

import requests

from harness.discovery import method_of
from harness.processes import TIMEOUT_SECONDS
from harness.world import IRONWOOD_DEV

GOOGLE_PATH = f"/compute/v1{IRONWOOD_DEV.path}"


def gclouds_constant(file, name):
    source = Path(str(shutil.which("gcloud"))).resolve().parents[1] / "lib/googlecloudsdk" / file
    [value] = re.findall(rf"^{name} = \(?\s*'(.+)'", source.read_text(), re.MULTILINE)
    return value


def refusal(demo, audience, scope, method="GET", path="changes/none"):
    """The code that a token gets, if tokeninfo says this of it. The paths fail without calling Google."""
    person = {"sub": "1", "email": "owner@example.com", "email_verified": "true"}
    info = {"aud": audience, "azp": audience, "scope": scope, "expires_in": "60"}
    demo.simulator.send("DELETE", "/_sim/faults")
    for ending, body in [("/tokeninfo", person | info), ("/userinfo", {"hd": "example.com"})]:
        effect = {"type": "raw", "status": 200, "body": json.dumps(body)}
        verb = "POST" if ending == "/tokeninfo" else "GET"
        demo.simulator.send("POST", "/_sim/faults", {"method": verb, "path": ending, "effect": effect})
    headers = {"Authorization": f"Bearer {secrets.token_hex()}"}
    reply = requests.request(method, f"{demo.origin}/api/v1/{path}", headers=headers, timeout=TIMEOUT_SECONDS)
    return reply.json()["error"]["code"]


def test_both_of_gclouds_clients_are_accepted_with_each_scope_that_compute_takes(demo):
    login = gclouds_constant("core/config.py", "CLOUDSDK_CLIENT_ID")
    application_default = gclouds_constant("api_lib/auth/util.py", "DEFAULT_CREDENTIALS_DEFAULT_CLIENT_ID")
    reads, writes = (method_of(verb, GOOGLE_PATH).description["scopes"] for verb in ("GET", "PATCH"))
    assert set(writes) < set(reads)

    for scope in reads:
        assert {refusal(demo, client, scope) for client in (login, application_default)} == {"not-found"}
        assert refusal(demo, "another-client", scope) == "invalid-token"
        applied = refusal(demo, login, scope, "POST", f"{IRONWOOD_DEV.path[1:]}/sharing/apply")
        assert applied == ("invalid-request" if scope in writes else "missing-scope")
