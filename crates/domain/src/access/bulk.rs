//! Onboarding and offboarding: adding one project to many reservations, or removing it from them.

use crate::{
    keywords,
    launch::Access,
    names::ProjectRef,
    projects::Project,
    sharing::{Check, Outcome, Proposal, Rule, SharingRequest},
};

/// The most reservations that one click changes. The outcome's link names each.
pub const MAX_CHANGES: usize = 50;

keywords! {
    pub enum Direction {
        Add = ("add", "onboarding"),
        Remove = ("remove", "offboarding"),
    }
}

impl Direction {
    /// The change that each reservation gets.
    pub fn request(self, project: &ProjectRef) -> SharingRequest {
        let (only, mut request) = (vec![project.clone()], SharingRequest::default());
        match self {
            Self::Add => request.add = only,
            Self::Remove => request.remove = only,
        }
        request
    }

    /// The projects that `proposal` moves this way.
    pub fn projects_in(self, proposal: &Proposal) -> &[Project] {
        match self {
            Self::Add => &proposal.gaining,
            Self::Remove => &proposal.losing,
        }
    }
}

keywords! {
    /// Why nothing is sent for a reservation. The outcome's link carries the keyword.
    pub enum Skipped {
        InUse = ("skipped-in-use", "It was blocked at the review, because the project had VMs on it."),
        NoPermission = ("skipped-permission", "It was blocked at the review, because you lacked compute.reservations.update."),
        Blocked = ("skipped-blocked", "It could not be applied at the review. Review it again to see why."),
        Busy = ("skipped-busy", "Another change to it was running at the review."),
        NotReviewed = ("skipped-unread", "It could not be read for the review."),
        Organization = ("skipped-organization", "It is shared with the whole organization, so no one project can be removed."),
        AccessUnknown = ("skipped-unknown", "Berth cannot tell whether the project may use it. Check the reservation's sharing."),
        Owned = ("skipped-owned", "The project owns it, and an owner project can always use its own reservations."),
        OverLimit = ("skipped-limit", "One review takes 50 reservations. This one is on another page of the review."),
        HasAccess = ("skipped-has-access", "The project already has access."),
    }
}

impl Skipped {
    /// Why a project that has, or may have, `access` cannot be taken off the reservation's list.
    pub fn for_access(access: Access) -> Option<Self> {
        match access {
            Access::Organization => Some(Self::Organization),
            Access::Unknown => Some(Self::AccessUnknown),
            Access::Owner => Some(Self::Owned),
            Access::Consumer | Access::Missing => None,
        }
    }

    /// Why a project with `own` access is not added to a reservation that another has with `other`.
    pub fn for_onboarding(own: Access, other: Access) -> Option<Self> {
        match (own, other) {
            (Access::Owner | Access::Consumer | Access::Organization, _) => Some(Self::HasAccess),
            (_, Access::Consumer) => None,
            _ => Some(Self::AccessUnknown),
        }
    }

    /// Why a change that was reviewed with these `checks` cannot be applied.
    pub fn for_review(checks: &[Check], is_busy: bool) -> Self {
        let failed = checks.iter().find(|each| each.outcome == Outcome::Blocked);
        match failed.map(|check| check.rule) {
            Some(Rule::NotInUse) => Self::InUse,
            Some(Rule::Permission) => Self::NoPermission,
            None if is_busy => Self::Busy,
            _ => Self::Blocked,
        }
    }
}

keywords! {
    /// What Google's lists say of a project's access to one reservation.
    pub enum Presence {
        Listed = ("listed", "Listed"),
        NotListed = ("not-listed", "Not listed"),
        Unknown = ("unknown", "Unknown"),
    }
}

impl Presence {
    /// `access` is `None` when the lists do not hold the reservation at all. That proves it gone
    /// only if its owner project was `read_in_full`.
    pub fn of(access: Option<Access>, read_in_full: bool) -> Self {
        match access {
            Some(Access::Owner | Access::Consumer | Access::Organization) => Self::Listed,
            Some(Access::Missing) => Self::NotListed,
            None if read_in_full => Self::NotListed,
            Some(Access::Unknown) | None => Self::Unknown,
        }
    }
}
