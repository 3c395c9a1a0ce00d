"""Google's Python client works against the simulator."""

import pytest
from google.api_core import exceptions
from google.cloud import compute_v1 as compute

from harness.python_client import connect
from harness.simulator import Sharing
from harness.world import IRONWOOD_DEV, IRONWOOD_TRAIN, LEGACY_ADS, TEAM_EVALS, TEAM_VISION, V4_POOL


def naming(reservation):
    return {"project": reservation.project, "zone": reservation.zone, "reservation": reservation.name}


def adding(project, reservation):
    settings = compute.ShareSettings(project_map={project: compute.ShareSettingsProjectConfig(project_id=project)})
    return compute.UpdateReservationRequest(
        **naming(reservation),
        paths=f"shareSettings.projectMap.{project}",
        reservation_resource=compute.Reservation(name=reservation.name, share_settings=settings),
    )


def wait_for(operation, simulator):
    # Not `update(...).result()`, which polls Google's own host whatever the client's is.
    operations = connect(compute.ZoneOperationsClient, simulator)
    return operations.wait(project=V4_POOL.project, zone=V4_POOL.zone, operation=operation.name)


def test_it_pages_through_an_aggregated_list(simulator):
    simulator.configure(page_size=1)
    zones = connect(compute.ReservationsClient, simulator).aggregated_list(project="ml-infra-dev")

    names = [reservation.name for _, zone in zones for reservation in zone.reservations]
    assert sorted(names) == ["ironwood-dev", "trillium-next", "v3-legacy", "v4-pool"]


def test_it_reads_a_reservation_down_to_its_sub_blocks(simulator):
    reservation = connect(compute.ReservationsClient, simulator).get(**naming(IRONWOOD_TRAIN))
    blocks = connect(compute.ReservationBlocksClient, simulator).list(**naming(IRONWOOD_TRAIN))
    sub_blocks = [
        sub_block
        for block in blocks
        for sub_block in connect(compute.ReservationSubBlocksClient, simulator).list(
            project=IRONWOOD_TRAIN.project,
            zone=IRONWOOD_TRAIN.zone,
            parent_name=f"reservations/{IRONWOOD_TRAIN.name}/reservationBlocks/{block.name}",
        )
    ]

    chips = reservation.aggregate_reservation.reserved_resources[0].accelerator.accelerator_count
    assert chips == 4 * sum(sub_block.count for sub_block in sub_blocks) == 3072


def test_it_adds_a_consumer_and_waits_for_the_operation(simulator):
    simulator.configure(operation_time_ms=300)
    operation = connect(compute.ReservationsClient, simulator).update_unary(adding("team-vision", V4_POOL))
    assert operation.status != compute.Operation.Status.DONE

    assert wait_for(operation, simulator).status == compute.Operation.Status.DONE
    assert simulator.sharing(V4_POOL) == Sharing("SPECIFIC_PROJECTS", {TEAM_EVALS, LEGACY_ADS, TEAM_VISION})


def test_it_understands_refusals(simulator):
    viewer = connect(compute.ReservationsClient, simulator, "viewer")
    with pytest.raises(exceptions.Forbidden, match=r"compute\.reservations\.update"):
        viewer.update_unary(adding("team-vision", V4_POOL))
    with pytest.raises(exceptions.NotFound):
        viewer.get(**naming(IRONWOOD_DEV) | {"reservation": "no-such-pool"})

    simulator.configure(violations_fail_operation=True)
    operation = connect(compute.ReservationsClient, simulator).update_unary(adding("partner-labs", V4_POOL))
    failed = wait_for(operation, simulator)
    assert failed.http_error_status_code == 400
    assert "same organization" in failed.error.errors[0].message
