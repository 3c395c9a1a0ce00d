//! Slow change in the demo, so that a live view has something to show.

use super::ML_INFRA_PROD;
use crate::{Reservation, SubBlock, World};

/// Names the VMs that drift starts, so that it stops no others.
const JOB: &str = "infra-burn-in";

impl World {
    /// One step in a cycle of four: a job starts, a host fails, the job ends, the host is repaired.
    /// A whole cycle leaves the world as it was, so the demo never wanders off.
    pub(crate) fn drift(&mut self) {
        for name in ["ironwood-train", "ironwood-fleet"] {
            let step = self.drift_steps;
            if let Some(reservation) = self.reservation_mut("ml-infra-prod", "us-central1-c", name)
            {
                advance(reservation, step);
            }
        }
        self.drift_steps += 1;
    }
}

fn advance(reservation: &mut Reservation, step: usize) {
    let job = format!("{JOB}-{}", reservation.name);
    let mut change_one = |wanted: fn(&SubBlock) -> bool, change: &dyn Fn(&mut SubBlock)| {
        let cubes = reservation
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.sub_blocks);
        let mut candidates: Vec<_> = cubes.filter(|cube| wanted(cube)).collect();
        // A prime stride spreads successive cycles over the map.
        if let Some(index) = (step / 4 * 37).checked_rem(candidates.len()) {
            change(candidates[index]);
        }
    };
    match step % 4 {
        0 => change_one(is_free, &|cube| {
            cube.occupy(ML_INFRA_PROD, 0..8, Some(&job))
        }),
        // The demo's lasting faults are all on cubes with idle hosts, which these never pick.
        1 => change_one(is_full, &|cube| cube.degraded_hosts = 1),
        2 => change_one(runs_job, &SubBlock::vacate),
        _ => change_one(|cube| is_full(cube) && cube.degraded_hosts == 1, &|cube| {
            cube.degraded_hosts = 0
        }),
    }
}

fn is_free(cube: &SubBlock) -> bool {
    cube.vm_count() == 0 && !cube.is_degraded() && cube.maintenance.is_none()
}

fn is_full(cube: &SubBlock) -> bool {
    cube.hosts_in_use() == cube.hosts.len()
}

fn runs_job(cube: &SubBlock) -> bool {
    let instances = cube.hosts.iter().flat_map(|host| &host.instances);
    instances
        .filter_map(|instance| instance.name.as_ref())
        .any(|name| name.starts_with(JOB))
}
