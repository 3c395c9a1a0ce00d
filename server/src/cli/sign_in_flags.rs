//! The flags that set up sign-in. `serve` requires them, and `doctor` checks them.

use clap::Args;
use domain::names::is_domain;
use gcp::{
    Endpoint,
    credentials::{ClientSecret, DEFAULT_SCOPES, IssuerUrl},
};

use crate::{SecretKey, SignInConfig, StartError};

#[derive(Args)]
pub struct SignInFlags {
    /// The origin that people open, such as https://berth.example.com
    #[arg(long, required = true, env = "BERTH_PUBLIC_URL", value_name = "ORIGIN")]
    public_url: Option<Endpoint>,

    /// The ID of the OAuth client, whose redirect URI is the public URL and /auth/callback
    #[arg(
        long,
        required = true,
        env = "BERTH_OAUTH_CLIENT_ID",
        value_name = "ID"
    )]
    oauth_client_id: Option<String>,

    /// The secret of the OAuth client
    #[arg(
        long,
        required = true,
        env = "BERTH_OAUTH_CLIENT_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    oauth_client_secret: Option<String>,

    /// The key that encrypts stored tokens: 32 bytes in base64, the same on every replica
    #[arg(
        long,
        required = true,
        env = "BERTH_SECRET_KEY",
        value_name = "KEY",
        hide_env_values = true
    )]
    secret_key: Option<String>,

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
    bearer: super::bearer_flags::BearerFlags,
}

fn domain(text: &str) -> Result<String, &'static str> {
    let domain = text.trim().to_lowercase();
    if is_domain(&domain) {
        Ok(domain)
    } else {
        Err("it must be a domain, such as example.com")
    }
}

impl SignInFlags {
    pub fn is_given(&self) -> bool {
        let secrets = [
            &self.oauth_client_id,
            &self.oauth_client_secret,
            &self.secret_key,
        ];
        self.public_url.is_some() || secrets.iter().any(|secret| secret.is_some())
    }

    /// The public URL, and how people sign in there.
    pub fn config(&self, issuer: &IssuerUrl) -> Result<(Endpoint, SignInConfig), StartError> {
        let public_url = required("public-url", &self.public_url)?;
        let client_id = required("oauth-client-id", &self.oauth_client_id)?;
        let client_secret = required("oauth-client-secret", &self.oauth_client_secret)?;
        let secret_key = required("secret-key", &self.secret_key)?;
        if self.allowed_domains.is_empty() && !public_url.is_loopback() {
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
        let config = SignInConfig {
            issuer: issuer.clone(),
            client_id: filled("oauth-client-id", client_id)?,
            client_secret: ClientSecret::new(filled("oauth-client-secret", client_secret)?),
            scopes: self
                .oauth_scopes
                .iter()
                .map(|scope| filled("oauth-scope", scope))
                .collect::<Result<_, _>>()?,
            allowed_domains: self.allowed_domains.clone(),
            bearer: self.bearer.policy(client_id.trim())?,
            secret_key: key("secret-key", secret_key)?,
            retired_keys: self
                .retired_secret_keys
                .iter()
                .map(|text| key("retired-secret-key", text))
                .collect::<Result<_, _>>()?,
        };
        Ok((public_url.clone(), config))
    }
}

fn required<'a, T>(flag: &'static str, value: &'a Option<T>) -> Result<&'a T, StartError> {
    value
        .as_ref()
        .ok_or_else(|| StartError::flag(flag, "it is required"))
}
