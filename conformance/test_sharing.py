"""Berth changes sharing as gcloud does, and the commands that it shows work."""

from dataclasses import dataclass

import pytest

from harness.gcloud import CommandFailed
from harness.simulator import Sharing
from harness.world import (
    IRONWOOD_DEV,
    LEGACY_ADS,
    TEAM_EVALS,
    TEAM_SPEECH,
    TEAM_VISION,
    TRILLIUM_LAB,
    V4_POOL,
    Reservation,
)

SHARED = "SPECIFIC_PROJECTS"


@dataclass(frozen=True)
class Change:
    reservation: Reservation
    query: str
    outcome: Sharing
    # A change that has to come first.
    after: str | None = None

    def prepare(self, berth, simulator) -> str:
        """Starts from the initial world, and returns the address of the review."""
        simulator.reset()
        review = f"{self.reservation.path}/sharing/review"
        if self.after:
            berth.apply(f"{review}?{self.after}")
            simulator.send("DELETE", "/_sim/calls")
        assert simulator.sharing(self.reservation) != self.outcome
        return f"{review}?{self.query}"


BY_GCLOUD = {
    "convert to shared": Change(
        IRONWOOD_DEV, "add=team-vision,team-speech", Sharing(SHARED, {TEAM_VISION, TEAM_SPEECH})
    ),
    "add": Change(V4_POOL, "add=team-vision", Sharing(SHARED, {TEAM_EVALS, LEGACY_ADS, TEAM_VISION})),
    "remove": Change(V4_POOL, "remove=example.com:legacy-ads", Sharing(SHARED, {TEAM_EVALS})),
    "replace": Change(V4_POOL, "replace=team-vision", Sharing(SHARED, {TEAM_VISION})),
    "allow Vertex AI": Change(IRONWOOD_DEV, "vertex=allow", Sharing("LOCAL", set(), vertex_ai=True)),
    "disallow Vertex AI": Change(IRONWOOD_DEV, "vertex=disallow", Sharing("LOCAL", set()), after="vertex=allow"),
}
TO_SINGLE_PROJECT = Change(V4_POOL, "share=local", Sharing("LOCAL", set()))


def patches(simulator):
    """The target, the mask and the body of each."""
    return [
        (call["path"], sorted(value for name, value in call["query"] if name == "paths"), call["body"])
        for call in simulator.calls("PATCH")
    ]


def compare_with_command(change, berth, gcloud, simulator) -> str:
    """Makes the change both ways, and returns the command."""
    review = change.prepare(berth, simulator)
    [command] = berth.commands(review)
    gcloud.shell(command)
    assert simulator.sharing(change.reservation) == change.outcome
    sent_by_command = patches(simulator)

    berth.apply(change.prepare(berth, simulator))
    assert simulator.sharing(change.reservation) == change.outcome
    assert patches(simulator) == sent_by_command
    return str(command)


@pytest.mark.parametrize("change", BY_GCLOUD.values(), ids=BY_GCLOUD)
def test_berth_sends_what_the_gcloud_command_that_it_shows_sends(change, berth, gcloud, simulator):
    assert "curl" not in compare_with_command(change, berth, gcloud, simulator)


def test_the_curl_command_converts_to_single_project(berth, gcloud, simulator):
    assert compare_with_command(TO_SINGLE_PROJECT, berth, gcloud, simulator).startswith("curl")


def test_gcloud_still_cannot_convert_to_single_project(gcloud, simulator):
    with pytest.raises(CommandFailed, match="ERROR"):
        gcloud.json("compute reservations update", *V4_POOL.arguments, "--share-setting=local")
    assert patches(simulator) == []


def test_berth_and_gcloud_ask_for_the_same_api_version(berth, gcloud, simulator):
    def versions():
        calls = [call for call in simulator.calls() if call["path"].startswith("/compute/")]
        return {call["headers"]["x-goog-api-version"] for call in calls}

    asked_by_berth = versions()
    simulator.reset()
    gcloud.json("compute reservations describe", *V4_POOL.arguments)
    assert versions() == asked_by_berth


def test_the_command_for_the_org_policy_unblocks_the_change(berth, gcloud, simulator):
    review = f"{TRILLIUM_LAB.path}/sharing/review?add=team-vision"
    remedy, change = berth.commands(review)
    with pytest.raises(CommandFailed, match="sharedReservationsOwnerProjects"):
        gcloud.shell(change)

    gcloud.as_account("admin").shell(remedy)
    berth.apply(review)
    assert simulator.sharing(TRILLIUM_LAB) == Sharing(SHARED, {TEAM_VISION})
