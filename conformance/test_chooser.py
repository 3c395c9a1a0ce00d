"""The chooser asks for advice as gcloud does, and gcloud accepts the command that would book it."""

import pytest

from harness.discovery import method_of
from harness.gcloud import CommandFailed

ASKED = "/choose?high_assurance=yes&reserved=yes&days=14&size=8&project=ml-infra-dev&region=us-east5"
MACHINES = {
    "tpu7x": ["--tpu-version=TPU7X", "--chip-count=8", "--workload-type=BATCH"],
    "v6e": ["--tpu-version=V6E", "--chip-count=8", "--workload-type=BATCH"],
    "v5p": ["--tpu-version=V5P", "--chip-count=8", "--workload-type=BATCH"],
    "a4": ["--machine-type=a4-highgpu-8g", "--vm-count=8"],
}


def posts_to(simulator, collection):
    return [call for call in simulator.calls("POST") if call["path"].endswith(collection)]


@pytest.mark.parametrize("machine", MACHINES)
def test_berth_asks_for_advice_as_gcloud_does(machine, berth, gcloud, simulator):
    earliest, latest = berth.json(f"{ASKED}&machine={machine}")["availability"]["starts"]
    gcloud.json(
        "compute advice calendar-mode --project=ml-infra-dev --region=us-east5 --duration-range=min=14d,max=14d",
        f"--start-time-range=from={earliest},to={latest}",
        *MACHINES[machine],
    )

    ours, theirs = posts_to(simulator, "/advice/calendarMode")
    times = theirs["body"]["futureResourcesSpecs"]["spec"]["timeRangeSpec"]
    for field in ("startTimeNotEarlierThan", "startTimeNotLaterThan"):
        # gcloud adds milliseconds.
        times[field] = times[field][:19] + "Z"
    assert (ours["path"], ours["body"]) == (theirs["path"], theirs["body"])


@pytest.mark.parametrize("machine", MACHINES)
def test_the_booking_command_requests_what_google_offered(machine, berth, gcloud, simulator):
    availability = berth.json(f"{ASKED}&machine={machine}")["availability"]
    offer = availability["advice"]["offer"]

    # The simulator books nothing, so the check is on what gcloud sent.
    with pytest.raises(CommandFailed):
        gcloud.shell(availability["command"])

    [call] = posts_to(simulator, f"/projects/ml-infra-dev/zones/{offer['zone']}/futureReservations")
    method_of("POST", call["path"]).check_request(call["query"], call["body"])
    body = call["body"]
    assert (body["reservationMode"], body["planningStatus"]) == ("CALENDAR", "SUBMITTED")
    assert body["timeWindow"] == {"startTime": offer["start"], "endTime": offer["end"]}
    if machine == "a4":
        assert body["specificSkuProperties"]["totalCount"] == "8"
        assert body["deploymentType"] == "DENSE"
    else:
        assert body["aggregateReservation"]["reservedResources"] == [{"accelerator": {"acceleratorCount": 8}}]
        assert "deploymentType" not in body
        assert "workloadType" not in body["aggregateReservation"]
