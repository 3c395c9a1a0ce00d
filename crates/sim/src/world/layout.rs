//! Blocks, sub-blocks, hosts and VMs. Names, IDs and hashes follow from position.

use std::ops::Range;

use jiff::Timestamp;
use serde_json::Value;

use super::Hardware;
use crate::clock::{hours, shifted};

/// A block. The first of reservation `r` is named `r-block-0001`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The first of block `b` is named `b-subblock-0001`.
    pub sub_blocks: Vec<SubBlock>,
    /// `READY`, `CREATING`, `DELETING` or `INVALID`.
    pub status: String,
    /// Maintenance of every sub-block that has none of its own.
    pub maintenance: Option<Maintenance>,
    /// The block is listed, but reading it or anything inside it answers 403.
    pub unreadable: bool,
    /// A JSON merge patch over the reply.
    pub overrides: Value,
}

impl Block {
    /// A ready block.
    pub fn new(sub_blocks: impl IntoIterator<Item = SubBlock>) -> Self {
        Self {
            sub_blocks: sub_blocks.into_iter().collect(),
            status: "READY".into(),
            maintenance: None,
            unreadable: false,
            overrides: Value::Null,
        }
    }

    /// The same, with maintenance on all of it.
    pub fn with_maintenance(self, maintenance: Maintenance) -> Self {
        Self {
            maintenance: Some(maintenance),
            ..self
        }
    }

    pub(crate) fn degraded_sub_blocks(&self) -> usize {
        self.sub_blocks
            .iter()
            .filter(|sub_block| sub_block.is_degraded())
            .count()
    }
}

/// A sub-block: a TPU7x cube, a v6e pod or an NVLink domain.
#[derive(Clone, Debug)]
pub struct SubBlock {
    /// Every host, idle ones too.
    pub hosts: Vec<Host>,
    /// How many hosts are degraded. They are the last ones, and `UNAVAILABLE` while idle.
    pub degraded_hosts: usize,
    /// Whether the optical switch or NVLink domain is degraded.
    pub degraded_infra: bool,
    /// `READY`, `CREATING`, `DELETING` or `INVALID`.
    pub status: String,
    /// Maintenance of this sub-block alone.
    pub maintenance: Option<Maintenance>,
    /// A JSON merge patch over the reply.
    pub overrides: Value,
    vms_per_host: usize,
}

impl SubBlock {
    /// An idle, healthy sub-block of the usual size for its hardware.
    pub fn new(hardware: Hardware) -> Self {
        Self {
            hosts: vec![Host::default(); hardware.hosts_per_sub_block()],
            degraded_hosts: 0,
            degraded_infra: false,
            status: "READY".into(),
            maintenance: None,
            overrides: Value::Null,
            vms_per_host: hardware.vms_per_host(),
        }
    }

    /// The same, with `hosts` full of a project's VMs, which are named after their position.
    pub fn used_by(mut self, project: u64, hosts: Range<usize>) -> Self {
        self.occupy(project, hosts, None);
        self
    }

    /// The same, with `hosts` full of a project's VMs, named `{job}-w0`, `{job}-w1` and so on.
    pub fn running(mut self, project: u64, hosts: Range<usize>, job: &str) -> Self {
        self.occupy(project, hosts, Some(job));
        self
    }

    /// The same, with this many degraded hosts.
    pub fn with_degraded_hosts(self, degraded_hosts: usize) -> Self {
        Self {
            degraded_hosts,
            ..self
        }
    }

    /// The same, with a degraded optical switch or NVLink domain.
    pub fn with_degraded_infra(self) -> Self {
        Self {
            degraded_infra: true,
            ..self
        }
    }

    /// The same, with another status.
    pub fn with_status(self, status: &str) -> Self {
        Self {
            status: status.into(),
            ..self
        }
    }

    /// The same, with maintenance.
    pub fn with_maintenance(self, maintenance: Maintenance) -> Self {
        Self {
            maintenance: Some(maintenance),
            ..self
        }
    }

    /// The same, with a JSON merge patch over the reply.
    pub fn with_overrides(self, overrides: Value) -> Self {
        Self { overrides, ..self }
    }

    /// Replaces whatever runs on `hosts` with a project's VMs.
    pub fn occupy(&mut self, project: u64, hosts: Range<usize>, job: Option<&str>) {
        for (index, host) in self
            .hosts
            .iter_mut()
            .enumerate()
            .take(hosts.end)
            .skip(hosts.start)
        {
            let workers = index * self.vms_per_host..(index + 1) * self.vms_per_host;
            host.instances = workers
                .map(|worker| Instance::new(project, job.map(|job| format!("{job}-w{worker}"))))
                .collect();
        }
    }

    /// Deletes every VM.
    pub fn vacate(&mut self) {
        self.hosts.fill(Host::default());
    }

    pub(crate) fn is_degraded(&self) -> bool {
        self.degraded_hosts > 0 || self.degraded_infra
    }

    pub(crate) fn is_host_degraded(&self, index: usize) -> bool {
        self.hosts.len().saturating_sub(self.degraded_hosts) <= index
    }

    pub(crate) fn hosts_in_use(&self) -> usize {
        self.hosts
            .iter()
            .filter(|host| !host.instances.is_empty())
            .count()
    }

    pub(crate) fn vm_count(&self) -> usize {
        self.hosts.iter().map(|host| host.instances.len()).sum()
    }
}

/// A physical machine.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// The VMs that run on it.
    pub instances: Vec<Instance>,
}

/// A running VM.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The number of its project, which need not be in the world.
    pub project: u64,
    /// Without one, it is named after its position: `{reservation}-b1-s7-w3` on a host, and
    /// `{reservation}-w3` otherwise.
    pub name: Option<String>,
    /// A JSON merge patch over the reply.
    pub overrides: Value,
}

impl Instance {
    /// A VM in the project with this number.
    pub fn new(project: u64, name: Option<String>) -> Self {
        Self {
            project,
            name,
            overrides: Value::Null,
        }
    }
}

/// A window of group maintenance.
#[derive(Clone, Copy, Debug)]
pub struct Maintenance {
    /// Ongoing, or else pending.
    pub ongoing: bool,
    /// `canReschedule`: whether `performMaintenance` may start it now.
    pub can_start_early: bool,
    /// When the window opens.
    pub start: Timestamp,
    /// When it closes.
    pub end: Timestamp,
}

impl Maintenance {
    /// An eight-hour window that will open at `start`.
    pub fn pending(start: Timestamp) -> Self {
        Self {
            ongoing: false,
            can_start_early: true,
            start,
            end: shifted(start, hours(8)),
        }
    }

    /// An eight-hour window that opened at `start`.
    pub fn ongoing(start: Timestamp) -> Self {
        Self {
            ongoing: true,
            can_start_early: false,
            ..Self::pending(start)
        }
    }
}
