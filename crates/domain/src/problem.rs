//! Why something could not be shown or done, in words that say what to do next.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    forms::Mistake,
    keywords,
    names::{NameError, ProjectRef},
};

/// What a use case, or a read of Google or the database, gives.
pub type Result<T, E = Problem> = std::result::Result<T, E>;

keywords! {
    pub enum ProblemKind {
        Invalid = ("invalid", "Not understood"),
        BodyTooLarge = ("body-too-large", "Too large"),
        UrlTooLong = ("url-too-long", "Too long"),
        /// The person is over Berth's own limit on the rate of requests.
        TooFast = ("too-fast", "Too many requests"),
        SignedOut = ("signed-out", "Signed out"),
        Forbidden = ("forbidden", "No access"),
        NotFound = ("not-found", "Not found"),
        /// The request is sound, and the state of things does not allow it.
        Conflict = ("conflict", "Not possible now"),
        /// Google failed, or could not be reached.
        Upstream = ("upstream", "Google failed"),
        /// Google has not answered yet.
        Loading = ("loading", "Still loading"),
        /// Berth itself, or its database, failed.
        Unavailable = ("unavailable", "Unavailable"),
    }
}

keywords! {
    /// The cause of a problem. A kind sets only the status, and one status has many causes.
    #[derive(Default)]
    pub enum ProblemCode {
        /// Of a problem that was stored before problems had codes.
        #[default]
        Unknown = ("unknown", "Unknown"),
        InvalidRequest = ("invalid-request", "Not understood"),
        BodyTooLarge = ("body-too-large", "Too large"),
        UrlTooLong = ("url-too-long", "Too long"),
        /// Berth's own limit. Google's is [`Self::RateLimited`].
        TooManyRequests = ("too-many-requests", "Too many requests"),
        SignedOut = ("signed-out", "Signed out"),
        /// A script's token is dead, or not one that Berth accepts.
        InvalidToken = ("invalid-token", "Invalid token"),
        PermissionDenied = ("permission-denied", "No access"),
        NotFound = ("not-found", "Not found"),
        Loading = ("loading", "Still loading"),
        Unavailable = ("unavailable", "Unavailable"),
        /// What was to be changed is no longer as the person saw it.
        Conflict = ("conflict", "Not possible now"),
        /// The person has as many listings, requests or snapshots as one may.
        LimitReached = ("limit-reached", "Limit reached"),
        MissingScope = ("missing-scope", "Missing scope"),
        ApiDisabled = ("api-disabled", "API not enabled"),
        BillingDisabled = ("billing-disabled", "Billing not enabled"),
        QuotaProject = ("quota-project", "Quota project refused"),
        ProjectSuspended = ("project-suspended", "Project suspended"),
        AccountBlocked = ("account-blocked", "Account blocked"),
        VpcServiceControls = ("vpc-service-controls", "VPC Service Controls"),
        OrgPolicy = ("org-policy", "Organization policy"),
        /// Google does not accept the OAuth client, or the kind of credentials.
        ClientMisconfigured = ("client-misconfigured", "Misconfigured"),
        RateLimited = ("rate-limited", "Rate limited"),
        /// Berth's own budget of calls to Google had no room in time.
        OverBudget = ("over-budget", "Over budget"),
        /// The page had made all the calls that one view may.
        NotRead = ("not-read", "Not read"),
        QuotaExceeded = ("quota-exceeded", "Out of quota"),
        /// Another change to the resource is under way.
        Busy = ("busy", "Busy"),
        /// Google said no for a reason that Berth does not know. The detail has Google's words.
        UpstreamRejected = ("upstream-rejected", "Refused by Google"),
        UpstreamTimeout = ("upstream-timeout", "Google failed"),
        UpstreamError = ("upstream-error", "Google failed"),
    }
}

impl ProblemKind {
    fn usual_code(self) -> ProblemCode {
        match self {
            Self::Invalid => ProblemCode::InvalidRequest,
            Self::BodyTooLarge => ProblemCode::BodyTooLarge,
            Self::UrlTooLong => ProblemCode::UrlTooLong,
            Self::TooFast => ProblemCode::TooManyRequests,
            Self::SignedOut => ProblemCode::SignedOut,
            Self::Forbidden => ProblemCode::PermissionDenied,
            Self::NotFound => ProblemCode::NotFound,
            Self::Conflict => ProblemCode::Conflict,
            Self::Upstream => ProblemCode::UpstreamError,
            Self::Loading => ProblemCode::Loading,
            Self::Unavailable => ProblemCode::Unavailable,
        }
    }

    pub fn http_status(self) -> u16 {
        match self {
            Self::Invalid => 400,
            Self::BodyTooLarge => 413,
            Self::UrlTooLong => 414,
            Self::TooFast => 429,
            Self::SignedOut => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::Conflict => 409,
            Self::Upstream => 502,
            Self::Loading | Self::Unavailable => 503,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    #[serde(default)]
    pub code: ProblemCode,
    /// What went wrong, as a heading.
    pub title: String,
    /// What to do about it, in sentences.
    pub advice: String,
    /// Google's own words, when there are any.
    pub detail: Option<String>,
    /// How many seconds to wait before trying again, when that is known.
    #[serde(default)]
    pub retry_after: Option<u64>,
    /// What is wrong with each field of a form.
    #[serde(default)]
    pub fields: Vec<Mistake>,
}

/// On one line, with Google's own words.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.title, self.remedy())
    }
}

impl std::error::Error for Problem {}

impl Problem {
    pub fn new(kind: ProblemKind, title: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            kind,
            code: kind.usual_code(),
            title: title.into(),
            advice: advice.into(),
            detail: None,
            retry_after: None,
            fields: Vec::new(),
        }
    }

    /// A URL or form that holds something unusable; `cause` names it.
    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ProblemKind::Invalid, "This request is not valid", cause)
    }

    /// A form with mistakes in its `fields`.
    pub fn in_fields(fields: Vec<Mistake>) -> Self {
        let messages: Vec<_> = fields.iter().map(|each| each.message.as_str()).collect();
        let problem = Self::invalid(messages.join(" "));
        Self { fields, ..problem }
    }

    /// A write that was refused because of `why`, and not because of what was typed.
    pub fn conflict(why: impl Into<String>) -> Self {
        Self::new(ProblemKind::Conflict, "Nothing was saved", why)
    }

    pub fn limit_reached(why: impl Into<String>) -> Self {
        Self::conflict(why).with_code(ProblemCode::LimitReached)
    }

    pub fn signed_out() -> Self {
        Self::new(
            ProblemKind::SignedOut,
            "You are signed out",
            "Sign in again to continue.",
        )
    }

    pub fn still_loading(project: &ProjectRef) -> Self {
        Self::new(
            ProblemKind::Loading,
            format!("{project} is still loading"),
            "Google is slow to list its reservations. Load this page again in a moment.",
        )
    }

    pub fn not_read() -> Self {
        Self::new(
            ProblemKind::Loading,
            "Not read yet",
            "Each view makes a limited number of calls to Google. Load it again to read more.",
        )
        .with_code(ProblemCode::NotRead)
    }

    pub fn no_such_page() -> Self {
        Self::new(
            ProblemKind::NotFound,
            "There is no page at this address",
            "Check the link, or use search.",
        )
    }

    #[must_use]
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(detail.into()).filter(|detail| !detail.is_empty());
        self
    }

    #[must_use]
    pub fn with_code(self, code: ProblemCode) -> Self {
        Self { code, ..self }
    }

    /// The body of every failure that a program gets: the problem under `error`, and its fields
    /// again at the top level, where clients of `/api/` read them.
    pub fn to_body(&self) -> serde_json::Value {
        let mut body = serde_json::json!(self);
        body["error"] = body.clone();
        body
    }

    /// The advice and Google's own words, on one line that is safe for a terminal or a log.
    pub fn remedy(&self) -> String {
        match &self.detail {
            Some(detail) => format!(
                "{} Google said: {}",
                self.advice,
                detail.replace(char::is_control, " ")
            ),
            None => self.advice.clone(),
        }
    }

    /// Whether the person lacks a permission, or the thing does not exist.
    ///
    /// Any other failure, such as a spent quota or a disabled API, says nothing about either.
    pub fn is_refusal(&self) -> bool {
        let code = match self.code {
            ProblemCode::Unknown => self.kind.usual_code(),
            code => code,
        };
        matches!(code, ProblemCode::PermissionDenied | ProblemCode::NotFound)
    }

    /// Whether Berth put the read off to spare Google's quota, so that loading again reads more.
    pub fn is_put_off(&self) -> bool {
        matches!(self.code, ProblemCode::NotRead | ProblemCode::OverBudget)
    }

    /// Whether trying again later might help.
    pub fn is_transient(&self) -> bool {
        matches!(
            self.kind,
            ProblemKind::Upstream | ProblemKind::Loading | ProblemKind::Unavailable
        )
    }
}

impl From<NameError> for Problem {
    fn from(error: NameError) -> Self {
        Self::invalid(format!("{error}."))
    }
}
