//! Blocks and sub-blocks, as far as Google reported them. Their counts need not add up.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    keywords,
    names::{ProjectRef, ResourceName},
    problem::Problem,
    projects::Project,
    reservation::{
        Hardware, Health, Maintenance, MaintenanceWindow, Reservation, TpuVersion, percent_of,
    },
    text,
};

keywords! {
    /// Ordered outermost first.
    pub enum Level {
        Cluster = ("cluster", "cluster"),
        Block = ("block", "block"),
        SubBlock = ("sub-block", "sub-block"),
        Host = ("host", "host"),
    }
}

/// A cluster's name, and hashes that mean something only within one organization.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub cluster: Option<String>,
    pub block: Option<String>,
    pub sub_block: Option<String>,
    pub host: Option<String>,
}

impl Location {
    pub fn at(&self, level: Level) -> Option<&str> {
        match level {
            Level::Cluster => &self.cluster,
            Level::Block => &self.block,
            Level::SubBlock => &self.sub_block,
            Level::Host => &self.host,
        }
        .as_deref()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostCounts {
    pub hosts: Option<u64>,
    pub hosts_in_use: Option<u64>,
    pub vms: Option<u64>,
}

impl HostCounts {
    /// Older replies count only VMs, which equal hosts wherever a host carries one VM.
    #[must_use]
    pub fn on(self, hardware: &Hardware) -> Self {
        let same_as_vms = |vms: &u64| *vms == 0 || hardware.has_one_vm_per_host();
        Self {
            hosts_in_use: self.hosts_in_use.or(self.vms.filter(same_as_vms)),
            ..self
        }
    }

    /// The sum, in which a figure is unknown if any part of it is.
    pub fn total(parts: impl IntoIterator<Item = Self>) -> Self {
        let add = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_add(b?));
        let sum = parts.into_iter().reduce(|sum, next| Self {
            hosts: add(sum.hosts, next.hosts),
            hosts_in_use: add(sum.hosts_in_use, next.hosts_in_use),
            vms: add(sum.vms, next.vms),
        });
        sum.unwrap_or_default()
    }

    /// The fewest VMs that can be there: a host in use carries one, even if Google counts none.
    pub fn fewest_vms(self) -> Option<u64> {
        self.vms.map(|vms| vms.max(self.hosts_in_use.unwrap_or(0)))
    }

    pub fn percent_used(self) -> Option<u64> {
        percent_of(self.hosts_in_use?, self.hosts?)
    }

    /// Such as `32 of 32 hosts, 64 VMs`. VMs are left out where they only repeat the hosts.
    pub fn in_words(self) -> String {
        let hosts = match (self.hosts_in_use, self.hosts) {
            (Some(used), Some(hosts)) => text::part_of(used, hosts, "host"),
            (Some(used), None) => text::count(used, "host"),
            (None, _) if self.vms.is_none() => return "Unknown".to_owned(),
            (None, _) => "Hosts not reported".to_owned(),
        };
        match self.vms.filter(|vms| Some(*vms) != self.hosts_in_use) {
            Some(vms) => format!("{hosts}, {}", text::count(vms, "VM")),
            None => hosts,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub name: ResourceName,
    pub id: Option<String>,
    pub status: Option<String>,
    pub health: Health,
    #[serde(flatten)]
    pub counts: HostCounts,
    pub sub_block_count: Option<u64>,
    pub sub_blocks_in_use: Option<u64>,
    pub healthy_sub_blocks: Option<u64>,
    pub degraded_sub_blocks: Option<u64>,
    pub location: Location,
    pub maintenance: Maintenance,
    pub created_at: Option<Timestamp>,
    pub sub_blocks: Vec<SubBlock>,
    /// Why its sub-blocks could not be read.
    pub gap: Option<Problem>,
    /// Why the VMs on it could not be read.
    pub tenants_gap: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubBlock {
    pub name: ResourceName,
    pub id: Option<String>,
    pub status: Option<String>,
    pub health: Health,
    #[serde(flatten)]
    pub counts: HostCounts,
    pub healthy_hosts: Option<u64>,
    /// Google says how many, and never which.
    pub degraded_hosts: Option<u64>,
    /// These two count the [`Fabric`], where the hardware has one.
    pub healthy_infra: Option<u64>,
    pub degraded_infra: Option<u64>,
    pub location: Location,
    pub maintenance: Maintenance,
    pub created_at: Option<Timestamp>,
    /// Google's own count of slices. Lists may leave it out.
    pub shapes: Vec<ShapeAvailability>,
    pub tenants: Tenants,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShapeAvailability {
    pub shape: String,
    pub available: u64,
    pub running: u64,
    pub degraded: u64,
}

/// Who runs on a sub-block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tenants {
    pub seen: Vec<Tenant>,
    /// Whether those seen account for every VM that Google counts there.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tenant {
    pub project: Project,
    pub vms: u64,
    pub hosts: u64,
}

impl Tenants {
    /// `counted` is the number of VMs that Google says are there.
    pub fn new(mut seen: Vec<Tenant>, counted: Option<u64>) -> Self {
        seen.sort_by_cached_key(|tenant| (std::cmp::Reverse(tenant.vms), tenant.project.label()));
        let vms: u64 = seen.iter().map(|tenant| tenant.vms).sum();
        Self {
            is_complete: counted.is_some_and(|counted| vms >= counted),
            seen,
        }
    }

    pub fn of(&self, project: &ProjectRef) -> Option<&Tenant> {
        self.seen
            .iter()
            .find(|tenant| tenant.project.answers_to(project))
    }

    /// Such as `team-a and team-b`; `None` when it is certain that nobody is there.
    pub fn in_words(&self) -> Option<String> {
        // By far the most common case, on each cell of a large map.
        if let ([only], true) = (self.seen.as_slice(), self.is_complete) {
            return Some(only.project.label().to_string());
        }
        let seen = self
            .seen
            .iter()
            .map(|tenant| tenant.project.label().to_string());
        let unseen = (!self.is_complete).then(|| "unknown projects".to_owned());
        Some(text::short_list(seen.chain(unseen))).filter(|words| !words.is_empty())
    }
}

keywords! {
    /// What joins a sub-block's hosts to the rest, and can be degraded apart from them.
    pub enum Fabric {
        OpticalSwitch = ("optical-switch", "optical switch"),
        NvLink = ("nvlink", "NVLink domain"),
    }
}

impl Fabric {
    /// `None` where Google's count of degraded infrastructure has no meaning.
    pub fn of(hardware: &Hardware) -> Option<Self> {
        match hardware {
            Hardware::Gpu { .. } => Some(Self::NvLink),
            _ => (hardware.tpu_version() == Some(TpuVersion::Tpu7x)).then_some(Self::OpticalSwitch),
        }
    }
}

impl Block {
    /// Such as `block 0001, sub-block 0007`.
    pub fn place_of(&self, sub_block: &SubBlock) -> String {
        format!(
            "block {}, sub-block {}",
            self.name.short(),
            sub_block.name.short()
        )
    }

    /// Whether `name` is its name or its numeric ID.
    pub fn answers_to(&self, name: &ResourceName) -> bool {
        self.name == *name || self.id.as_deref() == Some(name.as_str())
    }
}

impl SubBlock {
    /// Its own maintenance window, or else that of the nearest level above that has one.
    pub fn window<'a>(
        &'a self,
        block: &'a Block,
        reservation: &'a Reservation,
    ) -> Option<&'a MaintenanceWindow> {
        let levels = [
            &self.maintenance,
            &block.maintenance,
            &reservation.maintenance,
        ];
        levels.into_iter().find_map(|level| level.window.as_ref())
    }

    /// Reads Google's counts as they apply to `hardware`. A counted fault outranks the status.
    #[must_use]
    pub fn on(mut self, hardware: &Hardware) -> Self {
        self.counts = self.counts.on(hardware);
        if self.has_degraded_hosts() || self.degraded_fabric(hardware).is_some() {
            self.health = Health::Degraded;
        }
        self
    }

    pub fn has_degraded_hosts(&self) -> bool {
        self.degraded_hosts.is_some_and(|hosts| hosts > 0)
    }

    /// It means something only where the hardware has a [`Fabric`].
    pub fn fabric_health(&self) -> Health {
        match (self.degraded_infra, self.healthy_infra) {
            (Some(1..), _) => Health::Degraded,
            (_, Some(1..)) => Health::Healthy,
            _ => Health::Unknown,
        }
    }

    pub fn degraded_fabric(&self, hardware: &Hardware) -> Option<Fabric> {
        Fabric::of(hardware).filter(|_| self.fabric_health() == Health::Degraded)
    }
}
