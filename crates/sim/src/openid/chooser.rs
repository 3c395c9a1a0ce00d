//! The page that stands in for Google's account chooser.

use axum::{
    http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY},
    response::{Html, IntoResponse, Response},
};

use crate::{Account, Role, World, wire::Request};

const TEMPLATE: &str = include_str!("chooser.html");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn page(world: &World, request: &Request) -> Response {
    let choices: String = (world.accounts.iter())
        .filter_map(|account| Some(choice(account, account.role.as_ref()?, request)))
        .collect();
    let headers = [
        (CACHE_CONTROL, "no-store"),
        (CONTENT_SECURITY_POLICY, POLICY),
    ];
    (
        headers,
        Html(TEMPLATE.replace("<!-- choices -->", &choices)),
    )
        .into_response()
}

/// A link that repeats the request, with this account as its `login_hint`.
fn choice(account: &Account, role: &Role, request: &Request) -> String {
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(
            request
                .query
                .iter()
                .filter(|(name, _)| name != "login_hint"),
        )
        .append_pair("login_hint", &account.email)
        .finish();
    let [query, name, summary, email] =
        [&query, &role.name, &role.summary, &account.email].map(|text| escaped(text));
    format!(
        r#"<li><a href="?{query}"><strong>{name}</strong> <small>Demo role</small>
<span>{summary}</span> <code>{email}</code></a></li>"#
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
}
