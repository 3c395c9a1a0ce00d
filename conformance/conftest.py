"""Each check has a simulator of its own, and a gcloud and a Berth that talk to it."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from harness.berth import Berth
from harness.demo import Demo, running_demo
from harness.gcloud import Gcloud
from harness.processes import has_only_loopback, running_berth, serving
from harness.simulator import Simulator
from harness.world import OWNER_PROJECTS


def pytest_sessionstart() -> None:
    if not has_only_loopback():
        pytest.exit("gcloud could reach Google from here. Run scripts/conformance, which leaves it only loopback.", 1)


@pytest.fixture
def simulator() -> Iterator[Simulator]:
    with running_berth("sim", "--listen=127.0.0.1:0", "--operation-ms=0") as running:
        yield Simulator(running.origin)


@pytest.fixture
def gcloud(simulator: Simulator, tmp_path_factory: pytest.TempPathFactory) -> Gcloud:
    """As the owner."""
    return Gcloud(simulator.origin, tmp_path_factory.mktemp("gcloud"))


@pytest.fixture
def berth(simulator: Simulator, tmp_path: Path) -> Iterator[Berth]:
    """`berth serve`, with the owner signed in."""
    with serving(simulator.origin, tmp_path, OWNER_PROJECTS) as running:
        yield Berth(running.origin, "owner")


@pytest.fixture(scope="module")
def demo() -> Iterator[Demo]:
    """One for all the checks of a file, since it is slow to start."""
    with running_demo() as running:
        yield running
