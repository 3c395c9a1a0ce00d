//! The demo world: one company's projects, accounts and reservations, with the constants that
//! name them.

mod accounts;
mod benchmark;
mod drift;
mod ironwood;
mod projects;
mod reservations;

pub use accounts::{ADMIN, OWNER, REQUESTER, SERVICE_ACCOUNT, VIEWER, WATCHER};
use jiff::Timestamp;
pub use projects::{
    FINANCE_QUANT, GOOGLE_TENANT, GPU_PLATFORM, LEGACY_ADS, ML_INFRA_DEV, ML_INFRA_PROD,
    ORGANIZATION, PARTNER_LABS, RESEARCH_SANDBOX, TEAM_EVALS, TEAM_LLM, TEAM_RANKING,
    TEAM_ROBOTICS, TEAM_SPEECH, TEAM_STEALTH, TEAM_TRANSLATE, TEAM_VISION,
};

use super::World;

/// How much hardware the demo has.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Size {
    /// The largest reservation has 48 sub-blocks.
    #[default]
    Normal,
    /// Adds `ironwood-fleet`, with 1,152.
    Large,
}

impl World {
    /// The demo world, with its dates set around `now`.
    pub fn demo(size: Size, now: Timestamp) -> Self {
        let mut world = Self {
            reservations: reservations::all(size, now),
            future_reservations: reservations::requested(now),
            commitments: reservations::commitments(now),
            ..Self::default()
        };
        accounts::populate(&mut world);
        projects::populate(&mut world);
        world.quotas.push(crate::Quota {
            project: "team-translate".into(),
            region: "us-central1".into(),
            family: "tpu7x".into(),
            limit: 256,
            usage: 192,
        });
        world
    }
}
