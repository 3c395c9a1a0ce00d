//! One call to Google, from the person's token to a parsed reply.

mod advice;
mod call;
mod endpoint;
mod failure;
mod measure;
mod paging;

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
pub(crate) use call::{API_VERSION, Call, Service};
use domain::{
    names::{ProjectId, ProjectRef},
    problem::Result,
};
pub use endpoint::{Endpoint, EndpointError, Endpoints};
pub(crate) use endpoint::{Http, require_private};
pub(crate) use failure::{CallError, Cause};
pub(crate) use measure::Measurement;
use reqwest::{StatusCode, header};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::credentials::{AccessToken, TokenSource};

/// How long Berth waits for Google, and how much it asks at once.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub attempt_timeout: Duration,
    /// For one call with all its retries.
    pub deadline: Duration,
    pub retries: usize,
    /// The wait before the first retry. It doubles each time, and has jitter.
    pub first_retry_delay: Duration,
    /// For an operation to finish.
    pub operation_deadline: Duration,
    /// How long a list waits for an owner project before showing it as still loading.
    pub slow_project_after: Duration,
    /// How long a map that is otherwise ready waits for project names.
    pub names_grace: Duration,
    /// Calls in flight, over all people.
    pub concurrent_calls: usize,
    pub reply_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            attempt_timeout: Duration::from_secs(10),
            deadline: Duration::from_secs(20),
            retries: 3,
            first_retry_delay: Duration::from_millis(200),
            operation_deadline: Duration::from_secs(15 * 60),
            slow_project_after: Duration::from_secs(2),
            names_grace: Duration::from_millis(40),
            concurrent_calls: 256,
            reply_bytes: 32 << 20,
        }
    }
}

impl Limits {
    pub fn backoff(&self) -> ExponentialBuilder {
        ExponentialBuilder::new()
            .with_min_delay(self.first_retry_delay)
            .with_max_times(self.retries)
            .with_jitter()
    }
}

/// The connections and limits that everyone shares. It has no identity and can call nothing.
#[derive(Clone)]
pub struct Google {
    http: Http,
    endpoints: Arc<Endpoints>,
    limits: Limits,
    in_flight: Arc<Semaphore>,
}

impl Google {
    pub fn new(endpoints: Endpoints, limits: Limits) -> reqwest::Result<Self> {
        Ok(Self {
            http: Http::new()?,
            endpoints: Arc::new(endpoints),
            limits,
            in_flight: Arc::new(Semaphore::new(limits.concurrent_calls)),
        })
    }

    pub fn acting_as(&self, tokens: Arc<dyn TokenSource>) -> Client {
        Client {
            google: self.clone(),
            tokens,
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn http(&self) -> &Http {
        &self.http
    }

    pub(crate) fn endpoints(&self) -> &Endpoints {
        &self.endpoints
    }
}

/// Reads from Google as one person.
#[derive(Clone)]
pub struct Client {
    google: Google,
    tokens: Arc<dyn TokenSource>,
}

impl Client {
    pub(crate) fn limits(&self) -> Limits {
        self.google.limits
    }

    /// Makes a call that is safe to repeat.
    pub(crate) async fn read<T: DeserializeOwned>(&self, call: &Call) -> Result<T> {
        self.send(call, |_| {})
            .await
            .map_err(|failure| failure.explain(call))
    }

    /// Makes `call`, retrying what may pass. `on_retry` sees each failure that is retried.
    pub(crate) async fn send<T: DeserializeOwned>(
        &self,
        call: &Call,
        mut on_retry: impl FnMut(&CallError),
    ) -> Result<T, CallError> {
        let limits = self.limits();
        let retried = (|| self.attempt(call))
            .retry(limits.backoff())
            .when(CallError::is_transient)
            .adjust(|failure, delay| {
                let delay = delay?.max(failure.retry_after.unwrap_or_default());
                (delay < limits.deadline).then_some(delay)
            })
            .notify(|failure, _| {
                tracing::debug!(path = call.path, cause = ?failure.cause, "Retrying a call to Google");
                on_retry(failure);
            });
        let deadline = limits.deadline + call.blocks_for;
        tokio::time::timeout(deadline, retried)
            .await
            .unwrap_or_else(|_| Err(Cause::TimedOut.into()))
            .inspect_err(|failure| {
                if failure.is_googles_fault() {
                    tracing::warn!(path = call.path, cause = ?failure.cause, "A call to Google failed");
                }
            })
    }

    /// One try, plus one more with a new token if Google no longer accepts the first.
    async fn attempt<T: DeserializeOwned>(&self, call: &Call) -> Result<T, CallError> {
        let token = self
            .tokens
            .token(None)
            .await
            .map_err(|problem| Cause::NoToken(problem.into()))?;
        match self.exchange(call, &token).await {
            Err(CallError {
                cause: Cause::TokenRejected | Cause::AccountDisabled,
                ..
            }) => {
                let renewed = self
                    .tokens
                    .token(Some(&token))
                    .await
                    .map_err(|problem| Cause::NoToken(problem.into()))?;
                self.exchange(call, &renewed).await
            }
            outcome => outcome,
        }
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        call: &Call,
        token: &AccessToken,
    ) -> Result<T, CallError> {
        let _permit = self.google.in_flight.acquire().await;
        let measurement = Measurement::start(call.service.label(), &call.method);
        let reply = self.reply_to(call, token).await;
        measurement.end(reply.as_ref().err());
        reply
    }

    async fn reply_to<T: DeserializeOwned>(
        &self,
        call: &Call,
        token: &AccessToken,
    ) -> Result<T, CallError> {
        let response = self.request(call, token).send().await?;
        let status = response.status();
        let retry_after = (response.headers().get(header::RETRY_AFTER))
            .and_then(|value| value.to_str().ok()?.parse().ok())
            .map(Duration::from_secs);
        let body = body_within(response, self.limits().reply_bytes).await?;

        if status != StatusCode::OK {
            let failure = CallError::from_reply(status.as_u16(), &body);
            let named = self.quota_project(call).cloned().map(ProjectRef::Id);
            return Err(CallError {
                retry_after: retry_after.or(failure.retry_after),
                consumer: named.or_else(|| failure.consumer.clone()),
                ..failure
            });
        }
        serde_json::from_slice(&body).map_err(|_| Cause::Garbled.into())
    }

    /// Compute always charges the project in the URL, so only Resource Manager needs telling.
    fn quota_project(&self, call: &Call) -> Option<&ProjectId> {
        (self.tokens.quota_project()).filter(|_| call.service == Service::ResourceManager)
    }

    fn request(&self, call: &Call, token: &AccessToken) -> reqwest::RequestBuilder {
        let endpoint = self.google.endpoints.of(call.service);
        let request = (self.google.http.for_url(endpoint.url()))
            .request(call.method.clone(), format!("{endpoint}{}", call.path))
            .query(&call.query)
            .bearer_auth(token.secret())
            .timeout(self.limits().attempt_timeout + call.blocks_for);
        let request = match (call.service, self.quota_project(call)) {
            (Service::Compute, _) => request.header("X-Goog-Api-Version", API_VERSION),
            (_, Some(project)) => request.header("X-Goog-User-Project", project.as_str()),
            (_, None) => request,
        };
        match &call.body {
            Some(body) => request.json(body),
            None if call.method == http::Method::GET => request,
            // Google's front end answers 411 to a POST without a length.
            None => request.header(header::CONTENT_LENGTH, 0),
        }
    }
}

pub(crate) async fn body_within(
    mut response: reqwest::Response,
    limit: usize,
) -> Result<Vec<u8>, CallError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(Cause::Oversized.into());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
