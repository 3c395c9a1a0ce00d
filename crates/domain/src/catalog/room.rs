//! What a listing says of the room in its reservation, and so of whether a job may fit.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Figures;
use crate::{
    Keyword,
    fit::{Answer, Headroom, Job, Verdict},
    reservation::{Kind, Reservation, Unit},
    text,
    topology::Topology,
};

/// The largest TPU slice that had room. Free chips may be scattered, so their count misleads alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LargestSlice {
    /// Zero when no slice had room.
    pub chips: u64,
    pub shape: Option<String>,
    /// False when it rests on counts alone.
    pub is_proven: bool,
    /// The chips of the largest slice that was not ruled out.
    pub possible_chips: u64,
    pub read_at: Timestamp,
}

impl LargestSlice {
    /// `None` for other hardware, or when some of `topology` or of the use is unknown.
    pub fn of(reservation: &Reservation, topology: &Topology, read_at: Timestamp) -> Option<Self> {
        let room = Headroom::of(reservation, topology);
        let is_unread = reservation.has_blocks() && topology.blocks.is_empty();
        let has_shapes = reservation
            .hardware
            .tpu_version()
            .is_some_and(|version| version.has_known_shapes());
        if reservation.hardware.kind() != Kind::Tpu
            || !has_shapes
            || is_unread
            || room.is_partial
            || room.free.is_none()
        {
            return None;
        }
        let largest = room.largest.as_ref().or(room.largest_possible.as_ref());
        let chips = largest.map_or(0, Job::total);
        Some(Self {
            shape: match largest {
                Some(Job::Slices { slice, .. }) => slice.shape.clone(),
                _ => None,
            },
            is_proven: room.largest.is_some(),
            possible_chips: room
                .largest_possible
                .as_ref()
                .map_or(0, Job::total)
                .max(chips),
            chips,
            read_at,
        })
    }

    /// Such as `4x4x8 (128 chips)`.
    pub fn in_words(&self) -> String {
        let chips = text::count(self.chips, "chip");
        let size = self
            .shape
            .as_ref()
            .map_or(chips.clone(), |shape| format!("{shape} ({chips})"));
        match self.chips {
            0 => "None".to_owned(),
            _ if self.is_proven => size,
            _ => format!("At most {size}"),
        }
    }
}

impl Figures {
    /// Whether the largest slice is so much older than the other figures that it needs its own date.
    pub fn is_slice_older(&self) -> bool {
        self.largest.as_ref().is_some_and(|slice| {
            self.read_at.duration_since(slice.read_at) > SignedDuration::from_mins(10)
        })
    }

    /// What is free, in the unit of a [`Job`]: chips, or else VMs.
    pub fn free_for_jobs(&self) -> Option<u64> {
        let capacity = self.capacity?;
        match capacity.unit {
            Unit::Gpu => capacity
                .free()?
                .checked_div(self.machine.as_ref()?.accelerators_per_vm()?),
            Unit::Chip | Unit::Vm => capacity.free(),
        }
    }

    /// What to ask for to run `job`, in the unit of a loan.
    pub fn amount_for(&self, job: &Job) -> u64 {
        let per_vm = self
            .machine
            .as_ref()
            .and_then(|machine| machine.accelerators_per_vm());
        job.total()
            .saturating_mul(per_vm.filter(|_| job.unit() == Unit::Vm).unwrap_or(1))
    }

    /// The verdict on `job`. Figures are old and name no sub-block, so it is never that it fits.
    pub fn answer(&self, job: Job) -> Answer {
        let as_of = format!("As of {}, the catalog", text::date_time(self.read_at));
        let (verdict, reason) = match self.free_for_jobs() {
            None => (
                Verdict::Unknown,
                format!("{as_of} does not say how much is free."),
            ),
            Some(free) => {
                let is_too_large = match (&job, &self.largest) {
                    (Job::Slices { slice, .. }, Some(largest)) => {
                        slice.chips > largest.possible_chips
                    }
                    _ => false,
                };
                let slice = self.largest.as_ref().map(|largest| {
                    let date = self
                        .is_slice_older()
                        .then(|| format!(" on {}", text::date_time(largest.read_at)));
                    format!(
                        " Largest slice{}: {}.",
                        date.unwrap_or_default(),
                        largest.in_words().to_lowercase()
                    )
                });
                let free_words = text::count(free, job.unit().label());
                let verdict = if job.total() > free || is_too_large {
                    Verdict::No
                } else {
                    Verdict::MayFit
                };
                (
                    verdict,
                    format!(
                        "{as_of} shows {free_words} free.{}",
                        slice.unwrap_or_default()
                    ),
                )
            }
        };
        Answer {
            job,
            verdict,
            reason,
            spots: Vec::new(),
            remedy: None,
            warnings: Vec::new(),
        }
    }
}
