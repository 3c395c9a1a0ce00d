//! The OpenID Connect authorization-code flow, with PKCE.

use std::{borrow::Cow, fmt, str::FromStr};

use oauth2::{
    AuthUrl, AuthorizationCode, ClientSecret, CsrfToken, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, RefreshToken, Scope,
};
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;
use url::Url;

use super::token_endpoint::{TokenEndpoint, TokenError, Tokens, tokens_from};
use crate::{EndpointError, Google, transport::require_private};

/// An issuer's identifier, without a trailing slash. Unlike an endpoint, it may have a path.
#[derive(Clone, Debug)]
pub struct IssuerUrl(Url);

impl IssuerUrl {
    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Whether people could be sent to it to sign in, and if not, why.
    pub async fn check(&self, google: &Google) -> Result<(), String> {
        self.try_to_discover(google).await.map(drop)
    }

    pub(super) async fn discover(&self, google: &Google) -> Option<Discovery> {
        self.try_to_discover(google)
            .await
            .inspect_err(|cause| tracing::error!(issuer = %self, cause, "OpenID discovery failed"))
            .ok()
    }

    async fn try_to_discover(&self, google: &Google) -> Result<Discovery, String> {
        let request = google
            .http()
            .for_url(&self.0)
            .get(format!("{self}/.well-known/openid-configuration"));
        let fetched = async {
            request
                .timeout(google.limits().attempt_timeout)
                .send()
                .await?
                .json()
                .await
        };
        match fetched.await {
            Ok(document) => self.endpoints_in(document),
            Err::<_, reqwest::Error>(error) => Err(error.to_string()),
        }
    }

    fn endpoints_in(&self, document: DiscoveryDocument) -> Result<Discovery, String> {
        if document.issuer.trim_end_matches('/') != self.as_str() {
            return Err("its document names another issuer".to_owned());
        }
        let endpoint = |url: &str| require_private(url).map_err(|error| format!("{url}: {error}"));
        Ok(Discovery {
            authorize: endpoint(&document.authorization_endpoint)?,
            token: endpoint(&document.token_endpoint)?,
            user_info: document.userinfo_endpoint,
            issuer: document.issuer,
        })
    }
}

impl FromStr for IssuerUrl {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        require_private(text).map(Self)
    }
}

impl fmt::Display for IssuerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Deserialize)]
struct DiscoveryDocument {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    userinfo_endpoint: Option<String>,
}

pub(super) struct Discovery {
    issuer: String,
    authorize: Url,
    pub token: Url,
    pub user_info: Option<String>,
}

/// Berth as it is registered with the issuer.
#[derive(Clone, Debug)]
pub struct OAuthClient {
    pub id: String,
    pub secret: ClientSecret,
    pub redirect_uri: Url,
    /// The API scopes. `openid` and `email` are always asked for as well.
    pub scopes: Vec<String>,
}

/// The secrets of one sign-in, which wait on the server until the browser comes back.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub state: String,
    pub nonce: String,
    verifier: String,
}

pub struct Issuer {
    google: Google,
    url: IssuerUrl,
    client: OAuthClient,
    /// Fetched on first use, so that Berth starts while the issuer is down.
    discovered: OnceCell<(Discovery, TokenEndpoint)>,
}

impl Issuer {
    pub fn new(google: Google, url: IssuerUrl, client: OAuthClient) -> Self {
        Self {
            google,
            url,
            client,
            discovered: OnceCell::new(),
        }
    }

    pub fn client(&self) -> &OAuthClient {
        &self.client
    }

    /// The issuer's name for itself, which its ID tokens repeat exactly.
    pub async fn identifier(&self) -> Result<&str, TokenError> {
        Ok(&self.discovered().await?.0.issuer)
    }

    /// Starts a sign-in: where to send the browser, and what to keep meanwhile.
    ///
    /// `domain_hint` only steers Google's account chooser, and enforces nothing.
    pub async fn begin(&self, domain_hint: Option<&str>) -> Result<(Url, Attempt), TokenError> {
        let (discovery, endpoint) = self.discovered().await?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let nonce = CsrfToken::new_random().into_secret();
        let scopes = ["openid", "email"]
            .into_iter()
            .map(str::to_owned)
            .chain(self.client.scopes.clone());

        let oauth = endpoint
            .oauth
            .clone()
            .set_auth_uri(AuthUrl::from_url(discovery.authorize.clone()));
        let mut request = (oauth.authorize_url(CsrfToken::new_random))
            .set_redirect_uri(self.redirect_uri())
            .add_scopes(scopes.map(Scope::new))
            .set_pkce_challenge(challenge)
            .add_extra_param("nonce", &nonce)
            // Google gives a refresh token only with both of these.
            .add_extra_param("access_type", "offline")
            .add_extra_param("prompt", "consent");
        if let Some(domain) = domain_hint {
            request = request.add_extra_param("hd", domain);
        }
        let (url, state) = request.url();
        Ok((
            url,
            Attempt {
                state: state.into_secret(),
                nonce,
                verifier: verifier.into_secret(),
            },
        ))
    }

    pub async fn redeem(&self, code: &str, attempt: &Attempt) -> Result<Tokens, TokenError> {
        let (_, endpoint) = self.discovered().await?;
        let request = (endpoint
            .oauth
            .exchange_code(AuthorizationCode::new(code.to_owned())))
        .set_redirect_uri(self.redirect_uri())
        .set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier.clone()));
        tokens_from(request.request_async(endpoint).await)
    }

    pub async fn refresh(&self, token: &RefreshToken) -> Result<Tokens, TokenError> {
        self.discovered().await?.1.refresh(token).await
    }

    fn redirect_uri(&self) -> Cow<'static, RedirectUrl> {
        Cow::Owned(RedirectUrl::from_url(self.client.redirect_uri.clone()))
    }

    async fn discovered(&self) -> Result<&(Discovery, TokenEndpoint), TokenError> {
        let discover = async || {
            let discovery = self
                .url
                .discover(&self.google)
                .await
                .ok_or(TokenError::Unavailable)?;
            let OAuthClient { id, secret, .. } = &self.client;
            let endpoint = TokenEndpoint::new(&self.google, discovery.token.clone(), id, secret);
            Ok((discovery, endpoint))
        };
        self.discovered.get_or_try_init(discover).await
    }
}
