//! What Cloud Monitoring remembers of a reservation, and of a project's quota.

use jiff::Timestamp;

use super::{Reservation, World, stable_id};

const HOUR: i64 = 3_600;

/// A time in which a reservation's figures, in chips or VMs, stayed the same.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// Its start.
    pub from: Timestamp,
    /// Its end.
    pub until: Timestamp,
    /// The capacity.
    pub reserved: usize,
    /// With `None`, `reservation/used` has no points.
    pub used: Option<usize>,
}

/// A project's quota for a family of TPUs or GPUs, in one region.
#[derive(Clone, Debug)]
pub struct Quota {
    /// The project's ID.
    pub project: String,
    /// Such as `us-central1`.
    pub region: String,
    /// Such as `tpu7x` or `NVIDIA_H100`.
    pub family: String,
    /// In chips or GPUs.
    pub limit: usize,
    /// How much of that is taken.
    pub usage: usize,
}

impl World {
    /// What `reservation` had reserved and in use at each second that is asked for.
    ///
    /// Without a history of its own, it always had today's size, and its use swung around today's.
    pub(crate) fn past_of<'a>(
        &'a self,
        reservation: &'a Reservation,
        now: Timestamp,
    ) -> impl Fn(i64) -> Option<(usize, Option<usize>)> + 'a {
        let history = self.use_history.get(&reservation.id);
        let (capacity, in_use, per_vm) = (
            reservation.capacity(),
            reservation.in_use(),
            reservation.hardware.units_per_vm(),
        );
        let start = reservation
            .starts
            .unwrap_or(reservation.created)
            .as_second();
        move |second| {
            if let Some(history) = history {
                let holds = |each: &&Stretch| {
                    each.from.as_second() < second && second <= each.until.as_second()
                };
                return history
                    .iter()
                    .find(holds)
                    .map(|each| (each.reserved, each.used));
            }
            let hour = (second - 1).div_euclid(HOUR);
            let is_recent = now.as_second() - second < 2 * HOUR;
            // The epoch began on a Thursday.
            let is_weekend = matches!((hour / 24).rem_euclid(7), 2 | 3);
            let swing =
                |hours: i64, size: u64| stable_id((reservation.id, hours, hour / hours)) % size;
            let percent = if is_recent {
                100
            } else {
                80 + swing(6, 14) + swing(24 * 9, 26) - if is_weekend { 18 } else { 0 }
            };
            let used = (in_use * percent as usize / 100 / per_vm * per_vm).min(capacity);
            (second > start).then_some((capacity, Some(used)))
        }
    }
}
