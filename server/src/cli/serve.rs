use clap::Args;
use portal::{Clock, Options};

use super::{bind, flags::PortalFlags, run_portal, sign_in_flags::SignInFlags};
use crate::{Config, Identity, StartError};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    sign_in: SignInFlags,

    #[command(flatten)]
    portal: PortalFlags,
}

impl Serve {
    pub async fn run(self) -> Result<(), StartError> {
        let (public_url, sign_in) = self.sign_in.config(&self.portal.oauth_issuer)?;
        let (google, watch) = (self.portal.google()?, &self.portal.watch);
        let watcher = watch.watcher(
            &google,
            watch.identity(&google, &self.portal.oauth_issuer).await?,
        );
        let config = Config {
            identity: Identity::SignIn(Box::new(sign_in)),
            database_url: self.portal.database_url()?,
            google,
            requests_per_minute: self.portal.service.requests_per_minute,
            options: Options {
                watcher,
                ..self.portal.options.parsed(&public_url)?
            },
            public_url,
            owner_projects: self.portal.projects,
            clock: Clock::system(),
            is_demo: false,
        };
        run_portal(config, bind(self.portal.listen).await?, self.portal.service).await
    }
}
