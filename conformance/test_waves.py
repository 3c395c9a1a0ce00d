"""The real gcloud starts each wave of a plan, and an independent parser reads the calendar."""

from datetime import UTC, date, datetime, timedelta

from icalendar import Calendar

from harness.discovery import method_of
from harness.world import IRONWOOD_TRAIN, TRILLIUM_SERVE

AWKWARD = 'Pool; a, b \\ "c" 老虎 🐯\r\nEND:VEVENT\rBEGIN:VEVENT\nSUMMARY:injected\x00\u2028' + "é " * 80 + "."


def started_by(simulator):
    """What each call to start maintenance named. Each must keep to Google's schema."""
    calls = [call for call in simulator.calls("POST") if call["path"].endswith("/performMaintenance")]
    for call in calls:
        method_of("POST", call["path"]).check_request(call["query"], call["body"])
    return [call["path"].split("/")[-2] for call in calls]


def test_gcloud_starts_each_wave_and_the_page_follows(berth, gcloud, simulator):
    path = f"{IRONWOOD_TRAIN.path}/maintenance"
    waves = berth.json(path)["waves"]
    assert [len(wave["sub_blocks"]) for wave in waves] == [4, 2, 5, 12]
    scripts = [text for text in berth.commands(path) if text.startswith("gcloud")]
    tracking = berth.page(path).select_one(".wave-bar a")["href"]

    started = []
    for wave, script in zip(waves, scripts, strict=True):
        # gcloud is slow to start, so a long wave runs one command. The rest differ only in a name.
        names, commands = wave["sub_blocks"], script.split(" &&\n")
        assert commands == [commands[0].replace(names[0], name) for name in names]
        is_short = len(names) <= 2
        gcloud.shell(script if is_short else commands[0])

        started += names if is_short else names[:1]
        assert started_by(simulator) == started
        members = [each for wave in berth.json(f"{tracking}&refresh=1")["waves"] for each in wave["members"]]
        assert [each["name"] for each in members if each["stage"] == "in-progress"] == started


def test_gcloud_starts_a_whole_block(berth, gcloud, simulator):
    """A wave that is a whole block has the same command as the block's page."""
    block = "ironwood-train-block-0002"
    commands = berth.commands(f"{IRONWOOD_TRAIN.path}/reservationBlocks/{block}")
    [command] = [text for text in commands if "perform-maintenance" in text]

    gcloud.shell(command)

    assert started_by(simulator) == [block]
    assert len(berth.json(f"{IRONWOOD_TRAIN.path}/maintenance?refresh=1")["in_progress"]) == 24


def events_of(berth):
    calendar = Calendar.from_ical(berth.get("/calendar", format="ics", refresh="1").content)
    assert not [error for component in calendar.walk() for error in component.errors]
    events = calendar.walk("VEVENT")
    by_uid = {str(event["UID"]): event for event in events}
    assert len(by_uid) == len(events)
    return by_uid


def test_the_calendar_parses_with_awkward_text_and_keeps_its_uids(berth, simulator):
    last_day = datetime.now(UTC).date() + timedelta(days=5)
    berth.apply(f"{TRILLIUM_SERVE.path}/sharing/review?add=example.com:legacy-ads&until={last_day}")
    before = events_of(berth)
    overrides = {"description": AWKWARD, "deleteAtTime": "2099-01-02T03:04:05Z"}
    simulator.send("POST", f"/_sim{IRONWOOD_TRAIN.path}", {"overrides": overrides})

    events = events_of(berth)

    assert events.keys() == before.keys()
    entries = berth.json("/calendar")["entries"]
    assert {entry["kind"] for entry in entries} == {"maintenance", "start", "end", "lock", "commitment", "loan"}
    assert [(str(event["SUMMARY"]), str(event["URL"])) for event in events.values()] == [
        (entry["title"], berth.origin + entry["link"]) for entry in entries
    ]
    end = events["end.ml-infra-prod.us-central1-c.ironwood-train@berth"]
    assert end.decoded("DTSTART") == datetime(2099, 1, 2, 3, 4, 5, tzinfo=UTC)
    kept = AWKWARD.replace("\r\n", "\n").translate(dict.fromkeys(map(ord, "\r\x00\u2028"), " "))
    assert kept in str(end["DESCRIPTION"])
    [loan] = [event for uid, event in events.items() if uid.startswith("loan.")]
    assert "example.com:legacy-ads" in loan["SUMMARY"]
    assert (type(loan.decoded("DTSTART")), loan.decoded("DTSTART")) == (date, last_day)
