"""A simulator that is as far away as Google, a Berth in front of it, and ways to measure them."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from harness.berth import Berth
from harness.processes import Running, running_berth, serving
from harness.simulator import Call, Simulator

ROUND_TRIP_MS = 80
# Timing a cold page 45 times in a row would otherwise measure the wait for the budget.
NO_BUDGET = 1_000_000
OWNER_PROJECTS = [f"bench-owner-{index:02}" for index in range(50)]


class Figure(NamedTuple):
    job: str
    measured: str
    target: str
    is_met: bool


@dataclass
class Rig:
    simulator: Simulator
    portal: Running
    folder: Path
    people: Iterator[int] = field(default_factory=count)

    def newcomer(self) -> Berth:
        """Someone who has just signed in. The cache is per person, so theirs is cold."""
        return Berth(self.portal.origin, f"person-{next(self.people):03}", landing="/health")

    def calls_during(self, action: Callable[[], object]) -> list[Call]:
        self.simulator.send("DELETE", "/_sim/calls")
        action()
        # A call that a page did not wait for still counts.
        time.sleep(4 * ROUND_TRIP_MS / 1000)
        return self.simulator.calls()

    def megabytes(self, measure: str = "VmRSS") -> float:
        """Berth's resident memory; with `VmHWM`, its peak."""
        kilobytes = re.findall(rf"{measure}:\s+(\d+)", Path(f"/proc/{self.portal.pid}/status").read_text())
        return int(kilobytes[0]) * 1024 / 1e6


@contextmanager
def rig(size: str = "bench", *portal_flags: str, budget: int = NO_BUDGET) -> Iterator[Rig]:
    flags = ["--listen=127.0.0.1:0", f"--size={size}", f"--latency-ms={ROUND_TRIP_MS}"]
    budget_flag = f"--google-calls-per-minute={budget}"
    with (
        tempfile.TemporaryDirectory() as folder,
        running_berth("sim", *flags) as google,
        serving(google.origin, Path(folder), OWNER_PROJECTS, budget_flag, *portal_flags) as portal,
    ):
        yield Rig(Simulator(google.origin), portal, Path(folder))


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def opening(person: Berth, path: str, showing: str) -> float:
    """Milliseconds until the page has arrived whole. One that lacks `showing` is no result."""
    started = time.perf_counter()
    page = person.get(path).content
    took = (time.perf_counter() - started) * 1000
    assert showing.encode() in page, f"{path} does not show {showing!r}"
    return took
