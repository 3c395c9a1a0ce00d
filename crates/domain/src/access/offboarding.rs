use crate::{
    keywords,
    launch::Access,
    sharing::{Check, Outcome, Rule},
};

/// The most reservations that one click removes a project from. The outcome's link names each.
pub const MAX_REMOVALS: usize = 50;

keywords! {
    /// Why an offboarding sends nothing for a reservation. The outcome's link carries the keyword.
    pub enum Skipped {
        InUse = ("skipped-in-use", "It was blocked at the review, because the project had VMs on it."),
        NoPermission = ("skipped-permission", "It was blocked at the review, because you lacked compute.reservations.update."),
        Blocked = ("skipped-blocked", "It could not be applied at the review. A new review says what stands in the way."),
        Busy = ("skipped-busy", "Another change to it was running at the review."),
        NotReviewed = ("skipped-unread", "It could not be read for the review."),
        Organization = ("skipped-organization", "It is shared with the whole organization, so no one project can be removed."),
        AccessUnknown = ("skipped-unknown", "Berth cannot tell whether the project may use it. Check the reservation's sharing."),
        Owned = ("skipped-owned", "The project owns it, and an owner project can always use its own reservations."),
        OverLimit = ("skipped-limit", "One offboarding takes 50 reservations. This one is on another page of the review."),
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

    /// Why a removal that was reviewed with these `checks` cannot be applied.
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
