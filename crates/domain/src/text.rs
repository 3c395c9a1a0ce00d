//! Numbers, lists and times as Berth writes them.

use std::fmt::Display;

use jiff::Timestamp;

/// `1152` as `1,152`.
pub fn number(value: u64) -> String {
    let mut digits = value.to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

/// `1 chip`, `2 chips`.
pub fn count(value: u64, noun: &str) -> String {
    [
        number(value).as_str(),
        " ",
        noun,
        if value == 1 { "" } else { "s" },
    ]
    .concat()
}

/// [`count`] for the length of a collection.
pub fn count_of(length: usize, noun: &str) -> String {
    count(length as u64, noun)
}

/// `3 of 16 VMs`.
pub fn part_of(part: u64, whole: u64, noun: &str) -> String {
    [number(part).as_str(), " of ", &count(whole, noun)].concat()
}

/// The form of a word that agrees with a subject of `length` things.
pub fn agree<'a>(length: usize, one: &'a str, several: &'a str) -> &'a str {
    if length == 1 { one } else { several }
}

/// `a, b and c`.
pub fn and_list(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "and")
}

/// `a, b or c`.
pub fn or_list(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "or")
}

/// [`and_list`], cut short so that it still reads as a sentence: `a, b, c and 9 more`.
pub fn short_list(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 3;
    let items: Vec<_> = items.into_iter().collect();
    if items.len() <= SHOWN + 1 {
        return and_list(items);
    }
    let shown = joined(&items[..SHOWN], ", ");
    format!("{shown} and {} more", items.len() - SHOWN)
}

/// `a,b,c`, as flags and query parameters take a list.
pub fn comma_separated(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, ",")
}

/// `items` with `separator` between them.
pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} {conjunction} {last}", items.join(", "))
    }
}

/// One of Google's constants in plain words: `ALL_CAPACITY` as `All capacity`.
pub fn plain_words(constant: &str) -> String {
    capitalized(&constant.replace('_', " ").to_lowercase())
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn excerpt(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `6 Nov 2026`, in UTC.
pub fn date(time: Timestamp) -> String {
    time.strftime("%-d %b %Y").to_string()
}

/// The [`date`] on which something ends, or words that say it has none.
pub fn end_date(end: Option<Timestamp>) -> String {
    end.map_or_else(|| "No end date".to_owned(), date)
}

/// `6 Nov 2026, 08:00 UTC`.
pub fn date_time(time: Timestamp) -> String {
    time.strftime("%-d %b %Y, %H:%M UTC").to_string()
}

/// `in 12 days`, `5 minutes ago` or `just now`.
pub fn relative(time: Timestamp, now: Timestamp) -> String {
    const MINUTE: u64 = 60;
    const HOUR: u64 = 60 * MINUTE;
    const DAY: u64 = 24 * HOUR;

    let seconds = time.as_second().abs_diff(now.as_second());
    let rounded = |unit: u64, noun| count((seconds + unit / 2) / unit, noun);
    let distance = match seconds {
        0..5 => return "just now".to_owned(),
        5..90 => count(seconds, "second"),
        _ if seconds < 90 * MINUTE => rounded(MINUTE, "minute"),
        _ if seconds < 2 * DAY => rounded(HOUR, "hour"),
        _ => rounded(DAY, "day"),
    };
    if time > now {
        format!("in {distance}")
    } else {
        format!("{distance} ago")
    }
}
