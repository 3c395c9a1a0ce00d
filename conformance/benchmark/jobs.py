"""The jobs that one person does. Each starts its own Berth, and times are medians."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from harness.gcloud import Gcloud
from harness.simulator import Call
from harness.world import IRONWOOD_DEV, IRONWOOD_FLEET

from .peers import PythonClient, health_by_gcloud
from .rig import ROUND_TRIP_MS, Figure, milliseconds, opening, rig

RUNS = 45
GCLOUD_RUNS = 3
MAP = f"{IRONWOOD_FLEET.path}/topology"
# With the names filled in, which shows that the page did not save time by leaving them out.
MAP_SHOWS = "sub-blocks are degraded, affecting team-"
REVIEW = f"{IRONWOOD_DEV.path}/sharing/review?replace={','.join(f'bench-team-{n:02}' for n in range(100))}"


def large_map() -> Iterator[Figure]:
    with rig() as bench:
        client, gcloud = PythonClient(bench.simulator), Gcloud(bench.simulator.origin, bench.folder)
        assert len(client.health(IRONWOOD_FLEET)) == len(health_by_gcloud(gcloud, IRONWOOD_FLEET)) == 1152
        times = []
        for _ in range(RUNS):
            person = bench.newcomer()
            first, again = opening(person, MAP, MAP_SHOWS), opening(person, MAP, MAP_SHOWS)
            times.append((first, again, milliseconds(lambda: client.health(IRONWOOD_FLEET))))
        cold, warm, python = map(median, zip(*times, strict=True))
        calls = len(bench.calls_during(lambda: person.get(MAP)))
        shell = median(milliseconds(lambda: health_by_gcloud(gcloud, IRONWOOD_FLEET)) for _ in range(GCLOUD_RUNS))

    floors = cold / (2 * ROUND_TRIP_MS)
    yield Figure("Cold map", f"{cold:.0f} ms, {floors:.2f} × two round trips", "At most 1.5 ×", floors <= 1.5)
    for job, ours, theirs, target in [
        ("Cold map, beside the Python client", cold, python, 1),
        ("Cold map, beside gcloud", cold, shell, 40),
        ("Warm map, beside the Python client", warm, python, 30),
    ]:
        measured = f"{ours:.0f} ms against {theirs:,.0f} ms, {theirs / ours:.1f} × ahead"
        yield Figure(job, measured, f"Over {target} ×", theirs / ours > target)
    yield Figure("Warm map", f"{calls} calls to Google", "None", calls == 0)


def long_list() -> Iterator[Figure]:
    with rig() as bench:
        cold = median(opening(bench.newcomer(), "/", "Of 2,000 reservations") for _ in range(RUNS))
    yield in_round_trips("Cold list of 2,000 reservations", cold, 3)


def long_review() -> Iterator[Figure]:
    with rig() as bench:
        cold = median(opening(bench.newcomer(), REVIEW, ">Apply") for _ in range(RUNS))
        person = bench.newcomer()
        first, again = (to_resource_manager(bench.calls_during(lambda: person.get(REVIEW))) for _ in range(2))
    yield in_round_trips("Cold review of 100 projects", cold, 8)
    yield Figure("Its calls to Resource Manager", f"{first}, then {again} when repeated", "At most 5 then", again <= 5)


def twenty_tabs() -> Iterator[Figure]:
    with rig() as bench, ThreadPoolExecutor(20) as tabs:
        first, second = bench.newcomer(), bench.newcomer()
        one = len(bench.calls_during(lambda: first.get(MAP)))
        twenty = len(bench.calls_during(lambda: list(tabs.map(second.get, [MAP] * 20))))
    yield Figure("20 tabs on one cold map", f"{twenty} calls, and one tab makes {one}", "The same", twenty == one)


def ten_times() -> Iterator[Figure]:
    for things, path, shows in [("sub-blocks", MAP, "of {:,} sub-blocks"), ("reservations", "/", "Of {:,} reserv")]:
        base = 1152 if path == MAP else 2000
        small, large = cost("bench", path, shows.format(base)), cost("bench-x10", path, shows.format(10 * base))
        time, memory = (large[index] / small[index] for index in range(2))
        measured = f"{time:.1f} × the time ({large[0]:,.0f} ms), {memory:.1f} × the memory ({large[1]:.0f} MB)"
        yield Figure(f"Ten times the {things}", measured, "At most 12 ×", max(time, memory) <= 12)


def weight() -> Iterator[Figure]:
    with rig() as bench:
        person = bench.newcomer()
        person.session.headers["Accept-Encoding"] = "gzip"
        page = person.get(MAP)
        assets = {path: person.get(path) for path in set(re.findall(r'href="(/assets/[^"]+)"', page.text))}
        gzipped = partial(person.session.get, stream=True)
        (wasm,) = (path for path in assets if path.endswith(".wasm"))
        for name, path, limit in [("Large map", MAP, 60), ("Wasm", wasm, 150)]:
            kilobytes = len(gzipped(bench.portal.origin + path).raw.read()) / 1000
            yield Figure(f"{name}, gzipped", f"{kilobytes:.0f} kB", f"Under {limit} kB", kilobytes < limit)
    kept = sum("immutable" in asset.headers["Cache-Control"] for asset in assets.values())
    yield Figure("Assets cached for good", f"{kept} of {len(assets)}", "All", kept == len(assets))


def cost(size: str, path: str, showing: str) -> tuple[float, float]:
    """The milliseconds that a cold page takes, and the megabytes that the first adds to the peak."""
    with rig(size) as bench:
        person = bench.newcomer()
        before = bench.megabytes("VmHWM")
        opening(person, path, showing)
        memory = bench.megabytes("VmHWM") - before
        return median(opening(bench.newcomer(), path, showing) for _ in range(RUNS)), memory


def in_round_trips(job: str, took: float, target: int) -> Figure:
    trips = took / ROUND_TRIP_MS
    return Figure(job, f"{took:.0f} ms, {trips:.1f} round trips", f"At most {target}", trips <= target)


def to_resource_manager(calls: list[Call]) -> int:
    return sum(call["path"].startswith(("/v1/", "/v3/")) for call in calls)
