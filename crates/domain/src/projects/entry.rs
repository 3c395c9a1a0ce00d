//! One entry of a pasted list of projects.

use crate::{names::ProjectRef, pasted, search::ResourcePath, text};

const IS_A_NAME: &str = "looks like a project's name, which another project may have as its ID. \
    Give the ID, in lower case, or the number";

/// The project that `entry` names, or a sentence that says why it names none.
pub(super) fn read(entry: &str) -> Result<ProjectRef, String> {
    cause_or_project(entry).map_err(|cause| format!("“{}” {cause}.", text::excerpt(entry, 80)))
}

fn cause_or_project(entry: &str) -> Result<ProjectRef, &'static str> {
    if let Some(project) = linked(entry) {
        return Ok(project);
    }
    let lowered = entry.to_ascii_lowercase();
    let name = lowered.strip_prefix("projects/").unwrap_or(&lowered);
    let name = &ungrouped(name).unwrap_or_else(|| name.to_owned());
    match name.parse() {
        // Names that come from Google may be of any age; a typed one is held to today's rule,
        // so that a stray word is not taken for a project.
        Ok(ProjectRef::Id(_)) if !name.contains(':') && !(6..=30).contains(&name.len()) => {
            Err("is not a project: an ID has 6 to 30 characters")
        }
        _ if is_display_name(entry) => Err(IS_A_NAME),
        Ok(project) => Ok(project),
        Err(_) if is_scientific(name) => Err(
            "is a number that a spreadsheet rounded. Format the column as text, and copy it again",
        ),
        Err(_) if name.contains('@') => {
            Err("is an email address. Reservations are shared with projects")
        }
        Err(_) if pasted::is_digits(name) => Err("is not a project number"),
        Err(_) => Err(
            "is not a project: an ID starts with a letter, and has only letters, digits and inner hyphens",
        ),
    }
}

/// A link to the project itself, as `gcloud projects list --uri` prints it.
fn linked(entry: &str) -> Option<ProjectRef> {
    let project = ResourcePath::parse(entry)
        .filter(|_| entry.contains("//"))?
        .project?;
    entry
        .ends_with(&format!("/projects/{project}"))
        .then_some(project)
}

/// `Robotics` or `language models`. `Team-A` is an ID that someone capitalized.
pub(super) fn is_display_name(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_capitalized =
        |word: &&str| pasted::is_letters(word) && word.contains(char::is_uppercase);
    words.iter().any(is_capitalized)
        || words
            .windows(2)
            .any(|pair| pair.iter().all(|word| pasted::is_letters(word)))
}

/// A project number that a spreadsheet wrote as `153,872,609,418` or `153872609418.0`.
pub(super) fn ungrouped(entry: &str) -> Option<String> {
    let whole = [".0", ".00"]
        .iter()
        .find_map(|zeros| entry.strip_suffix(zeros));
    let groups: Vec<_> = whole
        .unwrap_or(entry)
        .split([',', '.', ' ', '\''])
        .collect();
    let (first, rest) = groups.split_first()?;
    let is_grouped = (3..=4).contains(&rest.len())
        && first.len() <= 3
        && rest.iter().all(|group| group.len() == 3);
    let is_number = is_grouped || (whole.is_some() && rest.is_empty());
    (is_number && groups.iter().all(|group| pasted::is_digits(group))).then(|| groups.concat())
}

fn is_scientific(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
        && name.contains('e')
        && name.parse::<f64>().is_ok()
}
