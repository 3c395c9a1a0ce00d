//! Maintenance that a call starts before its window.

use jiff::{SignedDuration, Timestamp};

use super::{Maintenance, World};
use crate::clock::shifted;

/// Google takes hours. This is short enough to watch in the demo.
const DURATION: SignedDuration = SignedDuration::from_mins(5);

/// A reservation's ID, and the positions of a block and of its sub-block.
pub type SubBlockAt = (u64, usize, usize);

impl World {
    pub(crate) fn start_maintenance(&mut self, at: SubBlockAt, now: Timestamp) {
        let end = shifted(now, DURATION);
        self.set_maintenance(
            at,
            Some(Maintenance {
                end,
                ..Maintenance::ongoing(now)
            }),
        );
        self.maintenance_ends.push((end, at));
    }

    /// When maintenance is complete, Google reports none.
    pub(crate) fn finish_maintenance(&mut self, now: Timestamp) {
        let due = self.maintenance_ends.extract_if(.., |(end, _)| *end <= now);
        for (_, at) in Vec::from_iter(due) {
            self.set_maintenance(at, None);
        }
    }

    fn set_maintenance(
        &mut self,
        (id, block, sub_block): SubBlockAt,
        to: Option<Maintenance>,
    ) -> Option<()> {
        let reservation = self.reservations.iter_mut().find(|each| each.id == id)?;
        let block = reservation.blocks.get_mut(block)?;
        // The sub-blocks now differ, so each takes over the block's window.
        let shared = block.maintenance.take();
        for each in &mut block.sub_blocks {
            each.maintenance = each.maintenance.or(shared);
        }
        block.sub_blocks.get_mut(sub_block)?.maintenance = to;
        Some(())
    }
}
