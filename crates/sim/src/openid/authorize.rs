//! The authorization endpoint, to which a client sends the browser.

use std::sync::Arc;

use axum::{
    extract,
    http::{StatusCode, header::LOCATION, request::Parts},
    response::{IntoResponse, Response},
};
use jiff::SignedDuration;
use url::{Host, Url};

use super::{CLIENT_ID, chooser};
use crate::{
    Settings,
    clock::shifted,
    state::{Shared, State},
    tokens::{Code, EMAIL_SCOPE, Grant, SCOPE_PREFIX},
    wire::{Reply, Request, oauth_error},
};

const CODE_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
/// A SHA-256 digest in unpadded base64url.
const CHALLENGE_LENGTH: usize = 43;

/// A request that has been found in order.
struct Authorization<'a> {
    request: &'a Request,
    redirect_uri: &'a str,
    callback: Url,
    challenge: &'a str,
    scope: &'a str,
}

/// Shows the account chooser or, when `login_hint` names an account, signs it in at once.
pub async fn authorize(
    extract::State(shared): extract::State<Arc<Shared>>,
    parts: Parts,
) -> Response {
    let request = Request::new(parts, &[]);
    let authorization = match Authorization::check(&request) {
        Ok(authorization) => authorization,
        // Like Google, show a faulty request's error rather than trust its redirect.
        Err(refusal) => return refusal.into_response(),
    };
    let mut state = shared.lock();
    let hint = request
        .parameter("login_hint")
        .filter(|email| state.world.account(email).is_some());
    let outcome = match hint {
        _ if state.settings.cancel_sign_in => ("error", "access_denied".into()),
        Some(email) => ("code", authorization.consent(&mut state, email)),
        None => return chooser::page(&state.world, &request),
    };
    authorization.call_back(outcome, &state.settings)
}

impl<'a> Authorization<'a> {
    fn check(request: &'a Request) -> Result<Self, Reply> {
        let invalid = |description| oauth_error(400, "invalid_request", description);
        if request.parameter("client_id") != Some(CLIENT_ID) {
            return Err(oauth_error(
                401,
                "invalid_client",
                "The OAuth client was not found.",
            ));
        }
        let redirect_uri = request.parameter("redirect_uri").unwrap_or_default();
        let callback = Url::parse(redirect_uri)
            .ok()
            .filter(is_acceptable_callback)
            .ok_or_else(|| {
                oauth_error(
                    400,
                    "redirect_uri_mismatch",
                    "Use HTTPS, or HTTP on loopback.",
                )
            })?;
        if request.parameter("response_type") != Some("code") {
            return Err(invalid("response_type must be code."));
        }
        let challenge = request
            .parameter("code_challenge")
            .filter(|challenge| challenge.len() == CHALLENGE_LENGTH)
            .filter(|_| request.parameter("code_challenge_method") == Some("S256"))
            .ok_or_else(|| invalid("An S256 code_challenge is required."))?;
        let scope = request
            .parameter("scope")
            .ok_or_else(|| invalid("scope is required."))?;
        let is_known = |scope: &str| {
            matches!(scope, "openid" | "email" | "profile") || scope.starts_with(SCOPE_PREFIX)
        };
        if !scope.split(' ').all(is_known) {
            return Err(oauth_error(
                400,
                "invalid_scope",
                "Some requested scopes were invalid.",
            ));
        }
        Ok(Self {
            request,
            redirect_uri,
            callback,
            challenge,
            scope,
        })
    }

    /// Records the account's consent, and returns the code for it.
    fn consent(&self, state: &mut State, email: &str) -> String {
        let withheld = &state.settings.withheld_scopes;
        let scopes = (self.scope.split(' '))
            .filter(|scope| {
                let short = scope.strip_prefix(SCOPE_PREFIX).unwrap_or(scope);
                !withheld.iter().any(|name| name == scope || name == short)
            })
            .map(|scope| if scope == "email" { EMAIL_SCOPE } else { scope }.into())
            .collect();
        // A returning account gets a refresh token only if it is asked for consent again.
        let prompts = self.request.parameter("prompt").unwrap_or_default();
        let consents = prompts.split(' ').any(|prompt| prompt == "consent")
            || !state.tokens.has_consented(email);
        let now = state.now();
        let code = Code {
            grant: Grant {
                email: email.into(),
                scopes,
                client: CLIENT_ID.into(),
            },
            redirect_uri: self.redirect_uri.into(),
            challenge: self.challenge.into(),
            nonce: self.request.parameter("nonce").map(Into::into),
            earns_refresh_token: consents
                && self.request.parameter("access_type") == Some("offline"),
            expires: shifted(now, CODE_LIFETIME),
        };
        state.tokens.issue_code(code, now)
    }

    fn call_back(mut self, (name, value): (&str, String), settings: &Settings) -> Response {
        let parameters = [
            ("state", self.request.parameter("state")),
            (name, Some(value.as_str())),
            ("iss", settings.callback_issuer.as_deref()),
        ];
        let given = parameters
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)));
        self.callback.query_pairs_mut().extend_pairs(given);
        (StatusCode::FOUND, [(LOCATION, self.callback.as_str())]).into_response()
    }
}

fn is_acceptable_callback(url: &Url) -> bool {
    let loopback = url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    });
    url.fragment().is_none() && (url.scheme() == "https" || url.scheme() == "http" && loopback)
}
