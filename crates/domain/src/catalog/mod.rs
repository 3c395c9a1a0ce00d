//! What a reservation's owners show to everyone who can sign in.

mod room;

use jiff::{SignedDuration, Timestamp};
pub use room::LargestSlice;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    forms::{Field, Mistake},
    query::Query,
    reservation::{Capacity, Hardware, Health, Kind, Reservation},
    reservation_key::ReservationKey,
    sharing::Sharing,
    topology::Topology,
};

pub const MAX_LISTINGS_PER_PERSON: usize = 100;

/// Rows of two, three or four cards all come out even.
pub const PAGE_SIZE: usize = 48;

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
    if_blank: Some("Enter a contact, such as an email address or a chat channel."),
};

/// Figures that have not changed get a new date no more often than this.
const DATE_RESOLUTION: SignedDuration = SignedDuration::from_mins(1);

/// A reservation in the catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub id: Uuid,
    #[serde(flatten)]
    pub key: ReservationKey,
    #[serde(flatten)]
    pub offer: Offer,
    pub figures: Figures,
    /// Who may use it, as of `figures`. This is not for the catalog's readers to see.
    #[serde(skip)]
    pub sharing: Option<Sharing>,
}

impl Listing {
    /// The listing with the largest slice that `topology` shows, unless that is older or nothing new.
    pub fn with_topology(
        &self,
        reservation: &Reservation,
        topology: &Topology,
        read_at: Timestamp,
    ) -> Option<Self> {
        let largest = LargestSlice::of(reservation, topology, read_at)
            .filter(|_| reservation.has_blocks())?;
        let is_new = self.figures.largest.as_ref().is_none_or(|old| {
            let (age, same) = (
                read_at.duration_since(old.read_at),
                LargestSlice {
                    read_at,
                    ..old.clone()
                },
            );
            !age.is_negative() && (age >= DATE_RESOLUTION || same != largest)
        });
        let figures = Figures {
            largest: Some(largest),
            ..self.figures.clone()
        };
        is_new.then(|| Self {
            figures,
            ..self.clone()
        })
    }

    /// The listing with what a read at `read_at` shows, unless that is older or nothing new.
    pub fn refreshed(&self, reservation: &Reservation, read_at: Timestamp) -> Option<Self> {
        let as_of = |read_at| Self {
            figures: Figures::of(reservation, read_at).keeping(self.figures.largest.as_ref()),
            sharing: Some(reservation.sharing.clone()),
            ..self.clone()
        };
        let age = read_at.duration_since(self.figures.read_at);
        let is_new = age >= DATE_RESOLUTION || as_of(self.figures.read_at) != *self;
        (is_new && !age.is_negative()).then(|| as_of(read_at))
    }
}

/// The owners' own words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub note: String,
    pub contact: String,
}

impl Offer {
    pub fn from_query(form: &Query) -> Self {
        Self {
            note: NOTE.typed_in(form),
            contact: CONTACT.typed_in(form),
        }
    }

    /// The words as they are stored, or what is wrong with them.
    pub fn checked(&self) -> Result<Self, Vec<Mistake>> {
        match (NOTE.check(&self.note), CONTACT.check(&self.contact)) {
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
    /// What `hardware` stands for, to check sizes by. `None` in an older row.
    #[serde(skip)]
    pub machine: Option<Hardware>,
    pub capacity: Option<Capacity>,
    /// It has a date of its own, since it takes a read of the blocks.
    pub largest: Option<LargestSlice>,
    pub health: Health,
    pub ends_at: Option<Timestamp>,
    pub read_at: Timestamp,
}

impl Figures {
    pub fn of(reservation: &Reservation, read_at: Timestamp) -> Self {
        let shown = |all: Capacity| Capacity {
            unit: all.unit,
            reserved: all.reserved,
            in_use: all.in_use,
            assured: None,
        };
        Self {
            kind: reservation.hardware.kind(),
            hardware: reservation.hardware.label(),
            machine: Some(reservation.hardware.clone()),
            capacity: reservation.accelerators().map(shown),
            largest: LargestSlice::of(reservation, &Topology::default(), read_at),
            health: reservation.health,
            ends_at: reservation.ends_at,
            read_at,
        }
    }

    /// These figures with the `largest` slice, unless they have their own or no longer have room for it.
    #[must_use]
    pub fn keeping(mut self, largest: Option<&LargestSlice>) -> Self {
        let free = self.capacity.and_then(Capacity::free);
        self.largest = self
            .largest
            .or(largest.filter(|slice| Some(slice.chips) <= free).cloned());
        self
    }

    pub fn have_ended(&self, now: Timestamp) -> bool {
        self.ends_at.is_some_and(|end| end <= now)
    }
}
