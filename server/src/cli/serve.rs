use clap::Args;
use domain::names::is_domain;
use gcp::{
    Endpoint,
    credentials::{ClientSecret, DEFAULT_SCOPES},
};
use portal::Clock;

use super::{bind, flags::PortalFlags, run_portal};
use crate::{Config, Identity, SecretKey, SignInConfig, StartError};

#[derive(Args)]
pub struct Serve {
    /// The origin that people open, such as https://berth.example.com
    #[arg(long, env = "BERTH_PUBLIC_URL", value_name = "ORIGIN")]
    public_url: Endpoint,

    /// The ID of the OAuth client, whose redirect URI is the public URL and /auth/callback
    #[arg(long, env = "BERTH_OAUTH_CLIENT_ID", value_name = "ID")]
    oauth_client_id: String,

    /// The secret of the OAuth client
    #[arg(
        long,
        env = "BERTH_OAUTH_CLIENT_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    oauth_client_secret: String,

    /// The key that encrypts stored tokens: 32 bytes in base64, the same on every replica
    #[arg(
        long,
        env = "BERTH_SECRET_KEY",
        value_name = "KEY",
        hide_env_values = true
    )]
    secret_key: String,

    /// An earlier key, which still decrypts; repeatable
    #[arg(
        long = "retired-secret-key",
        env = "BERTH_RETIRED_SECRET_KEY",
        value_name = "KEY",
        value_delimiter = ',',
        hide_env_values = true
    )]
    retired_secret_keys: Vec<String>,

    /// A Workspace domain whose accounts may sign in; repeatable
    #[arg(long = "allowed-domain", env = "BERTH_ALLOWED_DOMAIN", value_name = "DOMAIN", value_delimiter = ',', value_parser = domain)]
    allowed_domains: Vec<String>,

    /// An API scope to ask for; repeatable
    #[arg(long = "oauth-scope", env = "BERTH_OAUTH_SCOPE", value_name = "SCOPE", value_delimiter = ',', default_values = DEFAULT_SCOPES)]
    oauth_scopes: Vec<String>,

    #[command(flatten)]
    portal: PortalFlags,
}

fn domain(text: &str) -> Result<String, &'static str> {
    let domain = text.trim().to_lowercase();
    if is_domain(&domain) {
        Ok(domain)
    } else {
        Err("it must be a domain, such as example.com")
    }
}

impl Serve {
    pub async fn run(self) -> Result<(), StartError> {
        let config = Config {
            identity: Identity::SignIn(Box::new(self.sign_in()?)),
            database_url: self.portal.database_url()?,
            google: self.portal.google()?,
            requests_per_minute: self.portal.service.requests_per_minute,
            public_url: self.public_url,
            owner_projects: self.portal.projects,
            clock: Clock::system(),
            is_demo: false,
        };
        run_portal(config, bind(self.portal.listen).await?, self.portal.service).await
    }

    fn sign_in(&self) -> Result<SignInConfig, StartError> {
        if self.allowed_domains.is_empty() && !self.public_url.is_loopback() {
            return Err(StartError::flag(
                "allowed-domain",
                "it is required, or any Google account could sign in",
            ));
        }
        let filled = |flag, value: &str| match value.trim() {
            "" => Err(StartError::flag(flag, "it is empty")),
            value => Ok(value.to_owned()),
        };
        // Keys are parsed here and not by clap, which would print a mistyped one.
        let key = |flag, text: &str| {
            text.parse::<SecretKey>()
                .map_err(|cause| StartError::flag(flag, cause))
        };
        Ok(SignInConfig {
            issuer: self.portal.oauth_issuer.clone(),
            client_id: filled("oauth-client-id", &self.oauth_client_id)?,
            client_secret: ClientSecret::new(filled(
                "oauth-client-secret",
                &self.oauth_client_secret,
            )?),
            scopes: self
                .oauth_scopes
                .iter()
                .map(|scope| filled("oauth-scope", scope))
                .collect::<Result<_, _>>()?,
            allowed_domains: self.allowed_domains.clone(),
            secret_key: key("secret-key", &self.secret_key)?,
            retired_keys: self
                .retired_secret_keys
                .iter()
                .map(|text| key("retired-secret-key", text))
                .collect::<Result<_, _>>()?,
        })
    }
}
