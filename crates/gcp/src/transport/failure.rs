//! Classes Google's errors by their reason.
//!
//! Status and wording are poor guides: Compute's rate limit is a 403, and its 429 is a resource
//! quota that waiting will not fix. The reasons are those of `google/api/error_reason.proto`, and
//! Compute's older ones.

use std::time::Duration;

use domain::{
    names::{ProjectRef, last_segment},
    problem::Problem,
    text,
};
use serde::Deserialize;

use crate::wire::Text;

const MAX_MESSAGE_LENGTH: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    NoToken(Box<Problem>),
    TokenRejected,
    MissingScope,
    MissingPermission,
    ApiDisabled,
    BillingDisabled,
    /// The person may not charge calls to the quota project.
    QuotaProjectDenied,
    /// The project that the call is charged to is deleted, or never existed.
    ConsumerInvalid,
    ProjectSuspended,
    AccountDisabled,
    BlockedByAdmin,
    /// Google does not take this kind of credentials, or a header that came with them.
    UnsupportedCredentials,
    ServicePerimeter,
    /// The policy on which projects may share.
    OrgPolicy,
    /// A policy on which services, endpoints, locations or TLS settings may be used.
    UsageRestricted,
    /// A proxy's header limits which organizations can be reached.
    OrgRestriction,
    /// A 403 that gives no sign of being about a permission.
    Denied,
    RateLimit,
    /// Berth's own budget for the project had no room in time.
    OverBudget,
    /// The page has made all the calls that it may.
    AllowanceSpent,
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
pub(crate) struct CallError {
    pub cause: Cause,
    pub message: String,
    pub retry_after: Option<Duration>,
    /// The project that the call was charged to.
    pub consumer: Option<ProjectRef>,
    /// What finds a denial by VPC Service Controls in the audit log.
    pub denial_id: Option<String>,
}

impl Cause {
    /// `reason` is in lower case, without underscores.
    fn of_reason(reason: &str) -> Option<Self> {
        Some(match reason {
            "ratelimitexceeded" | "userratelimitexceeded" => Self::RateLimit,
            "quotaexceeded" | "resourcequotaexceeded" | "dailylimitexceeded" => Self::Quota,
            "accessnotconfigured" | "servicedisabled" => Self::ApiDisabled,
            "billingdisabled" | "billingnotenabled" => Self::BillingDisabled,
            "userprojectdenied" => Self::QuotaProjectDenied,
            "consumerinvalid" => Self::ConsumerInvalid,
            "resourceprojectinvalid" => Self::NotFound,
            "consumersuspended" | "gcpsuspended" => Self::ProjectSuspended,
            "accountstateinvalid" => Self::AccountDisabled,
            "userblockedbyadmin" => Self::BlockedByAdmin,
            "accesstokenscopeinsufficient" | "insufficientpermissions" => Self::MissingScope,
            "accesstokenexpired"
            | "accesstokentypeunsupported"
            | "credentialsmissing"
            | "jwttokeninvalid" => Self::TokenRejected,
            "credentialtypeunsupported" | "accounttypeunsupported" | "overloadedcredentials" => {
                Self::UnsupportedCredentials
            }
            "securitypolicyviolated" | "vpcservicecontrols" => Self::ServicePerimeter,
            "conditionnotmet" => Self::OrgPolicy,
            "resourceusagerestrictionviolated"
            | "endpointusagerestrictionviolated"
            | "locationpolicyviolated"
            | "locationorgpolicyviolated"
            | "tlsorgpolicyviolated"
            | "tlscipherrestrictionviolated" => Self::UsageRestricted,
            "orgrestrictionviolation" | "orgrestrictionheaderinvalid" => Self::OrgRestriction,
            "resourcenotready" => Self::Busy,
            _ => return None,
        })
    }
}

impl From<Cause> for CallError {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            message: String::new(),
            retry_after: None,
            consumer: None,
            denial_id: None,
        }
    }
}

impl From<reqwest::Error> for CallError {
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

#[derive(Deserialize)]
struct ErrorReply {
    error: ErrorBody,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    message: String,
    errors: Vec<Detail>,
    details: Vec<Detail>,
}

/// The fields of `ErrorInfo` and of `RetryInfo`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Detail {
    reason: Text,
    metadata: Metadata,
    retry_delay: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    consumer: Text,
    uid: Text,
}

impl CallError {
    pub fn from_reply(status: u16, body: &[u8]) -> Self {
        let Ok(ErrorReply { error }) = serde_json::from_slice(body) else {
            // Not Google's error, so a 403 may be a proxy's.
            return match status {
                403 => Cause::Denied.into(),
                _ => Self::classify(status, [], ""),
            };
        };
        let details = || error.details.iter();
        // `details` is the more exact: a missing scope is a plain "forbidden" in `errors`.
        let reasons = (details().chain(&error.errors)).filter_map(|each| each.reason.get());
        Self {
            retry_after: details().find_map(|each| {
                let seconds = each.retry_delay.get()?.strip_suffix('s')?.parse().ok()?;
                Duration::try_from_secs_f64(seconds).ok()
            }),
            consumer: details()
                .find_map(|each| last_segment(each.metadata.consumer.get()?).parse().ok()),
            denial_id: details()
                .find_map(|each| Some(text::excerpt(each.metadata.uid.get()?, 200))),
            ..Self::classify(status, reasons, &error.message)
        }
    }

    /// Serves failed calls and failed operations, which spell a reason `notFound` and `NOT_FOUND`.
    pub fn classify<'a>(
        status: u16,
        reasons: impl IntoIterator<Item = &'a str>,
        message: &str,
    ) -> Self {
        let reasons: Vec<_> = (reasons.into_iter())
            .map(|reason| reason.replace('_', "").to_lowercase())
            .collect();
        let is_about_iam = |reason: &String| reason == "forbidden" || reason.contains("permission");
        let by_reason = reasons.iter().find_map(|reason| Cause::of_reason(reason));
        let cause = by_reason.unwrap_or_else(|| match status {
            300..400 => Cause::Redirected,
            401 => Cause::TokenRejected,
            // Compute can give a perimeter's denial the same reason as a missing permission.
            403 if message.contains("vpcServiceControlsUniqueIdentifier") => {
                Cause::ServicePerimeter
            }
            403 if reasons.iter().all(is_about_iam) => Cause::MissingPermission,
            403 => Cause::Denied,
            404 => Cause::NotFound,
            408 => Cause::TimedOut,
            429 => Cause::RateLimit,
            400..500 => Cause::Rejected,
            _ => Cause::ServerError,
        });
        Self {
            message: text::excerpt(message, MAX_MESSAGE_LENGTH),
            ..cause.into()
        }
    }

    pub fn is_transient(&self) -> bool {
        use Cause::{Busy, RateLimit, Unreachable};
        matches!(self.cause, RateLimit | Busy | Unreachable)
            || (self.leaves_doubt() && self.cause != Cause::Oversized)
    }

    /// Whether Google failed, as opposed to giving a settled no.
    pub fn is_googles_fault(&self) -> bool {
        self.is_transient() || matches!(self.cause, Cause::Oversized | Cause::Redirected)
    }

    /// Whether Google might have acted on the request all the same.
    pub fn leaves_doubt(&self) -> bool {
        matches!(self.cause, Cause::ServerError) || self.lost_the_reply()
    }

    pub fn lost_the_reply(&self) -> bool {
        use Cause::{ConnectionLost, Garbled, Oversized, TimedOut};
        matches!(self.cause, ConnectionLost | TimedOut | Garbled | Oversized)
    }
}
