//! What a portal is made from, whichever command or test makes it.

use std::{fmt::Display, num::NonZeroU32, sync::Arc};

use domain::{
    names::ProjectRef,
    signin::{BearerPolicy, Person},
};
use gcp::{
    Endpoint, Google,
    credentials::{ClientSecret, IssuerUrl, TokenSource},
};
use portal::{Clock, Options, store::DatabaseUrl};

use crate::SecretKey;

pub struct Config {
    /// The address in people's browsers. Nothing in a request can override it.
    pub public_url: Endpoint,
    pub database_url: DatabaseUrl,
    pub owner_projects: Vec<ProjectRef>,
    pub google: Google,
    /// For each person, on each replica.
    pub requests_per_minute: NonZeroU32,
    pub identity: Identity,
    pub clock: Clock,
    pub options: Options,
    /// Shows the banner, and nothing else.
    pub is_demo: bool,
}

/// Whose token a request uses.
pub enum Identity {
    /// That of whoever signed in.
    SignIn(Box<SignInConfig>),
    /// Always one person's, so only this machine may connect.
    Local {
        person: Person,
        tokens: Arc<dyn TokenSource>,
    },
}

pub struct SignInConfig {
    pub issuer: IssuerUrl,
    pub client_id: String,
    pub client_secret: ClientSecret,
    pub scopes: Vec<String>,
    /// Empty admits any account.
    pub allowed_domains: Vec<String>,
    /// `None` accepts no script's token.
    pub bearer: Option<BearerPolicy>,
    pub secret_key: SecretKey,
    /// Earlier keys, which decrypt but no longer encrypt.
    pub retired_keys: Vec<SecretKey>,
}

/// Why Berth will not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("--{flag}: {cause}")]
    Flag { flag: &'static str, cause: String },
    #[error("cannot set up HTTPS: {0}")]
    Https(String),
    #[error("a check failed")]
    DoctorFailed,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl StartError {
    pub(crate) fn flag(flag: &'static str, cause: impl Display) -> Self {
        Self::Flag {
            flag,
            cause: cause.to_string(),
        }
    }
}
