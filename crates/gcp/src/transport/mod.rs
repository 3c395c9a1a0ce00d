//! One call to Google, from the person's token to a parsed reply.

mod advice;
mod budget;
mod call;
mod client;
mod endpoint;
mod failure;
mod limits;
mod measure;
mod paging;
mod pause;

use std::{sync::Arc, time::Duration};

use backon::Retryable;
pub use budget::Priority;
use budget::{Account, Budget};
pub(crate) use call::{API_VERSION, Call, Service};
pub use client::Client;
use domain::{
    names::{ProjectId, ProjectRef},
    problem::Result,
};
pub use endpoint::{Endpoint, EndpointError, Endpoints};
pub(crate) use endpoint::{Http, require_private};
pub(crate) use failure::{CallError, Cause};
pub use limits::Limits;
pub(crate) use measure::Measurement;
use measure::Tally;
use reqwest::{StatusCode, header};
use serde::de::DeserializeOwned;
use tokio::time::Instant;

use crate::credentials::AccessToken;

/// The longest pause that a page sits out. After a longer one, it says that Google is limiting calls.
const PAUSE_WORTH_WAITING: Duration = Duration::from_secs(2);

/// The connections and limits that everyone shares. It has no identity and can call nothing.
#[derive(Clone)]
pub struct Google {
    http: Http,
    endpoints: Arc<Endpoints>,
    limits: Limits,
    budget: Arc<Budget>,
    counted: Arc<[ProjectRef]>,
}

impl Google {
    pub fn new(endpoints: Endpoints, limits: Limits) -> reqwest::Result<Self> {
        Ok(Self {
            http: Http::new()?,
            endpoints: Arc::new(endpoints),
            limits,
            budget: Arc::new(Budget::new(limits)),
            counted: Arc::default(),
        })
    }

    /// Has the metrics count the calls to each of `projects` under its place in that list.
    #[must_use]
    pub fn counting(self, projects: &[ProjectRef]) -> Self {
        Self {
            counted: projects.into(),
            ..self
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn compute_endpoint(&self) -> &Endpoint {
        &self.endpoints.compute
    }

    pub(crate) fn http(&self) -> &Http {
        &self.http
    }

    pub(crate) fn endpoints(&self) -> &Endpoints {
        &self.endpoints
    }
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
        on_retry: impl FnMut(&CallError),
    ) -> Result<T, CallError> {
        self.retrying(call, on_retry).await.inspect_err(|failure| {
            if failure.is_googles_fault() {
                tracing::warn!(path = call.path, cause = ?failure.cause, "A call to Google failed");
            }
        })
    }

    async fn retrying<T: DeserializeOwned>(
        &self,
        call: &Call,
        mut on_retry: impl FnMut(&CallError),
    ) -> Result<T, CallError> {
        let limits = self.limits();
        let account = self
            .google
            .budget
            .account(call.service, call.project.parse().ok())
            .await;
        let has_page = matches!(self.priority, Priority::Page | Priority::Bulk);
        let retried = (|| self.attempt(call, &account))
            .retry(limits.backoff())
            .when(CallError::is_transient)
            .adjust(|failure, delay| {
                let delay = delay?.max(failure.retry_after.unwrap_or_default());
                let is_long_pause =
                    failure.cause == Cause::RateLimit && delay > PAUSE_WORTH_WAITING;
                (delay < limits.deadline && !(has_page && is_long_pause)).then_some(delay)
            })
            .notify(|failure, _| {
                tracing::debug!(path = call.path, cause = ?failure.cause, "Retrying a call to Google");
                on_retry(failure);
            });
        // A job may queue for the budget at length, and each of its tries has its own time limit.
        if self.priority == Priority::Background {
            return retried.await;
        }
        let own = Instant::now() + limits.deadline + call.blocks_for;
        let deadline = self.deadline.map_or(own, |page| page.min(own));
        tokio::time::timeout_at(deadline, retried)
            .await
            .unwrap_or_else(|_| {
                Err(if has_page {
                    account.delay()
                } else {
                    Cause::TimedOut.into()
                })
            })
    }

    /// One try, when the budget allows it.
    async fn attempt<T: DeserializeOwned>(
        &self,
        call: &Call,
        account: &Account,
    ) -> Result<T, CallError> {
        if !self.spend_allowance() {
            return Err(Cause::AllowanceSpent.into());
        }
        let Google {
            budget, counted, ..
        } = &self.google;
        let mut tally = Tally::start(
            call.service,
            counted
                .iter()
                .position(|each| Some(each) == account.project.as_ref()),
        );
        let turn = budget
            .turn(account, self.priority)
            .await
            .inspect_err(|_| tally.outcome = "paused")?;
        tally.outcome = measure::ABANDONED;
        let reply = self.exchange_renewing(call).await;
        tally.outcome = measure::outcome(reply.as_ref().err());
        // Writes have a quota of their own.
        if !call.is_write {
            budget.settle(account, turn, reply.as_ref().err());
        }
        reply
    }

    /// One exchange, plus one more with a new token if Google no longer accepts the first.
    async fn exchange_renewing<T: DeserializeOwned>(&self, call: &Call) -> Result<T, CallError> {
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

    /// Compute always charges the project in the URL, so only the other APIs need telling.
    fn quota_project(&self, call: &Call) -> Option<&ProjectId> {
        (self.tokens.quota_project()).filter(|_| call.service != Service::Compute)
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
