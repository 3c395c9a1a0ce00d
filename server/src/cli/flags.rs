//! The flags that `serve` and `local` share.

use std::net::SocketAddr;

use clap::Args;
use domain::names::ProjectRef;
use gcp::{Endpoint, Endpoints, Google, Limits, credentials::IssuerUrl};
use portal::store::DatabaseUrl;

use crate::StartError;

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

#[derive(Args)]
pub struct PortalFlags {
    /// The address and port to listen on
    #[arg(long, env = "BERTH_LISTEN", value_name = "ADDRESS", default_value = DEFAULT_LISTEN)]
    pub listen: SocketAddr,

    /// An owner project to list reservations of, for everyone; repeatable
    #[arg(long = "project", env = "BERTH_PROJECT", value_name = "PROJECT", value_delimiter = ',', value_parser = project)]
    pub projects: Vec<ProjectRef>,

    /// sqlite://PATH or postgres://… [default: a file in your data folder]
    // Text, and not parsed here, because clap would print a mistyped URL with its password.
    #[arg(
        long,
        env = "BERTH_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: Option<String>,

    /// The OpenID issuer
    #[arg(
        long,
        env = "BERTH_OAUTH_ISSUER",
        value_name = "URL",
        default_value = "https://accounts.google.com"
    )]
    pub oauth_issuer: IssuerUrl,

    /// The origin of the Compute API
    #[arg(
        long,
        env = "BERTH_COMPUTE_ENDPOINT",
        value_name = "ORIGIN",
        default_value = "https://compute.googleapis.com"
    )]
    compute_endpoint: Endpoint,

    /// The origin of the Resource Manager API
    #[arg(
        long,
        env = "BERTH_RESOURCE_MANAGER_ENDPOINT",
        value_name = "ORIGIN",
        default_value = "https://cloudresourcemanager.googleapis.com"
    )]
    resource_manager_endpoint: Endpoint,

    #[command(flatten)]
    pub service: super::ServiceFlags,
}

fn project(text: &str) -> Result<ProjectRef, domain::names::NameError> {
    text.trim().parse()
}

impl PortalFlags {
    pub fn google(&self) -> Result<Google, StartError> {
        google(Endpoints {
            compute: self.compute_endpoint.clone(),
            resource_manager: self.resource_manager_endpoint.clone(),
        })
    }

    pub fn database_url(&self) -> Result<DatabaseUrl, StartError> {
        let in_data_folder =
            || dirs::data_dir().map(|folder| DatabaseUrl::Sqlite(folder.join("berth/berth.db")));
        match &self.database_url {
            Some(url) => url.parse(),
            None => in_data_folder().ok_or("this user has no data folder, so it must be given"),
        }
        .map_err(|cause| StartError::flag("database-url", cause))
    }
}

pub fn google(endpoints: Endpoints) -> Result<Google, StartError> {
    Google::new(endpoints, Limits::default())
        .map_err(|error| StartError::Https(format!("{error:?}")))
}
