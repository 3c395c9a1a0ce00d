"""Schemathesis sends the demo what the OpenAPI document allows, and what it does not."""

import subprocess
import sys
from pathlib import Path

import requests
import schemathesis

from harness.processes import TIMEOUT_SECONDS
from harness.world import IRONWOOD_DEV, IRONWOOD_TRAIN

TOKEN = {"Authorization": "Bearer sim-owner"}
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
RESERVATION = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}"

# Made-up names would never get past the 403.
SETTINGS = f"""
[[operations]]
include-path-regex = "/projects/"
parameters = {{ "path.project" = "{IRONWOOD_TRAIN.project}", "path.zone" = "{IRONWOOD_TRAIN.zone}", \
"path.name" = "{IRONWOOD_TRAIN.name}" }}
"""


def test_generated_requests_get_no_5xx_and_no_reply_outside_the_schema(demo, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    command = [
        str(Path(sys.executable).with_name("schemathesis")),
        "run",
        f"{demo.origin}/api/v1/openapi.json",
        f"--header=Authorization: {TOKEN['Authorization']}",
        f"--checks={CHECKS}",
        "--phases=examples,fuzzing",
        "--mode=all",
        "--max-examples=25",
        "--seed=1",
        "--generation-database=none",
        "--no-color",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=TIMEOUT_SECONDS * 3)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 14" in run.stdout, run.stdout


def test_the_success_of_every_operation_is_within_the_schema(demo):
    """Generated requests seldom have a fingerprint, or the ID of a change."""
    document = requests.get(f"{demo.origin}/api/v1/openapi.json", timeout=TIMEOUT_SECONDS).json()
    schema, checked = schemathesis.openapi.from_dict(document), set()

    def send(path, body=None, status=200, query="", reservation=IRONWOOD_TRAIN, **names):
        url = demo.origin + path.format(**vars(reservation), **names) + query
        method = "POST" if body else "GET"
        reply = requests.request(method, url, json=body, headers=TOKEN, timeout=TIMEOUT_SECONDS)
        assert reply.status_code == status, reply.text
        schema[path][method].validate_response(reply)
        checked.add(path)
        return reply.json()

    body = {"add": ["team-vision"], "amount": 64}
    plan = send(f"{RESERVATION}/sharing/plan", body, reservation=IRONWOOD_DEV)
    apply = f"{RESERVATION}/sharing/apply"
    send(apply, body | {"fingerprint": "old"}, 409, reservation=IRONWOOD_DEV)
    change = send(apply, body | {"fingerprint": plan["fingerprint"]}, reservation=IRONWOOD_DEV)
    send("/api/v1/changes/{id}", id=change["id"])
    for path in document["paths"].keys() - checked:
        send(path, query="?shape=4x4x8" if path.endswith("/fit") else "")
