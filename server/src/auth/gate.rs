//! Finds out who is asking, and turns away whoever is not signed in.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use domain::{
    links,
    problem::{Problem, ProblemKind, Result},
    query::Query,
};
use gcp::credentials::AccessToken;
use portal::Caller;

use super::{
    SignIn, bearer::token_in, cookies::Purpose, grant_tokens::GrantTokens, grants::OAuthGrant,
};
use crate::{api, error_response::ErrorResponse, middleware::wants_page};

/// The pages that need no sign-in. They are matched whole, so nothing can be appended to one.
const OPEN_PAGES: &[&str] = &[
    links::SIGNED_OUT,
    links::CHOOSE,
    links::COMPARE,
    links::PLAN,
    links::GLOSSARY,
];

#[derive(Clone)]
pub enum Gate {
    SignIn(Arc<SignIn>),
    Local(Box<Caller>),
}

/// Puts the [`Caller`] in the request, for pages, server functions and exports to find, and
/// in the response, for the screen of a refusal.
pub async fn guard(
    State(gate): State<Gate>,
    request: Request,
    next: Next,
) -> Result<Response, ErrorResponse> {
    let sign_in = match gate {
        Gate::SignIn(sign_in) => sign_in,
        Gate::Local(caller) => return Ok(admit(*caller, request, next).await),
    };
    // With tokens off, a proxy may be adding the header to a browser's requests for pages.
    if let Some(token) = token_in(request.headers())
        && (sign_in.bearers.is_some() || api::is_api(request.uri()))
    {
        let answer = admit_script(&sign_in, token, request, next).await;
        return Ok(answer.unwrap_or_else(refuse_token));
    }
    let turned_away = ask_to_sign_in(&request);
    let Some(grant) = sign_in.grant_of(request.headers()).await? else {
        let is_open = OPEN_PAGES.contains(&request.uri().path());
        return Ok(if is_open {
            next.run(request).await
        } else {
            turned_away
        });
    };

    // A database that cannot be written to is no reason to refuse a page. The failure is logged.
    sign_in.grants.note_activity(&grant).await.ok();
    let (id, person) = (grant.id.clone(), grant.secrets.person.clone());
    let tokens = GrantTokens::new(Arc::clone(&sign_in), grant);
    let caller = sign_in.portal.caller(person, Arc::new(tokens));
    let response = admit(caller, request, next).await;

    // Redirecting on every 401 would loop if Google rejected even new tokens.
    let died_meanwhile =
        response.status() == StatusCode::UNAUTHORIZED && sign_in.grants.find(&id).await?.is_none();
    Ok(if died_meanwhile {
        turned_away
    } else {
        response
    })
}

async fn admit(caller: Caller, mut request: Request, next: Next) -> Response {
    let wants_fresh = Query::parse(request.uri().query().unwrap_or_default())
        .get("refresh")
        .is_some();
    request
        .extensions_mut()
        .insert(caller.for_page(wants_fresh));
    let mut response = next.run(request).await;
    response.extensions_mut().insert(caller);
    response
}

/// The token alone decides. Any cookie is ignored.
async fn admit_script(
    sign_in: &SignIn,
    token: AccessToken,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let bearers = sign_in.bearers.as_ref().ok_or_else(tokens_are_off)?;
    if !takes_tokens(&request) {
        return Err(Problem::invalid_token(
            "This address takes no token",
            "A token works on /api/v1, and on a page with format=json or format=csv.",
        ));
    }
    let (caller, bearer) = bearers.admit(token).await?;
    request.extensions_mut().insert(bearer);
    Ok(admit(caller, request, next).await)
}

fn takes_tokens(request: &Request) -> bool {
    let (uri, is_read) = (
        request.uri(),
        matches!(*request.method(), Method::GET | Method::HEAD),
    );
    let query = Query::parse(uri.query().unwrap_or_default());
    let format = query.get("format").map(str::to_ascii_lowercase);
    let is_export = matches!(format.as_deref(), Some("json" | "csv"));
    api::is_api(uri) || (is_read && is_export && !uri.path().starts_with("/api/"))
}

fn refuse_token(problem: Problem) -> Response {
    let header = match problem.retry_after {
        Some(seconds) => Some((header::RETRY_AFTER, seconds.into())),
        None => (problem.kind == ProblemKind::SignedOut)
            .then_some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
    };
    (HeaderMap::from_iter(header), ErrorResponse::from(problem)).into_response()
}

fn tokens_are_off() -> Problem {
    let advice = "Ask your Berth administrator to start it with --allow-bearer.";
    Problem::invalid_token("This portal accepts no tokens", advice)
}

fn ask_to_sign_in(request: &Request) -> Response {
    let is_navigation =
        matches!(*request.method(), Method::GET | Method::HEAD) && wants_page(request);
    match request.uri().path_and_query() {
        Some(here) if is_navigation => Redirect::to(&links::login(here.as_str())).into_response(),
        _ if takes_tokens(request) && token_in(request.headers()).is_some() => {
            refuse_token(tokens_are_off())
        }
        _ if api::is_api(request.uri()) => refuse_token(Problem::new(
            ProblemKind::SignedOut,
            "The request has no token",
            "Send “Authorization: Bearer TOKEN”, with a token from “gcloud auth print-access-token”.",
        )),
        _ => ErrorResponse::from(Problem::signed_out()).into_response(),
    }
}

impl SignIn {
    pub(super) async fn grant_of(&self, headers: &HeaderMap) -> Result<Option<OAuthGrant>> {
        let Some(cookie) = self.cookies.get(headers, Purpose::Session) else {
            return Ok(None);
        };
        match self.sessions.grant_of(&cookie).await? {
            Some(id) => self.grants.find(&id).await,
            None => Ok(None),
        }
    }
}
