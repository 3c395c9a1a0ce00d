//! Keeps pasted text, which may hold secrets, out of every address.

use super::{Attempt, Parameter, reading::Text};
use crate::{
    Keyword, links,
    problem::{Problem, ProblemKind, Result},
    query::Query,
};

pub const MAX_TEXT_BYTES: usize = 16 << 10;

/// The parameter that holds pasted text.
pub const TEXT: &str = "text";

/// Marks a link that was made from text in which nothing was recognized.
pub const UNCLEAR: &str = "unclear";

/// `sent`, with what its text says in place of the text. A parameter that was sent overrides it.
pub fn understood(sent: &Query) -> Result<Query> {
    let text = sent.lines(TEXT).unwrap_or_default();
    if text.len() > MAX_TEXT_BYTES {
        return Err(Problem::new(
            ProblemKind::BodyTooLarge,
            "This text is too long",
            format!(
                "The limit is {} kB. Paste only the command and its error.",
                MAX_TEXT_BYTES >> 10
            ),
        ));
    }
    let read = Text::new(&text).parameters();
    let is_unclear = !text.trim().is_empty() && Attempt::from_query(&read).0.is_blank();
    let kept = Parameter::ALL
        .iter()
        .map(|each| each.keyword())
        .chain(["format", "refresh"]);
    let query = kept.fold(read, |query, name| query.with_some(name, sent.get(name)));
    Ok(query.with_some(UNCLEAR, is_unclear.then_some(1)))
}

/// The address that replaces one which holds a pasted error or command; `None` for any other.
pub fn without_pasted_text(path: &str, query: &Query) -> Option<Result<String>> {
    let sent = match path {
        links::DIAGNOSE if query.lines(TEXT).is_some() => query.clone(),
        links::SEARCH => {
            let typed = query
                .get("q")
                .filter(|typed| Text::new(typed).is_about_a_launch())?;
            query.with(TEXT, typed)
        }
        _ => return None,
    };
    Some(understood(&sent).map(|query| query.on(links::DIAGNOSE)))
}
