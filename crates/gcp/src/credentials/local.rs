//! One person's own credentials, for `berth local`.
//!
//! The kind is chosen here and never falls back to another, because gcp_auth's own search would
//! move on to the metadata server and so change identity without a word.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use domain::{
    names::ProjectId,
    problem::{Problem, ProblemCode, ProblemKind, Result},
};
use gcp_auth::{CustomServiceAccount, GCloudAuthorizedUser, TokenProvider};
use oauth2::{AccessToken, ClientSecret, RefreshToken};
use serde::Deserialize;
use tokio::{
    runtime::Handle,
    sync::{Mutex, oneshot},
    time::Instant,
};

use super::{DEFAULT_SCOPES, IssuerUrl, TokenError, TokenSource, token_endpoint::TokenEndpoint};
use crate::{Google, transport::require_private};

/// gcp_auth has no time-out of its own.
const PROVIDER_TIMEOUT: Duration = Duration::from_secs(30);

/// How long a token from gcp_auth is used. gcloud does not say how long its token has left.
const PROVIDER_TOKEN_LIFETIME: Duration = Duration::from_secs(10 * 60);

const RENEW_EARLY_BY: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum CredentialsError {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, std::io::Error),
    #[error("{0} is not a Google credentials file: {1}")]
    Malformed(PathBuf, String),
    #[error(
        "{0} holds credentials of type “{1}”; Berth takes authorized_user or service_account. For any other type, sign gcloud in with it and pass --use-gcloud"
    )]
    Unsupported(PathBuf, String),
    #[error("{0}")]
    Refused(Problem),
}

#[derive(Deserialize)]
struct File {
    r#type: String,
    token_uri: Option<String>,
    client_email: Option<String>,
    account: Option<String>,
    client_id: Option<String>,
    client_secret: Option<ClientSecret>,
    refresh_token: Option<RefreshToken>,
    quota_project_id: Option<String>,
}

enum Source {
    /// The key file's text, and the scopes to ask for.
    ServiceAccount(String, &'static [&'static str]),
    /// From `gcloud auth application-default login`. gcp_auth's reader of this file has a fixed
    /// path and token URL, so the refresh goes through oauth2.
    User(Box<TokenEndpoint>, RefreshToken),
    GcloudCommand,
}

struct Current {
    token: AccessToken,
    renew_at: Instant,
    email: Option<String>,
}

pub struct LocalCredentials {
    source: Source,
    account: Option<String>,
    quota_project: Option<ProjectId>,
    current: Mutex<Current>,
}

impl LocalCredentials {
    /// `issuer` is asked for the token endpoint when the file names none. Only a service account
    /// can choose its `scopes`.
    pub async fn from_file(
        path: &Path,
        google: &Google,
        issuer: &IssuerUrl,
        scopes: &'static [&'static str],
    ) -> Result<Self, CredentialsError> {
        let malformed =
            |cause: &str| CredentialsError::Malformed(path.to_owned(), cause.to_owned());
        let text = std::fs::read_to_string(path)
            .map_err(|error| CredentialsError::Unreadable(path.to_owned(), error))?;
        // serde's message may quote a value, which here could be a secret.
        let file: File =
            serde_json::from_str(&text).map_err(|_| malformed("it is not JSON with a “type”"))?;
        let token_uri = file.token_uri.as_deref().map(require_private).transpose();
        let token_uri = token_uri.map_err(|error| malformed(&format!("in token_uri, {error}")))?;

        let source = match (
            file.r#type.as_str(),
            file.client_id,
            file.client_secret,
            file.refresh_token,
        ) {
            ("service_account", ..) => {
                CustomServiceAccount::from_json(&text)
                    .map_err(|_| malformed("its key or a field is unusable"))?;
                Source::ServiceAccount(text, scopes)
            }
            ("authorized_user", Some(id), Some(secret), Some(refresh)) => {
                let url = match token_uri {
                    Some(url) => url,
                    None => {
                        let unavailable =
                            || CredentialsError::Refused(TokenError::Unavailable.into());
                        issuer.discover(google).await.ok_or_else(unavailable)?.token
                    }
                };
                Source::User(
                    Box::new(TokenEndpoint::new(google, url, &id, &secret)),
                    refresh,
                )
            }
            ("authorized_user", ..) => {
                return Err(malformed(
                    "it lacks client_id, client_secret or refresh_token",
                ));
            }
            _ => return Err(CredentialsError::Unsupported(path.to_owned(), file.r#type)),
        };
        let account = file
            .client_email
            .or(file.account)
            .filter(|account| !account.is_empty());
        Self::start(
            source,
            account,
            file.quota_project_id.and_then(|id| id.parse().ok()),
        )
        .await
    }

    /// Uses the account that the `gcloud` command is signed in to.
    pub async fn from_gcloud_command() -> Result<Self, CredentialsError> {
        Self::start(Source::GcloudCommand, None, None).await
    }

    /// The email of the account, where the credentials tell it.
    pub fn account(&self) -> Option<&str> {
        self.account.as_deref()
    }

    /// Fetches a first token, so that dead credentials show at start-up.
    async fn start(
        source: Source,
        account: Option<String>,
        quota_project: Option<ProjectId>,
    ) -> Result<Self, CredentialsError> {
        let current = source.fetch().await.map_err(CredentialsError::Refused)?;
        let account = current.email.clone().or(account);
        Ok(Self {
            source,
            account,
            quota_project,
            current: Mutex::new(current),
        })
    }
}

impl Source {
    async fn fetch(&self) -> Result<Current> {
        match self {
            Self::User(endpoint, refresh) => {
                let tokens = endpoint.refresh(refresh).await.map_err(explain_refresh)?;
                Ok(Current {
                    token: tokens.access,
                    renew_at: Instant::now() + tokens.lifetime.saturating_sub(RENEW_EARLY_BY),
                    email: tokens
                        .claims
                        .map(|claims| claims.email)
                        .filter(|email| !email.is_empty()),
                })
            }
            // A provider keeps its token even after Google rejects it, so each fetch makes a new one.
            Self::ServiceAccount(key, scopes) => {
                let advice = "Check that the service account and its key still exist, and that Google can be reached.";
                let fetched = token_of(async { CustomServiceAccount::from_json(key) }, scopes);
                let current = tokio::time::timeout(PROVIDER_TIMEOUT, fetched).await;
                current.ok().flatten().ok_or_else(|| refused(advice))
            }
            Self::GcloudCommand => {
                let advice = "Check that gcloud is installed and that “gcloud auth print-access-token” answers \
                              within 30 seconds. To sign in, run “gcloud auth login”.";
                from_gcloud().await.ok_or_else(|| refused(advice))
            }
        }
    }
}

fn explain_refresh(error: TokenError) -> Problem {
    match error {
        TokenError::InvalidGrant => {
            refused("Run “gcloud auth application-default login”, then start Berth again.")
        }
        TokenError::Misconfigured(words) => refused(
            "The OAuth client in the credentials file is misconfigured, disabled or deleted. Run \
             “gcloud auth application-default login” for a new file, or pass --use-gcloud.",
        )
        .with_code(ProblemCode::ClientMisconfigured)
        .with_detail(words),
        TokenError::Refused(_) | TokenError::Unavailable => error.into(),
    }
}

/// gcp_auth blocks while gcloud runs, which no time-out could interrupt on this thread. Nor would
/// `spawn_blocking` do, because the runtime waits for its threads before Berth can exit.
async fn from_gcloud() -> Option<Current> {
    let (runtime, (answer, answered)) = (Handle::current(), oneshot::channel());
    let run = move || {
        let current = runtime.block_on(token_of(GCloudAuthorizedUser::new(), &DEFAULT_SCOPES));
        answer.send(current).ok();
    };
    std::thread::Builder::new().spawn(run).ok()?;
    tokio::time::timeout(PROVIDER_TIMEOUT, answered)
        .await
        .ok()?
        .ok()?
}

async fn token_of(
    provider: impl Future<Output = Result<impl TokenProvider, gcp_auth::Error>>,
    scopes: &[&str],
) -> Option<Current> {
    let provider = provider.await.ok()?;
    let token = provider.token(scopes).await.ok()?;
    Some(Current {
        token: AccessToken::new(token.as_str().to_owned()),
        renew_at: Instant::now() + PROVIDER_TOKEN_LIFETIME,
        email: None,
    })
}

fn refused(advice: &str) -> Problem {
    Problem::new(
        ProblemKind::Unavailable,
        "Your credentials gave no token",
        advice,
    )
}

#[async_trait]
impl TokenSource for LocalCredentials {
    async fn token(&self, rejected: Option<&AccessToken>) -> Result<AccessToken> {
        let mut current = self.current.lock().await;
        if current.renew_at <= Instant::now() || rejected == Some(&current.token) {
            *current = self.source.fetch().await?;
        }
        Ok(current.token.clone())
    }

    fn quota_project(&self) -> Option<&ProjectId> {
        self.quota_project.as_ref()
    }
}
