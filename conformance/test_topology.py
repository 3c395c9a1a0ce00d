"""What gcloud reads of blocks, sub-blocks and VMs agrees with Berth's exports."""

from collections import Counter
from contextlib import nullcontext

import pytest

from harness.discovery import method_of
from harness.gcloud import CommandFailed
from harness.world import A4X_PRETRAIN, IRONWOOD_TRAIN, TRILLIUM_SERVE

BLOCK = "ironwood-train-block-0001"
DEGRADED_SUB_BLOCK = f"{BLOCK}-subblock-0007"
BLOCK_PAGE = f"{IRONWOOD_TRAIN.path}/reservationBlocks/{BLOCK}"
VM = "vision-train-0007-w0"
VM_PAGE = f"/projects/team-vision/zones/{IRONWOOD_TRAIN.zone}/instances/{VM}"


def shared_fields(resource):
    """What Google says alike of a block and a sub-block, under Berth's names."""
    topology = resource["physicalTopology"]
    return {
        "name": resource["name"],
        "id": resource["id"],
        "health": resource["healthInfo"]["healthStatus"].lower(),
        "hosts": resource["count"],
        "hosts_in_use": resource["inUseHostCount"],
        "vms": resource["inUseCount"],
        "location": {
            "cluster": topology["cluster"],
            "block": topology["block"],
            "sub_block": topology.get("subBlock"),
            "host": None,
        },
    }


def block_fields(block):
    return shared_fields(block) | {
        "sub_block_count": block["reservationSubBlockCount"],
        "degraded_sub_blocks": block["healthInfo"]["degradedSubBlockCount"],
    }


def sub_block_fields(sub_block):
    return shared_fields(sub_block) | {
        "degraded_hosts": sub_block["healthInfo"]["degradedHostCount"],
        "degraded_infra": sub_block["healthInfo"].get("degradedInfraCount"),
    }


def assert_agrees(exported, expected):
    assert {name: exported[name] for name in expected} == expected


def test_the_list_of_blocks_agrees(berth, gcloud):
    listed = gcloud.json("compute reservations blocks list", *IRONWOOD_TRAIN.arguments)

    assert len(listed) == 2
    for exported, block in zip(berth.json(f"{IRONWOOD_TRAIN.path}/topology")["blocks"], listed, strict=True):
        assert_agrees(exported, block_fields(block))


def test_a_block_agrees_down_to_whose_vms_are_in_each_sub_block(berth, gcloud):
    flags = [f"--block-name={BLOCK}", "--full-view=BLOCK_VIEW_FULL"]
    block = gcloud.json("compute reservations blocks describe", *IRONWOOD_TRAIN.arguments, *flags)["resource"]

    [exported] = berth.json(BLOCK_PAGE)["blocks"]
    assert_agrees(exported, block_fields(block))
    vms = block["physicalTopology"]["instances"]
    assert Counter((vm["physicalHostTopology"]["subBlock"], vm["projectId"]) for vm in vms) == {
        (sub_block["location"]["sub_block"], tenant["project"]["number"]): tenant["vms"]
        for sub_block in exported["sub_blocks"]
        for tenant in sub_block["tenants"]["seen"]
    }


@pytest.mark.parametrize("reservation", [IRONWOOD_TRAIN, TRILLIUM_SERVE, A4X_PRETRAIN], ids=lambda it: it.name)
def test_the_list_of_sub_blocks_agrees_with_the_csv(reservation, berth, gcloud, simulator):
    simulator.configure(page_size=5)
    block = f"{reservation.name}-block-0001"
    listed = gcloud.json("compute reservations sub-blocks list", *reservation.arguments, f"--block-name={block}")

    rows = [row for row in berth.csv(f"{reservation.path}/topology") if row["block"] == block]
    assert len(rows) >= 4
    for row, fields in zip(rows, map(sub_block_fields, listed), strict=True):
        columns = ["health", "hosts", "hosts_in_use", "vms", "degraded_hosts", "degraded_infra"]
        assert_agrees(row, {name: "" if fields[name] is None else str(fields[name]) for name in columns})
        assert_agrees(row, {"sub_block": fields["name"], "sub_block_hash": fields["location"]["sub_block"]})


def test_a_degraded_sub_block_agrees(berth, gcloud):
    flags = [f"--block-name={BLOCK}", f"--sub-block-name={DEGRADED_SUB_BLOCK}"]
    described = gcloud.json("compute reservations sub-blocks describe", *IRONWOOD_TRAIN.arguments, *flags)

    exported = berth.json(f"{BLOCK_PAGE}/reservationSubBlocks/{DEGRADED_SUB_BLOCK}")["sub_block"]
    assert exported["health"] == "degraded"
    assert_agrees(exported, sub_block_fields(described["resource"]))


def test_the_place_of_a_vm_agrees(berth, gcloud):
    vm = gcloud.json("compute instances describe", VM, "--project=team-vision", f"--zone={IRONWOOD_TRAIN.zone}")

    exported = berth.json(VM_PAGE)
    place = vm["resourceStatus"]["physicalHostTopology"]
    place["sub_block"] = place.pop("subblock")
    assert exported["location"] == place
    reservation = "/projects/{project}/zones/{zone}/reservations/{name}".format(**exported["reservation"])
    sub_block = f"{reservation}/reservationBlocks/{exported['block']}/reservationSubBlocks/{exported['sub_block']}"
    assert vm["resourceStatus"]["reservationConsumptionInfo"]["consumedReservationSubBlock"].endswith(sub_block)


@pytest.mark.parametrize(
    ("page", "call", "outcome"),
    [
        (f"{IRONWOOD_TRAIN.path}/topology", f"{IRONWOOD_TRAIN.path}/performMaintenance", nullcontext()),
        (VM_PAGE, f"{VM_PAGE}/reportHostAsFaulty", pytest.raises(CommandFailed, match="simulator does not implement")),
    ],
    ids=["start maintenance", "report a host"],
)
def test_gcloud_accepts_the_command_that_a_page_shows(page, call, outcome, berth, gcloud, simulator):
    [command] = berth.commands(page)
    with outcome:
        gcloud.shell(command)

    sent = [each for each in simulator.calls("POST") if not each["path"].endswith("/wait")][-1]
    assert sent["path"] == f"/compute/v1{call}"
    method_of("POST", sent["path"]).check_request(sent["query"], sent["body"])
