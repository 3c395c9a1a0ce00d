//! A chat webhook. Its URL is its password, so no message here includes it.

use std::time::Duration;

use serde_json::json;
use url::Url;

use crate::transport::{EndpointError, Http, require_private};

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum WebhookError {
    #[error(transparent)]
    Url(#[from] EndpointError),
    #[error("{0:?}")]
    Http(reqwest::Error),
    #[error("it answered {0}")]
    Refused(http::StatusCode),
}

impl From<reqwest::Error> for WebhookError {
    fn from(error: reqwest::Error) -> Self {
        Self::Http(error.without_url())
    }
}

#[derive(Clone)]
pub struct Webhook {
    http: Http,
    url: Url,
}

impl Webhook {
    pub fn new(url: &str) -> Result<Self, WebhookError> {
        Ok(Self {
            url: require_private(url)?,
            http: Http::new()?,
        })
    }

    pub async fn post(&self, text: &str) -> Result<(), WebhookError> {
        let request = self.http.for_url(&self.url).post(self.url.clone());
        let request = request.json(&json!({ "text": text })).timeout(TIMEOUT);
        match request.send().await?.status() {
            status if status.is_success() => Ok(()),
            status => Err(WebhookError::Refused(status)),
        }
    }
}
