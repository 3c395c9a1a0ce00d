//! Tables with a heading, whatever separates their columns.

use super::{
    Headings, Line, Pasted, Record, heading_key, is_comment, is_digits, looks_like_an_id,
    unwrapped, words,
};
use crate::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    Tab,
    /// As in Markdown, and in the boxes that gcloud draws.
    Bar,
    Semicolon,
    Comma,
    /// Two spaces or more, as in a terminal.
    Aligned,
    /// One space, which is all that a chat or a web page leaves of several.
    Space,
}

impl Separator {
    /// The surest first.
    pub const ALL: [Self; 6] = [
        Self::Tab,
        Self::Bar,
        Self::Semicolon,
        Self::Comma,
        Self::Aligned,
        Self::Space,
    ];

    /// The cells of `line`, without their quotes.
    pub fn split(self, line: &str) -> Vec<String> {
        let cells: Vec<String> = match self {
            Self::Tab => delimited(line, b'\t'),
            Self::Semicolon => delimited(line, b';'),
            Self::Comma => delimited(line, b','),
            Self::Bar => {
                let line = line.replace("\\|", "/");
                let line = line.trim();
                let line = line.strip_prefix('|').unwrap_or(line);
                line.split_terminator('|').map(str::to_owned).collect()
            }
            Self::Aligned => {
                let cells = line.split('\t').flat_map(|part| part.split("  "));
                cells
                    .filter(|cell| !cell.trim().is_empty())
                    .map(str::to_owned)
                    .collect()
            }
            Self::Space => line.split_whitespace().map(str::to_owned).collect(),
        };
        cells
            .iter()
            .map(|cell| unwrapped(cell).to_owned())
            .collect()
    }
}

fn delimited(line: &str, delimiter: u8) -> Vec<String> {
    // A quote counts only at the very start of a cell.
    let separator = char::from(delimiter);
    let line = line.replace(&format!("{separator} \""), &format!("{separator}\""));
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .from_reader(line.trim_start_matches(' ').as_bytes());
    let record = reader.records().next().and_then(Result::ok);
    record.iter().flatten().map(str::to_owned).collect()
}

/// Whether `text` holds nothing but a ruled line or empty cells.
pub(super) fn is_rule(text: &str) -> bool {
    text.chars().all(|letter| {
        letter.is_whitespace() || "-=+|:_.,;\"".contains(letter) || ('─'..='╿').contains(&letter)
    })
}

/// Text without a heading comes back as its lines.
pub(super) fn read(text: &str, headings: &Headings) -> Result<Pasted, String> {
    let mut lines: Vec<_> = (text.lines().zip(1..))
        .filter(|(text, _)| !is_rule(text))
        .map(|(text, number): (&str, usize)| Line {
            place: format!("Line {number}"),
            text: text.to_owned(),
        })
        .collect();
    let mut header = None;
    for (index, line) in lines.iter().enumerate() {
        let next = lines[index + 1..]
            .iter()
            .find(|line| !is_comment(&line.text));
        header = Header::of(line, next, headings).map(|header| (index, header));
        // Titles may come before the heading, but nothing that could be an entry.
        if header.is_some() || !is_title(&line.text) {
            break;
        }
    }
    let Some((index, header)) = header else {
        lines.retain(|line| !is_comment(&line.text));
        return Ok(Pasted {
            lines,
            ..Pasted::default()
        });
    };
    let mut rows = lines.split_off(index + 1);
    let heading = &lines[index];
    rows.retain(|row| !is_comment(&row.text) && row.text.trim() != heading.text.trim());
    header.check(heading, headings)?;

    let named: Vec<_> = header
        .cells
        .iter()
        .map(String::as_str)
        .filter(|cell| !cell.is_empty())
        .collect();
    let mut pasted = Pasted {
        heading: Some(text::excerpt(&named.join(" "), 80)),
        ..Pasted::default()
    };
    if header.cells.len() == 1 {
        pasted.lines = rows;
        return Ok(pasted);
    }
    let mut rows = header.with_whole_cells(rows);
    rows.pop_if(|last| header.is_total(last));
    for row in rows {
        pasted.records.push(header.record(row, headings)?);
    }
    Ok(pasted)
}

fn is_title(line: &str) -> bool {
    let words = words(line);
    let is_prose = |word: &&str| {
        !is_digits(word) && (word.len() < 6 || !word.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    let could_be_entry = |word: &&str| looks_like_an_id(&word.to_lowercase()) || word.contains('/');
    words.is_empty() || (words.iter().any(is_prose) && !words.iter().any(could_be_entry))
}

struct Header {
    separator: Separator,
    cells: Vec<String>,
    /// The character at which each column starts, for aligned columns.
    starts: Vec<usize>,
}

impl Header {
    fn of(line: &Line, next: Option<&Line>, headings: &Headings) -> Option<Self> {
        let text = line.text.as_str();
        let header = |separator, cells: Vec<String>| Self {
            separator,
            starts: starts_of(text, &cells),
            cells,
        };
        for separator in Separator::ALL {
            let mut cells = separator.split(text);
            if separator == Separator::Space {
                cells = joined(cells, headings);
            }
            // A first column may be headed “#”.
            let is_commented_out = is_comment(text)
                && (separator == Separator::Space
                    || cells.first().is_none_or(|first| first != "#"));
            let is_unsplit = cells.len() == 1 && cells[0].contains("  ");
            if is_commented_out || is_unsplit || !cells.iter().any(|cell| headings.knows(cell)) {
                continue;
            }
            let unknown = || {
                cells
                    .iter()
                    .filter(|cell| !cell.is_empty() && !headings.knows(cell))
            };
            let is_header = match next {
                None => cells.len() > 1 && unknown().count() == 0,
                Some(_) if unknown().count() == 0 => true,
                // Otherwise it is a label before a list, as in `projects team-a team-b`, or a title.
                Some(next) => {
                    separator != Separator::Space
                        && cells.iter().any(|cell| headings.is_key(cell))
                        && (separator.split(&next.text).len() == cells.len()
                            || !unknown().any(|cell| looks_like_an_id(cell)))
                }
            };
            if is_header {
                return Some(header(separator, cells));
            }
        }
        None
    }

    fn check(&self, line: &Line, headings: &Headings) -> Result<(), String> {
        let keys = self.cells.iter().filter(|cell| headings.is_key(cell));
        let keys: Vec<_> = keys.map(|cell| heading_key(cell)).collect();
        let (place, typed) = (&line.place, text::excerpt(line.text.trim(), 80));
        if keys.is_empty() {
            return Err(format!(
                "{place}, “{typed}”, has no column that identifies a row. Paste the {} column too.",
                headings.wanted
            ));
        }
        if (1..keys.len()).any(|index| keys[..index].contains(&keys[index])) {
            return Err(format!(
                "{place}, “{typed}”, has the same heading twice. Paste only the column that you mean."
            ));
        }
        Ok(())
    }

    /// Joins the lines of a quoted cell that has a line break in it.
    fn with_whole_cells(&self, lines: Vec<Line>) -> Vec<Line> {
        let is_open = |line: &Line| line.text.matches('"').count() % 2 == 1;
        let mut rows: Vec<Line> = Vec::new();
        for line in lines {
            match rows.last_mut() {
                Some(row) if is_open(row) && self.is_cut_short(row, &line) => {
                    row.text = format!("{} {}", row.text, line.text);
                }
                _ => rows.push(line),
            }
        }
        rows
    }

    /// A stray quote must not swallow the next row, which has cells enough of its own.
    fn is_cut_short(&self, row: &Line, next: &Line) -> bool {
        let width = |line: &Line| self.separator.split(&line.text.replace('"', "")).len();
        width(row) < self.cells.len() || width(next) < self.cells.len()
    }

    fn is_total(&self, row: &Line) -> bool {
        let cells = self.separator.split(&row.text);
        let is_label = |cell: &String| {
            matches!(
                heading_key(cell).as_str(),
                "total" | "totals" | "grandtotal"
            )
        };
        cells.iter().any(is_label)
            && !cells
                .iter()
                .any(|cell| looks_like_an_id(cell) && cell.contains('-'))
    }

    fn record(&self, row: Line, headings: &Headings) -> Result<Record, String> {
        let cells = self.cells_of(&row.text, headings).ok_or_else(|| {
            format!(
                "{}, “{}”, does not have the {} of the heading. Fix the line, or paste only the {} column.",
                row.place,
                text::excerpt(row.text.trim(), 80),
                text::count_of(self.cells.len(), "column"),
                headings.wanted
            )
        })?;
        let keys = self.cells.iter().map(|cell| heading_key(cell));
        Ok(Record {
            place: row.place,
            fields: keys.zip(cells).collect(),
        })
    }

    /// `None` when a cell might be under another's heading.
    fn cells_of(&self, row: &str, headings: &Headings) -> Option<Vec<String>> {
        let width = self.cells.len();
        let mut cells = self.separator.split(row);
        while cells.len() > width && cells.pop_if(|last| last.is_empty()).is_some() {}
        if cells.len() == width {
            return Some(cells);
        }
        let placed = match self.separator {
            _ if row.contains('\t') => None,
            Separator::Aligned => self.by_position(row).or_else(|| self.around_the_name(row)),
            Separator::Tab | Separator::Space => self.around_the_name(row),
            _ => None,
        };
        placed.or_else(|| {
            // Whatever is wrong further along cannot move the first cell.
            cells.truncate(1);
            let is_enough =
                headings.is_key(self.cells.first()?) && looks_like_an_id(cells.first()?);
            is_enough.then_some(cells)
        })
    }

    /// A table in a terminal may have empty cells, which only its layout shows.
    fn by_position(&self, row: &str) -> Option<Vec<String>> {
        let letters: Vec<_> = row.chars().collect();
        let is_space = |at: usize| letters.get(at).is_none_or(|letter| *letter == ' ');
        let cell = |(index, start): (usize, &usize)| {
            let end = self.starts.get(index + 1).unwrap_or(&usize::MAX);
            let cell: String = letters.iter().take(*end).skip(*start).collect();
            let is_in_place = (cell.trim().is_empty() || !cell.starts_with(' '))
                && (start.saturating_sub(2)..*start).all(is_space);
            is_in_place.then(|| unwrapped(&cell).to_owned())
        };
        let indent = self.starts.first()?;
        (0..*indent)
            .all(is_space)
            .then(|| self.starts.iter().enumerate().map(cell).collect())?
    }

    /// Only a display name has spaces, so the other cells are counted from both ends.
    fn around_the_name(&self, row: &str) -> Option<Vec<String>> {
        let name = self
            .cells
            .iter()
            .position(|cell| heading_key(cell).ends_with("name"))?;
        let mut words = Separator::Space.split(row);
        let extra = words.len().checked_sub(self.cells.len())?;
        words.drain(name + 1..=name + extra);
        Some(words)
    }
}

/// Joins the words of headings such as `Project ID`.
fn joined(words: Vec<String>, headings: &Headings) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for word in words {
        match cells.last_mut() {
            Some(last) if headings.knows(&format!("{last}{word}")) && !is_rule(&word) => {
                *last = format!("{last} {word}");
            }
            _ => cells.push(word),
        }
    }
    cells
}

fn starts_of(line: &str, cells: &[String]) -> Vec<usize> {
    let mut from = 0;
    let start = |cell: &String| {
        let at = from + line[from..].find(cell.as_str())?;
        from = at + cell.len();
        Some(line[..at].chars().count())
    };
    let starts: Option<Vec<_>> = cells.iter().map(start).collect();
    starts.unwrap_or_default()
}
