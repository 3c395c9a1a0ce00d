//! What one person may know of reservations, and which of them a launch was meant for.

use jiff::Timestamp;
use uuid::Uuid;

use super::{Attempt, Cause, ReservationPath};
use crate::{
    borrowed::BorrowedReservation,
    catalog::Listing,
    launch::LaunchFacts,
    names::{ProjectRef, ReservationRef},
    projects::Project,
    reservation::{Hardware, Reservation},
    sharing::Sharing,
    topology::Topology,
};

/// The most edits by which a name is still taken for a typing mistake.
const MAX_TYPOS: usize = 2;

/// One reservation. Each source fills in only what the person could also see on its own page.
#[derive(Clone, Debug)]
pub struct Known {
    pub reference: ReservationRef,
    /// Whether Google shows it to the person.
    pub is_readable: bool,
    pub hardware: Hardware,
    pub facts: Option<LaunchFacts>,
    pub ends_at: Option<Timestamp>,
    /// Why it may end before that, if it is readable.
    pub doubt_about_end: Option<String>,
    pub has_capacity: Option<bool>,
    /// In chips for TPUs, and else in VMs.
    pub free: Option<u64>,
    pub listing: Option<Uuid>,
    /// When Berth last saw it, if it was not read for this page.
    pub seen_at: Option<Timestamp>,
    sharing: Option<Sharing>,
    lent_to: Vec<Project>,
}

impl Known {
    /// Only its name and place.
    fn at(reference: ReservationRef) -> Self {
        Self {
            reference,
            is_readable: false,
            hardware: Hardware::Unknown,
            facts: None,
            ends_at: None,
            doubt_about_end: None,
            has_capacity: None,
            free: None,
            listing: None,
            seen_at: None,
            sharing: None,
            lent_to: Vec::new(),
        }
    }

    /// One that Google has deleted.
    pub fn ended(reference: ReservationRef, end: Timestamp, hardware: Option<Hardware>) -> Self {
        Self {
            ends_at: Some(end),
            hardware: hardware.unwrap_or(Hardware::Unknown),
            ..Self::at(reference)
        }
    }

    pub fn read(reservation: &Reservation) -> Self {
        let is_creating = reservation.settings.status.as_deref() == Some("CREATING");
        Self {
            is_readable: true,
            hardware: reservation.hardware.clone(),
            facts: Some(LaunchFacts::of(reservation)),
            ends_at: reservation.ends_at,
            doubt_about_end: reservation.doubt_about_end(),
            has_capacity: reservation
                .capacity
                .map(|_| !reservation.is_empty() && !is_creating),
            free: reservation.free_now(),
            sharing: Some(reservation.sharing.clone()),
            ..Self::at(reservation.reference.clone())
        }
    }

    /// Adds what a loan or a borrower's view tells the borrower.
    pub fn add_borrowed(&mut self, borrowed: &BorrowedReservation) {
        self.lent_to.push(borrowed.project.clone());
        self.ends_at = borrowed.ends_at;
        self.seen_at = borrowed.last_seen.as_ref().map(|seen| seen.read_at);
        if let Some(facts) = &borrowed.launch_facts {
            (self.hardware, self.facts) = (facts.hardware.clone(), Some(facts.clone()));
        }
    }

    /// Adds what the catalog shows to everyone.
    pub fn add_listing(&mut self, listing: &Listing) {
        self.listing = Some(listing.id);
        if self.is_readable {
            return;
        }
        let figures = &listing.figures;
        self.hardware = figures
            .machine
            .clone()
            .unwrap_or_else(|| self.hardware.clone());
        self.free = figures.free_for_jobs();
        self.has_capacity = figures.capacity.map(|all| all.reserved > 0);
        (self.ends_at, self.seen_at) = (figures.ends_at, Some(figures.read_at));
        self.sharing.clone_from(&listing.sharing);
    }

    /// Whether `project` may use it. A listing answers only for projects that the person can read.
    pub(super) fn admits(&self, project: &Project) -> Option<bool> {
        let is_it = |other: &Project| other.answers_to(&project.key());
        if project.answers_to(&self.reference.project) || self.lent_to.iter().any(is_it) {
            return Some(true);
        }
        let may_tell = self.is_readable || matches!(project, Project::Known { .. });
        let sharing = self.sharing.as_ref().filter(|_| may_tell)?;
        // Google lists projects by number.
        let can_compare = project.number().is_some() || sharing.consumers.is_empty();
        sharing
            .admits(project)
            .filter(|is_admitted| *is_admitted || can_compare)
    }

    pub(super) fn ended_at(&self, now: Timestamp) -> Option<Timestamp> {
        self.ends_at.filter(|end| *end <= now)
    }
}

#[derive(Clone, Debug)]
pub struct Evidence {
    /// The project of the VMs.
    pub project: Option<Project>,
    /// Where Google looks for the reservation: the owner in its path, or else the project of the VMs.
    pub looked_in: Option<Project>,
    /// Whether all reservations of `looked_in` could be listed.
    pub is_listed: bool,
    pub known: Vec<Known>,
    /// Of the [named](Self::named) reservation: from Google, or else from a borrower's view.
    pub survey: Option<(Reservation, Topology)>,
    pub starts_at: Option<Timestamp>,
    pub now: Timestamp,
}

/// An attempt, with the reservation and the project that it is about.
pub(super) struct Case<'a> {
    pub attempt: &'a Attempt,
    pub evidence: &'a Evidence,
    pub named: Option<&'a Known>,
    pub project: Option<&'a Project>,
}

impl Evidence {
    /// What is known of the reservation at `place`, to add to.
    pub fn entry(&mut self, place: &ReservationRef) -> &mut Known {
        let index = self
            .known
            .iter()
            .position(|known| known.reference == *place)
            .unwrap_or_else(|| {
                self.known.push(Known::at(place.clone()));
                self.known.len() - 1
            });
        &mut self.known[index]
    }

    /// The reservation that the launch was most likely meant for, among those of its name.
    pub fn named(&self, attempt: &Attempt) -> Option<&Known> {
        let path = attempt.reservation.as_ref()?;
        let is_not_there = self.is_listed
            || (attempt.error == Some(Cause::NotFound)
                && !matches!(path.owner, Some(ProjectRef::Number(_))));
        // An owner that the person cannot read may have a reservation of the same name.
        let could_be_meant =
            |known: &&Known| path.owner.is_none() || is_not_there || self.is_looked_at(known);
        let of_name = self
            .known
            .iter()
            .filter(|known| known.reference.name == path.name);
        of_name
            .filter(could_be_meant)
            .max_by_key(|known| self.likeness(attempt, known))
    }

    /// The reservation whose name is nearest to a name that none has.
    pub(super) fn similar(&self, attempt: &Attempt, path: &ReservationPath) -> Option<&Known> {
        let typos = |known: &Known| {
            strsim::damerau_levenshtein(known.reference.name.as_str(), path.name.as_str())
        };
        let near = self.known.iter().map(|known| (typos(known), known));
        near.filter(|(typos, _)| (1..=MAX_TYPOS).contains(typos))
            .max_by_key(|(typos, known)| (MAX_TYPOS - typos, self.likeness(attempt, known)))
            .map(|(_, known)| known)
    }

    pub(super) fn is_looked_at(&self, known: &Known) -> bool {
        self.looked_in
            .as_ref()
            .is_some_and(|owner| owner.answers_to(&known.reference.project))
    }

    fn likeness(&self, attempt: &Attempt, known: &Known) -> [bool; 3] {
        let is_admitted = self
            .project
            .as_ref()
            .and_then(|project| known.admits(project));
        [
            self.is_looked_at(known),
            attempt.zone.as_ref() == Some(&known.reference.zone),
            is_admitted == Some(true),
        ]
    }

    pub(super) fn case<'a>(&'a self, attempt: &'a Attempt) -> Case<'a> {
        let named = self.named(attempt);
        // Given a name without its owner, Google's error names the project of the VMs in its place.
        let is_the_consumer = |project: &&Project| {
            named.is_some_and(|known| {
                !self.is_looked_at(known) && known.admits(project) == Some(true)
            })
        };
        let project = self
            .project
            .as_ref()
            .or(self.looked_in.as_ref().filter(is_the_consumer));
        Case {
            attempt,
            evidence: self,
            named,
            project,
        }
    }
}
