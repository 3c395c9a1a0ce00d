//! Classes Google's errors by their reason, and says what to do about each.
//!
//! Status and wording are poor guides: Compute's rate limit is a 403, and its 429 is a resource
//! quota that waiting will not fix.

use std::time::Duration;

use domain::{
    problem::{Problem, ProblemKind},
    sharing::OWNER_CONSTRAINT,
    text,
};
use serde::Deserialize;

use super::{Call, Service};

const MAX_MESSAGE_LENGTH: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    NoToken(Problem),
    TokenRejected,
    MissingScope,
    MissingPermission,
    ApiDisabled,
    OrgPolicy,
    RateLimit,
    Quota,
    NotFound,
    /// Another change to the resource is under way.
    Busy,
    Rejected,
    ServerError,
    /// No connection was made, so nothing was sent.
    Unreachable,
    ConnectionLost,
    TimedOut,
    Garbled,
    Oversized,
    Redirected,
    EndlessList,
    PartialList,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub cause: Cause,
    pub message: String,
    pub retry_after: Option<Duration>,
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            message: String::new(),
            retry_after: None,
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::from(if error.is_connect() {
            Cause::Unreachable
        } else if error.is_timeout() {
            Cause::TimedOut
        } else {
            Cause::ConnectionLost
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorReply {
    error: ErrorBody,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    message: String,
    errors: Vec<Reason>,
    details: Vec<Reason>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reason {
    reason: String,
}

impl Failure {
    pub fn from_reply(status: u16, body: &[u8]) -> Self {
        let ErrorReply { error } = serde_json::from_slice(body).unwrap_or_default();
        // `details` is the more exact: a missing scope is a plain "forbidden" in `errors`.
        let reasons = error
            .details
            .iter()
            .chain(&error.errors)
            .map(|entry| entry.reason.as_str());
        Self::classify(status, reasons, &error.message)
    }

    /// Serves failed calls and failed operations, which spell a reason `notFound` and `NOT_FOUND`.
    pub fn classify<'a>(
        status: u16,
        reasons: impl IntoIterator<Item = &'a str>,
        message: &str,
    ) -> Self {
        let by_reason = |reason: &str| match reason.replace('_', "").to_lowercase().as_str() {
            "ratelimitexceeded" | "userratelimitexceeded" => Some(Cause::RateLimit),
            "quotaexceeded" => Some(Cause::Quota),
            "accessnotconfigured" | "servicedisabled" => Some(Cause::ApiDisabled),
            "accesstokenscopeinsufficient" | "insufficientpermissions" => Some(Cause::MissingScope),
            "conditionnotmet" => Some(Cause::OrgPolicy),
            "resourcenotready" => Some(Cause::Busy),
            _ => None,
        };
        let cause = reasons
            .into_iter()
            .find_map(by_reason)
            .unwrap_or(match status {
                300..400 => Cause::Redirected,
                401 => Cause::TokenRejected,
                403 => Cause::MissingPermission,
                404 => Cause::NotFound,
                408 => Cause::TimedOut,
                429 => Cause::RateLimit,
                400..500 => Cause::Rejected,
                _ => Cause::ServerError,
            });
        Self {
            cause,
            message: text::excerpt(message, MAX_MESSAGE_LENGTH),
            retry_after: None,
        }
    }

    pub fn may_pass(&self) -> bool {
        use Cause::{Busy, RateLimit, Unreachable};
        matches!(self.cause, RateLimit | Busy | Unreachable)
            || (self.leaves_doubt() && self.cause != Cause::Oversized)
    }

    /// Whether Google failed, as opposed to giving a settled no.
    pub fn is_googles_fault(&self) -> bool {
        self.may_pass() || matches!(self.cause, Cause::Oversized | Cause::Redirected)
    }

    /// Whether Google might have acted on the request all the same.
    pub fn leaves_doubt(&self) -> bool {
        matches!(self.cause, Cause::ServerError) || self.lost_the_reply()
    }

    pub fn lost_the_reply(&self) -> bool {
        use Cause::{ConnectionLost, Garbled, Oversized, TimedOut};
        matches!(self.cause, ConnectionLost | TimedOut | Garbled | Oversized)
    }

    pub fn explain(self, call: &Call) -> Problem {
        use ProblemKind::{Forbidden, Invalid, NotFound, SignedOut, Upstream};
        let Call {
            subject,
            permission,
            project,
            ..
        } = call;
        let problem = |kind, title: &str, advice: &str| Problem::new(kind, title, advice);
        let failed = |title: &str| {
            problem(
                Upstream,
                title,
                "Try again in a moment. If it lasts, check Google Cloud's status page.",
            )
        };

        let explained = match self.cause {
            Cause::NoToken(problem) => return problem,
            Cause::TokenRejected => problem(
                SignedOut,
                "Google did not accept your sign-in",
                "Sign in again to carry on.",
            ),
            Cause::MissingScope => problem(
                Forbidden,
                "Your sign-in does not cover this call",
                "Sign out, sign in again, and leave every permission ticked.",
            ),
            Cause::MissingPermission => problem(
                Forbidden,
                &format!("You do not have access to {subject}"),
                &format!(
                    "Ask an administrator of {project} for a role with the permission {permission}."
                ),
            ),
            Cause::ApiDisabled => api_disabled(call),
            Cause::OrgPolicy => problem(
                Forbidden,
                "An organization policy forbids this",
                &format!(
                    "To share, {project} must be allowed by {OWNER_CONSTRAINT}. An organization \
                     policy administrator can add it, which takes up to 15 minutes to apply."
                ),
            ),
            Cause::RateLimit => problem(
                Upstream,
                "Google is limiting the rate of calls",
                "The allowance is shared with other tools and refills each minute. Try again then.",
            ),
            Cause::Quota => problem(
                Forbidden,
                &format!("{project} is out of quota"),
                "Waiting will not help. Request more on the Quotas page of Google's console.",
            ),
            Cause::NotFound => problem(
                NotFound,
                &format!("Google has no {subject}"),
                "Check the project, the zone and the name. It may have been deleted.",
            ),
            Cause::Busy => problem(
                Upstream,
                "Google is busy with another change",
                "Try again when that has finished.",
            ),
            Cause::Rejected => problem(
                Invalid,
                "Google refused the request",
                "Its message says why. Mend that, and try again.",
            ),
            Cause::ServerError => failed("Google answered with an error"),
            Cause::Unreachable => failed("Google could not be reached"),
            Cause::ConnectionLost => failed("The connection to Google broke"),
            Cause::TimedOut => failed("Google did not answer in time"),
            Cause::Garbled => failed("Google's reply could not be read"),
            Cause::Oversized => failed("Google's reply was too large"),
            Cause::EndlessList => failed("Google's list did not end"),
            Cause::PartialList => failed("Google left a part of its list out"),
            Cause::Redirected => problem(
                Upstream,
                "Google answered with a redirect",
                "Berth sends your token to its configured endpoints only. Ask its operator to check them.",
            ),
        };
        explained.with_detail(self.message)
    }
}

fn api_disabled(call: &Call) -> Problem {
    let (title, advice) = match call.service {
        Service::Compute => (
            format!("The Compute Engine API is not enabled in {}", call.project),
            format!("Enable it with: gcloud services enable compute.googleapis.com --project={}", call.project),
        ),
        Service::ResourceManager => (
            "The Resource Manager API is not enabled".to_owned(),
            "Enable cloudresourcemanager.googleapis.com in the project that Berth signs in through.".to_owned(),
        ),
    };
    Problem::new(ProblemKind::Forbidden, title, advice)
}
