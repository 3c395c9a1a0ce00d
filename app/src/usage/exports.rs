//! Use as a table, with a row for each day, reservation and project or cause.

use domain::{
    Keyword,
    fleet::Gap,
    names::ProjectRef,
    reservation::Unit,
    usage::{Cost, Currency, Part, Source},
};
use jiff::civil::Date;
use portal::usage::{UsageLine, UsageReport};
use serde::Serialize;

use crate::export::OwnerColumns;

#[derive(Default, Serialize)]
pub struct UsageRow {
    day: Option<Date>,
    #[serde(flatten)]
    place: OwnerColumns,
    reservation_id: String,
    hardware: String,
    unit: Option<Unit>,
    /// `used`, `idle` or `unobserved`.
    state: &'static str,
    project: Option<ProjectRef>,
    cause: &'static str,
    /// In `unit`.
    hours: Option<f64>,
    /// By the clock, since nobody knows what was reserved then.
    unobserved_hours: Option<f64>,
    estimated_cost: Option<f64>,
    currency: Option<Currency>,
    source: Option<Source>,
    problem: String,
}

pub fn lines(lines: &[UsageLine]) -> Vec<UsageRow> {
    let row = |UsageLine { subject, line, project }: &UsageLine| {
        let (state, cause) = match &line.part {
            None => ("unobserved", ""),
            Some((Part::Idle(cause), _)) => ("idle", cause.keyword()),
            Some((Part::Unattributed, _)) => ("used", "unattributed"),
            Some((Part::Project(_), _)) => ("used", ""),
        };
        let hours = Some((line.hours * 10_000.0).round() / 10_000.0);
        UsageRow {
            day: Some(line.day),
            place: OwnerColumns::of(&subject.key.reservation),
            reservation_id: subject.key.reservation_id.clone(),
            hardware: subject.hardware.clone(),
            unit: Some(subject.unit),
            state,
            project: project.as_ref().map(|project| project.label()),
            cause,
            hours: hours.filter(|_| line.part.is_some()),
            unobserved_hours: hours.filter(|_| line.part.is_none()),
            estimated_cost: line.cost.map(Cost::amount),
            currency: line.cost.map(|cost| cost.currency),
            source: line.part.as_ref().map(|(_, source)| *source),
            problem: String::new(),
        }
    };
    lines.iter().map(row).collect()
}

/// A row for each thing that is left out. `unlisted` are the owner projects that could not be listed.
pub fn gaps(report: &UsageReport, unlisted: &[Gap]) -> Vec<UsageRow> {
    let row = |place, problem| UsageRow { place, problem, ..UsageRow::default() };
    let caveats = &report.caveats;
    let gaps = unlisted
        .iter()
        .chain(&caveats.without_monitoring)
        .map(|gap| row(OwnerColumns::of(&gap.project), gap.problem.to_string()));
    let units = caveats.unit_unconfirmed.iter().map(|each| {
        row(OwnerColumns::of(each), "Monitoring's unit is unknown, so its history is left out.".to_owned())
    });
    let blocks = caveats.without_blocks.iter().map(|each| {
        row(
            OwnerColumns::of(each),
            "Projects and causes require compute.reservationBlocks.list, and are left out.".to_owned(),
        )
    });
    gaps.chain(units).chain(blocks).collect()
}
