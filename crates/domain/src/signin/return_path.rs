use url::{Position, Url};

use crate::{diagnose, links, query::Query};

/// Where to go after signing in. It is always on Berth's own origin, and fit for a header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReturnPath(String);

impl ReturnPath {
    /// Keeps `typed` if it is a plain local path, and otherwise gives the home page.
    pub fn new(typed: &str) -> Self {
        Self(local_path(typed).unwrap_or_else(|| links::HOME.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn local_path(typed: &str) -> Option<String> {
    let path = typed.split(['?', '#']).next()?;
    // Browsers drop tabs and newlines and read `\` as `/`, which turns a path into a host.
    if !path.starts_with('/')
        || path.contains("//")
        || path.contains('\\')
        || typed.contains(char::is_control)
    {
        return None;
    }
    let resolved = Url::parse("https://berth.invalid").ok()?.join(typed).ok()?;
    let would_loop = resolved.path().starts_with("/auth/");
    // A return path is stored, and pasted text must not be.
    match diagnose::without_pasted_text(
        resolved.path(),
        &Query::parse(resolved.query().unwrap_or_default()),
    ) {
        Some(address) => address.ok(),
        None => (!would_loop).then(|| resolved[Position::BeforePath..].to_owned()),
    }
}
