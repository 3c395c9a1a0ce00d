//! What someone typed or pasted into the search box.

mod part;
mod path;

use std::collections::BTreeSet;

pub use part::Part;
pub use path::ResourcePath;

use crate::{
    names::{InstanceRef, ProjectRef, ResourceName},
    pasted,
    problem::Problem,
    reservation::Reservation,
    text,
};

const MAX_SEARCH_LENGTH: usize = 2_000;

/// Each thing that is looked for may cost calls to Google.
const MAX_TERMS: usize = 8;

/// Amid other text, a shorter run of hexadecimal digits is more likely part of something else.
const MIN_EMBEDDED_HASH_LENGTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// A path or link, which names a page or some of the levels of a reservation.
    Path(ResourcePath),
    /// A name, ID, number or hash, or part of one, in lower case.
    Word(String),
    /// `PROJECT/NAME`, which is a VM or a reservation.
    InProject(ProjectRef, ResourceName),
    /// A block or sub-block as pages call it, such as `Block 0002`.
    Part(Part),
    /// All that was found in a tool's output. None of them is itself `Several`.
    Several(Vec<Search>),
}

impl Search {
    /// `None` when nothing was typed.
    pub fn parse(typed: &str) -> Result<Option<Self>, Problem> {
        if typed.len() > MAX_SEARCH_LENGTH {
            return Err(Problem::invalid(format!(
                "A search can be up to {} characters long.",
                text::number(MAX_SEARCH_LENGTH as u64)
            )));
        }
        let typed = pasted::plain(typed);
        let whole = pasted::unwrapped(typed.trim_matches(['<', '>', ',', ' ', '\n']));
        if whole.is_empty() {
            return Ok(None);
        }
        let mut terms = Vec::new();
        for term in terms_in(&typed, &whole.to_lowercase()) {
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        Ok(Some(match terms.as_slice() {
            [only] => only.clone(),
            _ => Self::Several(terms),
        }))
    }

    /// The things to look for, and a note if there were too many.
    pub fn into_terms(self) -> (Vec<Self>, Option<Problem>) {
        let mut terms = match self {
            Self::Several(terms) => terms,
            one => vec![one],
        };
        let skipped = (terms.len() > MAX_TERMS).then(|| {
            skipped(
                format!("Only the first {MAX_TERMS} names and links were searched for"),
                "Paste less text.",
            )
        });
        terms.truncate(MAX_TERMS);
        (terms, skipped)
    }

    /// The name of the VM that it could stand for, with its project if that is given.
    pub fn as_vm(&self) -> Option<(Option<ProjectRef>, ResourceName)> {
        match self {
            Self::Path(path) => Some((path.project.clone(), path.instance.clone()?)),
            Self::InProject(project, name) => Some((Some(project.clone()), name.clone())),
            Self::Word(word) if is_vm_name(word) => Some((None, word.parse().ok()?)),
            _ => None,
        }
    }
}

/// Says what a search left out to keep its calls to Google few.
pub fn skipped(what: impl Into<String>, advice: &str) -> Problem {
    Problem {
        title: what.into(),
        ..Problem::invalid(advice)
    }
}

/// The most exact kind of thing in the text: links, then hashes, then projects, then names.
fn terms_in(typed: &str, whole: &str) -> Vec<Search> {
    let (exact, broad): (Vec<_>, Vec<_>) = path::links_in(typed)
        .filter_map(read_link)
        .partition(|term| !matches!(term, Search::Path(path) if path.is_broad()));
    let words: Vec<_> = whole
        .split(|letter: char| !letter.is_alphanumeric() && letter != '-')
        .map(|word| word.trim_matches('-'))
        .filter(|word| !word.is_empty())
        .collect();
    let word = |word: &&str| Search::Word((*word).to_owned());
    let hashes = words.iter().filter(|word| {
        word.len() >= MIN_EMBEDDED_HASH_LENGTH && is_hash(word) && !pasted::is_digits(word)
    });
    let part = Part::numbered(&words).map(Search::Part);
    let found = [
        exact,
        hashes.map(word).collect(),
        broad,
        Vec::from_iter(part),
    ];
    found
        .into_iter()
        .find(|terms| !terms.is_empty())
        .unwrap_or_else(|| {
            let is_name = |word: &&&str| {
                (word.contains('-') && is_vm_name(word) && !pasted::is_zone(word))
                    || (word.len() >= 10 && pasted::is_digits(word))
            };
            let is_one_name = whole.parse::<ProjectRef>().is_ok();
            let names = words.iter().filter(|word| !is_one_name && is_name(word));
            [word(&whole)].into_iter().chain(names.map(word)).collect()
        })
}

fn read_link(link: &str) -> Option<Search> {
    if let Some(path) = ResourcePath::parse(link) {
        return Some(Search::Path(path));
    }
    let lower_case = link.to_lowercase();
    let (project, name) = lower_case.split_once('/')?;
    // A project's ID has six characters or more, which keeps “and/or” out.
    let is_project = (project.len() >= 6 && project != "regions") || pasted::is_digits(project);
    is_project.then_some(Search::InProject(project.parse().ok()?, name.parse().ok()?))
}

/// Whether `word` could be a VM's name, or its numeric ID.
fn is_vm_name(word: &str) -> bool {
    let is_name = word.len() <= 63
        && word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.parse::<ResourceName>().is_ok();
    is_numeric_id(word) || (is_name && !is_hash(word))
}

fn is_numeric_id(word: &str) -> bool {
    (15..=20).contains(&word.len()) && pasted::is_digits(word)
}

/// Whether `word`, in lower case, is the ID or owner of `reservation`, or part of its name.
pub fn word_finds(word: &str, reservation: &Reservation) -> bool {
    reservation.reference.name.as_str().contains(word)
        || reservation.id.as_deref() == Some(word)
        || reservation.reference.project.to_string() == word
}

/// Whether `word` could be a topology hash, or enough of its start to tell it from others.
fn is_hash(word: &str) -> bool {
    word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Where a VM called `name` could be. Without a `project`, any that may use a reservation.
pub fn places_for_vm(
    project: Option<&ProjectRef>,
    name: &ResourceName,
    reservations: &[Reservation],
) -> BTreeSet<InstanceRef> {
    let mut places = BTreeSet::new();
    for reservation in reservations {
        let owner = &reservation.reference.project;
        let users = reservation.sharing.consumers.iter().chain([owner]);
        places.extend(users.map(|user| InstanceRef {
            project: project.unwrap_or(user).clone(),
            zone: reservation.reference.zone.clone(),
            name: name.clone(),
        }));
    }
    places
}
