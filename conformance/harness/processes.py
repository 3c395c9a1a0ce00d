"""Running the `berth` binary."""

import base64
import json
import os
import re
import secrets
import socket
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

TARGET = Path(__file__).parents[2] / os.environ.get("CARGO_TARGET_DIR", "target")
BINARY = TARGET / os.environ.get("BUILD_PROFILE", "debug") / "berth"

# Generous, and there only so that a hang ends.
TIMEOUT_SECONDS = 120


class Running(NamedTuple):
    origin: str
    pid: int


@contextmanager
def running_berth(*arguments: str) -> Iterator[Running]:
    """Waits until the command says that it is ready. It inherits no variables."""
    # The benchmark makes thousands of calls fail on purpose, and each is a warning.
    environment = {"BERTH_LOG": "error" if BINARY.parent.name == "release" else "warn"}
    with subprocess.Popen([BINARY, *arguments], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            ready = next(filter(None, (re.search(r"ready at (\S+)", line) for line in process.stdout or [])), None)
            assert ready, f"berth {arguments[0]} did not start"
            yield Running(ready[1], process.pid)
        finally:
            process.kill()


def serving(
    google: str, folder: Path, projects: Iterable[str], *more_flags: str, database: str | None = None
) -> AbstractContextManager[Running]:
    """`berth serve`, with its database in `folder` unless one is given, and the simulator at `google`."""
    address = free_address()
    flags = {
        "listen": address,
        "public-url": f"http://{address}",
        "database-url": database or f"sqlite://{folder}/berth.db",
        "project": ",".join(projects),
        "oauth-issuer": google,
        "oauth-client-id": "berth-sim.apps.googleusercontent.com",
        "oauth-client-secret": "sim-client-secret",
        "secret-key": base64.b64encode(secrets.token_bytes(32)).decode(),
        "compute-endpoint": google,
        "resource-manager-endpoint": google,
    }
    return running_berth("serve", *(f"--{name}={value}" for name, value in flags.items()), *more_flags)


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def has_only_loopback() -> bool:
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    return {link["ifname"] for link in links if link} == {"lo"}
