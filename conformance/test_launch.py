"""The real gcloud takes the launch commands that Berth shows, and sends the right reservation path."""

import json
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

import pytest

from harness.world import A4X_PRETRAIN, IRONWOOD_TRAIN, TRILLIUM_LAB, TRILLIUM_SERVE, Reservation

V5P_FINETUNE = Reservation("ml-infra-prod", "us-east5-a", "v5p-finetune")

BLOCK = "ironwood-train-block-0001"
SUB_BLOCK = f"{BLOCK}-subblock-0020"
BLOCK_PATH = f"projects/ml-infra-prod/reservations/ironwood-train/reservationBlocks/{BLOCK}"

ONE_VM = {
    "owner": (TRILLIUM_LAB, "", "trillium-lab"),
    "consumer of a sub-block": (
        IRONWOOD_TRAIN,
        f"project=team-vision&block={BLOCK}&sub_block={SUB_BLOCK}",
        f"{BLOCK_PATH}/reservationSubBlocks/{SUB_BLOCK}",
    ),
    "calendar": (V5P_FINETUNE, "project=team-llm", "projects/ml-infra-prod/reservations/v5p-finetune"),
    "GPU": (A4X_PRETRAIN, "project=team-llm", "projects/gpu-platform/reservations/a4x-pretrain"),
    "automatically consumed": (TRILLIUM_SERVE, "project=team-ranking", None),
}


def compute_command(berth, reservation: Reservation, query: str) -> str:
    commands: list[str] = berth.commands(f"{reservation.path}/launch?{query}")
    return next(command for command in commands if command.startswith("gcloud compute instance"))


def affinity(path: str | None) -> dict[str, Any]:
    if path is None:
        return {"consumeReservationType": "ANY_RESERVATION"}
    key = "compute.googleapis.com/reservation-name"
    return {"consumeReservationType": "SPECIFIC_RESERVATION", "key": key, "values": [path]}


@pytest.mark.parametrize(("reservation", "query", "path"), ONE_VM.values(), ids=ONE_VM)
def test_the_simulator_creates_the_vm_that_gcloud_asks_for(berth, gcloud, simulator, reservation, query, path):
    gcloud.as_account("admin").shell(compute_command(berth, reservation, query))

    [insert] = [call for call in simulator.calls("POST") if call["path"].endswith("/instances")]
    assert insert["status"] == 200
    assert insert["body"]["reservationAffinity"] == affinity(path)


class Recorder(ThreadingHTTPServer):
    """Accepts any insert. The simulator has no templates, policies or groups."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), RecordingHandler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.inserted: dict[str, Any] = {}


def location_of(link: str) -> dict[str, str]:
    """The `zone` or `region` field of the resource at `link`, if it has one."""
    place = re.match(r".*/(zone|region)s/[^/]+", link)
    return {place[1]: place[0]} if place else {}


class RecordingHandler(BaseHTTPRequestHandler):
    server: Recorder

    def do_GET(self) -> None:
        link = self.server.origin + urlsplit(self.path).path
        self.reply({"name": link.rsplit("/", 1)[1], "selfLink": link, **location_of(link)})

    def do_POST(self) -> None:
        scope, collection = (self.server.origin + urlsplit(self.path).path).rsplit("/", 1)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.inserted[collection] = body
        links = {"selfLink": f"{scope}/operations/insert", "targetLink": f"{scope}/{collection}/{body['name']}"}
        self.reply({"name": "insert", "operationType": "insert", "status": "DONE", **links, **location_of(scope)})

    def reply(self, body: object) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def recorder() -> Iterator[Recorder]:
    with Recorder() as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_gcloud_builds_a_slice_from_a_template_a_policy_and_a_group(berth, gcloud, recorder):
    command = compute_command(berth, IRONWOOD_TRAIN, f"project=team-vision&block={BLOCK}&shape=4x4x8")

    replace(gcloud, simulator_origin=recorder.origin).shell(command)

    template = recorder.inserted["instanceTemplates"]["properties"]
    assert template["reservationAffinity"] == affinity(BLOCK_PATH)
    assert template["scheduling"]["provisioningModel"] == "RESERVATION_BOUND"
    policy = recorder.inserted["resourcePolicies"]["workloadPolicy"]
    assert (policy["type"], policy["acceleratorTopology"]) == ("HIGH_THROUGHPUT", "4x4x8")
    group = recorder.inserted["instanceGroupManagers"]
    assert (group["targetSize"], group["targetSizePolicy"]) == (32, {"mode": "BULK"})
    assert group["resourcePolicies"]["workloadPolicy"].endswith("/regions/us-central1/resourcePolicies/my-policy")


def test_gcloud_builds_a_group_of_gpu_vms(berth, gcloud, recorder):
    replace(gcloud, simulator_origin=recorder.origin).shell(compute_command(berth, A4X_PRETRAIN, "vms=18"))

    assert recorder.inserted["instanceTemplates"]["properties"]["reservationAffinity"] == affinity("a4x-pretrain")
    assert recorder.inserted["instanceGroupManagers"]["targetSize"] == 18
