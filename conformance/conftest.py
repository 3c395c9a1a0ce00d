"""Each check has a simulator of its own, and a gcloud and a Berth that talk to it."""

import base64
import json
import secrets
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness.berth import Berth
from harness.gcloud import Gcloud
from harness.processes import free_address, running_berth
from harness.simulator import Simulator
from harness.world import OWNER_PROJECTS


def pytest_sessionstart() -> None:
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    if {link["ifname"] for link in links if link} != {"lo"}:
        pytest.exit("gcloud could reach Google from here. Run scripts/conformance, which leaves it only loopback.", 1)


@pytest.fixture
def simulator() -> Iterator[Simulator]:
    with running_berth("sim", "--listen=127.0.0.1:0", "--operation-ms=0") as origin:
        yield Simulator(origin)


@pytest.fixture
def gcloud(simulator: Simulator, tmp_path_factory: pytest.TempPathFactory) -> Gcloud:
    """As the owner."""
    return Gcloud(simulator.origin, tmp_path_factory.mktemp("gcloud"))


@pytest.fixture
def berth(simulator: Simulator, tmp_path: Path) -> Iterator[Berth]:
    """`berth serve`, with the owner signed in."""
    address = free_address()
    flags = {
        "listen": address,
        "public-url": f"http://{address}",
        "database-url": f"sqlite://{tmp_path}/berth.db",
        "project": ",".join(OWNER_PROJECTS),
        "oauth-issuer": simulator.origin,
        "oauth-client-id": "berth-sim.apps.googleusercontent.com",
        "oauth-client-secret": "sim-client-secret",
        "secret-key": base64.b64encode(secrets.token_bytes(32)).decode(),
        "compute-endpoint": simulator.origin,
        "resource-manager-endpoint": simulator.origin,
    }
    with running_berth("serve", *(f"--{name}={value}" for name, value in flags.items())) as origin:
        yield Berth(origin, "owner")
