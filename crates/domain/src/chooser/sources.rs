//! Where the chooser's facts come from.

use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

use crate::{Keyword, keywords, links};

keywords! {
    /// The product whose documentation states a fact. They differ in places.
    pub enum Source {
        ClusterDirector = ("cluster-director", "Cluster Director"),
        ComputeEngine = ("compute-engine", "Compute Engine"),
        CloudTpu = ("cloud-tpu", "Cloud TPU"),
    }
}

impl Source {
    pub fn citation(self) -> Citation {
        let (path, checked_on) = match self {
            Self::ClusterDirector => (
                "/cluster-director/docs/choose-consumption-option",
                date(2026, 12, 25),
            ),
            Self::ComputeEngine => (
                "/compute/docs/instances/future-reservations-calendar-mode-overview",
                date(2026, 12, 25),
            ),
            Self::CloudTpu => ("/tpu/docs/capacity-modes", date(2026, 12, 25)),
        };
        Citation {
            product: self.label().to_owned(),
            url: links::google_docs(path),
            checked_on,
        }
    }

    pub(super) fn says(self, text: impl Into<String>) -> Note {
        Note {
            text: text.into(),
            source: self,
            link: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    pub product: String,
    pub url: String,
    pub checked_on: Date,
}

impl Citation {
    pub fn all() -> Vec<Self> {
        Source::ALL.iter().map(|source| source.citation()).collect()
    }
}

/// A fact or a step, in Berth's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    pub source: Source,
    pub link: Option<Link>,
}

impl Note {
    /// Its text, followed by its product unless that is Cluster Director.
    pub fn attributed_text(&self) -> String {
        match self.source {
            Source::ClusterDirector => self.text.clone(),
            other => format!("{} ({})", self.text, other.label()),
        }
    }

    pub(super) fn see(self, page: Page) -> Self {
        Self {
            link: Some(page.link()),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub label: String,
    pub url: String,
}

/// One of Google's pages: its label, and its URL or its path in the documentation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Page(pub &'static str, pub &'static str);

impl Page {
    pub fn link(self) -> Link {
        let Self(label, address) = self;
        let url = if address.starts_with('/') {
            links::google_docs(address)
        } else {
            address.to_owned()
        };
        Link {
            label: label.to_owned(),
            url,
        }
    }
}
