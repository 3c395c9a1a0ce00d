//! Messages for a chat webhook, in the plain text that Slack and Google Chat both accept.

use crate::{names::ReservationRef, signin::Person};

/// Such as `a@example.com asks for team-a to use pool`, with the person's `reason` below it.
///
/// `deed` is made of Berth's own words and parsed names.
pub fn message(who: &Person, deed: &str, reason: Option<&str>) -> String {
    let who = who.email.replace(['<', '>'], "");
    match reason {
        Some(reason) => format!("{who} {deed}.\nReason: “{}”", inert(reason)),
        None => format!("{who} {deed}."),
    }
}

/// Such as `pool (ml-infra, us-east5-b)`.
pub fn naming(reservation: &ReservationRef) -> String {
    let ReservationRef {
        project,
        zone,
        name,
    } = reservation;
    format!("{name} ({project}, {zone})")
}

/// `text` on one line, where it can neither mention anyone nor become a link.
///
/// The two services disagree on escapes, so what is special is replaced by a look-alike.
pub fn inert(text: &str) -> String {
    let mut inert = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, letters.peek()) {
            ('<', _) => inert.push('‹'),
            ('>', _) => inert.push('›'),
            ('@', _) => inert.push('＠'),
            ('&', Some(next)) if !next.is_whitespace() => inert.push('＆'),
            // Both services link a bare address, and even a bare domain.
            (':', Some('/')) => inert.push_str("[:]"),
            ('.', Some(next)) if next.is_alphabetic() => inert.push_str("[.]"),
            (']', Some('(')) => inert.push_str("] "),
            ('\u{2028}' | '\u{2029}', _) => inert.push(' '),
            _ if letter.is_control() => inert.push(' '),
            _ => inert.push(letter),
        }
    }
    inert
}
