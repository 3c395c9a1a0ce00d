"""Google's Python client, pointed at the simulator."""

from typing import Any

from google.oauth2.credentials import Credentials

from .simulator import Simulator


def connect(client_class: Any, simulator: Simulator, account: str = "owner") -> Any:
    transport = client_class.get_transport_class("rest")
    return client_class(transport=transport(host=simulator.origin, credentials=Credentials(f"sim-{account}")))
