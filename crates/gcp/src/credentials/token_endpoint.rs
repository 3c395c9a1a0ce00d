//! Trades codes and refresh tokens for access tokens, through oauth2.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use domain::{
    problem::{Problem, ProblemCode, ProblemKind},
    signin::Claims,
    text,
};
use futures::future::BoxFuture;
use oauth2::{
    AccessToken, AsyncHttpClient, ClientId, ClientSecret, EndpointNotSet, EndpointSet,
    ExtraTokenFields, HttpRequest, HttpResponse, RefreshToken, RequestTokenError,
    StandardRevocableToken, StandardTokenResponse, TokenResponse, TokenUrl,
    basic::{
        BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse,
        BasicTokenType,
    },
};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    Google,
    transport::{CallError, Cause, Measurement, body_within},
};

const MAX_REPLY_BYTES: usize = 64 << 10;

/// Google's tokens last an hour. The cap keeps an absurd `expires_in` out of date arithmetic.
const USUAL_LIFETIME: Duration = Duration::from_secs(3_600);
const LONGEST_LIFETIME: Duration = Duration::from_secs(24 * 3_600);

#[derive(Debug)]
pub struct Tokens {
    pub access: AccessToken,
    pub refresh: Option<RefreshToken>,
    pub lifetime: Duration,
    /// `None` means that every scope asked for was granted.
    pub scopes: Option<Vec<String>>,
    /// From the ID token. Its signature is not checked, because it came straight from the issuer.
    pub claims: Option<Claims>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenError {
    /// The code or refresh token is dead. Only a new sign-in helps.
    InvalidGrant,
    /// The issuer refuses Berth itself, which is for the operator to fix. It holds the issuer's words.
    Misconfigured(String),
    /// The issuer said no for another reason, in these words. The grant may still be good.
    Refused(String),
    Unavailable,
}

impl From<TokenError> for Problem {
    fn from(error: TokenError) -> Self {
        match error {
            TokenError::InvalidGrant => Self::new(
                ProblemKind::SignedOut,
                "Google has ended your sign-in",
                "Sign in again to continue.",
            ),
            TokenError::Misconfigured(words) => Self::new(
                ProblemKind::Unavailable,
                "Google does not accept this portal's OAuth client",
                "The client is misconfigured, disabled or deleted. Ask your Berth administrator to check it in Google's \
                 console, and to check --oauth-client-id and --oauth-client-secret.",
            )
            .with_code(ProblemCode::ClientMisconfigured)
            .with_detail(words),
            TokenError::Refused(words) => Self::new(
                ProblemKind::Upstream,
                "Google's sign-in service gave no token",
                "Try again in a moment. If it continues, send this message to your Berth administrator.",
            )
            .with_code(ProblemCode::UpstreamRejected)
            .with_detail(words),
            TokenError::Unavailable => Self::new(
                ProblemKind::Upstream,
                "Google's sign-in service did not answer",
                "Try again in a moment.",
            ),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct IdToken {
    id_token: Option<String>,
}

impl std::fmt::Debug for IdToken {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("IdToken([redacted])")
    }
}

impl ExtraTokenFields for IdToken {}

type Reply = StandardTokenResponse<IdToken, BasicTokenType>;

pub(super) type OAuth = oauth2::Client<
    BasicErrorResponse,
    Reply,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointSet,
>;

pub(super) struct TokenEndpoint {
    pub oauth: OAuth,
    http: reqwest::Client,
    timeout: Duration,
}

impl TokenEndpoint {
    pub fn new(google: &Google, url: Url, client_id: &str, secret: &ClientSecret) -> Self {
        Self {
            http: google.http().for_url(&url).clone(),
            timeout: google.limits().attempt_timeout,
            oauth: oauth2::Client::new(ClientId::new(client_id.to_owned()))
                .set_client_secret(secret.clone())
                .set_token_uri(TokenUrl::from_url(url)),
        }
    }

    pub async fn refresh(&self, token: &RefreshToken) -> Result<Tokens, TokenError> {
        tokens_from(
            self.oauth
                .exchange_refresh_token(token)
                .request_async(self)
                .await,
        )
    }

    async fn post(&self, request: HttpRequest) -> Option<HttpResponse> {
        let mut request = reqwest::Request::try_from(request).ok()?;
        *request.timeout_mut() = Some(self.timeout);
        let response = self.http.execute(request).await.ok()?;
        let mut reply = HttpResponse::default();
        *reply.status_mut() = response.status();
        *reply.headers_mut() = response.headers().clone();
        *reply.body_mut() = body_within(response, MAX_REPLY_BYTES).await.ok()?;
        // A 5xx says nothing of the grant, whatever its body claims.
        Some(reply).filter(|reply| !reply.status().is_server_error())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the token endpoint gave no usable answer")]
pub(super) struct NoAnswer;

impl<'c> AsyncHttpClient<'c> for TokenEndpoint {
    type Error = NoAnswer;
    type Future = BoxFuture<'c, Result<HttpResponse, NoAnswer>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async {
            let measurement = Measurement::start("sign_in", request.method());
            let reply = self.post(request).await;
            let failure = match reply.as_ref().map(|reply| reply.status().as_u16()) {
                Some(200) => None,
                Some(status) => Some(CallError::classify(status, [], "")),
                None => Some(Cause::ServerError.into()),
            };
            measurement.end(failure.as_ref());
            reply.ok_or(NoAnswer)
        })
    }
}

/// Drops oauth2's error, which can hold the raw reply, tokens and all.
pub(super) fn tokens_from(
    outcome: Result<Reply, RequestTokenError<NoAnswer, BasicErrorResponse>>,
) -> Result<Tokens, TokenError> {
    let reply = outcome.map_err(|error| match error {
        RequestTokenError::ServerResponse(refusal) => classify(&refusal),
        _ => TokenError::Unavailable,
    })?;
    Ok(Tokens {
        access: reply.access_token().clone(),
        refresh: reply.refresh_token().cloned(),
        lifetime: reply
            .expires_in()
            .unwrap_or(USUAL_LIFETIME)
            .min(LONGEST_LIFETIME),
        scopes: reply
            .scopes()
            .map(|scopes| scopes.iter().map(|scope| scope.to_string()).collect()),
        claims: reply.extra_fields().id_token.as_deref().and_then(claims_of),
    })
}

fn classify(refusal: &BasicErrorResponse) -> TokenError {
    let words = text::excerpt(&refusal.to_string(), 300);
    match refusal.error().as_ref() {
        "invalid_grant" | "admin_policy_enforced" => TokenError::InvalidGrant,
        "invalid_client"
        | "unauthorized_client"
        | "deleted_client"
        | "disabled_client"
        | "invalid_scope"
        | "redirect_uri_mismatch"
        | "unsupported_grant_type" => TokenError::Misconfigured(words),
        _ => TokenError::Refused(words),
    }
}

fn claims_of(id_token: &str) -> Option<Claims> {
    let payload = id_token.split('.').nth(1)?.trim_end_matches('=');
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(payload).ok()?).ok()
}
