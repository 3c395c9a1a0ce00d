//! What a reservation's owners show to everyone who can sign in.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    forms::{Field, Mistake},
    query::Query,
    reservation::{Capacity, Health, Kind, Reservation},
};

pub const MAX_LISTINGS_PER_PERSON: usize = 100;

pub const NOTE: Field = Field {
    name: "note",
    label: "Note (optional)",
    limit: 500,
    if_blank: None,
};

pub const CONTACT: Field = Field {
    name: "contact",
    label: "Contact",
    limit: 200,
    if_blank: Some("Say whom to ask about it, such as an address or a channel."),
};

/// The owners' own words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub note: String,
    pub contact: String,
}

impl Offer {
    pub fn read(form: &Query) -> Result<Self, Vec<Mistake>> {
        match (NOTE.read(form), CONTACT.read(form)) {
            (Ok(note), Ok(contact)) => Ok(Self { note, contact }),
            (note, contact) => Err(note.err().into_iter().chain(contact.err()).collect()),
        }
    }
}

/// All that a listing tells of a reservation, besides its name and place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub kind: Kind,
    pub hardware: String,
    pub capacity: Option<Capacity>,
    pub health: Health,
    pub ends_at: Option<Timestamp>,
    pub read_at: Timestamp,
}

impl Figures {
    pub fn of(reservation: &Reservation, read_at: Timestamp) -> Self {
        let shown = |capacity| Capacity {
            assured: None,
            ..capacity
        };
        Self {
            kind: reservation.hardware.kind(),
            hardware: reservation.hardware.label(),
            capacity: reservation.accelerators().map(shown),
            health: reservation.health,
            ends_at: reservation.ends_at,
            read_at,
        }
    }

    pub fn have_ended(&self, now: Timestamp) -> bool {
        self.ends_at.is_some_and(|end| end <= now)
    }

    /// One person's cache can be older than what another has stored.
    pub fn supersede(&self, stored: &Self) -> bool {
        self.read_at >= stored.read_at && self != stored
    }
}
