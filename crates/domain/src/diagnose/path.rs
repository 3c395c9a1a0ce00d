use std::{fmt, str::FromStr};

use crate::{
    launch::Place,
    names::{NameError, ProjectRef, ResourceName, Zone, serde_as_text},
};

/// A reservation as a launch names it:
/// `[projects/OWNER/reservations/]NAME[/reservationBlocks/B[/reservationSubBlocks/S]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReservationPath {
    pub owner: Option<ProjectRef>,
    /// Only in a path that was copied from the reservation's own link, which a launch refuses.
    pub zone: Option<Zone>,
    pub name: ResourceName,
    pub place: Place,
}

impl FromStr for ReservationPath {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let lower_case = text.to_ascii_lowercase();
        let start = lower_case.find("/projects/").map_or(0, |slash| slash + 1);
        let segments: Vec<_> = lower_case[start..]
            .trim_end_matches('/')
            .split('/')
            .collect();
        let (owner, zone, rest) = match segments.as_slice() {
            ["projects", owner, "zones", zone, "reservations", rest @ ..] => {
                (Some(owner), Some(zone), rest)
            }
            ["projects", owner, "reservations", rest @ ..] => (Some(owner), None, rest),
            rest => (None, None, rest),
        };
        let (name, place) = match rest {
            [name] => (name, Place::Reservation),
            [name, "reservationblocks", block] => (
                name,
                Place::Block {
                    block: block.parse()?,
                },
            ),
            [
                name,
                "reservationblocks",
                block,
                "reservationsubblocks",
                sub_block,
            ] => (
                name,
                Place::SubBlock {
                    block: block.parse()?,
                    sub_block: sub_block.parse()?,
                },
            ),
            _ => return Err(NameError::new(text, "a reservation path")),
        };
        Ok(Self {
            owner: owner.map(|owner| owner.parse()).transpose()?,
            zone: zone.map(|zone| zone.parse()).transpose()?,
            name: name.parse()?,
            place,
        })
    }
}

impl fmt::Display for ReservationPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.owner, &self.zone) {
            (Some(owner), Some(zone)) => write!(f, "projects/{owner}/zones/{zone}/reservations/")?,
            (Some(owner), None) => write!(f, "projects/{owner}/reservations/")?,
            (None, _) => {}
        }
        write!(f, "{}{}", self.name, self.place.path_suffix())
    }
}

serde_as_text!(ReservationPath);
