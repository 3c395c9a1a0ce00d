"""What Google's own clients need to do to learn the health of every sub-block."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from google.cloud import compute_v1 as compute

from harness.gcloud import Gcloud
from harness.python_client import connect
from harness.simulator import Simulator
from harness.world import Reservation


class PythonClient:
    """Imports and connections are ready before it is timed, and each block has a thread."""

    def __init__(self, simulator: Simulator) -> None:
        self.blocks = connect(compute.ReservationBlocksClient, simulator)
        self.sub_blocks = connect(compute.ReservationSubBlocksClient, simulator)

    def health(self, reservation: Reservation) -> list[str]:
        place = {"project": reservation.project, "zone": reservation.zone}

        def of_block(block: Any) -> list[str]:
            parent = f"reservations/{reservation.name}/reservationBlocks/{block.name}"
            return [each.health_info.health_status for each in self.sub_blocks.list(**place, parent_name=parent)]

        blocks = list(self.blocks.list(**place, reservation=reservation.name))
        with ThreadPoolExecutor(len(blocks)) as threads:
            return [status for statuses in threads.map(of_block, blocks) for status in statuses]


def health_by_gcloud(gcloud: Gcloud, reservation: Reservation) -> list[str]:
    """One command after another, as a shell loop would run them."""
    return [
        sub_block["healthInfo"]["healthStatus"]
        for block in gcloud.json("compute reservations blocks list", *reservation.arguments)
        for sub_block in gcloud.json(
            "compute reservations sub-blocks list", *reservation.arguments, f"--block-name={block['name']}"
        )
    ]
