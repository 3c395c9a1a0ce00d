"""The real gcloud takes the launch commands that Berth shows, and asks for VMs that match the reservation."""

import json
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

import pytest

from harness.gcloud import CommandFailed
from harness.world import A4X_PRETRAIN, IRONWOOD_TRAIN, TRILLIUM_LAB, Reservation

LOGIN_NODES = Reservation("gpu-platform", "us-central1-b", "login-nodes")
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
    "automatically consumed": (LOGIN_NODES, "", None),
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
    assert consumed_by_my_vm(simulator, insert).endswith(reservation.path)


def consumed_by_my_vm(simulator, insert) -> str:
    vm = simulator.send("GET", f"{insert['path']}/my-vm", account="admin")
    return str(vm["resourceStatus"].get("reservationConsumptionInfo", {}).get("consumedReservation"))


def gpus(model: str, count: int) -> list[dict[str, Any]]:
    return [{"acceleratorType": model, "acceleratorCount": count}]


def local_ssds(interface: str, count: int, size: int = 375) -> list[dict[str, str]]:
    return [{"diskSizeGb": str(size), "interface": interface}] * count


EVERYTHING = {
    "machineType": "n1-standard-8",
    "guestAccelerators": gpus("nvidia-tesla-t4", 1),
    "localSsds": local_ssds("NVME", 1),
    "minCpuPlatform": "Intel Skylake",
    "locationHint": "near",
}
MACHINES = {
    "attached GPU": {"machineType": "n1-standard-8", "guestAccelerators": gpus("nvidia-tesla-t4", 1)},
    "SCSI Local SSDs": {"machineType": "n2-standard-2", "localSsds": local_ssds("SCSI", 2)},
    "large Local SSDs": {"machineType": "n2-standard-32", "localSsds": local_ssds("NVME", 2, 3000)},
    "virtual workstation": {"machineType": "g2-standard-8", "guestAccelerators": gpus("nvidia-l4-vws", 1)},
    "everything": EVERYTHING,
}
POLICY = "projects/gpu-platform/regions/us-central1/resourcePolicies/close"


def reserve(simulator, properties: dict[str, Any], is_targeted: bool = True, **fields: object) -> None:
    overrides = {"specificReservation": {"instanceProperties": properties}, **fields}
    simulator.send("POST", f"/_sim{LOGIN_NODES.path}", {"specifically_targeted": is_targeted, "overrides": overrides})


def as_reserved(vm: dict[str, Any]) -> dict[str, Any]:
    """An instance, or a template's properties, in the terms of a reservation's."""
    scratch = [disk for disk in vm["disks"] if disk["type"] == "SCRATCH"]
    properties = {
        "machineType": vm["machineType"].rsplit("/")[-1],
        "guestAccelerators": [
            gpu | {"acceleratorType": gpu["acceleratorType"].rsplit("/")[-1]} for gpu in vm.get("guestAccelerators", [])
        ],
        "localSsds": [
            {"diskSizeGb": disk.get("diskSizeGb", "375"), "interface": disk["interface"]} for disk in scratch
        ],
        "minCpuPlatform": vm.get("minCpuPlatform"),
        "locationHint": vm["scheduling"].get("locationHint"),
    }
    return {name: value for name, value in properties.items() if value}


@pytest.mark.parametrize("is_targeted", [True, False], ids=["targeted", "automatic"])
@pytest.mark.parametrize("properties", MACHINES.values(), ids=MACHINES)
def test_the_vm_matches_the_reservation_and_uses_it(berth, gcloud, simulator, properties, is_targeted):
    reserve(simulator, properties, is_targeted)

    gcloud.as_account("admin").shell(compute_command(berth, LOGIN_NODES, "refresh=1"))

    [insert] = [call for call in simulator.calls("POST") if call["path"].endswith("/instances")]
    assert as_reserved(insert["body"]) == properties
    assert consumed_by_my_vm(simulator, insert).endswith(LOGIN_NODES.path)


def test_a_vm_is_refused_without_any_one_of_the_flags_that_match_it(berth, gcloud, simulator):
    reserve(simulator, EVERYTHING, resourcePolicies={"policy": POLICY})
    command = compute_command(berth, LOGIN_NODES, "refresh=1")

    for flag in ["accelerator", "local-ssd", "min-cpu-platform", "resource-policies", "location-hint"]:
        with pytest.raises(CommandFailed, match="not match the reservation"):
            gcloud.as_account("admin").shell(re.sub(rf"  --{flag}=.*\n", "", command))
    gcloud.as_account("admin").shell(command)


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


def test_a_template_matches_the_reservation_too(berth, gcloud, simulator, recorder):
    confidential = "CONFIDENTIAL_COMPUTE_TYPE_TDX"
    reserve(simulator, EVERYTHING, resourcePolicies={"policy": POLICY}, confidentialComputeType=confidential)

    replace(gcloud, simulator_origin=recorder.origin).shell(compute_command(berth, LOGIN_NODES, "vms=2&refresh=1"))

    template = recorder.inserted["instanceTemplates"]["properties"]
    assert as_reserved(template) == EVERYTHING
    assert template["resourcePolicies"] == ["close"]
    assert template["confidentialInstanceConfig"]["confidentialInstanceType"] == "TDX"


def test_gcloud_builds_a_slice_in_each_of_two_blocks(berth, gcloud, recorder):
    launch = berth.page(f"{IRONWOOD_TRAIN.path}/fit?shape=4x8x8&slices=2").select_one(".verdict a")["href"]
    commands = [command for command in berth.commands(launch) if "instance-groups" in command]

    assert len(commands) == 2
    for number, command in enumerate(commands, start=1):
        replace(gcloud, simulator_origin=recorder.origin).shell(command)
        path = f"ironwood-train/reservationBlocks/ironwood-train-block-000{number}"
        assert recorder.inserted["instanceTemplates"]["properties"]["reservationAffinity"] == affinity(path)
        group = recorder.inserted["instanceGroupManagers"]
        assert group["instanceTemplate"].endswith(f"/my-template-{number}")
        assert group["resourcePolicies"]["workloadPolicy"].endswith(f"/my-policy-{number}")
