//! Who may use a reservation, and how that is changed.
//!
//! A change goes through four forms: the [`SharingRequest`] that a link carries, the [`Proposal`] once
//! its projects are looked up, the [`Plan`] of steps, and the [`Check`]s on that plan.

mod checks;
mod confirmation;
mod in_use;
mod list;
mod plan;
mod policy;
mod proposal;
mod quota;
mod reminders;
mod request;
mod step;

use std::collections::BTreeSet;

pub use checks::{Check, Evidence, Outcome, Rule, run_checks, why_unshareable};
pub use confirmation::{Addition, Confirmation};
pub use list::ShareList;
pub use plan::Plan;
pub use policy::{OWNER_CONSTRAINT, OwnerPolicy};
pub use proposal::Proposal;
pub use quota::{MOST_QUOTAS_CHECKED, Quota, QuotaFamily, quota_check};
pub use reminders::{Reminder, reminders};
pub use request::{SharingField, SharingMistake, SharingRequest, VertexChoice};
use serde::{Deserialize, Serialize};
pub use step::Step;

use crate::{keywords, names::ProjectRef, projects::Project, text};

/// The most projects that one reservation can be shared with.
pub const MAX_CONSUMERS: usize = 100;

/// What a person needs on the owner project to change sharing.
pub const UPDATE_PERMISSION: &str = "compute.reservations.update";

keywords! {
    #[derive(Default)]
    pub enum ShareType {
        #[default]
        Local = ("local", "Not shared"),
        Projects = ("projects", "Shared"),
        Organization = ("organization", "Whole organization"),
        Unknown = ("unknown", "Unknown share type"),
    }
}

impl ShareType {
    /// Whether projects may have access without being named.
    pub fn has_no_list(self) -> bool {
        matches!(self, Self::Organization | Self::Unknown)
    }

    /// Why Berth leaves this type alone, if it does.
    pub fn why_read_only(self) -> Option<&'static str> {
        match self {
            Self::Local | Self::Projects => None,
            Self::Organization => Some(
                "This reservation is shared with the whole organization. Google documents no way \
                 to change that, so Berth only shows it.",
            ),
            Self::Unknown => Some(
                "The list of projects is unknown: Google sent none, or the reservation is shared \
                 in a way that Berth does not know. Berth only shows it. Its raw JSON has the details.",
            ),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sharing {
    pub share_type: ShareType,
    /// The keys of Google's `projectMap`, which are numbers in every documented reply.
    pub consumers: BTreeSet<ProjectRef>,
    pub vertex_ai: bool,
}

impl Sharing {
    /// Whether it lets in `project`, whose number is known. `None` when Berth cannot tell.
    pub fn admits(&self, project: &Project) -> Option<bool> {
        match self.share_type {
            ShareType::Local | ShareType::Projects => Some(
                self.consumers
                    .iter()
                    .any(|consumer| project.answers_to(consumer)),
            ),
            ShareType::Organization => Some(true),
            ShareType::Unknown => None,
        }
    }

    /// A few words for a table cell.
    pub fn summary(&self) -> String {
        use crate::Keyword;
        match self.share_type {
            ShareType::Projects => text::count_of(self.consumers.len(), "project"),
            other => other.label().to_owned(),
        }
    }
}
