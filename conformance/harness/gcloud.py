"""The real gcloud, pointed at the simulator."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from .processes import TIMEOUT_SECONDS


class CommandFailed(Exception):
    """Holds the command and what it printed on standard error."""


@dataclass(frozen=True)
class Gcloud:
    """Each run takes a second or two, so keep them few."""

    simulator_origin: str
    folder: Path
    account: str = "owner"

    def as_account(self, account: str) -> Self:
        """`account` is `owner`, `viewer`, `requester` or `admin`."""
        return replace(self, account=account)

    def json(self, command: str, *arguments: str) -> Any:
        """Runs a command such as `compute reservations list`, and returns what it prints."""
        return json.loads(self.shell(f"gcloud {command} {shlex.join(arguments)} --format=json"))

    def shell(self, text: str) -> str:
        """Runs text as a person would who pasted it into a shell."""
        result = subprocess.run(
            ["sh", "-ec", text],
            cwd=self.folder,
            env=self._environment(),
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        if result.returncode != 0:
            raise CommandFailed(f"{text}\n{result.stderr}")
        return result.stdout

    def _environment(self) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "CLOUDSDK_CONFIG": str(self.folder),
            "CLOUDSDK_AUTH_ACCESS_TOKEN": f"sim-{self.account}",
            "CLOUDSDK_CORE_CHECK_GCE_METADATA": "false",
            "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING": "true",
            "CLOUDSDK_CORE_DISABLE_PROMPTS": "1",
            "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK": "true",
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE": f"{self.simulator_origin}/compute/v1/",
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER": f"{self.simulator_origin}/",
        }
