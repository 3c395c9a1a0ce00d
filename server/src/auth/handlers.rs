//! Going to the issuer, coming back, and signing out.

use std::sync::Arc;

use axum::{
    Router,
    extract::{RawQuery, Request, State},
    http::HeaderMap,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use domain::{
    links,
    problem::{Problem, ProblemKind, Result},
    query::Query,
    signin::{self, Expectation, ReturnPath},
    text,
};
use gcp::credentials::{Attempt, TokenError};
use uuid::Uuid;

use super::{
    Gate, SignIn,
    attempts::{self, Waiting},
    cookies::Purpose,
    grants::{self, Secrets},
};
use crate::{error_response::ErrorResponse, middleware::loopback_host};

pub fn routes(gate: Gate) -> Router {
    match gate {
        Gate::SignIn(sign_in) => Router::new()
            .route(links::LOGIN, get(login))
            .route(links::CALLBACK, get(callback))
            .route(links::LOGOUT, post(logout))
            .with_state(sign_in),
        // There is nothing to sign in to, but a link made on a team portal still works.
        Gate::Local(_) => Router::new().route(
            links::LOGIN,
            get(async |RawQuery(query)| Redirect::to(return_path(query.as_deref()).as_str())),
        ),
    }
}

fn return_path(query: Option<&str>) -> ReturnPath {
    ReturnPath::new(
        Query::parse(query.unwrap_or_default())
            .all("next")
            .next()
            .unwrap_or_default(),
    )
}

async fn login(
    State(sign_in): State<Arc<SignIn>>,
    request: Request,
) -> Result<Response, ErrorResponse> {
    let next = return_path(request.uri().query()).as_str().to_owned();
    // A cookie set for `localhost` would not come back with a callback to `127.0.0.1`.
    let public_url = &sign_in.public_url;
    if public_url.is_loopback()
        && loopback_host(&request).is_some_and(|used| used.url().host() != public_url.url().host())
    {
        return Ok(Redirect::to(&format!("{public_url}{}", links::login(&next))).into_response());
    }

    let domain_hint = match sign_in.allowed_domains.as_slice() {
        [only] => Some(only.as_str()),
        _ => None,
    };
    let (destination, attempt) = sign_in.issuer.begin(domain_hint).await?;
    // One value serves all of a browser's attempts, so that tabs can sign in side by side.
    let browser = sign_in
        .cookies
        .get(request.headers(), Purpose::Browser)
        .and_then(|value| value.parse().ok());
    let browser = browser.unwrap_or_else(Uuid::new_v4).to_string();
    sign_in
        .attempts
        .keep(&browser, &Waiting { attempt, next })
        .await?;
    let cookie = sign_in
        .cookies
        .set(Purpose::Browser, browser, attempts::LIFETIME);
    Ok((cookie, Redirect::to(destination.as_str())).into_response())
}

async fn callback(
    State(sign_in): State<Arc<SignIn>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Result<Response, ErrorResponse> {
    let query = Query::parse(&query.unwrap_or_default());
    let refusal = |problem, next: &str| ErrorResponse {
        problem,
        retry: Some(next.to_owned()),
    };
    let browser = sign_in
        .cookies
        .get(&headers, Purpose::Browser)
        .unwrap_or_default();
    let state = query.get("state").unwrap_or_default();
    let at_home = |problem| refusal(problem, links::HOME);
    let waiting = sign_in.attempts.take(&browser, state).await;
    let Some(Waiting { attempt, next }) = waiting.map_err(at_home)? else {
        // Going Back to the issuer and choosing the account again repeats a used state.
        let next = sign_in.attempts.destination_of_used(&browser, state).await;
        let next = next
            .map_err(at_home)?
            .unwrap_or_else(|| links::HOME.to_owned());
        return match sign_in.grant_of(&headers).await {
            Ok(Some(_)) => Ok(Redirect::to(&next).into_response()),
            Ok(None) => Err(refusal(stale_attempt(), &next)),
            Err(problem) => Err(refusal(problem, &next)),
        };
    };

    let signed_in = async {
        let secrets = sign_in.identify(&query, &attempt).await?;
        sign_in.end_session(&headers).await?;
        sign_in.start_session(&secrets).await
    };
    let cookie = signed_in.await.map_err(|problem| refusal(problem, &next))?;
    Ok((
        sign_in
            .cookies
            .set(Purpose::Session, cookie, grants::LIFETIME),
        Redirect::to(&next),
    )
        .into_response())
}

/// Deletes Berth's copy only. Revoking at Google would sign the person out on every device.
async fn logout(
    State(sign_in): State<Arc<SignIn>>,
    headers: HeaderMap,
) -> Result<Response, ErrorResponse> {
    sign_in.end_session(&headers).await?;
    Ok((
        sign_in.cookies.remove(Purpose::Session),
        Redirect::to(links::SIGNED_OUT),
    )
        .into_response())
}

impl SignIn {
    /// Redeems the callback's code, and checks who it is for and what they consented to.
    async fn identify(&self, callback: &Query, attempt: &Attempt) -> Result<Secrets> {
        let expected = Expectation {
            issuer: self.issuer.identifier().await?,
            client_id: &self.issuer.client().id,
            nonce: &attempt.nonce,
            allowed_domains: &self.allowed_domains,
            now: self.portal.now(),
        };
        if callback
            .get("iss")
            .is_some_and(|issuer| !expected.is_issuer(issuer))
        {
            return Err(refused(signin::ClaimsError::Issuer));
        }
        let code = match (callback.get("error"), callback.get("code")) {
            (None, Some(code)) => code,
            (Some("access_denied"), _) => {
                return Err(not_signed_in(
                    "Sign-in was cancelled",
                    "Berth has no access to your account. Sign in again when you are ready.",
                ));
            }
            (error, _) => {
                let problem = not_signed_in(
                    "Google did not sign you in",
                    "Try again. If it happens again, tell your Berth administrator.",
                );
                return Err(problem.with_detail(text::excerpt(error.unwrap_or_default(), 80)));
            }
        };

        let mut tokens = self
            .issuer
            .redeem(code, attempt)
            .await
            .map_err(|error| match error {
                TokenError::InvalidGrant => stale_attempt(),
                other => other.into(),
            })?;
        let claims = tokens.claims.take().ok_or(signin::ClaimsError::Anonymous);
        let person = claims
            .and_then(|claims| claims.admit(expected))
            .map_err(refused)?;

        let is_withheld = |scope: &&String| {
            tokens
                .scopes
                .as_ref()
                .is_some_and(|granted| !granted.contains(scope))
        };
        let withheld: Vec<_> = self
            .issuer
            .client()
            .scopes
            .iter()
            .filter(|scope| *scope != gcp::credentials::MONITORING_SCOPE)
            .filter(is_withheld)
            .collect();
        if !withheld.is_empty() {
            let advice = format!(
                "Berth calls Google as you, which requires {}. Sign in again, and select every permission.",
                text::and_list(withheld)
            );
            return Err(not_signed_in("A permission was not granted", &advice));
        }
        Ok(Secrets::new(person, tokens, self.portal.now()))
    }

    async fn start_session(&self, secrets: &Secrets) -> Result<String> {
        let grant = self.grants.create(secrets).await?;
        tracing::info!(target: "audit", person = secrets.person.email, "Someone signed in");
        self.sessions
            .start(&grant, self.portal.now() + grants::LIFETIME)
            .await
    }

    async fn end_session(&self, headers: &HeaderMap) -> Result<()> {
        let Some(cookie) = self.cookies.get(headers, Purpose::Session) else {
            return Ok(());
        };
        if let Some(grant) = self.sessions.grant_of(&cookie).await? {
            self.grants.end(&grant).await?;
            self.sessions.end(&cookie).await?;
        }
        Ok(())
    }
}

fn not_signed_in(title: &str, advice: &str) -> Problem {
    Problem::new(ProblemKind::SignedOut, title, advice)
}

fn refused(refusal: signin::ClaimsError) -> Problem {
    not_signed_in("Berth cannot accept this sign-in", &refusal.to_string())
}

fn stale_attempt() -> Problem {
    not_signed_in(
        "This sign-in is no longer valid",
        "It was used already, began in another browser, or took over 10 minutes. Berth also needs cookies. Sign in again.",
    )
}
