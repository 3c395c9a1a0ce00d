"""The watcher's rounds, and reading the use that it has stored."""

import hashlib
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import requests

from harness.berth import Berth
from harness.processes import TIMEOUT_SECONDS, free_address, running_berth, serving

from .google_faults import BUDGET, SIZES
from .jobs import MAP, MAP_SHOWS
from .rig import OWNER_PROJECTS, Figure, opening, rig
from .stored import new_database

ROUND_SECONDS = 300
RUNS = 15
PROJECTS_EACH = 10
KEPT_DAYS = 760


def watcher_round() -> Iterator[Figure]:
    for size, note in SIZES.items():
        address = free_address()
        flags = ["--watch-attached", "--watch-seconds=1", "--project=ml-infra-prod", f"--metrics-listen={address}"]
        with rig(size, *flags, budget=BUDGET) as bench:
            first, second = after_round(address, 1), after_round(address, 2)
            with closing(sqlite3.connect(bench.folder / "berth.db")) as database:
                (stored,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
            person = bench.newcomer()
            opening(person, MAP, "sub-blocks")
            beside = median(opening(person, MAP, MAP_SHOWS.partition(",")[0]) for _ in range(RUNS))
        calls = total(second, "berth_google_calls_total") - total(first, "berth_google_calls_total")
        seconds = total(second, "berth_watcher_round_seconds")
        measured = f"{calls:.0f} calls, {seconds:.1f} s, {stored[0] / 1e6:.1f} MB stored; warm map {beside:.0f} ms"
        yield Figure(f"The watcher's second round{note}", measured, f"Under {ROUND_SECONDS} s", seconds < ROUND_SECONDS)


def after_round(address: str, number: int) -> str:
    """The metrics, as soon as that round has ended."""
    deadline = time.monotonic() + 2 * ROUND_SECONDS
    while time.monotonic() < deadline:
        metrics = requests.get(f"http://{address}/metrics", timeout=TIMEOUT_SECONDS).text
        if total(metrics, "berth_watcher_rounds_total") >= number:
            return metrics
        time.sleep(0.1)
    raise TimeoutError(f"round {number} did not end")


def total(metrics: str, name: str) -> float:
    return sum(float(value) for value in re.findall(rf"^{name}(?:{{.*}})? (\S+)$", metrics, re.MULTILINE))


def long_usage() -> Iterator[Figure]:
    with running_berth("sim", "--listen=127.0.0.1:0", "--size=bench") as google:
        for engine in ["SQLite", "PostgreSQL"]:
            with tempfile.TemporaryDirectory() as folder:
                database = new_database(engine, Path(folder), "use_over_time")
                with serving(google.origin, Path(folder), OWNER_PROJECTS[:5], database=database.url) as portal:
                    person = Berth(portal.origin, "person-000", landing="/health")
                    fleet = person.json("/")["reservations"]
                    database.run(totals_for(fleet) + ("VACUUM ANALYZE;" if engine == "PostgreSQL" else ""))
                    week, year = (
                        median(opening(person, f"/usage?last={last}", "all by Berth") for _ in range(RUNS))
                        for last in ["7d", "13m"]
                    )
            measured = f"{year:.0f} ms, {year / week:.1f} × one week"
            yield Figure(f"13 months of {len(fleet)} reservations, {engine}", measured, "At most 3 ×", year <= 3 * week)


def totals_for(fleet: list[dict[str, str]]) -> str:
    """The SQL that stores 25 months of days and months for `fleet`, and two weeks of hours."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    days = [today - timedelta(days=back) for back in range(KEPT_DAYS)]
    spans = [("hour", today - timedelta(hours=back), 3600) for back in range(14 * 24)]
    spans += [("day", day, 86400) for day in days] + [("month", day, 28 * 86400) for day in days if day.day == 1]
    parts = [f"projects/{710_000_000_000 + team}" for team in range(PROJECTS_EACH)] + ["free", "stranded", "degraded"]
    rows = ", ".join(
        f"('{span}', {start.timestamp():.0f}, {seconds}, '{','.join(f'{part}={seconds}' for part in parts)}')"
        for span, start, seconds in spans
    )
    run = f"{days[-1].timestamp():.0f}, {today.timestamp() + 2 * 86400:.0f}"
    series = []
    for each in fleet:
        path = f"projects/{each['project']}/zones/{each['zone']}/reservations/{each['name']}"
        key = int.from_bytes(hashlib.sha256(f"{path} {each['id']}".encode()).digest()[:7])
        series.append(f"({key}, '{each['project']}', '{path}', '{each['id']}', 'TPU', 'chips', 0, {run})")
    return f"""
        INSERT INTO usage_series VALUES {", ".join(series)};
        WITH spans (span, starts_at, observed, parts) AS (VALUES {rows})
        INSERT INTO usage_totals SELECT id, span, starts_at, observed, parts FROM usage_series, spans;
    """
