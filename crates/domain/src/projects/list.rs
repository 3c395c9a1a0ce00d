//! Reads a list of projects however it was pasted: from a spreadsheet, YAML, JSON or chat.

use super::{entry, rows};
use crate::{
    names::ProjectRef,
    pasted::{self, Headings, Line, Record},
    text,
};

const MAX_LIST_BYTES: usize = 16_000;
const MAX_LIST_ENTRIES: usize = 1_000;

/// More messages than this would bury the form that they are about.
const MAX_MISTAKES_NAMED: usize = 20;

/// The keys are in the order in which they are trusted.
const HEADINGS: Headings = Headings {
    keys: &[
        "projectid",
        "projectids",
        "gcpprojectid",
        "projectnumber",
        "projectnumbers",
        "id",
        "ids",
        "number",
        "numbers",
        "project",
        "projects",
        "gcpproject",
        "consumer",
        "consumers",
        "consumerproject",
        "consumerprojects",
    ],
    others: &[
        "name",
        "names",
        "projectname",
        "projectnames",
        "displayname",
    ],
    wanted: "PROJECT_ID",
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProjectList {
    /// In the order typed, without repeats.
    pub projects: Vec<ProjectRef>,
    /// The column heading that was passed over, so that the reader can be told.
    pub heading: Option<String>,
}

type Entry = Result<ProjectRef, String>;

impl ProjectList {
    /// Reads a parameter that may be repeated. Each value is a list of its own, so
    /// `add=a,b&add=c,d` is four projects and not a table of two rows.
    pub fn parse_all<'a>(values: impl Iterator<Item = &'a str>) -> Result<Self, Vec<String>> {
        let values: Vec<_> = values.filter(|value| !value.trim().is_empty()).collect();
        if values.iter().map(|value| value.len()).sum::<usize>() > MAX_LIST_BYTES {
            return Self::parse(&values.join("\n"));
        }
        let lists: Vec<_> = values
            .into_iter()
            .map(Self::parse)
            .collect::<Result<_, _>>()?;
        let heading = lists.iter().find_map(|list| list.heading.clone());
        Self::of(
            lists
                .into_iter()
                .flat_map(|list| list.projects)
                .map(Ok)
                .collect(),
            heading,
        )
    }

    /// Reads `typed`, or gives a sentence for each entry that is not a project.
    pub fn parse(typed: &str) -> Result<Self, Vec<String>> {
        if typed.len() > MAX_LIST_BYTES {
            return Err(vec![format!(
                "The list is {} bytes long, and the limit is 16 kB.",
                text::number(typed.len() as u64)
            )]);
        }
        let mut pasted = pasted::read(typed, &HEADINGS).map_err(|mistake| vec![mistake])?;
        let heading = pasted
            .heading
            .or_else(|| take_label(pasted.lines.first_mut()?));
        pasted
            .lines
            .retain(|line| !pasted::words(&line.text).is_empty());
        let mut entries: Vec<_> = match rows::entries(&pasted.lines) {
            Some(Ok(column)) => column.iter().map(|cell| entry::read(cell)).collect(),
            Some(Err(mistake)) => vec![Err(mistake)],
            None => pasted.lines.iter().flat_map(entries_of).collect(),
        };
        entries.extend(pasted.records.iter().map(project_of));
        Self::of(entries, heading)
    }

    fn of(entries: Vec<Entry>, heading: Option<String>) -> Result<Self, Vec<String>> {
        if entries.len() > MAX_LIST_ENTRIES {
            return Err(vec![format!(
                "The list has {} entries, and the limit is {}.",
                text::number(entries.len() as u64),
                text::number(MAX_LIST_ENTRIES as u64)
            )]);
        }

        let (projects, mut mistakes) = pasted::sift(entries);
        if mistakes.len() > MAX_MISTAKES_NAMED {
            let rest = mistakes.split_off(MAX_MISTAKES_NAMED);
            mistakes.push(format!(
                "The list has {} after these.",
                text::count_of(rest.len(), "more mistake")
            ));
        }
        if mistakes.is_empty() {
            Ok(Self { projects, heading })
        } else {
            Err(mistakes)
        }
    }
}

/// Takes a label off the start of a list, as in `projects = ["team-a"]`.
fn take_label(line: &mut Line) -> Option<String> {
    let words = pasted::words(&line.text);
    let length = words
        .iter()
        .take_while(|word| HEADINGS.is_key(word))
        .count();
    let (label, rest) = words.split_at(length);
    let rest = rest.strip_prefix(&["="]).unwrap_or(rest);
    let (label, rest) = ((length > 0).then(|| label.join(" "))?, rest.join(","));
    line.text = rest;
    Some(label)
}

fn entries_of(line: &Line) -> Vec<Entry> {
    let item = pasted::item(&line.text);
    if entry::ungrouped(pasted::unwrapped(item)).is_some() {
        return vec![entry::read(pasted::unwrapped(item))];
    }
    let phrase = |phrase: &str| -> Vec<Entry> {
        let words = pasted::words(phrase);
        match words.join(" ") {
            name if entry::is_display_name(&name) => vec![entry::read(&name)],
            _ => words.into_iter().map(entry::read).collect(),
        }
    };
    item.split([',', ';', '\t', '|']).flat_map(phrase).collect()
}

fn project_of(record: &Record) -> Entry {
    let place = &record.place;
    if let Some(kind) = record.get(&["type"]).map(str::to_lowercase)
        && matches!(kind.as_str(), "folder" | "organization")
    {
        return Err(format!(
            "{place} is not a project: its type is “{kind}”. Remove it."
        ));
    }
    if let Some(cell) = record.get(&["projectnumber", "number"])
        && cell.contains('-')
        && entry::read(cell).is_ok()
    {
        return Err(format!(
            "{place} has “{cell}” where its number should be. Fix its columns, or paste only the IDs."
        ));
    }
    // Beside a project, an `ID` or `Number` that is short counts rows or chips.
    let is_count = |cell: &&str| pasted::is_digits(cell) && cell.len() < 6;
    let cells = || HEADINGS.keys.iter().filter_map(|key| record.get(&[*key]));
    let cell = cells()
        .find(|cell| !is_count(cell))
        .or_else(|| cells().next());
    let cell =
        cell.ok_or_else(|| format!("{place} has no project ID or number. Add one, or remove it."))?;
    entry::read(cell).map_err(|mistake| format!("{place}: {mistake}"))
}
