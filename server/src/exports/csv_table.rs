use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use domain::{fleet::Gap, problem::Problem, spreadsheet::inert_cell};
use portal::own_fault;

use crate::refusal::Refusal;

/// A table on its way to a spreadsheet.
pub struct CsvTable {
    /// Berth's own word, never a person's, since it goes into a header.
    name: &'static str,
    rows: Vec<Vec<String>>,
}

impl CsvTable {
    pub fn new<const N: usize>(
        name: &'static str,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows = std::iter::once(headings.map(str::to_owned))
            .chain(rows)
            .map(Vec::from)
            .collect();
        Self { name, rows }
    }

    fn to_bytes(&self) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| inert_cell(cell)))?;
        }
        writer
            .into_inner()
            .map_err(|error| error.into_error().into())
    }
}

/// A cell that is empty when the value is unknown, and so never a false zero.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The row of something that could not be read, which keeps a file from passing for complete.
pub fn gap_row<const N: usize>(
    headings: [&str; N],
    known: &[(&str, &str)],
    problem: &Problem,
) -> [String; N] {
    headings.map(|heading| match heading {
        "problem" => problem.to_string(),
        _ => cell(
            known
                .iter()
                .find(|(name, _)| *name == heading)
                .map(|(_, value)| value),
        ),
    })
}

/// The [`gap_row`] of an owner project, which is named under `column`.
pub fn project_gap_row<const N: usize>(
    headings: [&str; N],
    column: &str,
    gap: &Gap,
) -> [String; N] {
    gap_row(
        headings,
        &[(column, &gap.project.to_string())],
        &gap.problem,
    )
}

impl IntoResponse for CsvTable {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
            (
                header::CONTENT_DISPOSITION,
                format!("attachment; filename=\"{}.csv\"", self.name),
            ),
        ];
        self.to_bytes()
            .map(|bytes| (headers, bytes))
            .map_err(|error| Refusal::from(own_fault(error)))
            .into_response()
    }
}
