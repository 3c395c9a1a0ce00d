//! Calendar-mode advice: where and when capacity could be booked. The offers are made up, but the
//! same question always gets the same one.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::Location;
use crate::{
    Hardware,
    clock::{days, hours, shifted, utc},
    context::{Context, Scope},
    permission::CALENDAR_ADVICE,
    wire::{ApiError, ApiResult},
    world::stable_id,
};

const TPU_COUNTS: [i64; 10] = [1, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
const GPU_MACHINES: [&str; 5] = [
    "a4-highgpu-8g",
    "a3-ultragpu-8g",
    "a3-megagpu-8g",
    "a3-highgpu-8g",
    "a3-edgegpu-8g",
];

/// What is asked for, as far as it affects the offer.
struct Demand<'a> {
    machine: &'a str,
    /// The least notice that Google takes for this kind of machine.
    notice: SignedDuration,
    /// How far ahead Google looks.
    horizon: SignedDuration,
    /// The simulated queue, which is longer for larger requests.
    queue: SignedDuration,
}

pub(super) fn calendar_mode(context: &Context, at: Location, region: &str) -> ApiResult {
    context.require_scope(Scope::Compute)?;
    at.require(context, CALENDAR_ADVICE)?;
    let (key, spec) = (context.request.body["futureResourcesSpecs"].as_object())
        .filter(|specs| specs.len() == 1)
        .and_then(|specs| specs.iter().next())
        .ok_or_else(|| ApiError::invalid("Exactly one of futureResourcesSpecs is required."))?;
    let demand = demand(&spec["targetResources"])?;
    let range = &spec["timeRangeSpec"];
    let duration = longest_duration(range)?;
    let soonest = shifted(context.now, demand.notice);
    let earliest = time(range, "startTimeNotEarlierThan")?.unwrap_or(soonest);
    let horizon = shifted(context.now, demand.horizon);
    let latest =
        time(range, "startTimeNotLaterThan")?.map_or(horizon, |latest| latest.min(horizon));
    if earliest > horizon {
        let days = demand.horizon.as_hours() / 24;
        return Err(ApiError::invalid(format!(
            "The start time is more than {days} days ahead."
        )));
    }
    if latest < earliest.max(soonest) {
        let notice = demand.notice.as_hours();
        return Err(ApiError::invalid(format!(
            "No start time in the range is {notice} hours or more ahead."
        )));
    }

    let start = earliest.max(shifted(soonest, demand.queue));
    let mut zones = ["a", "b", "c"].map(|letter| format!("zones/{region}-{letter}"));
    zones.sort_by_key(|zone| stable_id((zone, demand.machine)));
    let [best, second, third] = zones;
    let full =
        json!({"status": "NO_CAPACITY", "details": "No capacity in the requested time range."});
    let absent = json!({"status": "NOT_SUPPORTED", "details": "The machine is not offered here."});
    let recommendation = if start <= latest {
        json!({
            "recommendationId": format!("{:016x}", stable_id((&best, spec.to_string()))),
            "recommendationType": "FUTURE_RESERVATION",
            "location": best,
            "startTime": utc(start),
            "endTime": utc(shifted(start, duration)),
            "otherLocations": {second: full, third: absent},
        })
    } else {
        json!({"otherLocations": {best: full, second: full, third: absent}})
    };
    Ok(json!({"recommendations": [{"recommendationsPerSpec": {key: recommendation}}]}))
}

fn demand(target: &Value) -> ApiResult<Demand<'_>> {
    match (
        target.get("aggregateResources"),
        target.get("specificSkuResources"),
    ) {
        (Some(tpus), None) => {
            let offered = [Hardware::Tpu7x, Hardware::V6e, Hardware::V5p].map(Hardware::vm_family);
            let machine = (tpus["vmFamily"]
                .as_str()
                .filter(|family| offered.contains(&Some(family))))
            .ok_or_else(|| ApiError::invalid("Calendar mode does not offer this vmFamily."))?;
            let chips = (int64(&tpus["acceleratorCount"])
                .filter(|chips| TPU_COUNTS.contains(chips)))
            .ok_or_else(|| {
                ApiError::invalid(format!("acceleratorCount must be one of {TPU_COUNTS:?}."))
            })?;
            Ok(Demand {
                machine,
                notice: hours(6),
                horizon: days(120),
                queue: days(chips / 64),
            })
        }
        (None, Some(gpus)) => {
            let machine = (gpus["machineType"]
                .as_str()
                .filter(|name| GPU_MACHINES.contains(name)))
            .ok_or_else(|| ApiError::invalid("Calendar mode does not offer this machineType."))?;
            let vms = (int64(&gpus["instanceCount"]).filter(|vms| (1..=80).contains(vms)))
                .ok_or_else(|| ApiError::invalid("instanceCount must be 1 to 80."))?;
            Ok(Demand {
                machine,
                notice: hours(87),
                horizon: days(60),
                queue: days(vms / 8),
            })
        }
        _ => Err(ApiError::invalid(
            "Give either aggregateResources or specificSkuResources.",
        )),
    }
}

fn longest_duration(range: &Value) -> ApiResult<SignedDuration> {
    let [shortest, longest] = ["minDuration", "maxDuration"].map(|field| {
        let seconds = range[field].as_str()?.strip_suffix('s')?.parse().ok()?;
        Some(SignedDuration::from_secs(seconds)).filter(|it| (days(1)..=days(90)).contains(it))
    });
    (shortest.zip(longest))
        .and_then(|(shortest, longest)| (shortest <= longest).then_some(longest))
        .ok_or_else(|| {
            ApiError::invalid("minDuration and maxDuration must be 1 to 90 days, in order.")
        })
}

fn time(range: &Value, field: &str) -> ApiResult<Option<Timestamp>> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|_| ApiError::invalid_field(field, text, "Must be RFC 3339."))
    };
    range[field].as_str().map(parse).transpose()
}

/// Google writes 64-bit integers as strings, and reads them in either form.
fn int64(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}
