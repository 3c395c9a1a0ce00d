//! Whether a job fits in the very place that its settings aim at.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Choices, Place};
use crate::{
    fit::{self, Answer, Verdict},
    names::ResourceName,
    reservation::Reservation,
    text,
    topology::Topology,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    pub place: Place,
    #[serde(flatten)]
    pub answer: Answer,
}

impl Room {
    /// One for each place that `choices` aim at.
    pub fn check(
        choices: &Choices,
        reservation: &Reservation,
        topology: &Topology,
        now: Timestamp,
    ) -> Vec<Self> {
        let check = |choices: Choices| {
            let job = choices.job_on(&reservation.hardware)?;
            let answer = Answer::in_area(job, reservation, topology, choices.place.area(), now);
            Some(Self {
                place: choices.place,
                answer,
            })
        };
        choices.by_place().into_iter().filter_map(check).collect()
    }

    /// The sub-blocks whose own count of available shapes could still prove that it fits.
    pub fn worth_a_closer_look(
        &self,
        reservation: &Reservation,
        topology: &Topology,
    ) -> Vec<(ResourceName, ResourceName)> {
        if self.answer.verdict == Verdict::Fits {
            return Vec::new();
        }
        fit::worth_a_closer_look(
            reservation,
            &self.place.area().of(topology),
            Some(&self.answer.job),
        )
    }

    /// Such as `Block 0001: One 4x4x8 slice fits now.`
    pub fn headline(&self) -> String {
        match &self.place {
            Place::Reservation => self.answer.headline(),
            place => text::capitalized(&format!("{place}: {}", self.answer.headline())),
        }
    }
}
