//! Tells a table without a heading from a list that has several projects on a line.
//!
//! A project's name can be another project's ID, so in a table only one column may be read.

use super::{Project, entry};
use crate::{
    names::ProjectRef,
    pasted::{self, Line, Separator},
    text,
};

/// Counts, dates and row numbers are shorter than this.
const MIN_NUMBER_LENGTH: usize = 10;

/// The one entry of each row; `None` when `lines` are no table.
pub(super) fn entries(lines: &[Line]) -> Option<Result<Vec<String>, String>> {
    let (separator, index, rows) = Separator::ALL.into_iter().find_map(|separator| {
        let split = |line: &Line| separator.split(&pasted::item(&line.text).replace(" - ", "  "));
        let rows: Vec<_> = lines.iter().map(split).collect();
        let first_wide = rows.iter().position(|row| filled(row).count() > 1)?;
        is_table(separator, lines, &rows).then_some((separator, first_wide, rows))
    })?;
    let column = column_to_read(separator, &rows);
    Some(column.ok_or_else(|| {
        format!(
            "{}, “{}”, may be a row of a table, and a project's name can be another project's ID. \
             Paste one ID or number on each line, or add a heading such as PROJECT_ID above each column.",
            lines[index].place,
            text::excerpt(lines[index].text.trim(), 80)
        )
    }))
}

fn filled(row: &[String]) -> impl Iterator<Item = &String> {
    row.iter().filter(|cell| !cell.is_empty())
}

fn is_table(separator: Separator, lines: &[Line], rows: &[Vec<String>]) -> bool {
    let cells = || rows.iter().flat_map(|row| filled(row));
    // A cell with several entries of its own belongs to a list with mixed separators.
    let is_list = |cell: &String| {
        let words = pasted::words(cell);
        (words.len() > 1 || cell.contains([',', ';']))
            && entry::ungrouped(cell).is_none()
            && words
                .iter()
                .all(|word| !pasted::is_letters(word) && entry::read(word).is_ok())
    };
    let has_names = cells().any(|cell| entry::is_display_name(cell));
    let is_grouped_number = |line: &Line| entry::ungrouped(pasted::item(&line.text)).is_some();
    if (cells().any(is_list) && !has_names) || lines.iter().any(is_grouped_number) {
        return false;
    }
    let wide: Vec<_> = rows.iter().filter(|row| filled(row).count() > 1).collect();
    let has_numbers_beside_words = |column: usize| {
        wide.iter().all(|row| {
            row.get(column).is_some_and(|cell| pasted::is_digits(cell))
                && filled(row).any(|cell| !pasted::is_digits(cell))
        })
    };
    let width = wide.first().map_or(0, |row| row.len());
    let has_numbers = (0..width).any(has_numbers_beside_words);
    if matches!(
        separator,
        Separator::Tab | Separator::Bar | Separator::Aligned
    ) {
        let has_plain_words = cells().any(|cell| cell.split(' ').any(pasted::is_letters));
        return separator == Separator::Bar || wide.len() > 1 || has_plain_words || has_numbers;
    }
    // Commas and spaces separate lists too, so it takes more to call these a table.
    let is_even = rows.iter().all(|row| row.len() == width);
    let is_written_as_csv = separator != Separator::Space
        && lines.iter().all(|line| {
            let line = pasted::item(&line.text);
            !line.contains(", ") && !line.contains("; ")
        });
    (wide.len() > 1 && has_numbers)
        || (rows.len() > 1 && is_even && (has_names || is_written_as_csv))
}

/// A column of project numbers, or else the only column that can be of IDs.
fn column_to_read(separator: Separator, rows: &[Vec<String>]) -> Option<Vec<String>> {
    let width = rows.first()?.len();
    let is_one_list = matches!(rows, [only] if filled(only).filter(|cell| entry::read(cell).is_ok()).count() > 1
        && !filled(only).any(|cell| entry::is_display_name(cell)));
    if is_one_list || rows.iter().any(|row| row.len() != width) {
        return None;
    }
    let column =
        |index: usize| -> Vec<String> { rows.iter().map(|row| row[index].clone()).collect() };
    let columns: Vec<_> = (0..width).map(column).collect();
    let is_number = |cell: &String| matches!(entry::read(cell), Ok(ProjectRef::Number(number)) if number.to_string().len() >= MIN_NUMBER_LENGTH);
    let is_id = |cell: &String| matches!(entry::read(cell), Ok(ProjectRef::Id(_)));
    // The number of a parent folder would repeat.
    let is_unique =
        |column: &[String]| (1..column.len()).all(|at| !column[..at].contains(&column[at]));
    let numbers: Vec<_> = (columns.iter())
        .filter(|column| column.iter().all(is_number) && is_unique(column))
        .collect();
    let is_only_a_name = |cell: &String| {
        entry::is_display_name(cell) && !cell.split(' ').any(pasted::looks_like_an_id)
    };
    // A column with one mistyped ID is still a rival of the column of names beside it.
    let ids: Vec<_> = (columns.iter())
        .filter(|column| !column.iter().any(is_only_a_name))
        .filter(|column| {
            column
                .iter()
                .any(|cell| cell.starts_with(char::is_alphabetic))
        })
        .collect();
    // Split at single spaces, a word of a name would pass for a column.
    let has_split_names = separator == Separator::Space
        && rows
            .iter()
            .flatten()
            .any(|cell| entry::is_display_name(cell));
    match (numbers.as_slice(), ids.as_slice()) {
        ([only], _) => Some(only.to_vec()),
        ([], [only]) if only.iter().all(is_id) && !has_split_names => Some(only.to_vec()),
        _ => None,
    }
}

/// A sentence for each of `typed` that is the name of the project beside it.
///
/// One row such as `lab-481516,lab-2024` is written exactly as a list is, so only the projects'
/// real names can tell. `look_up` gives what the person can know of a project.
pub fn names_taken_for_ids(
    typed: &[ProjectRef],
    look_up: impl Fn(&ProjectRef) -> Project,
) -> Vec<String> {
    let mistake = |(index, entry): (usize, &ProjectRef)| {
        let ProjectRef::Id(id) = entry else {
            return None;
        };
        let mut beside = typed
            .iter()
            .take(index + 2)
            .skip(index.saturating_sub(1))
            .map(&look_up);
        let named = beside.find(|other| {
            !other.answers_to(entry)
                && other
                    .name()
                    .is_some_and(|name| name.eq_ignore_ascii_case(id.as_str()))
        })?;
        Some(format!(
            "“{id}” is the name of {}, which is beside it in the list. Remove it, or give the project number if you mean another project.",
            named.label()
        ))
    };
    typed.iter().enumerate().filter_map(mistake).collect()
}
