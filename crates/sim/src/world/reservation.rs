//! A reservation: its capacity, its sharing and its dates.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::Value;

use super::{Block, Hardware, Instance, SubBlock, stable_id};

/// A Compute Engine reservation.
#[derive(Clone, Debug)]
pub struct Reservation {
    /// The owner project's ID.
    pub project: String,
    /// Such as `us-central1-c`.
    pub zone: String,
    /// Unique within the project and zone.
    pub name: String,
    /// Change it to stand for a new reservation with an old name.
    pub id: u64,
    /// Free text.
    pub description: String,
    /// What is reserved.
    pub hardware: Hardware,
    /// `READY`, `CREATING`, `UPDATING`, `DELETING` or `INVALID`.
    pub status: String,
    /// Capacity outside any block: chips for TPUs, and VMs otherwise.
    pub size: usize,
    /// VMs outside any block.
    pub instances: Vec<Instance>,
    /// The topology. A TPU reservation that has one is in All Capacity mode, as is an A4X one.
    pub blocks: Vec<Block>,
    /// The numbers of the projects that it is shared with. With none, it is single-project.
    pub consumers: BTreeSet<u64>,
    /// Whether Vertex AI may use it.
    pub vertex_allowed: bool,
    /// Running Vertex AI jobs, which keep it from being disallowed.
    pub vertex_jobs: usize,
    /// `specificReservationRequired`: only VMs that name it can use it.
    pub specifically_targeted: bool,
    /// Whether its deployment type is `DENSE`.
    pub dense: bool,
    /// Whether it was booked in calendar mode.
    pub calendar: bool,
    /// The name of its compact placement policy, in the owner project.
    pub placement_policy: Option<String>,
    /// The name of a linked commitment.
    pub commitment: Option<String>,
    /// When it was created.
    pub created: Timestamp,
    /// With a start time it has a future reservation, and no capacity until then.
    pub starts: Option<Timestamp>,
    /// `deleteAtTime`.
    pub ends: Option<Timestamp>,
    /// A JSON merge patch over the reply.
    pub overrides: Value,
}

impl Reservation {
    /// A ready, specifically targeted, single-project reservation with no capacity.
    pub fn new(project: &str, zone: &str, name: &str, hardware: Hardware) -> Self {
        Self {
            project: project.into(),
            zone: zone.into(),
            name: name.into(),
            id: stable_id((project, zone, name)),
            description: String::new(),
            hardware,
            status: "READY".into(),
            size: 0,
            instances: Vec::new(),
            blocks: Vec::new(),
            consumers: BTreeSet::new(),
            vertex_allowed: false,
            vertex_jobs: 0,
            specifically_targeted: true,
            dense: false,
            calendar: false,
            placement_policy: None,
            commitment: None,
            created: Timestamp::constant(1_762_380_990, 0),
            starts: None,
            ends: None,
            overrides: Value::Null,
        }
    }

    /// The same, with capacity outside any block: chips for TPUs, and VMs otherwise.
    pub fn with_size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// The same, densely deployed in these blocks.
    pub fn with_blocks(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self {
            blocks: blocks.into_iter().collect(),
            dense: true,
            ..self
        }
    }

    /// The same, shared with these project numbers.
    pub fn shared_with(self, consumers: impl IntoIterator<Item = u64>) -> Self {
        Self {
            consumers: consumers.into_iter().collect(),
            ..self
        }
    }

    /// The same, with more of a project's VMs outside any block, named after their position.
    pub fn used_by(mut self, project: u64, vms: usize) -> Self {
        self.instances
            .extend(vec![Instance::new(project, None); vms]);
        self
    }

    /// The same, with more of a project's VMs outside any block, named `{job}-w0` and so on.
    pub fn running(mut self, project: u64, vms: usize, job: &str) -> Self {
        let names = (0..vms).map(|worker| format!("{job}-w{worker}"));
        self.instances
            .extend(names.map(|name| Instance::new(project, Some(name))));
        self
    }

    /// The same, with a JSON merge patch over the reply.
    pub fn with_overrides(self, overrides: Value) -> Self {
        Self { overrides, ..self }
    }

    /// The VM that was given this name, to change.
    pub fn instance_mut(&mut self, name: &str) -> Option<&mut Instance> {
        let sub_blocks = self
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.sub_blocks);
        let hosts = sub_blocks.flat_map(|sub_block| &mut sub_block.hosts);
        let mut all = hosts
            .flat_map(|host| &mut host.instances)
            .chain(&mut self.instances);
        all.find(|instance| instance.name.as_deref() == Some(name))
    }

    pub(crate) fn is(&self, project: &str, zone: &str, name_or_id: &str) -> bool {
        self.project == project
            && self.zone == zone
            && (self.name == name_or_id || name_or_id.parse() == Ok(self.id))
    }

    /// Its URL, without the API's root.
    pub(crate) fn path(&self) -> String {
        format!(
            "projects/{}/zones/{}/reservations/{}",
            self.project, self.zone, self.name
        )
    }

    pub(crate) fn region(&self) -> &str {
        self.zone
            .rsplit_once('-')
            .map_or(&self.zone, |(region, _)| region)
    }

    pub(crate) fn has_started(&self, now: Timestamp) -> bool {
        self.starts.is_none_or(|starts| starts <= now)
    }

    /// Dense capacity, calendar capacity and TPUs take only reservation-bound VMs, which must name
    /// the reservation.
    pub(crate) fn is_reservation_bound(&self) -> bool {
        self.specifically_targeted
            && (self.dense || self.calendar || self.hardware.vm_family().is_some())
    }

    /// Capacity once it has started, in chips for TPUs and otherwise in VMs.
    pub(crate) fn capacity(&self) -> usize {
        let hosts: usize = self
            .sub_blocks()
            .map(|sub_block| sub_block.hosts.len())
            .sum();
        self.size + hosts * self.hardware.vms_per_host() * self.hardware.units_per_vm()
    }

    /// Use, in the unit of [`Self::capacity`].
    pub(crate) fn in_use(&self) -> usize {
        let on_hosts: usize = self.sub_blocks().map(SubBlock::vm_count).sum();
        (self.instances.len() + on_hosts) * self.hardware.units_per_vm()
    }

    pub(crate) fn sub_blocks(&self) -> impl Iterator<Item = &SubBlock> {
        self.blocks.iter().flat_map(|block| &block.sub_blocks)
    }
}
