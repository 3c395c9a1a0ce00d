"""Names from the simulator's demo world."""

from dataclasses import dataclass

OWNER_PROJECTS = ["ml-infra-prod", "ml-infra-dev", "gpu-platform", "research-sandbox"]

LEGACY_ADS = "109483265714"
TEAM_EVALS = "207594816373"
TEAM_SPEECH = "726195483062"
TEAM_VISION = "318640927153"


@dataclass(frozen=True)
class Reservation:
    project: str
    zone: str
    name: str

    @property
    def path(self) -> str:
        """Its page in Berth, and the tail of its URL at Google."""
        return f"/projects/{self.project}/zones/{self.zone}/reservations/{self.name}"

    @property
    def arguments(self) -> list[str]:
        """How gcloud names it."""
        return [self.name, f"--project={self.project}", f"--zone={self.zone}"]


# GPUs, with one NVLink domain degraded.
A4X_PRETRAIN = Reservation("gpu-platform", "us-central1-b", "a4x-pretrain")
# Single-project, and nothing blocks a change to it.
IRONWOOD_DEV = Reservation("ml-infra-dev", "us-central1-c", "ironwood-dev")
# 8 blocks of 144 sub-blocks, in the larger worlds only.
IRONWOOD_FLEET = Reservation("ml-infra-prod", "us-central1-c", "ironwood-fleet")
# Shared, busy and partly degraded.
IRONWOOD_TRAIN = Reservation("ml-infra-prod", "us-central1-c", "ironwood-train")
# The org policy forbids its project to share.
TRILLIUM_LAB = Reservation("research-sandbox", "us-east5-b", "trillium-lab")
# v6e, with two VMs on a host.
TRILLIUM_SERVE = Reservation("ml-infra-prod", "us-east5-b", "trillium-serve")
# Shared with TEAM_EVALS and LEGACY_ADS, which run nothing on it.
V4_POOL = Reservation("ml-infra-dev", "us-central2-b", "v4-pool")
