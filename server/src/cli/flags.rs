//! The flags that `serve` and `local` share.

use std::{collections::BTreeMap, net::SocketAddr};

use clap::Args;
use domain::names::ProjectRef;
use gcp::{Endpoint, Endpoints, Google, Limits, Webhook, credentials::IssuerUrl};
use portal::{Notifications, Options, store::DatabaseUrl};

use crate::StartError;

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

const GOOGLE_COMPUTE: &str = "https://compute.googleapis.com";
const GOOGLE_MONITORING: &str = "https://monitoring.googleapis.com";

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

    #[command(flatten)]
    pub options: OptionFlags,

    #[command(flatten)]
    pub watch: super::watch_flags::WatchFlags,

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
        default_value = GOOGLE_COMPUTE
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

    /// The origin of the Cloud Monitoring API [default: Google's, or else --compute-endpoint if that is not]
    #[arg(long, env = "BERTH_MONITORING_ENDPOINT", value_name = "ORIGIN")]
    monitoring_endpoint: Option<Endpoint>,

    #[command(flatten)]
    pub service: super::ServiceFlags,
}

/// The flags that `demo` takes too.
#[derive(Args)]
pub struct OptionFlags {
    /// A Slack or Google Chat webhook for requests, decisions, changes and the watcher's alerts
    // Text, and not parsed here, because clap would print a mistyped URL with its secret.
    #[arg(
        long,
        env = "BERTH_WEBHOOK_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    webhook_url: Option<String>,

    /// A consumer project's own webhook, which gets only that project's messages; repeatable
    #[arg(
        long,
        env = "BERTH_PROJECT_WEBHOOK",
        value_name = "PROJECT=URL",
        value_delimiter = ',',
        hide_env_values = true
    )]
    project_webhook: Vec<String>,

    /// Turn snapshots off, including those that have been made
    #[arg(long, env = "BERTH_NO_SNAPSHOTS", value_parser = clap::builder::BoolishValueParser::new())]
    no_snapshots: bool,

    /// Add the watcher's figures to the metrics; they name projects and reservations
    #[arg(long, env = "BERTH_METRICS_CAPACITY", value_parser = clap::builder::BoolishValueParser::new())]
    metrics_capacity: bool,
}

impl OptionFlags {
    pub fn webhook(&self) -> Result<Option<Webhook>, StartError> {
        let url = self.webhook_url.as_deref().filter(|url| !url.is_empty());
        let webhook = url.map(Webhook::new).transpose();
        webhook.map_err(|cause| StartError::flag("webhook-url", cause))
    }

    pub fn project_webhooks(&self) -> Result<BTreeMap<ProjectRef, Webhook>, StartError> {
        let mistake = |cause: String| StartError::flag("project-webhook", cause);
        let mut webhooks = BTreeMap::new();
        for given in self
            .project_webhook
            .iter()
            .filter(|given| !given.trim().is_empty())
        {
            let pair = given
                .split_once('=')
                .and_then(|(name, url)| Some((project(name).ok()?, url)));
            let (team, url) = pair.ok_or_else(|| {
                mistake("each must be PROJECT=URL, with a project's ID or number".to_owned())
            })?;
            let webhook = Webhook::new(url.trim())
                .map_err(|cause| mistake(format!("for {team}, {cause}")))?;
            if webhooks.insert(team.clone(), webhook).is_some() {
                return Err(mistake(format!("{team} is given twice")));
            }
        }
        Ok(webhooks)
    }

    /// Without the watcher, whose identity each command finds in its own way.
    pub fn parsed(&self, public_url: &Endpoint) -> Result<Options, StartError> {
        let (webhook, project_webhooks) = (self.webhook()?, self.project_webhooks()?);
        let has_channel = webhook.is_some() || !project_webhooks.is_empty();
        Ok(Options {
            notifications: has_channel.then(|| Notifications {
                webhook,
                project_webhooks,
                public_url: public_url.clone(),
            }),
            no_snapshots: self.no_snapshots,
            capacity_metrics: self.metrics_capacity,
            watcher: None,
        })
    }
}

fn project(text: &str) -> Result<ProjectRef, domain::names::NameError> {
    text.trim().parse()
}

impl PortalFlags {
    pub fn google(&self) -> Result<Google, StartError> {
        // Whatever redirects Compute must redirect this too, or a token would go where nobody expects.
        let usual = match self.compute_endpoint.to_string().as_str() {
            GOOGLE_COMPUTE => GOOGLE_MONITORING
                .parse()
                .map_err(|cause| StartError::flag("monitoring-endpoint", cause))?,
            _ => self.compute_endpoint.clone(),
        };
        self.service.google(Endpoints {
            monitoring: self.monitoring_endpoint.clone().unwrap_or(usual),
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

impl super::ServiceFlags {
    pub fn google(&self, endpoints: Endpoints) -> Result<Google, StartError> {
        let limits = Limits {
            calls_per_minute: self.google_calls_per_minute,
            ..Limits::default()
        };
        Google::new(endpoints, limits).map_err(|error| StartError::Https(format!("{error:?}")))
    }
}
