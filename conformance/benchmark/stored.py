"""Lists over many stored rows, on both databases, and connections that stay silent."""

import os
import re
import resource
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.berth import Berth
from harness.processes import TIMEOUT_SECONDS, running_berth, serving
from harness.simulator import Simulator

from .rig import OWNER_PROJECTS, Figure, Rig, milliseconds, rig

FEW, MANY = 1_000, 100_000
AT_ONCE, LOADS = 4, 20
# Each page, with something that only its stored rows put there.
PAGES = {
    "/history": "Share with team-llm",
    "/requests": "Stored for the benchmark",
    "/catalog": "Stored for the benchmark",
    "/snapshots": "Revoke",
    "/loans": "team-llm",
    "/": "Lent to team-llm",
}
CONNECTIONS, IDLE_SECONDS = 5_000, 30


class Cost(NamedTuple):
    cpu_ms: dict[str, float]
    megabytes: float
    export_seconds: float
    megabytes_with_export: float


@dataclass
class Database:
    url: str

    def run(self, sql: str) -> str:
        if self.url.startswith("sqlite://"):
            with closing(sqlite3.connect(self.url.removeprefix("sqlite://"), timeout=TIMEOUT_SECONDS)) as connection:
                connection.executescript(sql)
            return ""
        psql = ["psql", "--quiet", "--tuples-only", "--set=ON_ERROR_STOP=1", self.url]
        return subprocess.run(psql, input=sql, text=True, stdout=subprocess.PIPE, check=True).stdout

    def processes(self) -> list[int]:
        """Those that answer Berth's queries. SQLite's work is Berth's own."""
        if self.url.startswith("sqlite://"):
            return []
        others = (
            "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'"
        )
        return [int(pid) for pid in self.run(f"{others} AND pid <> pg_backend_pid()").split()]


def new_database(engine: str, folder: Path, name: str) -> Database:
    if engine == "SQLite":
        return Database(f"sqlite://{folder}/berth.db")
    server = os.environ["BERTH_TEST_POSTGRES_URL"]
    Database(server).run(f"CREATE DATABASE {name}")
    return Database(f"{server.rsplit('/', 1)[0]}/{name}")


def long_lists() -> Iterator[Figure]:
    with running_berth("sim", "--listen=127.0.0.1:0", "--size=bench") as google:
        for engine in ["SQLite", "PostgreSQL"]:
            few, many = (measure(google.origin, engine, rows) for rows in [FEW, MANY])
            sizes = f"{FEW:,} and {MANY:,} rows, {engine}"
            for path in PAGES:
                small, large = few.cpu_ms[path], many.cpu_ms[path]
                measured = f"{small:.0f} ms and {large:.0f} ms of CPU"
                yield Figure(f"`{path}` at {sizes}", measured, "At most 3 times", large <= 3 * small)
            measured = f"{few.megabytes:.0f} MB and {many.megabytes:.0f} MB at the peak"
            is_flat = many.megabytes <= 1.5 * few.megabytes
            yield Figure(f"Memory, {AT_ONCE} pages at once, at {sizes}", measured, "Within 1.5 times", is_flat)
            measured = f"{many.export_seconds:.1f} s, {many.megabytes_with_export:.0f} MB at the peak"
            is_flat = many.megabytes_with_export <= 1.5 * few.megabytes_with_export
            job = f"CSV of {MANY:,} changes, {engine}"
            yield Figure(job, measured, f"Within 1.5 times the memory at {FEW:,}", is_flat)


def measure(google: str, engine: str, rows: int) -> Cost:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = new_database(engine, folder, f"rows_{rows}")

        with serving(google, folder, OWNER_PROJECTS, database=database.url) as portal:
            fleet = Berth(portal.origin, "person-000", landing="/health").json("/")["reservations"]
        # Autovacuum would soon do this, and SQLite never does.
        database.run(rows_for(fleet, rows) + ("VACUUM ANALYZE;" if engine == "PostgreSQL" else ""))

        portal = stack.enter_context(serving(google, folder, OWNER_PROJECTS, database=database.url))
        bench, threads = Rig(Simulator(google), portal, folder), stack.enter_context(ThreadPoolExecutor(AT_ONCE))
        person, cpu_ms = bench.newcomer(), {}
        for path, showing in PAGES.items():
            assert showing in person.get(path).text, f"{path} does not show {showing!r}"
            list(threads.map(person.get, [path] * AT_ONCE))
            before = sum(map(cpu_of, [portal.pid, *database.processes()]))
            list(threads.map(person.get, [path] * LOADS))
            cpu_ms[path] = (sum(map(cpu_of, [portal.pid, *database.processes()])) - before) / LOADS

        megabytes, started = bench.megabytes("VmHWM"), time.perf_counter()
        assert person.get("/history", format="csv").content.count(b"\n") == rows + 1
        return Cost(cpu_ms, megabytes, time.perf_counter() - started, bench.megabytes("VmHWM"))


def cpu_of(pid: int) -> float:
    """The milliseconds that a process has run for."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")


def rows_for(fleet: list[dict[str, str]], rows: int) -> str:
    """The SQL that stores `rows` rows in each table, spread over the reservations of `fleet`."""
    places = ", ".join(
        f"({index}, '{each['project']}', '{each['zone']}', '{each['name']}', '{each['id']}')"
        for index, each in enumerate(fleet)
    )
    values = {"places": places, "rows": rows, "reservations": len(fleet), "now": int(time.time() * 1000)}
    return re.sub(r"\$(\w+)", lambda name: str(values[name[1]]), Path(__file__).with_suffix(".sql").read_text())


def idle_connections() -> Iterator[Figure]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with rig() as bench, ExitStack() as stack:
        person, (host, port) = bench.newcomer(), bench.portal.origin.removeprefix("http://").split(":")
        connections = []
        for index in range(CONNECTIONS):
            connections.append(stack.enter_context(socket.create_connection((host, int(port)), TIMEOUT_SECONDS)))
            if index % 2:
                connections[-1].sendall(b"GET /health HTTP/1.1\r\nHost: be")
        opened, page, megabytes = time.monotonic(), milliseconds(lambda: person.get("/search")), bench.megabytes()
        assert all(connection.recv(1) == b"" for connection in connections)
        seconds = time.monotonic() - opened
    measured = f"All closed after {seconds:.0f} s; meanwhile {megabytes:.0f} MB, and a page in {page:.0f} ms"
    job = f"{CONNECTIONS:,} idle or half-sent connections"
    yield Figure(job, measured, f"Closed after {IDLE_SECONDS} s", seconds <= IDLE_SECONDS + 2)
