//! Asks the issuer about a script's access token. The token is never in a URL or in the log.

use domain::{
    problem::{Problem, ProblemKind, Result},
    signin::TokenInfo,
};
use http::Method;
use oauth2::AccessToken;
use serde::{Deserialize, de::DeserializeOwned};
use tokio::sync::OnceCell;
use url::Url;

use super::IssuerUrl;
use crate::{
    Google,
    transport::{CallError, Cause, Measurement, body_within, require_private},
};

const GOOGLE_ISSUER: &str = "https://accounts.google.com";
const GOOGLE_TOKEN_INFO: &str = "https://oauth2.googleapis.com/tokeninfo";
const MAX_REPLY_BYTES: usize = 64 << 10;

pub struct TokenInspector {
    google: Google,
    issuer: IssuerUrl,
    /// From discovery, on first use. An issuer need not have this endpoint.
    user_info: OnceCell<Option<Url>>,
}

#[derive(Deserialize)]
struct UserInfo {
    hd: Option<String>,
}

impl IssuerUrl {
    /// Google's own endpoint only while the issuer is Google, so that no token goes elsewhere.
    pub fn token_info(&self) -> String {
        match self.as_str() {
            GOOGLE_ISSUER => GOOGLE_TOKEN_INFO.to_owned(),
            other => format!("{other}/tokeninfo"),
        }
    }
}

impl TokenInspector {
    pub fn new(google: Google, issuer: IssuerUrl) -> Self {
        Self {
            google,
            issuer,
            user_info: OnceCell::new(),
        }
    }

    pub async fn inspect(&self, token: &AccessToken) -> Result<TokenInfo> {
        let url = require_private(&self.issuer.token_info()).map_err(|_| no_answer())?;
        let form = [("access_token", token.secret())];
        let request = self.google.http().for_url(&url).post(url).form(&form);
        self.send(Method::POST, request).await
    }

    /// The Workspace domain of the user `email`, which tokeninfo does not give. An issuer without
    /// a userinfo endpoint has only the address to go by.
    pub async fn hosted_domain(&self, token: &AccessToken, email: &str) -> Result<Option<String>> {
        let discover = async || {
            let discovery = self.issuer.discover(&self.google).await;
            let listed = discovery.ok_or_else(no_answer)?.user_info;
            let url = listed.as_deref().map(require_private).transpose();
            url.map_err(|_| no_answer())
        };
        let Some(url) = self.user_info.get_or_try_init(discover).await? else {
            return Ok(email.split_once('@').map(|(_, domain)| domain.to_owned()));
        };
        let request = self.google.http().for_url(url).get(url.clone());
        let request = request.bearer_auth(token.secret());
        Ok(self.send::<UserInfo>(Method::GET, request).await?.hd)
    }

    async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        request: reqwest::RequestBuilder,
    ) -> Result<T> {
        let measurement = Measurement::start("sign_in", &method);
        let exchange = async {
            let request = request.timeout(self.google.limits().attempt_timeout);
            let response = request.send().await.ok()?;
            let status = response.status().as_u16();
            Some((status, body_within(response, MAX_REPLY_BYTES).await.ok()?))
        };
        let reply = exchange.await;
        let failure = match &reply {
            Some((200, _)) => None,
            Some((status, _)) => Some(CallError::classify(*status, [], "")),
            None => Some(Cause::ServerError.into()),
        };
        measurement.end(failure.as_ref());
        // No word of a reply is passed on, since it could repeat the token.
        match reply {
            Some((200, body)) => serde_json::from_slice(&body).map_err(|_| no_answer()),
            Some((400 | 401, _)) => Err(Problem::dead_token()),
            _ => Err(no_answer()),
        }
    }
}

fn no_answer() -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Google did not say whether the token is valid",
        "Try again in a moment.",
    )
}
