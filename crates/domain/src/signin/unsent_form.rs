use super::ReturnPath;
use crate::{links, query::Query};

/// The fields that people fill in. Each page fills its form from parameters of the same names.
const TYPED_FIELDS: [&str; 7] = [
    "reason",
    "until",
    "note",
    "contact",
    "names",
    "days",
    "add_project",
];

/// Typed on a catalog page. In other forms it is hidden, and their pages take it for a filter.
const PROJECT_FIELD: &str = "project";

/// What a page was told about an earlier try.
const OUTDATED: [&str; 2] = ["not_saved", "not_applied"];

/// The address that shows the form on `page` again, filled in as it was `sent`.
///
/// Opening it changes nothing. `None` if the form has nothing to fill in.
pub fn refilled_form(page: &ReturnPath, sent: &Query) -> Option<String> {
    let (path, query) = page.as_str().split_once('?').unwrap_or((page.as_str(), ""));
    let project = path.starts_with(links::CATALOG).then_some(PROJECT_FIELD);
    let typed: Vec<_> = (TYPED_FIELDS.into_iter().chain(project))
        .filter_map(|name| Some((name, sent.lines(name)?)))
        .collect();
    if typed.is_empty() {
        return None;
    }
    let query = OUTDATED
        .iter()
        .fold(Query::parse(query), |query, name| query.without(name));
    let query = typed
        .into_iter()
        .fold(query, |query, (name, value)| query.with(name, value));
    Some(query.on(path))
}
