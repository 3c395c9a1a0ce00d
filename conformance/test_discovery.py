"""The simulator's replies and Berth's requests keep to Google's discovery documents."""

import pytest

from harness.discovery import method_of
from harness.world import IRONWOOD_DEV, IRONWOOD_TRAIN, OWNER_PROJECTS, TEAM_VISION, V4_POOL

CONSTRAINT = {"constraint": "constraints/compute.sharedReservationsOwnerProjects"}
ORGANIZATION = "/v1/organizations/810000000001"


@pytest.fixture
def checked(simulator):
    """Makes a call, and returns the reply if it keeps to its schema."""

    def send(method, path, body=None, account="owner"):
        reply = simulator.send(method, path, body, account)
        method_of(method, path.partition("?")[0]).check_reply(reply)
        return reply

    return send


def path_of(resource):
    return resource["selfLink"].removeprefix("https://www.googleapis.com")


def aggregated(checked, project, collection):
    zones = checked("GET", f"/compute/v1/projects/{project}/aggregated/{collection}")["items"].values()
    return [item for zone in zones for item in zone.get(collection, [])]


@pytest.mark.parametrize(
    ("collection", "projects"),
    [
        ("reservations", OWNER_PROJECTS),
        ("futureReservations", OWNER_PROJECTS),
        ("instances", ["ml-infra-dev", "gpu-platform", "team-vision", "team-ranking"]),
    ],
)
def test_lists_keep_to_their_schemas(collection, projects, checked):
    items = [item for project in projects for item in aggregated(checked, project, collection)]

    assert checked("GET", path_of(items[0]).rpartition("/")[0])["items"]


def test_commitments_keep_to_their_schema(checked):
    assert [item["name"] for item in aggregated(checked, "gpu-platform", "commitments")] == ["a4-one-year"]


def test_a_partial_list_keeps_to_its_schema(checked, simulator):
    simulator.configure(unreachable_zones=[IRONWOOD_DEV.zone], page_size=1)

    reply = checked("GET", "/compute/v1/projects/ml-infra-dev/aggregated/reservations")
    assert {"unreachables", "nextPageToken"} <= set(reply)


def test_topology_keeps_to_its_schemas(checked):
    reservations = [item for project in OWNER_PROJECTS for item in aggregated(checked, project, "reservations")]
    with_blocks = [item for item in reservations if item["resourceStatus"].get("reservationBlockCount")]
    assert len(with_blocks) >= 4

    for reservation in map(path_of, with_blocks):
        checked("GET", reservation)
        hosts = checked("GET", reservation.replace("/reservations/", "/reservations%2F") + "/hosts")
        assert hosts["items"]
        for block in map(path_of, checked("GET", f"{reservation}/reservationBlocks")["items"]):
            checked("GET", f"{block}?view=FULL")
            zone, _, parent = block.partition("/reservations/")
            assert checked("GET", f"{zone}/reservations%2F" + parent.replace("/", "%2F") + "/hosts")["items"]
            for sub_block in map(path_of, checked("GET", f"{block}/reservationSubBlocks")["items"]):
                checked("GET", f"{sub_block}?view=SUB_BLOCK_VIEW_FULL")


def test_operations_keep_to_their_schema_while_running_and_once_failed(checked, simulator):
    simulator.configure(operation_time_ms=300, violations_fail_operation=True)
    removal = f"/compute/v1{IRONWOOD_TRAIN.path}?paths=shareSettings.projectMap.{TEAM_VISION}"

    operation = path_of(checked("PATCH", removal, {"name": IRONWOOD_TRAIN.name}))
    checked("GET", operation)
    assert checked("POST", f"{operation}/wait")["error"]["errors"]


def test_calendar_advice_keeps_to_its_schema(checked):
    spec = {
        "targetResources": {"specificSkuResources": {"instanceCount": "8", "machineType": "a4-highgpu-8g"}},
        "timeRangeSpec": {"minDuration": "604800s", "maxDuration": "604800s"},
    }
    path = "/compute/v1/projects/gpu-platform/regions/us-central1/advice/calendarMode"

    assert checked("POST", path, {"futureResourcesSpecs": {"spec": spec}})["recommendations"]


@pytest.mark.parametrize(
    ("method", "path", "body", "account"),
    [
        ("GET", "/v3/projects:search", None, "owner"),
        ("GET", f"/v3/projects/{TEAM_VISION}", None, "owner"),
        ("GET", "/v1/projects/team-vision", None, "owner"),
        ("POST", "/v1/projects/team-vision:getAncestry", {}, "owner"),
        ("POST", "/v1/projects/ml-infra-dev:getEffectiveOrgPolicy", CONSTRAINT, "owner"),
        ("POST", f"{ORGANIZATION}:getOrgPolicy", CONSTRAINT, "admin"),
        ("POST", f"{ORGANIZATION}:setOrgPolicy", {"policy": CONSTRAINT | {"listPolicy": {}}}, "admin"),
        ("GET", "/compute/v1/projects/team-robotics", None, "requester"),
        ("GET", "/compute/v1/projects/team-robotics/zones/us-central1-c", None, "requester"),
    ],
)
def test_look_ups_keep_to_their_schemas(method, path, body, account, checked):
    assert checked(method, path, body, account)


def test_berth_sends_only_what_google_defines(berth, simulator):
    block = f"{IRONWOOD_TRAIN.path}/reservationBlocks/ironwood-train-block-0001"
    berth.page(f"{IRONWOOD_TRAIN.path}/topology")
    berth.page(f"{block}/reservationSubBlocks/ironwood-train-block-0001-subblock-0007")
    berth.page("/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w0")
    berth.page("/search?q=team-vision")
    berth.page("/calendar")
    berth.page(f"{IRONWOOD_TRAIN.path}/maintenance")
    berth.apply(f"{V4_POOL.path}/sharing/review?replace=team-vision&vertex=allow")
    berth.apply(f"{V4_POOL.path}/sharing/review?share=local")

    calls = [call for call in simulator.calls() if call["path"] != "/token"]
    assert {call["method"] for call in calls} == {"GET", "POST", "PATCH"}
    for call in calls:
        method_of(call["method"], call["path"]).check_request(call["query"], call["body"])


@pytest.mark.parametrize(
    "spoiled",
    [{"colour": "red"}, {"id": 7}, {"id": "0x7"}, {"status": "FINE"}, {"kind": "compute#disk"}, {"zone": None}],
)
def test_the_schemas_catch_a_wrong_field(spoiled):
    with pytest.raises(AssertionError, match="breaks its schema"):
        method_of("GET", f"/compute/v1{V4_POOL.path}").check_reply(spoiled)
