"""The recipes in docs/api.md, run as they are printed."""

import csv
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from harness.demo import CHECKOUT
from harness.processes import TIMEOUT_SECONDS
from harness.world import IRONWOOD_DEV, TEAM_SPEECH, TEAM_VISION

SECTIONS = re.split(r"^#+ ", (CHECKOUT / "docs/api.md").read_text(), flags=re.MULTILINE)


def blocks(heading, language="bash"):
    [section] = [each for each in SECTIONS if each.startswith(heading)]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


@pytest.fixture
def run(demo, tmp_path):
    def run(heading, **changed):
        values, beginning = blocks("Recipes")
        overrides = [f"{name}={value}" for name, value in {"URL": demo.origin, **changed}.items()]
        script = "\n".join([values, *overrides, beginning, *blocks(heading)])
        command = ["bash", "-c", script]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)

    return run


def test_the_ci_step_fails_unless_the_slice_fits(run):
    fits = run("Fail a CI step")
    assert (fits.returncode, fits.stderr) == (0, "")
    assert "One 4x4x4 slice fits now" in fits.stdout

    too_large = run("Fail a CI step", SHAPE="4x4x8")
    assert too_large.returncode != 0
    assert "does not fit" in too_large.stdout

    expired = run("Fail a CI step", TOKEN="ya29.expired")
    assert expired.returncode != 0
    assert "invalid-token" in expired.stderr


def test_the_sharing_follows_the_file_and_a_second_run_changes_nothing(run, demo, tmp_path):
    recipe, file = "Keep a reservation's sharing", tmp_path / "sharing.json"
    file.write_text(*blocks(recipe, "json"))

    refused = run(recipe, TOKEN="sim-viewer")
    assert refused.returncode != 0
    assert "check-failed" in refused.stderr

    demo.simulator.send("DELETE", "/_sim/calls")
    for _ in range(2):
        applied = run(recipe, TOKEN="sim-berth-ci")
        assert (applied.returncode, applied.stderr) == (0, "")
        assert demo.simulator.sharing(IRONWOOD_DEV).consumers == {TEAM_VISION, TEAM_SPEECH}
        assert [call["account"] for call in demo.simulator.calls("PATCH")] == [
            "berth-ci@ml-infra-prod.iam.gserviceaccount.com"
        ]

    file.write_text('{"replace": ["team-vision"]}')
    assert run(recipe).returncode == 0
    assert demo.simulator.sharing(IRONWOOD_DEV).consumers == {TEAM_VISION}

    failure = {"type": "fail_operation", "code": "QUOTA_EXCEEDED", "message": "No quota."}
    demo.simulator.send("POST", "/_sim/faults", {"method": "PATCH", "path": IRONWOOD_DEV.name, "effect": failure})
    file.write_text(*blocks(recipe, "json"))
    failed = run(recipe)
    assert failed.returncode != 0
    assert "No quota." in failed.stdout


def test_the_csv_has_every_day_of_last_month_and_no_other(run, tmp_path):
    exported = run("Last month's usage")
    assert (exported.returncode, exported.stderr) == (0, "")

    with (tmp_path / "usage.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["reservation"] == "ironwood-train" and row["hours"]]
    last = datetime.now(UTC).date().replace(day=1) - timedelta(days=1)
    assert {row["day"] for row in rows} == {str(last.replace(day=day + 1)) for day in range(last.day)}
