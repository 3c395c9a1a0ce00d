"""The watcher's requests, and the simulator's replies to them, keep to what Google wrote."""

import json
import time

from google.cloud import compute_v1 as compute

from harness.discovery import method_of
from harness.processes import TIMEOUT_SECONDS, running_berth
from harness.python_client import connect
from harness.world import TEAM_EVALS, V4_POOL

REMOVAL = f"/compute/v1{V4_POOL.path}?paths=shareSettings.projectMap.{TEAM_EVALS}"


def wait_until(holds):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_googles_client_lists_a_reservations_operations(simulator):
    target = simulator.send("PATCH", REMOVAL, {"name": V4_POOL.name})["targetId"]
    request = {"project": V4_POOL.project, "zone": V4_POOL.zone}
    operations = connect(compute.ZoneOperationsClient, simulator)

    assert [each.user for each in operations.list(request | {"filter": f"targetId={target}"})] == ["owner@example.com"]
    assert not list(operations.list(request | {"filter": "targetId=1"}))
    path = f"/compute/v1/projects/{V4_POOL.project}/zones/{V4_POOL.zone}/operations"
    method_of("GET", path).check_reply(simulator.send("GET", path))


def test_the_watcher_only_reads_and_sends_only_what_google_defines(simulator, tmp_path):
    login = {"type": "authorized_user", "client_id": "a", "client_secret": "b", "refresh_token": "sim-refresh-viewer"}
    (tmp_path / "login.json").write_text(json.dumps(login))
    flags = {
        "listen": "127.0.0.1:0",
        "database-url": f"sqlite://{tmp_path}/berth.db",
        "credentials": tmp_path / "login.json",
        "project": V4_POOL.project,
        "oauth-issuer": simulator.origin,
        "compute-endpoint": simulator.origin,
        "resource-manager-endpoint": simulator.origin,
        "watch-seconds": 1,
    }

    def watchers_calls(ending=""):
        calls = [call for call in simulator.calls() if (call["account"] or "").startswith("berth-watcher@")]
        return [call for call in calls if call["path"].endswith(ending)]

    with running_berth("local", "--watch-attached", *(f"--{name}={value}" for name, value in flags.items())):
        wait_until(lambda: watchers_calls("/reservationSubBlocks"))
        simulator.send("PATCH", REMOVAL, {"name": V4_POOL.name})
        wait_until(lambda: watchers_calls("/operations"))

    assert {call["method"] for call in watchers_calls()} == {"GET"}
    for call in watchers_calls():
        method_of(call["method"], call["path"]).check_request(call["query"], call["body"])
