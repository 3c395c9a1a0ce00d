//! Why something could not be shown or done, in words that say what to do next.

use serde::{Deserialize, Serialize};

use crate::{
    keywords,
    names::{NameError, ProjectRef},
};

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
        /// Google failed, or could not be reached.
        Upstream = ("upstream", "Google failed"),
        /// Google has not answered yet.
        Loading = ("loading", "Still loading"),
        /// Berth itself, or its database, failed.
        Unavailable = ("unavailable", "Unavailable"),
    }
}

impl ProblemKind {
    pub fn http_status(self) -> u16 {
        match self {
            Self::Invalid => 400,
            Self::BodyTooLarge => 413,
            Self::UrlTooLong => 414,
            Self::TooFast => 429,
            Self::SignedOut => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::Upstream => 502,
            Self::Loading | Self::Unavailable => 503,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{title}. {advice}")]
pub struct Problem {
    pub kind: ProblemKind,
    /// What went wrong, as a heading.
    pub title: String,
    /// What to do about it, in sentences.
    pub advice: String,
    /// Google's own words, when there are any.
    pub detail: Option<String>,
}

impl Problem {
    pub fn new(kind: ProblemKind, title: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            kind,
            title: title.into(),
            advice: advice.into(),
            detail: None,
        }
    }

    /// A URL or form that holds something unusable; `cause` names it.
    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(
            ProblemKind::Invalid,
            "This request has a mistake in it",
            cause,
        )
    }

    pub fn signed_out() -> Self {
        Self::new(
            ProblemKind::SignedOut,
            "You are signed out",
            "Sign in again to carry on.",
        )
    }

    pub fn still_loading(project: &ProjectRef) -> Self {
        Self::new(
            ProblemKind::Loading,
            format!("{project} is still loading"),
            "Google is slow to list its reservations. Load this page again in a moment.",
        )
    }

    pub fn no_such_page() -> Self {
        Self::new(
            ProblemKind::NotFound,
            "There is no page at this address",
            "Check the link, or search for what it pointed to.",
        )
    }

    #[must_use]
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(detail.into()).filter(|detail| !detail.is_empty());
        self
    }

    /// Whether Google gave a settled no to this person.
    pub fn is_refusal(&self) -> bool {
        matches!(
            self.kind,
            ProblemKind::Invalid | ProblemKind::Forbidden | ProblemKind::NotFound
        )
    }

    /// Whether trying again later might help.
    pub fn is_passing(&self) -> bool {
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
