"""Prometheus's own tool accepts the metrics and the alert rules."""

import re
import subprocess

import requests

from harness.demo import CHECKOUT
from harness.processes import TIMEOUT_SECONDS

RULES = CHECKOUT / "prometheus/alerts.yml"


def promtool(*arguments, text=None):
    command = ["promtool", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


def scrape(demo):
    headers = {"Authorization": "Bearer sim-owner"}
    requests.get(f"{demo.origin}/api/v1/reservations", headers=headers, timeout=TIMEOUT_SECONDS).raise_for_status()
    return requests.get(demo.metrics, timeout=TIMEOUT_SECONDS).text


def test_the_metrics_follow_the_naming_rules_and_each_has_help(demo):
    metrics = scrape(demo)
    assert "berth_reservation_used_chips{" in metrics
    assert "berth_request_duration_seconds_bucket{" in metrics

    checked = promtool("check", "metrics", text=metrics)
    assert checked.returncode == 0, checked.stderr
    assert promtool("check", "metrics", text=metrics + "berth_undescribed 1\n").returncode != 0


def test_the_rules_pass_their_unit_tests():
    tests = RULES.with_name("alerts.test.yml")
    tested = promtool("test", "rules", tests)
    assert tested.returncode == 0, tested.stdout + tested.stderr
    alerts = set(re.findall(r"alert: (\w+)", RULES.read_text()))
    assert alerts == set(re.findall(r"alertname: (\w+)", tests.read_text()))


def test_the_rules_use_only_metrics_that_berth_gives(demo):
    given = re.findall(r"^(berth_\w+)", scrape(demo), re.MULTILINE)
    used = re.findall(r"berth_\w+(?:\([a-z|]+\))?", RULES.read_text())
    assert used
    assert [pattern for pattern in used if not any(re.fullmatch(pattern, name) for name in given)] == []
