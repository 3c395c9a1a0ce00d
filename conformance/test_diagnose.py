"""The real gcloud fails for each cause, its output alone gives that cause, and Berth's fix then works."""

from datetime import UTC, datetime, timedelta
from typing import Any

import pytest

from harness.gcloud import CommandFailed
from harness.world import IRONWOOD_DEV

PATH = "projects/ml-infra-prod/reservations/ironwood-train"
DEV_PATH = "projects/ml-infra-dev/reservations/ironwood-dev"
FULL_SUB_BLOCK = (
    "reservationBlocks/ironwood-train-block-0001/reservationSubBlocks/ironwood-train-block-0001-subblock-0001"
)
BOUND = "--provisioning-model=reservation-bound --instance-termination-action=DELETE"
WORKS = (
    "gcloud compute instances create my-vm --project=team-llm --zone=us-central1-c --machine-type=tpu7x-standard-4t "
    f"--reservation-affinity=specific --reservation={PATH} {BOUND} --maintenance-policy=TERMINATE"
)

# What to replace in the command that works, and with what.
MISTAKES = {
    "not-found": ("-train", "-trian"),
    "missing-owner": (PATH, "ironwood-train"),
    "wrong-zone": ("us-central1-c", "us-east5-a"),
    "wrong-machine": ("tpu7x-standard", "ct6e-standard"),
    "wrong-provisioning": (BOUND, ""),
    "no-room": (PATH, f"{PATH}/{FULL_SUB_BLOCK}"),
}


def diagnose(berth, gcloud, command: str) -> Any:
    """Runs a command that must fail, and pastes only what it printed."""
    with pytest.raises(CommandFailed) as failure:
        gcloud.as_account("admin").shell(command)
    output = str(failure.value).removeprefix(command)
    return berth.get("/diagnose", text=output, project="team-llm", refresh="1", format="json").json()


def assert_launches(gcloud, simulator, command: str, reservation: str) -> None:
    gcloud.as_account("admin").shell(command)
    vm = simulator.send("GET", "/compute/v1/projects/team-llm/zones/us-central1-c/instances/my-vm", account="admin")
    assert vm["resourceStatus"]["reservationConsumptionInfo"]["consumedReservation"].endswith(f"/{reservation}")


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_in_the_command_is_corrected(berth, gcloud, simulator, cause):
    diagnosis = diagnose(berth, gcloud, WORKS.replace(*MISTAKES[cause]))

    assert diagnosis["causes"] == [cause]
    assert_launches(gcloud, simulator, diagnosis["fix"]["snippets"][0]["text"], "ironwood-train")


def test_a_project_without_access_launches_once_the_review_is_applied(berth, gcloud, simulator):
    command = WORKS.replace(PATH, DEV_PATH)
    diagnosis = diagnose(berth, gcloud, command)

    assert diagnosis["causes"] == ["not-shared"]
    berth.apply(diagnosis["fix"]["next_steps"][0]["link"])
    assert_launches(gcloud, simulator, command, "ironwood-dev")


@pytest.mark.parametrize(("cause", "field", "days"), [("not-started", "starts", 1), ("ended", "ends", -1)])
def test_a_reservation_that_is_not_active_gives_way_to_another(berth, gcloud, simulator, cause, field, days):
    berth.apply(f"{IRONWOOD_DEV.path}/sharing/review?add=team-llm")
    simulator.send("POST", f"/_sim{IRONWOOD_DEV.path}", {field: (datetime.now(UTC) + timedelta(days)).isoformat()})

    diagnosis = diagnose(berth, gcloud, WORKS.replace(PATH, DEV_PATH))

    assert diagnosis["causes"] == [cause]
    assert_launches(gcloud, simulator, diagnosis["fix"]["snippets"][0]["text"], "ironwood-train")
