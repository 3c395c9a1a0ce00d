//! Who uses a reservation, as a table.

use domain::{Keyword, topology::ProjectUse};
use portal::fleet::Overview;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct UseRow {
    project: String,
    access: &'static str,
    in_use: Option<u64>,
    unit: &'static str,
    vms: Option<u64>,
    is_partial: Option<bool>,
}

pub fn usage(Overview { usage, .. }: &Overview) -> Vec<UseRow> {
    let unit = usage.unit.keyword();
    let row = |each: &ProjectUse| UseRow {
        project: each.project.label().to_string(),
        access: each.access.keyword(),
        in_use: each.amount,
        unit,
        vms: each.vms,
        is_partial: Some(each.is_partial),
    };
    let rest = UseRow { access: "unattributed", in_use: usage.unattributed, unit, ..UseRow::default() };
    usage.projects.iter().map(row).chain([rest]).collect()
}
