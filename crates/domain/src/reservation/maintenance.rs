use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::keywords;

/// Planned repairs, which Google reports alike for a reservation, a block and a sub-block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Maintenance {
    pub scheduling_type: Option<String>,
    pub pending_hosts: Option<u64>,
    pub ongoing_hosts: Option<u64>,
    pub pending_vms: Option<u64>,
    pub ongoing_vms: Option<u64>,
    pub pending_infra: Option<u64>,
    pub ongoing_infra: Option<u64>,
    pub window: Option<MaintenanceWindow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MaintenanceWindow {
    pub progress: Option<Progress>,
    pub kind: Option<String>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub can_start_early: Option<bool>,
    pub reasons: Vec<String>,
}

keywords! {
    pub enum Progress {
        Pending = ("pending", "Maintenance pending"),
        Ongoing = ("ongoing", "Maintenance ongoing"),
    }
}

impl Progress {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Pending => "scheduled",
            Self::Ongoing => "in progress",
        }
    }
}

impl Maintenance {
    /// Whether some of it is still to come, and Google has not ruled out starting that now.
    pub fn can_start_early(&self) -> bool {
        let is_pending = self.progress() == Some(Progress::Pending)
            || self.pending_hosts.is_some_and(|hosts| hosts > 0);
        let is_ruled_out = |window: &MaintenanceWindow| window.can_start_early == Some(false);
        is_pending && !self.window.as_ref().is_some_and(is_ruled_out)
    }

    /// The furthest that any of it has come; `None` when none is announced.
    pub fn progress(&self) -> Option<Progress> {
        let any = |counts: [Option<u64>; 3]| counts.into_iter().flatten().any(|count| count > 0);
        let counted = if any([self.ongoing_hosts, self.ongoing_vms, self.ongoing_infra]) {
            Some(Progress::Ongoing)
        } else {
            any([self.pending_hosts, self.pending_vms, self.pending_infra])
                .then_some(Progress::Pending)
        };
        let announced = self
            .window
            .as_ref()
            .map(|window| window.progress.unwrap_or(Progress::Pending));
        counted.max(announced)
    }
}
