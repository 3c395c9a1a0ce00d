//! A reservation, as far as Google reported it.

mod capacity;
mod commitment;
mod hardware;
mod machine_type;
mod maintenance;
mod properties;
mod readiness;

pub(crate) use capacity::percent_of;
pub use capacity::{Capacity, Unit};
pub use commitment::Commitment;
pub use hardware::{Hardware, Kind, TpuVersion};
use jiff::Timestamp;
pub use machine_type::MachineType;
pub use maintenance::{Maintenance, MaintenanceWindow, Progress};
pub use properties::{LocalSsd, VmProperties};
use serde::{Deserialize, Serialize};

use crate::{keywords, names::ReservationRef, sharing::Sharing};

keywords! {
    /// Ordered worst first. Health that Google did not report is never taken for healthy.
    #[derive(Default)]
    pub enum Health {
        Degraded = ("degraded", "Degraded"),
        #[default]
        Unknown = ("unknown", "Unknown"),
        Healthy = ("healthy", "Healthy"),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reservation {
    #[serde(flatten)]
    pub reference: ReservationRef,
    /// Google's numeric ID, which a later reservation of the same name does not share.
    pub id: Option<String>,
    pub description: Option<String>,
    pub hardware: Hardware,
    /// `None` when the reservation has a shape that Berth does not know.
    pub capacity: Option<Capacity>,
    pub health: Health,
    pub blocks: BlockCounts,
    pub maintenance: Maintenance,
    pub sharing: Sharing,
    /// Whether only VMs that name the reservation may use it.
    pub specifically_targeted: bool,
    pub created_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub commitments: Vec<String>,
    /// Those of `commitments` that were read. See [`Self::with_commitments`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commitment_details: Vec<Commitment>,
    pub settings: ReservationSettings,
    /// The name of its compact placement policy, which is in the owner project.
    #[serde(default)]
    pub placement_policy: Option<String>,
    /// `None` in a stored copy that did not keep them. `placement_policy` is then unknown too.
    #[serde(default)]
    pub vm_properties: Option<VmProperties>,
}

/// Google's counts of a reservation's blocks. They need not add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockCounts {
    pub total: Option<u64>,
    pub healthy: Option<u64>,
    pub degraded: Option<u64>,
}

/// Settings that Google states as open sets of constants, such as `ALL_CAPACITY`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReservationSettings {
    pub status: Option<String>,
    pub operational_mode: Option<String>,
    pub deployment_type: Option<String>,
    pub scheduling_type: Option<String>,
    pub protection_tier: Option<String>,
    pub workload_type: Option<String>,
    pub emergent_maintenance: Option<bool>,
}

impl Reservation {
    /// Whether it holds nothing yet, which is how one looks before its start time.
    pub fn is_empty(&self) -> bool {
        self.capacity.is_some_and(|capacity| capacity.reserved == 0)
    }

    /// Whether Google says that it has blocks, or it is of a kind that always does.
    pub fn has_blocks(&self) -> bool {
        self.blocks
            .total
            .map_or(self.is_all_capacity(), |blocks| blocks > 0)
    }

    pub fn is_all_capacity(&self) -> bool {
        self.settings.operational_mode.as_deref() == Some("ALL_CAPACITY")
    }

    /// Its use in words, such as `3 of 16 VMs (24 of 128 GPUs)`.
    pub fn use_in_words(&self) -> String {
        match (self.capacity, self.gpus()) {
            (None, _) => "Not reported".to_owned(),
            _ if self.is_empty() => "No capacity yet".to_owned(),
            (Some(vms), Some(gpus)) if vms.in_use.is_some() => format!("{vms} ({gpus})"),
            (Some(capacity), _) => capacity.to_string(),
        }
    }

    /// [`Self::use_in_words`] as a sentence.
    pub fn use_sentence(&self) -> String {
        match self.capacity.and_then(|capacity| capacity.in_use) {
            _ if self.is_empty() => "It holds no capacity.".to_owned(),
            Some(_) => format!("{} in use.", self.use_in_words()),
            None => "Its use is not reported.".to_owned(),
        }
    }

    /// The capacity in GPUs, for a GPU reservation.
    pub fn gpus(&self) -> Option<Capacity> {
        let Hardware::Gpu { gpus_per_vm, .. } = self.hardware else {
            return None;
        };
        let vms = self.capacity?;
        let in_gpus = |vms: u64| vms.saturating_mul(gpus_per_vm);
        Some(Capacity {
            unit: Unit::Gpu,
            reserved: in_gpus(vms.reserved),
            in_use: vms.in_use.map(in_gpus),
            assured: vms.assured.map(in_gpus),
        })
    }

    /// The capacity in the unit that people plan in: chips, GPUs, or else VMs.
    pub fn accelerators(&self) -> Option<Capacity> {
        self.gpus().or(self.capacity)
    }
}
