//! Cloud Monitoring's `timeSeries.list`, for the metrics of reservations and of their quota.

mod query;

use query::Query;
use serde_json::{Value, json};

use crate::{
    Reservation,
    clock::utc,
    context::{Context, Scope},
    paging::Page,
    permission::TIME_SERIES_LIST,
    wire::{ApiError, ApiResult, Body, non_empty},
};

/// Google samples each gauge every 5 minutes.
const SAMPLE_SECONDS: i64 = 300;

/// Its pages are counted in points, and hold 100,000 where other lists hold 500.
const POINTS_PER_ITEM: usize = 200;

/// One series, with its points newest first.
struct Series {
    resource_labels: Value,
    metric_labels: Value,
    points: Vec<(i64, f64)>,
}

pub fn list(context: &Context, project: &str) -> ApiResult<Body> {
    context.require_scope(Scope::MonitoringRead)?;
    if !context.holds(project, TIME_SERIES_LIST) {
        return Err(ApiError::forbidden(
            TIME_SERIES_LIST,
            &format!("projects/{project}"),
        ));
    }
    let (project, query) = (
        context.world.project_id(project),
        Query::of(context.request)?,
    );
    let all = match (
        query.resource_type,
        query.metric_type.strip_prefix("compute.googleapis.com/"),
    ) {
        (
            "compute.googleapis.com/Reservation",
            Some(metric @ ("reservation/reserved" | "reservation/used")),
        ) => {
            let owned = context
                .world
                .reservations
                .iter()
                .filter(|each| each.project == project);
            let wanted = owned.filter(|each| {
                query.admits("resource.labels.reservation_id", &each.id.to_string())
            });
            wanted
                .flat_map(|each| {
                    of_reservation(context, each, metric == "reservation/used", &query)
                })
                .collect()
        }
        ("compute.googleapis.com/Location", Some(metric)) if metric.starts_with("quota/") => {
            of_quota(context, project, metric, &query)
        }
        _ => {
            return Err(ApiError::unimplemented(&format!(
                "the metric {}",
                query.metric_type
            )));
        }
    };

    let points = all
        .iter()
        .enumerate()
        .flat_map(|(index, series)| series.points.iter().map(move |point| (index, *point)));
    let page = Page::cut_at(
        context,
        points,
        context.settings.page_size.max(1) * POINTS_PER_ITEM,
    )?;
    let rendered = page
        .items
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| render(&all[run[0].0], run, &query));
    Ok(json!({"timeSeries": non_empty(rendered), "nextPageToken": page.next_token}).into())
}

fn of_reservation(
    context: &Context,
    reservation: &Reservation,
    is_use: bool,
    query: &Query,
) -> Vec<Series> {
    let past = context.world.past_of(reservation, context.now);
    let unit = if context.settings.monitoring_counts_vms {
        reservation.hardware.units_per_vm()
    } else {
        1
    };
    let sample = |second: i64| {
        let (reserved, used) = past(second).filter(|_| second <= context.now.as_second())?;
        Some((if is_use { used? } else { reserved } / unit) as f64)
    };
    // A long period is sampled more thinly, as Google's older points are.
    let mean = |end: i64, period: i64| {
        let seconds = (end - period + 1..=end)
            .rev()
            .step_by((period / 24).max(SAMPLE_SECONDS * 3) as usize);
        let samples: Vec<_> = seconds.filter_map(sample).collect();
        (!samples.is_empty()).then(|| samples.iter().sum::<f64>() / samples.len() as f64)
    };
    let last = if query.period.is_some() {
        query.end
    } else {
        query.end - query.end.rem_euclid(SAMPLE_SECONDS)
    };
    let ends = (query.start + 1..=last)
        .rev()
        .step_by(query.period.unwrap_or(SAMPLE_SECONDS) as usize);
    let value = |end| {
        query
            .period
            .map_or_else(|| sample(end), |period| mean(end, period))
    };
    let points: Vec<_> = ends.filter_map(|end| Some((end, value(end)?))).collect();

    let id = reservation.id.to_string();
    let resource_labels = match query.is_reduced {
        true => json!({"project_id": reservation.project, "reservation_id": id}),
        false => {
            json!({"resource_container": reservation.project, "location": reservation.zone, "reservation_id": id})
        }
    };
    let series = |service: Option<&str>, share: fn(f64) -> f64| Series {
        resource_labels: resource_labels.clone(),
        metric_labels: service.map_or(Value::Null, |name| json!({"service_name": name})),
        points: points
            .iter()
            .map(|(end, value)| (*end, share(*value)))
            .collect(),
    };
    // Use is split by service, so a client that does not add the series up gets it wrong.
    if is_use && !query.is_reduced {
        let vertex = series(Some("aiplatform.googleapis.com"), |used| {
            (used / 4.0).floor()
        });
        return vec![
            series(Some("compute.googleapis.com"), |used| {
                used - (used / 4.0).floor()
            }),
            vertex,
        ];
    }
    vec![series(None, |value| value)]
}

fn of_quota(context: &Context, project: &str, metric: &str, query: &Query) -> Vec<Series> {
    let series = |quota: &crate::Quota| {
        let kind = if quota.family.starts_with("NVIDIA") {
            "gpu"
        } else {
            "tpu"
        };
        let value = match metric.strip_prefix(&format!("quota/{kind}s_per_{kind}_family/"))? {
            "limit" => quota.limit,
            "usage" => quota.usage,
            _ => return None,
        };
        let (label, limit_name) = (
            format!("{kind}_family"),
            format!("{kind}s-per-{kind}-family").to_uppercase(),
        );
        let is_wanted = query.admits("resource.labels.location", &quota.region)
            && query.admits(&format!("metric.labels.{label}"), &quota.family);
        is_wanted.then(|| Series {
            resource_labels: json!({"project_id": project, "location": quota.region}),
            metric_labels: json!({label: quota.family, "limit_name": format!("{limit_name}-per-project-region")}),
            points: vec![(query.end, value as f64)],
        })
    };
    context
        .world
        .quotas
        .iter()
        .filter(|quota| quota.project == project)
        .filter_map(series)
        .collect()
}

fn render(series: &Series, points: &[(usize, (i64, f64))], query: &Query) -> Value {
    let point = |(_, (end, value)): &(usize, (i64, f64))| {
        let time = utc(jiff::Timestamp::from_second(*end).unwrap_or_default());
        let value = if query.period.is_some() {
            json!({"doubleValue": value})
        } else {
            json!({"int64Value": value.to_string()})
        };
        json!({"interval": {"startTime": time, "endTime": time}, "value": value})
    };
    json!({
        "metric": {"type": query.metric_type, "labels": series.metric_labels},
        "resource": {"type": query.resource_type, "labels": series.resource_labels},
        "metricKind": "GAUGE",
        "valueType": if query.period.is_some() { "DOUBLE" } else { "INT64" },
        "points": points.iter().map(point).collect::<Vec<_>>(),
    })
}
