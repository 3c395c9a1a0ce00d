//! The parameters of `timeSeries.list`. Anything that the simulator would ignore is refused.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::wire::{ApiError, ApiResult, Request};

const MOST_VALUES: usize = 100;

/// The longest alignment period, and here also the longest interval: 5 years.
const LONGEST_SECONDS: i64 = 5 * 366 * 86_400;

pub struct Query<'a> {
    pub metric_type: &'a str,
    pub resource_type: &'a str,
    /// The values that each label may have.
    labels: BTreeMap<&'a str, Vec<&'a str>>,
    /// Points lie after `start`, up to and with `end`.
    pub start: i64,
    pub end: i64,
    /// The seconds that each point is the mean of.
    pub period: Option<i64>,
    /// Whether the series of each reservation are added up.
    pub is_reduced: bool,
}

impl<'a> Query<'a> {
    pub fn of(request: &'a Request) -> ApiResult<Self> {
        let required = |name| {
            request
                .parameter(name)
                .ok_or_else(|| ApiError::invalid(format!("Field {name} is required.")))
        };
        let second = |name| {
            let text = required(name)?;
            let time = text
                .parse::<Timestamp>()
                .map_err(|_| ApiError::invalid_field(name, text, "Must be an RFC 3339 time."))?;
            Ok(time.as_second())
        };
        let (start, end) = (second("interval.startTime")?, second("interval.endTime")?);
        if !(0..=LONGEST_SECONDS).contains(&(end - start)) {
            return Err(ApiError::invalid(
                "The interval must not end before it starts, or last over 5 years.",
            ));
        }
        let mut labels = terms(required("filter")?)?;
        let mut only = |name| match labels.remove(name).as_deref() {
            Some([only]) => Ok(*only),
            _ => Err(ApiError::invalid(format!(
                "The filter must name one {name}."
            ))),
        };
        let (metric_type, resource_type) = (only("metric.type")?, only("resource.type")?);

        let aggregation = [
            "perSeriesAligner",
            "alignmentPeriod",
            "crossSeriesReducer",
            "groupByFields",
        ]
        .map(|name| request.parameter(&format!("aggregation.{name}")));
        let (period, is_reduced) = match aggregation {
            [None, None, None, None] => (None, false),
            [Some("ALIGN_MEAN"), Some(period), None, None] => (Some(seconds_in(period)?), false),
            [
                Some("ALIGN_MEAN"),
                Some(period),
                Some("REDUCE_SUM"),
                Some("resource.labels.reservation_id"),
            ] => (Some(seconds_in(period)?), true),
            _ => return Err(ApiError::unimplemented("that aggregation")),
        };
        Ok(Self {
            metric_type,
            resource_type,
            labels,
            start,
            end,
            period,
            is_reduced,
        })
    }

    pub fn admits(&self, label: &str, value: &str) -> bool {
        self.labels
            .get(label)
            .is_none_or(|values| values.contains(&value))
    }
}

fn seconds_in(period: &str) -> ApiResult<i64> {
    let seconds = period
        .strip_suffix('s')
        .and_then(|digits| digits.parse().ok());
    seconds
        .filter(|seconds| (60..=LONGEST_SECONDS).contains(seconds))
        .ok_or_else(|| {
            ApiError::invalid_field(
                "aggregation.alignmentPeriod",
                period,
                "Must be at least 60s.",
            )
        })
}

/// Reads `a="x" AND b=one_of("y","z")`.
fn terms(filter: &str) -> ApiResult<BTreeMap<&str, Vec<&str>>> {
    const NAMES: [&str; 6] = [
        "metric.type",
        "resource.type",
        "resource.labels.reservation_id",
        "resource.labels.location",
        "metric.labels.tpu_family",
        "metric.labels.gpu_family",
    ];
    let terms = filter.split(" AND ").map(|term| {
        let (name, value) = term
            .split_once('=')
            .map(|(name, value)| (name.trim(), value.trim()))?;
        let list = value
            .strip_prefix("one_of(")
            .and_then(|rest| rest.strip_suffix(')'));
        let values = list
            .unwrap_or(value)
            .split(',')
            .map(|each| each.trim().strip_prefix('"')?.strip_suffix('"'));
        let values: Vec<_> = values.collect::<Option<_>>()?;
        (NAMES.contains(&name) && values.len() <= MOST_VALUES).then_some((name, values))
    });
    terms
        .collect::<Option<_>>()
        .ok_or_else(|| ApiError::invalid_field("filter", filter, "Could not parse the filter."))
}
