//! Finds out who is asking, and turns away whoever is not signed in.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use domain::{
    links,
    problem::{Problem, Result},
    query::Query,
};
use portal::Caller;

use super::{SignIn, cookies::Purpose, grant_tokens::GrantTokens, grants::OAuthGrant};
use crate::{error_response::ErrorResponse, middleware::wants_page};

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

fn ask_to_sign_in(request: &Request) -> Response {
    let is_navigation =
        matches!(*request.method(), Method::GET | Method::HEAD) && wants_page(request);
    match request.uri().path_and_query() {
        Some(here) if is_navigation => Redirect::to(&links::login(here.as_str())).into_response(),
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
