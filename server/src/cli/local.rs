use std::{env, sync::Arc};

use clap::Args;
use domain::signin::Person;
use gcp::credentials::{DEFAULT_SCOPES, READ_ONLY_SCOPES};
use portal::{Clock, Options};

use super::{
    bind, credential_flags::CredentialFlags, flags::PortalFlags, own_url, require_loopback,
    run_portal,
};
use crate::{Config, Identity, StartError};

#[derive(Args)]
pub struct Local {
    #[command(flatten)]
    credentials: CredentialFlags,

    /// Turn the watcher on, with your own credentials
    #[arg(long, env = "BERTH_WATCH", value_parser = clap::builder::BoolishValueParser::new())]
    watch: bool,

    #[command(flatten)]
    portal: PortalFlags,
}

impl Local {
    pub async fn run(self) -> Result<(), StartError> {
        let address = require_loopback("listen", self.portal.listen)?;
        let google = self.portal.google()?;
        let database_url = self.portal.database_url()?;
        let (issuer, watch) = (&self.portal.oauth_issuer, &self.portal.watch);
        if self.watch && watch.names_an_identity() {
            return Err(StartError::flag(
                "watch",
                "the watcher has one identity, so give only one flag that turns it on",
            ));
        }
        let credentials = self
            .credentials
            .load(&google, issuer, &DEFAULT_SCOPES)
            .await?;
        let watcher = if self.watch {
            Some(
                self.credentials
                    .load(&google, issuer, &READ_ONLY_SCOPES)
                    .await?
                    .into(),
            )
        } else {
            watch.identity(&google, issuer).await?
        };
        let watcher = watch.watcher(&google, watcher);
        let account = credentials
            .account()
            .map_or_else(system_user, str::to_owned);
        let person = Person {
            sub: format!("local:{account}"),
            email: account,
        };
        let listener = bind(address).await?;
        let public_url = own_url(&listener)?;
        let config = Config {
            options: Options {
                watcher,
                ..self.portal.options.parsed(&public_url)?
            },
            public_url,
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
}

fn system_user() -> String {
    ["USER", "LOGNAME", "USERNAME"]
        .into_iter()
        .find_map(|variable| env::var(variable).ok())
        .unwrap_or_else(|| "local user".to_owned())
}
