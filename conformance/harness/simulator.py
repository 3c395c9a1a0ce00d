"""Google's side of a check, reached without going through Berth."""

from dataclasses import dataclass
from typing import Any, TypedDict

import requests

from .processes import TIMEOUT_SECONDS
from .world import Reservation


class Call(TypedDict):
    method: str
    path: str
    query: list[list[str]]
    body: Any
    account: str | None
    headers: dict[str, str]
    status: int


@dataclass(frozen=True)
class Sharing:
    share_type: str
    consumers: set[str]
    vertex_ai: bool = False


@dataclass(frozen=True)
class Simulator:
    origin: str

    def send(self, method: str, path: str, body: object = None, account: str = "owner") -> Any:
        """Returns the JSON of the reply, which must be a success."""
        headers = {"Authorization": f"Bearer sim-{account}", "X-Goog-Api-Version": "2026-09-01"}
        reply = requests.request(method, self.origin + path, json=body, headers=headers, timeout=TIMEOUT_SECONDS)
        assert reply.ok, f"{method} {path} answered {reply.status_code}: {reply.text}"
        return reply.json() if reply.content else None

    def sharing(self, reservation: Reservation) -> Sharing:
        resource = self.send("GET", f"/compute/v1{reservation.path}")
        settings = resource.get("shareSettings", {})
        return Sharing(
            share_type=settings.get("shareType", "LOCAL"),
            consumers=set(settings.get("projectMap", {})),
            vertex_ai=resource.get("reservationSharingPolicy", {}).get("serviceShareType") == "ALLOW_ALL",
        )

    def calls(self, method: str | None = None) -> list[Call]:
        return [call for call in self.send("GET", "/_sim/calls") if method in (None, call["method"])]

    def configure(self, **settings: object) -> None:
        self.send("POST", "/_sim/settings", settings)

    def reset(self) -> None:
        """Restores the initial world and clears the log. People stay signed in."""
        self.send("POST", "/_sim/reset")
