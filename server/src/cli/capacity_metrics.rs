//! The watcher's figures as metrics. They are made anew for each scrape, so that no series lingers.

use domain::{Keyword, figures::CapacityFigures};
use jiff::Timestamp;
use metrics::{Label, describe_gauge, gauge};
use metrics_exporter_prometheus::PrometheusBuilder;
use portal::figures::CurrentFigures;

pub fn render(figures: &CurrentFigures) -> String {
    let recorder = PrometheusBuilder::new().build_recorder();
    metrics::with_local_recorder(&recorder, || {
        figures.reservations.iter().for_each(reservation);
        for (project, is_up) in &figures.owner_projects {
            set(
                "owner_project_up",
                "1 if the watcher has a current, whole list of the project's reservations.",
                vec![Label::new("owner_project", project.to_string())],
                u8::from(*is_up).into(),
            );
        }
        set(
            "omitted_reservations",
            "Reservations that have no series, because of the limit on their number.",
            Vec::new(),
            figures.omitted as f64,
        );
    });
    recorder.handle().render()
}

fn reservation(figures: &CapacityFigures) {
    let place = &figures.key.reservation;
    let labels = [
        Label::new("owner_project", place.project.to_string()),
        Label::new("zone", place.zone.to_string()),
        Label::new("reservation", place.name.to_string()),
        Label::new("hardware", figures.hardware.clone()),
    ];
    let report = |name: &str, help, extra: Option<Label>, value: Option<f64>| {
        if let Some(value) = value {
            let labels = labels.iter().cloned().chain(extra).collect();
            set(&format!("reservation_{name}"), help, labels, value);
        }
    };
    let count = |amount: Option<u64>| amount.map(|amount| amount as f64);
    let seconds = |time: Option<Timestamp>| time.map(|time| time.as_second() as f64);

    // Chips, GPUs and VMs do not add up, so each has metrics of its own.
    if let Some(unit) = figures.unit.map(Keyword::keyword) {
        let (name, help) = (format!("reserved_{unit}"), "The capacity that is reserved.");
        report(&name, help, None, count(figures.reserved));
        let parts = [
            (
                "used",
                "The capacity in use, by project.",
                "project",
                &figures.used,
            ),
            (
                "idle",
                "The capacity not in use, by cause.",
                "cause",
                &figures.idle,
            ),
        ];
        for (state, help, label, amounts) in parts {
            for (part, amount) in &amounts.0 {
                let label = Some(Label::new(label, part.clone()));
                report(
                    &format!("{state}_{unit}"),
                    help,
                    label,
                    count(Some(*amount)),
                );
            }
        }
    }
    for (name, help, value) in [
        (
            "degraded_sub_blocks",
            "Sub-blocks with a degraded host or interconnect.",
            count(figures.degraded_sub_blocks),
        ),
        (
            "largest_slice_chips",
            "The largest slice that is proven to fit.",
            count(figures.largest_slice_chips),
        ),
        (
            "next_maintenance_timestamp_seconds",
            "When the next maintenance that has not begun is to start.",
            seconds(figures.next_maintenance_at),
        ),
        (
            "end_timestamp_seconds",
            "When the reservation ends.",
            seconds(figures.ends_at),
        ),
        (
            "last_observed_timestamp_seconds",
            "When the watcher last read the reservation.",
            seconds(Some(figures.observed_at)),
        ),
    ] {
        report(name, help, None, value);
    }
}

fn set(name: &str, help: &'static str, labels: Vec<Label>, value: f64) {
    let name = format!("berth_{name}");
    describe_gauge!(name.clone(), help);
    gauge!(name, labels).set(value);
}
