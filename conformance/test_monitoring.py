"""Berth's queries of Cloud Monitoring, and the simulator's replies, as Google's own types read them."""

import json
from typing import Any
from urllib.parse import urlencode

from google.cloud.monitoring_v3 import ListTimeSeriesRequest, ListTimeSeriesResponse

from harness.discovery import method_of
from harness.world import IRONWOOD_DEV


def request_of(query):
    """Google's request for these parameters. It refuses an unknown field, or a value of the wrong type."""
    fields: dict[str, Any] = {}
    for name, value in query:
        parent, _, child = name.partition(".")
        if child:
            fields.setdefault(parent, {})[child] = [value] if child == "groupByFields" else value
        elif name != "prettyPrint":
            fields[name] = value
    return ListTimeSeriesRequest.from_json(json.dumps(fields))


def test_every_query_and_its_reply_keep_to_googles_types(berth, simulator):
    simulator.configure(page_size=1)
    berth.page(f"{IRONWOOD_DEV.path}/usage?last=7d&refresh=1")
    berth.page(f"{IRONWOOD_DEV.path}/sharing/review?add=team-translate")
    calls = [call for call in simulator.calls("GET") if call["path"].endswith("/timeSeries")]
    requests = [request_of(call["query"]) for call in calls]
    assert {request.filter.split('metric.type="')[1].split('"')[0].partition("/")[2] for request in requests} == {
        "reservation/reserved",
        "reservation/used",
        "quota/tpus_per_tpu_family/limit",
        "quota/tpus_per_tpu_family/usage",
    }
    assert any(request.page_token for request in requests)

    for call, request in zip(calls, requests, strict=True):
        method = method_of("GET", call["path"])
        method.check_request(call["query"], call["body"])
        reply = simulator.send("GET", f"{call['path']}?{urlencode([tuple(pair) for pair in call['query']])}")
        method.check_reply(reply)
        found = ListTimeSeriesResponse.from_json(json.dumps(reply)).time_series
        assert found
        for series in found:
            ends = [point.interval.end_time for point in series.points]
            assert ends == sorted(ends, reverse=True)
            assert request.interval.start_time < ends[-1] <= ends[0] <= request.interval.end_time
