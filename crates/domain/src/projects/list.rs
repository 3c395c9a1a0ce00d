//! Reads a list of projects however it was pasted: from a spreadsheet, YAML, JSON or chat.

use std::collections::HashSet;

use crate::{names::ProjectRef, text};

pub const MAX_LIST_BYTES: usize = 16_000;
pub const MAX_LIST_ENTRIES: usize = 1_000;

/// More messages than this would bury the form that they are about.
const MAX_MISTAKES_NAMED: usize = 20;

const HEADINGS: &[&str] = &[
    "project",
    "projects",
    "projectid",
    "projectids",
    "projectnumber",
    "projectnumbers",
    "id",
    "ids",
    "number",
    "numbers",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProjectList {
    /// In the order typed, without repeats.
    pub projects: Vec<ProjectRef>,
    /// The column heading that was passed over, so that the reader can be told.
    pub heading: Option<String>,
}

impl ProjectList {
    /// Reads `typed`, or gives a sentence for each entry that is not a project.
    pub fn parse(typed: &str) -> Result<Self, Vec<String>> {
        if typed.len() > MAX_LIST_BYTES {
            return Err(vec![format!(
                "The list is {} bytes long, and the limit is 16 kB.",
                text::number(typed.len() as u64)
            )]);
        }
        let (heading, entries) = split_heading(typed);
        if entries.len() > MAX_LIST_ENTRIES {
            return Err(vec![format!(
                "The list has {} entries, and the limit is {}.",
                text::number(entries.len() as u64),
                text::number(MAX_LIST_ENTRIES as u64)
            )]);
        }

        let (mut projects, mut mistakes, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for entry in entries {
            match read_entry(entry) {
                Ok(project) if seen.insert(project.clone()) => projects.push(project),
                Ok(_repeat) => {}
                Err(cause) => mistakes.push(format!("“{}” {cause}.", text::excerpt(entry, 80))),
            }
        }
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

fn split_heading(typed: &str) -> (Option<String>, Vec<&str>) {
    let mut lines = typed
        .split(['\n', '\r'])
        .map(entries_of)
        .filter(|line| !line.is_empty());
    let mut first_line = lines.next().unwrap_or_default();
    let heading_length = first_line
        .iter()
        .take_while(|entry| is_heading(entry))
        .count();
    let mut entries = first_line.split_off(heading_length);
    entries.extend(lines.flatten());
    ((heading_length > 0).then(|| first_line.join(" ")), entries)
}

fn is_heading(entry: &str) -> bool {
    HEADINGS.contains(&entry.to_lowercase().replace('_', "").trim_end_matches(':'))
}

fn entries_of(line: &str) -> Vec<&str> {
    let is_separator = |letter: char| {
        letter.is_whitespace() || matches!(letter, ',' | ';' | '\u{feff}' | '\u{200b}')
    };
    let is_wrapping = |letter: char| "\"'`“”‘’„[]".contains(letter);
    line.split(is_separator)
        .map(|entry| entry.trim_matches(is_wrapping))
        .filter(|entry| !matches!(*entry, "" | "-" | "*" | "•"))
        .collect()
}

fn read_entry(entry: &str) -> Result<ProjectRef, &'static str> {
    let lowered = entry.to_ascii_lowercase();
    let name = lowered.strip_prefix("projects/").unwrap_or(&lowered);
    match name.parse() {
        // Names that come from Google may be of any age; a typed one is held to today's rule,
        // so that a stray word is not taken for a project.
        Ok(ProjectRef::Id(_)) if !name.contains(':') && !(6..=30).contains(&name.len()) => {
            Err("is not a project: an ID has 6 to 30 characters")
        }
        Ok(project) => Ok(project),
        Err(_) if is_scientific(name) => Err(
            "is a number that a spreadsheet rounded. Format the column as text, and copy it again",
        ),
        Err(_) if name.contains('@') => {
            Err("is an email address. Reservations are shared with projects")
        }
        Err(_) if name.bytes().all(|byte| byte.is_ascii_digit()) => Err("is not a project number"),
        Err(_) => Err(
            "is not a project: an ID starts with a letter, and has only letters, digits and inner hyphens",
        ),
    }
}

fn is_scientific(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
        && name.contains('e')
        && name.parse::<f64>().is_ok()
}
