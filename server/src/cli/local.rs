use std::{env, path::PathBuf, sync::Arc};

use clap::Args;
use domain::signin::Person;
use gcp::{Google, credentials::LocalCredentials};
use portal::Clock;

use super::{bind, flags::PortalFlags, own_url, require_loopback, run_portal};
use crate::{Config, Identity, StartError};

#[derive(Args)]
pub struct Local {
    /// A service-account key or gcloud credentials file [default: $GOOGLE_APPLICATION_CREDENTIALS,
    /// or else the file from `gcloud auth application-default login`]
    #[arg(long, env = "BERTH_CREDENTIALS", value_name = "FILE")]
    credentials: Option<PathBuf>,

    /// Get tokens from the gcloud command, in place of a file
    #[arg(long, env = "BERTH_USE_GCLOUD", conflicts_with = "credentials", value_parser = clap::builder::BoolishValueParser::new())]
    use_gcloud: bool,

    #[command(flatten)]
    portal: PortalFlags,
}

impl Local {
    pub async fn run(self) -> Result<(), StartError> {
        let address = require_loopback("listen", self.portal.listen)?;
        let google = self.portal.google()?;
        let database_url = self.portal.database_url()?;
        let credentials = self.credentials(&google).await?;
        let account = credentials
            .account()
            .map_or_else(system_user, str::to_owned);
        let person = Person {
            sub: format!("local:{account}"),
            email: account,
        };
        let listener = bind(address).await?;
        let config = Config {
            public_url: own_url(&listener)?,
            owner_projects: self.portal.projects,
            requests_per_minute: self.portal.service.requests_per_minute,
            identity: Identity::Local {
                person,
                tokens: Arc::new(credentials),
            },
            clock: Clock::system(),
            is_demo: false,
            database_url,
            google,
        };
        run_portal(config, listener, self.portal.service).await
    }

    async fn credentials(&self, google: &Google) -> Result<LocalCredentials, StartError> {
        if self.use_gcloud {
            return LocalCredentials::from_gcloud_command()
                .await
                .map_err(|error| StartError::flag("use-gcloud", error));
        }
        let named = self
            .credentials
            .clone()
            .or_else(|| path_in("GOOGLE_APPLICATION_CREDENTIALS"));
        let file = named.or_else(|| gcloud_credentials_file().filter(|file| file.exists())).ok_or_else(|| {
            StartError::flag("credentials", "none were found. Run “gcloud auth application-default login”, name a file, or pass --use-gcloud")
        })?;
        let credentials =
            LocalCredentials::from_file(&file, google, &self.portal.oauth_issuer).await;
        credentials.map_err(|error| StartError::flag("credentials", error))
    }
}

fn gcloud_credentials_file() -> Option<PathBuf> {
    // gcloud uses ~/.config on macOS too.
    let config = if cfg!(windows) {
        dirs::config_dir()
    } else {
        dirs::home_dir().map(|home| home.join(".config"))
    };
    let folder = path_in("CLOUDSDK_CONFIG").or_else(|| Some(config?.join("gcloud")))?;
    Some(folder.join("application_default_credentials.json"))
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
}

fn system_user() -> String {
    ["USER", "LOGNAME", "USERNAME"]
        .into_iter()
        .find_map(|variable| env::var(variable).ok())
        .unwrap_or_else(|| "local user".to_owned())
}
