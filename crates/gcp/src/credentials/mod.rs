//! Where a person's tokens come from.

mod attached;
mod issuer;
mod local;
mod token_endpoint;
mod token_info;

use async_trait::async_trait;
pub use attached::{AttachedAccount, MetadataEndpoint};
use domain::{names::ProjectId, problem::Result};
pub use issuer::{Attempt, Issuer, IssuerUrl, OAuthClient};
pub use local::{CredentialsError, LocalCredentials};
pub use oauth2::{AccessToken, ClientSecret, RefreshToken};
pub use token_endpoint::{TokenError, Tokens};
pub use token_info::TokenInspector;

/// What Berth asks to do as the person. A stolen token could write nothing outside Compute.
pub const DEFAULT_SCOPES: [&str; 3] = [
    "https://www.googleapis.com/auth/compute",
    "https://www.googleapis.com/auth/cloud-platform.read-only",
    MONITORING_SCOPE,
];

/// The one scope that Berth can do without.
pub const MONITORING_SCOPE: &str = "https://www.googleapis.com/auth/monitoring.read";

/// What the watcher asks for, where its credentials let it choose.
pub const READ_ONLY_SCOPES: [&str; 2] = [
    "https://www.googleapis.com/auth/compute.readonly",
    "https://www.googleapis.com/auth/cloud-platform.read-only",
];

/// One person's access tokens.
#[async_trait]
pub trait TokenSource: Send + Sync {
    /// A token to call with. `rejected` is one that Google has just refused.
    async fn token(&self, rejected: Option<&AccessToken>) -> Result<AccessToken>;

    /// The project that Resource Manager should charge, where the token does not imply one.
    fn quota_project(&self) -> Option<&ProjectId> {
        None
    }
}
