"""`berth demo`, which accepts the simulator's fixed tokens."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .processes import free_address, running_berth
from .simulator import Simulator

CHECKOUT = Path(__file__).parents[2]


class Demo(NamedTuple):
    origin: str
    metrics: str
    simulator: Simulator


@contextmanager
def running_demo() -> Iterator[Demo]:
    """It holds still, and has no limit that a test could reach."""
    google, metrics = free_address(), free_address()
    flags = {
        "listen": "127.0.0.1:0",
        "sim-listen": google,
        "metrics-listen": metrics,
        "drift-seconds": 0,
        "operation-ms": 0,
        "requests-per-minute": 1_000_000,
        "google-calls-per-minute": 1_000_000,
    }
    arguments = (f"--{name}={value}" for name, value in flags.items())
    with running_berth("demo", "--metrics-capacity", *arguments) as running:
        yield Demo(running.origin, f"http://{metrics}/metrics", Simulator(f"http://{google}"))
