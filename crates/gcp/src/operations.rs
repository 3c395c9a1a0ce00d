//! Waiting for Compute's operations. One that failed is still an HTTP 200.

use std::time::Duration;

use domain::{
    names::{ReservationRef, ResourceName},
    problem::Result,
};
use http::Method;
use serde::Deserialize;

use crate::{
    SendError,
    transport::{Call, CallError, Cause, Client},
    wire::Text,
};

/// Google holds a `wait` for up to two minutes.
const WAIT_BLOCKS_FOR: Duration = Duration::from_secs(125);

const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// Work that Google has accepted.
#[derive(Clone, Debug)]
pub struct Operation {
    pub name: ResourceName,
    reservation: ReservationRef,
    /// The call that started it, which its failure is about.
    origin: Call,
    outcome: Option<Result<(), CallError>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Reply {
    name: Text,
    status: Text,
    http_error_status_code: Option<u16>,
    http_error_message: String,
    error: Option<Errors>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Errors {
    errors: Vec<Error>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Error {
    code: String,
    message: String,
}

impl Reply {
    /// `None` until the operation is done.
    fn outcome(&self) -> Option<Result<(), CallError>> {
        if self.status.get() != Some("DONE") {
            return None;
        }
        let errors = self.error.as_ref().map_or(&[][..], |error| &error.errors);
        let status = self.http_error_status_code.filter(|status| *status >= 400);
        if errors.is_empty() && status.is_none() {
            return Some(Ok(()));
        }
        let messages: Vec<_> = errors.iter().map(|error| error.message.as_str()).collect();
        let message = if messages.is_empty() {
            self.http_error_message.clone()
        } else {
            messages.join(" ")
        };
        let reasons = errors.iter().map(|error| error.code.as_str());
        Some(Err(CallError::classify(
            status.unwrap_or(400),
            reasons,
            &message,
        )))
    }
}

impl Operation {
    pub(crate) fn started(
        reservation: &ReservationRef,
        origin: &Call,
        reply: Reply,
    ) -> Result<Self> {
        Ok(Self {
            name: reply.name.parse().ok_or_else(|| origin.garbled())?,
            reservation: reservation.clone(),
            origin: origin.clone(),
            outcome: reply.outcome(),
        })
    }
}

impl Client {
    /// Waits until `operation` has succeeded, has failed, or can no longer be followed.
    pub async fn wait_for(&self, operation: Operation) -> Result<(), SendError> {
        let ReservationRef { project, zone, .. } = &operation.reservation;
        let path = format!(
            "projects/{project}/zones/{zone}/operations/{}/wait",
            operation.name
        );
        let call = Call {
            blocks_for: WAIT_BLOCKS_FOR,
            ..Call::compute(Method::POST, path)
        }
        .about(format!("operation {}", operation.name))
        .needing("compute.zoneOperations.get", project);

        let outcome = match operation.outcome {
            Some(outcome) => outcome,
            None => tokio::time::timeout(self.limits().operation_deadline, self.until_done(&call))
                .await
                .unwrap_or_else(|_| Err(CallError::from(Cause::TimedOut).explain(&call)))
                .map_err(SendError::Unconfirmed)?,
        };
        outcome.map_err(|failure| SendError::Refused(failure.explain(&operation.origin)))
    }

    async fn until_done(&self, wait: &Call) -> Result<Result<(), CallError>> {
        // `wait` may return at once with the operation unfinished.
        let mut pause = self.limits().first_retry_delay;
        loop {
            if let Some(outcome) = self.read::<Reply>(wait).await?.outcome() {
                return Ok(outcome);
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}
