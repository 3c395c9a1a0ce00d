//! The flags that turn the watcher on, and give it its identity.

use std::{path::PathBuf, sync::Arc, time::Duration};

use clap::Args;
use domain::watch::DEFAULT_PAUSE;
use gcp::{
    Google,
    credentials::{
        AttachedAccount, IssuerUrl, LocalCredentials, MetadataEndpoint, READ_ONLY_SCOPES,
        TokenSource,
    },
};
use portal::Watcher;

use crate::StartError;

/// A day. Less often than this would not be watching.
pub const MAX_WATCH_SECONDS: u64 = 86_400;

#[derive(Args)]
pub struct WatchFlags {
    /// Turn the watcher on, with this service-account key or gcloud credentials file
    #[arg(long, env = "BERTH_WATCH_CREDENTIALS", value_name = "FILE")]
    watch_credentials: Option<PathBuf>,

    /// Turn the watcher on, as the service account that is attached to this VM or Cloud Run service
    #[arg(long, env = "BERTH_WATCH_ATTACHED", value_parser = clap::builder::BoolishValueParser::new())]
    watch_attached: bool,

    /// The origin of the metadata server [default: Google's, or else that of --compute-endpoint]
    #[arg(long, env = "BERTH_METADATA_ENDPOINT", value_name = "ORIGIN")]
    metadata_endpoint: Option<MetadataEndpoint>,

    /// Seconds between the watcher's rounds
    #[arg(
        long,
        env = "BERTH_WATCH_SECONDS",
        value_name = "SECONDS",
        default_value_t = DEFAULT_PAUSE.as_secs(),
        value_parser = clap::value_parser!(u64).range(1..=MAX_WATCH_SECONDS)
    )]
    watch_seconds: u64,
}

/// Whom the watcher reads as.
pub struct WatchIdentity {
    pub account: Option<String>,
    pub tokens: Arc<dyn TokenSource>,
}

impl From<LocalCredentials> for WatchIdentity {
    fn from(credentials: LocalCredentials) -> Self {
        Self {
            account: credentials.account().map(str::to_owned),
            tokens: Arc::new(credentials),
        }
    }
}

impl WatchIdentity {
    pub async fn attached(google: &Google, endpoint: MetadataEndpoint) -> Result<Self, StartError> {
        let attached = AttachedAccount::start(google, endpoint).await;
        let attached = attached.map_err(|problem| StartError::flag("watch-attached", problem))?;
        Ok(Self {
            account: attached.email().await,
            tokens: Arc::new(attached),
        })
    }

    pub fn watcher(self, google: &Google, seconds: u64) -> Watcher {
        Watcher {
            google: google.acting_as(self.tokens).in_background(),
            pause: Duration::from_secs(seconds),
        }
    }
}

impl WatchFlags {
    pub fn names_an_identity(&self) -> bool {
        self.watch_attached || self.watch_credentials.is_some()
    }

    /// `None` when no flag turns the watcher on.
    pub async fn identity(
        &self,
        google: &Google,
        issuer: &IssuerUrl,
    ) -> Result<Option<WatchIdentity>, StartError> {
        match (&self.watch_credentials, self.watch_attached) {
            (None, false) => Ok(None),
            (Some(_), true) => Err(StartError::flag(
                "watch-attached",
                "the watcher has one identity, so give this or --watch-credentials",
            )),
            (Some(file), false) => {
                LocalCredentials::from_file(file, google, issuer, &READ_ONLY_SCOPES)
                    .await
                    .map(|credentials| Some(credentials.into()))
                    .map_err(|error| StartError::flag("watch-credentials", error))
            }
            (None, true) => {
                let endpoint = self
                    .metadata_endpoint
                    .clone()
                    .unwrap_or_else(|| MetadataEndpoint::beside(google.compute_endpoint()));
                WatchIdentity::attached(google, endpoint).await.map(Some)
            }
        }
    }

    pub fn watcher(&self, google: &Google, identity: Option<WatchIdentity>) -> Option<Watcher> {
        let identity = identity?;
        tracing::info!(
            "The watcher reads as {} every {} s",
            identity.account.as_deref().unwrap_or("your local account"),
            self.watch_seconds
        );
        Some(identity.watcher(google, self.watch_seconds))
    }
}
