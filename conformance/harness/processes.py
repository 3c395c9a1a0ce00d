"""Running the `berth` binary."""

import os
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

BINARY = Path(__file__).parents[2] / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/berth"

# Generous, and there only so that a hang ends.
TIMEOUT_SECONDS = 120


@contextmanager
def running_berth(*arguments: str) -> Iterator[str]:
    """Yields the origin that the command says it is ready at. It inherits no variables."""
    environment = {"BERTH_DRIFT_SECONDS": "0", "RUST_LOG": "warn"}
    with subprocess.Popen([BINARY, *arguments], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            ready = next(filter(None, (re.search(r"ready at (\S+)", line) for line in process.stdout or [])), None)
            assert ready, f"berth {arguments[0]} did not start"
            yield ready[1]
        finally:
            process.kill()


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"
