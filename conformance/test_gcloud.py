"""The real gcloud works against the simulator, and sees what Berth sees."""

import pytest

from harness.gcloud import CommandFailed
from harness.world import IRONWOOD_DEV, IRONWOOD_TRAIN, TEAM_VISION


def test_gcloud_pages_through_the_reservations_that_berth_lists(berth, gcloud, simulator):
    simulator.configure(page_size=2)
    listed = gcloud.json("compute reservations list", "--project=ml-infra-dev")

    rows = [row for row in berth.csv("/") if row["project"] == "ml-infra-dev"]
    assert len(listed) > 2
    assert {(it["name"], it["zone"].split("/")[-1]) for it in listed} == {(row["name"], row["zone"]) for row in rows}


def test_gcloud_describes_the_sharing_that_berth_exports(berth, gcloud):
    described = gcloud.json("compute reservations describe", *IRONWOOD_TRAIN.arguments)

    exported = berth.json(f"{IRONWOOD_TRAIN.path}/sharing")
    assert set(described["shareSettings"]["projectMap"]) == {consumer["number"] for consumer in exported["consumers"]}
    assert (described["shareSettings"]["shareType"], exported["share_type"]) == ("SPECIFIC_PROJECTS", "projects")
    assert (described["reservationSharingPolicy"]["serviceShareType"], exported["vertex_ai"]) == ("ALLOW_ALL", True)


def test_gcloud_waits_for_a_slow_operation_and_reports_its_failure(gcloud, simulator):
    simulator.configure(operation_time_ms=500, violations_fail_operation=True)

    with pytest.raises(CommandFailed, match="is being used by instances"):
        gcloud.json("compute reservations update", *IRONWOOD_TRAIN.arguments, f"--remove-share-with={TEAM_VISION}")
    assert [call["status"] for call in simulator.calls("PATCH")] == [200]


def test_gcloud_names_the_permission_that_the_viewer_lacks(gcloud):
    viewer = gcloud.as_account("viewer")

    with pytest.raises(CommandFailed, match=r"compute\.reservations\.update"):
        viewer.json("compute reservations update", *IRONWOOD_DEV.arguments, "--reservation-sharing-policy=ALLOW_ALL")


def test_gcloud_creates_a_vm_only_once_the_reservation_is_shared(berth, gcloud):
    def create():
        return gcloud.as_account("requester").json(
            "compute instances create probe",
            "--project=team-robotics",
            f"--zone={IRONWOOD_DEV.zone}",
            "--machine-type=tpu7x-standard-4t",
            "--reservation-affinity=specific",
            f"--reservation=projects/{IRONWOOD_DEV.project}/reservations/{IRONWOOD_DEV.name}",
            "--provisioning-model=RESERVATION_BOUND",
            "--instance-termination-action=DELETE",
            "--maintenance-policy=TERMINATE",
        )

    with pytest.raises(CommandFailed, match="not shared"):
        create()
    berth.apply(f"{IRONWOOD_DEV.path}/sharing/review?add=team-robotics")
    assert [(vm["name"], vm["status"]) for vm in create()] == [("probe", "RUNNING")]
