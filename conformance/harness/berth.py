"""Berth, used as a browser without JavaScript would use it."""

import csv
import io
import time
from typing import Any
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup

from .processes import TIMEOUT_SECONDS


class Berth:
    """One person's session. Paths may have a query."""

    def __init__(self, origin: str, role: str, landing: str = "/") -> None:
        self.origin = origin
        self.session = requests.Session()
        chooser = self.session.get(f"{origin}/auth/login", params={"next": landing}, timeout=TIMEOUT_SECONDS)
        self.get(f"{chooser.url}&login_hint={role}@example.com")

    def as_role(self, role: str) -> "Berth":
        """`role` is `owner`, `viewer` or `requester`."""
        return Berth(self.origin, role)

    def get(self, path: str, **query: str) -> requests.Response:
        reply = self.session.get(urljoin(self.origin, path), params=query, timeout=TIMEOUT_SECONDS)
        reply.raise_for_status()
        return reply

    def page(self, path: str) -> BeautifulSoup:
        return BeautifulSoup(self.get(path).text, "html.parser")

    def json(self, path: str) -> Any:
        return self.get(path, format="json").json()

    def csv(self, path: str) -> list[dict[str, str]]:
        text = self.get(path, format="csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def commands(self, path: str) -> list[str]:
        """The commands that a page offers to copy, in order."""
        return [code.get_text() for code in self.page(path).select(".command code:not(.terraform *)")]

    def apply(self, review: str) -> None:
        """Applies the change that a review page proposes, which must end as done."""
        form = self.page(review).select_one("main form[method=post]")
        assert form, f"{review} offers nothing to apply"
        fields = {str(field["name"]): str(field.get("value", "")) for field in form.select("input")}
        headers = {"Origin": self.origin, "Accept": "text/html"}
        change = self.session.post(f"{self.origin}{form['action']}", fields, headers=headers, timeout=TIMEOUT_SECONDS)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (record := self.json(change.url))["state"] == "running" and time.monotonic() < deadline:
            time.sleep(0.05)
        assert record["state"] == "done", record
