//! Text as people paste it: from a terminal, a spreadsheet, a JSON or YAML file, or a chat.
//!
//! This finds the shape of the text. What its words mean is left to each field.

mod document;
mod table;

use std::{collections::HashSet, hash::Hash};

pub(crate) use table::Separator;
use table::is_rule;

/// What a field calls its columns, as [`heading_key`] spells them.
pub(crate) struct Headings {
    /// Those that say which thing a row is.
    pub keys: &'static [&'static str],
    /// Others that are often beside them.
    pub others: &'static [&'static str],
    /// The column to ask for when none of the keys is there.
    pub wanted: &'static str,
}

impl Headings {
    pub fn is_key(&self, typed: &str) -> bool {
        self.keys.contains(&heading_key(typed).as_str())
    }

    fn knows(&self, typed: &str) -> bool {
        self.is_key(typed) || self.others.contains(&heading_key(typed).as_str())
    }
}

#[derive(Default)]
pub(crate) struct Pasted {
    /// The heading that was passed over, as it was typed.
    pub heading: Option<String>,
    /// Text under no heading, or under the heading of a single column.
    pub lines: Vec<Line>,
    pub records: Vec<Record>,
}

#[derive(Clone)]
pub(crate) struct Line {
    /// Such as `Line 3`, for messages.
    pub place: String,
    pub text: String,
}

/// A row under headings, or an object.
pub(crate) struct Record {
    pub place: String,
    /// Values by their [`heading_key`].
    fields: Vec<(String, String)>,
}

impl Record {
    /// The value under the first of `headings` that has one.
    pub fn get(&self, headings: &[&str]) -> Option<&str> {
        headings.iter().find_map(|heading| {
            let mut fields = self.fields.iter();
            let (_, value) = fields.find(|(key, value)| key == heading && !value.is_empty())?;
            Some(value.as_str())
        })
    }
}

/// The error is a sentence that names the place and the fix.
pub(crate) fn read(typed: &str, headings: &Headings) -> Result<Pasted, String> {
    let text = without_framing(&plain(typed));
    let document = document::read(&text, headings);
    if let Some(Ok(pasted)) = document {
        return Ok(pasted);
    }
    let table = table::read(&text, headings)?;
    match document {
        // A title such as “Exported: today” above a table is no document.
        Some(Err(mistake)) if table.records.is_empty() && !is_labelled_list(&text) => Err(mistake),
        _ => Ok(table),
    }
}

/// What `entries` name, in order and without repeats, and the mistakes among them.
pub(crate) fn sift<T: Clone + Eq + Hash>(entries: Vec<Result<T, String>>) -> (Vec<T>, Vec<String>) {
    let (mut named, mut mistakes, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for entry in entries {
        match entry {
            Ok(name) if seen.insert(name.clone()) => named.push(name),
            Ok(_repeat) => {}
            Err(mistake) => mistakes.push(mistake),
        }
    }
    (named, mistakes)
}

/// Such as `Projects:` followed by names, one on each line.
fn is_labelled_list(text: &str) -> bool {
    let mut lines = text
        .lines()
        .filter(|line| !is_comment(line) && !line.trim().is_empty());
    !text.contains('{')
        && lines.clone().filter(|line| document::has_key(line)).count() == 1
        && lines.nth(1).is_some()
}

/// With one kind of line end and space, and without characters that cannot be seen.
pub(crate) fn plain(typed: &str) -> String {
    let plain = |letter: char| match letter {
        '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\n' | '\t' => Some(letter),
        '│' => Some('|'),
        '\u{feff}' | '\u{200b}' => Some(' '),
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{ad}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    };
    let text = typed.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.chars().filter_map(plain).collect()
}

/// Blanks code fences, shell prompts and `//` comments. The other lines keep their numbers.
fn without_framing(text: &str) -> String {
    let has_closing_fence = text
        .lines()
        .any(|line| matches!(line.trim(), "```" | "~~~"));
    let is_framing = |line: &str| {
        let fence = line.strip_prefix("```").or(line.strip_prefix("~~~"));
        let is_language = |word: &str| is_letters(word) && (has_closing_fence || word.len() < 6);
        fence.is_some_and(|rest| rest.is_empty() || is_language(rest.trim()))
            || ["$ ", "// ", "gcloud "]
                .iter()
                .any(|start| line.starts_with(start))
            || line.contains("$ gcloud ")
            || line.contains("% gcloud ")
    };
    let lines = text
        .lines()
        .map(|line| if is_framing(line.trim()) { "" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// A line of a list, without its bullet or number, and without its comment.
pub(crate) fn item(line: &str) -> &str {
    let comment = (line.match_indices('#').map(|(at, _)| at))
        .find(|at| *at == 0 || line[..*at].ends_with([' ', '\t']));
    let mut item = line[..comment.unwrap_or(line.len())].trim_matches(' ');
    while let Some((first, rest)) = item.split_once([' ', '\t'])
        && (is_bullet(first) || is_ordinal(first))
    {
        item = rest.trim_start();
    }
    // Such as `1.team-a`.
    let after_number = (item.find(['.', ')']).map(|at| item.split_at(at + 1)))
        .filter(|(number, rest)| is_ordinal(number) && rest.starts_with(char::is_alphabetic));
    after_number.map_or(item, |(_, rest)| rest)
}

fn is_bullet(word: &str) -> bool {
    matches!(
        word,
        "-" | "*" | "•" | "◦" | "▪" | "●" | "·" | "–" | "—" | ">"
    )
}

/// Such as `2.`, `2)` or `(2)`.
fn is_ordinal(word: &str) -> bool {
    let number = word.trim_start_matches('(').strip_suffix(['.', ')']);
    number.is_some_and(|number| is_digits(number) && number.len() <= 3)
}

/// The entries of a list that has no columns, without quotes, bullets or numbering.
pub fn words(text: &str) -> Vec<&str> {
    let is_separator = |letter: char| letter.is_whitespace() || matches!(letter, ',' | ';' | '|');
    let mut words: Vec<_> = text
        .lines()
        .flat_map(|line| item(line).split(is_separator))
        .collect();
    // Numbers and rules are left in a list whose lines were run together.
    words.retain(|word| {
        if word.len() < 3 {
            !is_ordinal(word)
        } else {
            !is_rule(word)
        }
    });
    // A list in a sentence ends with a full stop.
    let words = words
        .into_iter()
        .map(|word| unwrapped(word.trim_end_matches('.')));
    words
        .filter(|word| !matches!(*word, "" | "-" | "•"))
        .collect()
}

pub(crate) fn unwrapped(entry: &str) -> &str {
    entry.trim_matches(|letter: char| letter.is_whitespace() || "\"'`“”‘’„«»[]*".contains(letter))
}

/// One name as it is meant, whatever its case, its quotes, or a `projects/` before it.
pub fn name(typed: &str) -> String {
    let typed = plain(typed).to_lowercase();
    let name = unwrapped(typed.trim().trim_end_matches([',', ';', '.', '/']));
    let collections = ["projects/", "zones/", "regions/"];
    let bare = collections
        .iter()
        .find_map(|collection| name.strip_prefix(collection));
    bare.unwrap_or(name).to_owned()
}

/// `Project ID`, `PROJECT_ID` and `projectId` are all `projectid`.
fn heading_key(typed: &str) -> String {
    let letters = unwrapped(typed).chars();
    let letters = letters.filter(|letter| !matches!(letter, ' ' | '_' | '-' | ':' | '.'));
    letters.flat_map(char::to_lowercase).collect()
}

pub(crate) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `word` is letters alone, as a word of prose is and few IDs are.
pub(crate) fn is_letters(word: &str) -> bool {
    !word.is_empty() && word.chars().all(char::is_alphabetic)
}

/// Such as `us-central1-c`, or the AI zone `us-central1-ai1a`.
pub(crate) fn is_zone(word: &str) -> bool {
    const AREAS: [&str; 8] = [
        "us",
        "europe",
        "asia",
        "australia",
        "northamerica",
        "southamerica",
        "me",
        "africa",
    ];
    matches!(
        word.split('-').collect::<Vec<_>>()[..],
        [area, region, zone] if AREAS.contains(&area)
            && region.ends_with(|last: char| last.is_ascii_digit())
            && (zone.len() == 1 || zone.starts_with("ai"))
    )
}

/// Whether `word` is written as an ID is and no heading or title is: `team-a`, `lab2024`, `222`.
pub(crate) fn looks_like_an_id(word: &str) -> bool {
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let word = word.rsplit(['/', ':']).next().unwrap_or(word);
    word.len() >= 6
        && word.bytes().all(is_plain)
        && !is_letters(word)
        && (word.starts_with(char::is_alphabetic) || is_digits(word))
}
