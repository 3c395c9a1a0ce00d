"""What pages cost Google, and how long they take when Google pushes back or hangs."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from harness.berth import Berth
from harness.processes import TIMEOUT_SECONDS
from harness.world import IRONWOOD_FLEET

from .jobs import MAP, MAP_SHOWS
from .rig import Figure, Rig, milliseconds, opening, rig

BUDGET = 600
SIZES = {"bench": "", "bench-x10": ", ten times the size"}
VIEWERS = 50
# How often an open map asks again.
REFRESH_SECONDS = 20
FLEET_PAGES = ["/fit?shape=2x2x1", "/projects/team-llm", "/projects/team-vision/offboarding", "/access?format=csv"]


def open_maps() -> Iterator[Figure]:
    with rig(budget=BUDGET) as bench:
        people = [bench.newcomer() for _ in range(VIEWERS)]
        usual = max(calls_in_a_minute(bench, people) for _ in range(2))
        inject(bench, "/compute/", "rate_limit")
        limited = calls_in_a_minute(bench, people)
    job = f"{VIEWERS} people with the large map open"
    yield Figure(job, f"{usual} calls in the busier of two minutes", f"At most {BUDGET}", usual <= BUDGET)
    yield Figure("… while Google limits the rate", f"{limited} calls in the first minute", "Under 50", limited < 50)


def hang() -> Iterator[Figure]:
    pages = ["/", "/access", FLEET_PAGES[0], FLEET_PAGES[1], IRONWOOD_FLEET.path, MAP]
    for size, note in SIZES.items():
        with rig(size) as bench, ThreadPoolExecutor(len(pages)) as tabs:
            regular, newcomer = bench.newcomer(), bench.newcomer()
            for path in pages * 2:
                regular.get(path)
            inject(bench, "/projects", "hang")
            afresh = [f"{path}{'&' if '?' in path else '?'}refresh=1" for path in pages]
            cached = max(opening(regular, path, "This is out of date") for path in afresh)
            cold = max(tabs.map(time_to_answer, [newcomer] * len(pages), pages))
        for job, took, limit in [("with data cached", cached, 3), ("with nothing cached", cold, 10)]:
            measured = f"{took / 1000:.1f} s for the slowest of {len(pages)} pages"
            yield Figure(f"Google hangs, {job}{note}", measured, f"At most {limit} s", took <= 1000 * limit)


def bystander() -> Iterator[Figure]:
    for size, note in SIZES.items():
        with rig(size) as bench, ThreadPoolExecutor(3) as tabs:
            askers, people = ([bench.newcomer() for _ in range(count)] for count in (3, 10))
            for person in askers:
                person.get("/")
            usual = median(opening(person, MAP, MAP_SHOWS) for person in people[:5])
            inject(bench, "/reservations/pool-", "hang")
            asked = [tabs.submit(person.get, FLEET_PAGES[0]) for person in askers]
            time.sleep(1)
            beside = median(opening(person, MAP, MAP_SHOWS) for person in people[5:])
            assert not any(each.done() for each in asked), "the hanging pages ended before the maps were timed"
        measured = f"{beside:.0f} ms, {beside / usual:.1f} × its usual time"
        yield Figure(f"Cold map beside three hanging `/fit`{note}", measured, "At most 2 ×", beside <= 2 * usual)


def whole_fleet() -> Iterator[Figure]:
    for size, note in SIZES.items():
        with rig(size, budget=BUDGET) as bench:
            person = bench.newcomer()
            person.get("/")
            for path in FLEET_PAGES:
                bench.simulator.send("DELETE", "/_sim/calls")
                took = time_to_answer(person, path)
                calls = sum("/aggregated/" not in call["path"] for call in bench.simulator.calls())
                limit = BUDGET if path.endswith("offboarding") else 200
                measured = f"{calls} calls, {took:,.0f} ms, peak {bench.megabytes('VmHWM'):.0f} MB"
                yield Figure(f"`{path}`{note}", measured, f"At most {limit} calls", calls <= limit)


def calls_in_a_minute(bench: Rig, people: list[Berth]) -> int:
    """Each person's map asks again at its own moment, as open tabs do."""
    bench.simulator.send("DELETE", "/_sim/calls")
    start = time.monotonic()

    def refresh(turn: int) -> None:
        time.sleep(max(0, start + turn * REFRESH_SECONDS / len(people) - time.monotonic()))
        time_to_answer(people[turn % len(people)], MAP)

    with ThreadPoolExecutor(2 * len(people)) as tabs:
        refreshes = tabs.map(refresh, range(len(people) * 60 // REFRESH_SECONDS))
        time.sleep(start + 60 - time.monotonic())
        calls = sum(f"/projects/{IRONWOOD_FLEET.project}/" in call["path"] for call in bench.simulator.calls())
        list(refreshes)
    return calls


def time_to_answer(person: Berth, path: str) -> float:
    """Milliseconds until any answer, which may be an error page."""
    return milliseconds(lambda: person.session.get(person.origin + path, timeout=TIMEOUT_SECONDS))


def inject(bench: Rig, path: str, effect: str) -> None:
    bench.simulator.send("POST", "/_sim/faults", {"path": path, "effect": {"type": effect}})
