//! Signing in.
//!
//! A cookie names a session, the session names a grant, and the grant holds the person and their
//! tokens, encrypted. Only the grant decides whether someone is signed in.

mod attempts;
mod bearer;
mod cookies;
mod gate;
mod grant_tokens;
mod grants;
mod handlers;
mod sealing;
mod sessions;

use std::sync::Arc;

use attempts::Attempts;
use bearer::Bearers;
use cookies::Cookies;
use domain::links;
pub use gate::{Gate, guard};
use gcp::{
    Endpoint, Google,
    credentials::{Issuer, OAuthClient, TokenInspector},
};
use grant_tokens::Refreshes;
use grants::OAuthGrants;
pub use handlers::routes;
use portal::Portal;
use sealing::Keyring;
pub use sealing::SecretKey;
use sessions::Sessions;

use crate::SignInConfig;

pub struct SignIn {
    issuer: Issuer,
    allowed_domains: Vec<String>,
    bearers: Option<Arc<Bearers>>,
    public_url: Endpoint,
    cookies: Cookies,
    attempts: Attempts,
    sessions: Sessions,
    grants: OAuthGrants,
    refreshes: Refreshes,
    portal: Arc<Portal>,
}

impl SignIn {
    pub fn new(
        config: SignInConfig,
        public_url: Endpoint,
        google: Google,
        portal: Arc<Portal>,
    ) -> Self {
        let mut redirect_uri = public_url.url().clone();
        redirect_uri.set_path(links::CALLBACK);
        let client = OAuthClient {
            id: config.client_id,
            secret: config.client_secret,
            redirect_uri,
            scopes: config.scopes,
        };
        let keyring = Arc::new(Keyring::new(config.secret_key, config.retired_keys));
        let bearers = config.bearer.map(|policy| {
            let inspector = TokenInspector::new(google.clone(), config.issuer.clone());
            let domains = config.allowed_domains.clone();
            Arc::new(Bearers::new(
                policy,
                domains,
                inspector,
                Arc::clone(&portal),
            ))
        });

        Self {
            bearers,
            issuer: Issuer::new(google, config.issuer, client),
            allowed_domains: config.allowed_domains,
            cookies: Cookies {
                secure: public_url.is_https(),
            },
            attempts: Attempts {
                portal: Arc::clone(&portal),
                keyring: Arc::clone(&keyring),
            },
            sessions: Sessions::new(portal.store().clone()),
            grants: OAuthGrants::new(Arc::clone(&portal), keyring),
            refreshes: grant_tokens::refreshes(),
            public_url,
            portal,
        }
    }
}
