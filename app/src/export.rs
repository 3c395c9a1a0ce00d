//! Writes exports. Their fields and columns are public interface: add to the end, and rename nothing.

use std::collections::BTreeSet;

use domain::{
    damaged::DamagedRow,
    keywords,
    names::{ProjectRef, ReservationRef, ResourceName, Zone},
    problem::{Problem, ProblemKind},
    spreadsheet::inert_cell,
};
use http::{Response, StatusCode, header};
use portal::own_fault;
use serde::Serialize;
use serde_json::{Map, Value};

keywords! {
    /// Ordered as the foot of a page lists them.
    pub enum Format {
        Markdown = ("markdown", "Markdown"),
        Json = ("json", "JSON"),
        Csv = ("csv", "CSV"),
        Ics = ("ics", "iCalendar"),
    }
}

/// The exports that the foot of the current page links to.
#[derive(Clone, Default)]
pub struct Formats(pub BTreeSet<Format>);

pub fn json(status: StatusCode, body: serde_json::Result<Vec<u8>>) -> Result<Response<Vec<u8>>, Problem> {
    let mut body = body.map_err(own_fault)?;
    body.push(b'\n');
    Response::builder().status(status).header(header::CONTENT_TYPE, "application/json").body(body).map_err(own_fault)
}

/// A download. `name` goes into a header, so it is Berth's own word and never a person's.
pub fn file(format: Format, name: &'static str, body: Vec<u8>) -> Result<Response<Vec<u8>>, Problem> {
    let (kind, extension) = match format {
        Format::Markdown => ("markdown", "md"),
        Format::Ics => ("calendar", "ics"),
        Format::Csv | Format::Json => ("csv", "csv"),
    };
    Response::builder()
        .header(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))
        .header(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.{extension}\""))
        .body(body)
        .map_err(own_fault)
}

/// A table with a column for each field of `R`, which has its headings even with no rows.
///
/// `None` is an empty cell, and so never a false zero. What could not be read gets a row with a
/// `problem`, which keeps a file from passing for complete.
pub fn csv<R: Serialize + Default>(rows: &[R]) -> Result<Vec<u8>, Problem> {
    table(serde_json::to_value(R::default()), &mut rows.iter().map(serde_json::to_value)).map_err(own_fault)
}

fn table(
    blank: serde_json::Result<Value>,
    rows: &mut dyn Iterator<Item = serde_json::Result<Value>>,
) -> std::io::Result<Vec<u8>> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => inert_cell(text),
        other => inert_cell(&other.to_string()),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(blank?.as_object().into_iter().flat_map(Map::keys))?;
    for row in rows {
        writer.write_record(row?.as_object().into_iter().flat_map(Map::values).map(cell))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// The columns that name a reservation or a VM, to be flattened into a row.
#[derive(Default, Serialize)]
pub struct NameColumns {
    pub project: Option<ProjectRef>,
    pub zone: Option<Zone>,
    pub name: Option<ResourceName>,
}

/// As [`NameColumns`], in a table where `project` would be taken for a consumer.
#[derive(Default, Serialize)]
pub struct OwnerColumns {
    owner_project: Option<ProjectRef>,
    zone: Option<Zone>,
    reservation: Option<ResourceName>,
}

impl From<&ReservationRef> for NameColumns {
    fn from(reservation: &ReservationRef) -> Self {
        let ReservationRef { project, zone, name } = reservation.clone();
        Self { project: Some(project), zone: Some(zone), name: Some(name) }
    }
}

impl From<&ProjectRef> for NameColumns {
    fn from(project: &ProjectRef) -> Self {
        Self { project: Some(project.clone()), ..Self::default() }
    }
}

impl OwnerColumns {
    pub fn of(named: impl Into<NameColumns>) -> Self {
        let NameColumns { project, zone, name } = named.into();
        Self { owner_project: project, zone, reservation: name }
    }
}

/// The `problem` of a list that depends on what the person may update.
pub fn some_left_out() -> String {
    let advice = "Google did not say whether you may update some reservations.";
    Problem::new(ProblemKind::Upstream, "Rows may be missing", advice).to_string()
}

/// A row for each of `rows`, and one made by `gap` from the problem of each that is `damaged`.
pub fn with_gaps<'a, R: 'a, C>(
    rows: impl IntoIterator<Item = &'a R>,
    damaged: &[DamagedRow],
    row: impl Fn(&R) -> C,
    gap: impl Fn(String) -> C,
) -> Vec<C> {
    rows.into_iter().map(row).chain(damaged.iter().map(|each| gap(each.problem().to_string()))).collect()
}
