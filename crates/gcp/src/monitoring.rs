//! Cloud Monitoring: the past use of reservations, and quota.

use std::collections::BTreeMap;

use domain::{
    names::ProjectRef,
    problem::Result,
    sharing::{Quota, QuotaFamily},
    text,
    usage::{Interval, Monitored, Plan, Series, Span},
};
use futures::future::BoxFuture;
use jiff::Timestamp;
use serde::{Deserialize, de::IgnoredAny};

use crate::{
    transport::{Call, CallError, Cause, Client},
    wire::Text,
};

const MONITORING_PERMISSION: &str = "monitoring.timeSeries.list";

/// The most values that `one_of` takes.
const MOST_IDS: usize = 100;

/// Google promises a point every 30 minutes, and shows it 5 minutes late.
const RECENT_SECONDS: i64 = 40 * 60;

/// Quota is sampled when it changes, and at least once a day.
const RECENT_QUOTA_SECONDS: i64 = 25 * 3_600;

/// At 100,000 points a page, this is far beyond what Berth asks for.
const MAX_PAGES: usize = 1_000;

/// The series of a project's reservations, by their IDs.
#[derive(Debug, Default, PartialEq)]
pub struct UseHistory {
    pub reserved: BTreeMap<String, Series>,
    pub used: BTreeMap<String, Series>,
    /// The latest `reserved` values, which show their unit.
    pub latest: BTreeMap<String, Series>,
}

impl UseHistory {
    /// What it says of the reservation `id`, where it was asked for means over `span`.
    pub fn of<'a>(&'a self, id: &str, span: Span) -> Monitored<'a> {
        static NO_POINTS: Series = Series::new();
        let of = |all: &'a BTreeMap<String, Series>| all.get(id).unwrap_or(&NO_POINTS);
        Monitored {
            span,
            reserved: of(&self.reserved),
            used: of(&self.used),
            latest: of(&self.latest),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Reply {
    time_series: Vec<TimeSeries>,
    next_page_token: Text,
    execution_errors: Vec<IgnoredAny>,
    unreachable: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TimeSeries {
    resource: Labelled,
    metric: Labelled,
    points: Vec<Point>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Labelled {
    labels: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Point {
    interval: PointInterval,
    value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PointInterval {
    end_time: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Value {
    double_value: Option<f64>,
    int64_value: Text,
}

impl Point {
    fn read(&self) -> Option<(i64, f64)> {
        let value = self
            .value
            .double_value
            .or_else(|| self.value.int64_value.parse())?;
        Some((self.interval.end_time.time()?.as_second(), value)).filter(|_| value.is_finite())
    }
}

impl Client {
    /// The means that `plan` asks for, of the reservations with these `ids`. It takes three queries,
    /// however many they are.
    pub async fn use_history(
        &self,
        project: &ProjectRef,
        ids: &[String],
        plan: Plan,
        now: Timestamp,
    ) -> Result<UseHistory> {
        let is_listable = ids.len() <= MOST_IDS
            && ids
                .iter()
                .all(|id| id.bytes().all(|digit| digit.is_ascii_digit()));
        let quoted = text::comma_separated(ids.iter().map(|id| format!("\"{id}\"")));
        let only = if is_listable {
            format!(" AND resource.labels.reservation_id=one_of({quoted})")
        } else {
            String::new()
        };
        let call = |metric: &str, window| {
            let filter = format!(
                "resource.type=\"compute.googleapis.com/Reservation\"{only} AND metric.type=\"compute.googleapis.com/reservation/{metric}\""
            );
            time_series(project, &filter, window).about(format!("the use history of {project}"))
        };
        // `used` has a series for each service, which the reducer adds up.
        let means = |metric| {
            call(metric, plan.window)
                .query(
                    "aggregation.alignmentPeriod",
                    format!("{}s", plan.span.next(0)),
                )
                .query("aggregation.perSeriesAligner", "ALIGN_MEAN")
                .query("aggregation.crossSeriesReducer", "REDUCE_SUM")
                .query(
                    "aggregation.groupByFields",
                    "resource.labels.reservation_id",
                )
        };
        let by_id = |call| self.series(call, |series| series.resource.labels.get("reservation_id"));
        let (reserved, used, latest) = tokio::try_join!(
            by_id(means("reserved")),
            by_id(means("used")),
            by_id(call("reserved", last(RECENT_SECONDS, now))),
        )?;
        Ok(UseHistory {
            reserved,
            used,
            latest,
        })
    }

    /// `None` unless Monitoring has both the limit and the usage.
    pub async fn quota(
        &self,
        project: &ProjectRef,
        region: &str,
        family: QuotaFamily,
        now: Timestamp,
    ) -> Result<Option<Quota>> {
        let QuotaFamily { kind, name } = family;
        let latest = |metric| async move {
            let filter = format!(
                "resource.type=\"compute.googleapis.com/Location\" AND resource.labels.location=\"{region}\" AND \
                 metric.type=\"compute.googleapis.com/quota/{kind}s_per_{kind}_family/{metric}\" AND metric.labels.{kind}_family=\"{name}\""
            );
            let call = time_series(project, &filter, last(RECENT_QUOTA_SECONDS, now))
                .about(format!("the quota of {project}"));
            let limits = self
                .series(call, |series| series.metric.labels.get("limit_name"))
                .await?;
            Result::<_>::Ok(
                limits
                    .into_iter()
                    .filter_map(|(limit, mut points)| Some((limit, points.pop_last()?.1)))
                    .collect::<BTreeMap<_, _>>(),
            )
        };
        let (limits, usages): (_, BTreeMap<_, _>) =
            tokio::try_join!(latest("limit"), latest("usage"))?;
        // Of several limits the tightest counts, and one below zero is no limit.
        let quota = |(name, limit): (String, f64)| {
            (limit >= 0.0).then_some(Quota {
                limit: limit as u64,
                usage: *usages.get(&name)? as u64,
            })
        };
        Ok(limits
            .into_iter()
            .filter_map(quota)
            .min_by_key(|quota| quota.limit.saturating_sub(quota.usage)))
    }

    /// Reads every page, and joins the series that have one `key`. A page can end within a series.
    fn series(
        &self,
        call: Call,
        key: fn(&TimeSeries) -> Option<&String>,
    ) -> BoxFuture<'_, Result<BTreeMap<String, Series>>> {
        Box::pin(async move {
            let (mut joined, mut token) = (BTreeMap::<_, Series>::new(), None);
            for _ in 0..MAX_PAGES {
                let next = token
                    .iter()
                    .fold(call.clone(), |call, token| call.query("pageToken", token));
                let reply: Reply = self.read(&next).await?;
                // A sum that lacks a part would pass use off as idleness.
                if !reply.execution_errors.is_empty() || !reply.unreachable.is_empty() {
                    return Err(CallError::from(Cause::PartialList).explain(&call));
                }
                for series in &reply.time_series {
                    let points = joined
                        .entry(key(series).cloned().unwrap_or_default())
                        .or_default();
                    points.extend(series.points.iter().filter_map(Point::read));
                }
                match reply.next_page_token.get() {
                    None => return Ok(joined),
                    same if same == token.as_deref() => break,
                    Some(new) => token = Some(new.to_owned()),
                }
            }
            Err(CallError::from(Cause::EndlessList).explain(&call))
        })
    }
}

fn time_series(project: &ProjectRef, filter: &str, window: Interval) -> Call {
    Call::monitoring(format!("v3/projects/{project}/timeSeries"))
        .needing(MONITORING_PERMISSION, project)
        .query("filter", filter)
        .query("interval.startTime", window.starts_at())
        .query("interval.endTime", window.ends_at())
        .query("view", "FULL")
        .query("prettyPrint", false)
}

fn last(seconds: i64, now: Timestamp) -> Interval {
    Interval {
        start: now.as_second() - seconds,
        end: now.as_second(),
    }
}
