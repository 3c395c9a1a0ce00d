"""Many people browsing at once, some of whom hang up before the page comes."""

import http.client
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from statistics import mean, quantiles

from harness.berth import Berth
from harness.processes import TIMEOUT_SECONDS
from harness.world import A4X_PRETRAIN, IRONWOOD_FLEET, IRONWOOD_TRAIN

from .rig import Figure, rig

PEOPLE = 200
SECONDS = 300
MEAN_PAUSE_SECONDS = 3
HANG_UP_CHANCE = 0.05
TRAIN = IRONWOOD_TRAIN.path
# How often each page is opened.
PAGES = {
    "/": 2,
    "/?project=bench-owner-07": 1,
    TRAIN: 4,
    f"{TRAIN}/topology": 4,
    f"{TRAIN}/sharing": 2,
    f"{TRAIN}/fit?shape=4x4x8": 2,
    f"{A4X_PRETRAIN.path}/topology": 2,
    f"{IRONWOOD_FLEET.path}/topology": 1,
    "/choose?high_assurance=yes": 2,
}


@dataclass
class Tally:
    milliseconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    hang_ups: list[str] = field(default_factory=list)


def browse() -> Iterator[Figure]:
    tally = Tally()
    with rig() as bench, ThreadPoolExecutor(PEOPLE) as threads:
        people = list(threads.map(lambda _: bench.newcomer(), range(PEOPLE)))
        end = time.monotonic() + SECONDS
        visits = [threads.submit(visit, person, random.Random(seed), end, tally) for seed, person in enumerate(people)]
        memory = []
        while time.monotonic() < end:
            memory.append(bench.megabytes())
            time.sleep(1)
        for each in visits:
            each.result()
        peak = bench.megabytes("VmHWM")

    percentiles = quantiles(tally.milliseconds, n=100)
    measured = (
        f"{len(tally.milliseconds) / SECONDS:.0f} requests a second, median {percentiles[49]:.0f} ms, "
        f"p99 {percentiles[98]:,.0f} ms, {len(tally.hang_ups):,} hang-ups, {len(tally.errors)} errors"
    )
    first_error = f", such as {tally.errors[0]}" if tally.errors else ""
    yield Figure(f"{PEOPLE} people for {SECONDS // 60} minutes", measured + first_error, "No errors", not tally.errors)
    third, last = mean(memory[120:180]), mean(memory[-60:])
    measured = f"{third:.0f} MB in the third minute, {last:.0f} MB in the last, {peak:.0f} MB at the peak"
    yield Figure("Memory meanwhile", measured, "Within 10%, and under 300 MB", last <= 1.1 * third and peak < 300)


def visit(person: Berth, dice: random.Random, end: float, tally: Tally) -> None:
    """It uses a bare connection, to leave the cores to Berth and the simulator."""
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in person.session.cookies)
    headers = {"Cookie": cookies, "Accept": "text/html", "Accept-Encoding": "gzip"}
    connection = http.client.HTTPConnection(person.origin.removeprefix("http://"), timeout=TIMEOUT_SECONDS)
    # People arrive over the first minute, which is how long the cache is good for.
    time.sleep(dice.uniform(0, 60))
    while time.monotonic() < end:
        (path,) = dice.choices(list(PAGES), list(PAGES.values()))
        started = time.perf_counter()
        try:
            connection.request("GET", path, headers=headers)
            if dice.random() < HANG_UP_CHANCE:
                time.sleep(dice.uniform(0, 0.05))
                connection.close()
                tally.hang_ups.append(path)
                continue
            reply = connection.getresponse()
            reply.read()
            tally.milliseconds.append((time.perf_counter() - started) * 1000)
            if reply.status != 200:
                tally.errors.append(f"{reply.status} from {path}")
        except (OSError, http.client.HTTPException) as error:
            tally.errors.append(f"{error!r} from {path}")
            connection.close()
        time.sleep(max(0, min(dice.expovariate(1 / MEAN_PAUSE_SECONDS), end - time.monotonic())))
