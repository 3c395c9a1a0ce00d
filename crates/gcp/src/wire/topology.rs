use domain::{
    names::{InstanceRef, Zone},
    topology::{
        self, HostCounts, HostState, HostVm, Location, PlacedVm, ShapeAvailability, Tenants,
    },
};
use serde::Deserialize;

use super::{Count, Text, maintenance::MaintenanceInfo};

/// Blocks and sub-blocks come wrapped when read one at a time.
#[derive(Debug, Deserialize)]
pub(crate) struct Wrapped<T> {
    pub resource: T,
}

/// A block or a sub-block. They share most fields, and differ in the names of the rest.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Part {
    id: Text,
    name: Text,
    status: Text,
    creation_timestamp: Text,
    count: Count,
    in_use_count: Count,
    in_use_host_count: Count,
    reservation_sub_block_count: Count,
    reservation_sub_block_in_use_count: Count,
    health_info: HealthInfo,
    reservation_maintenance: MaintenanceInfo,
    reservation_sub_block_maintenance: MaintenanceInfo,
    physical_topology: PhysicalTopology,
    accelerator_topologies_info: TopologiesInfo,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HealthInfo {
    health_status: Text,
    healthy_sub_block_count: Count,
    degraded_sub_block_count: Count,
    healthy_host_count: Count,
    degraded_host_count: Count,
    healthy_infra_count: Count,
    degraded_infra_count: Count,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PhysicalTopology {
    cluster: Text,
    block: Text,
    /// Only instances spell it without the capital.
    #[serde(alias = "subblock")]
    sub_block: Text,
    host: Text,
    instances: Vec<BlockInstance>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlockInstance {
    instance_id: Text,
    /// A number, despite its name.
    project_id: Text,
    physical_host_topology: HostTopology,
}

/// No more than it needs, because a block has thousands.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HostTopology {
    #[serde(alias = "subblock")]
    sub_block: Text,
    host: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TopologiesInfo {
    accelerator_topology_infos: Vec<TopologyInfo>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TopologyInfo {
    accelerator_topology: Text,
    info_per_topology_states: Vec<StateCount>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct StateCount {
    state: Text,
    count: Count,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Host {
    name: Text,
    state: Text,
    status: HostStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HostStatus {
    physical_topology: PhysicalTopology,
    running_instances: Vec<String>,
}

impl Part {
    /// `None` when it has no name that could be asked for.
    pub fn into_block(self) -> Option<topology::Block> {
        Some(topology::Block {
            name: self.name.parse()?,
            counts: self.counts(),
            health: self.health_info.health_status.health(),
            sub_block_count: self.reservation_sub_block_count.0,
            sub_blocks_in_use: self.reservation_sub_block_in_use_count.0,
            healthy_sub_blocks: self.health_info.healthy_sub_block_count.0,
            degraded_sub_blocks: self.health_info.degraded_sub_block_count.0,
            created_at: self.creation_timestamp.time(),
            id: self.id.0,
            status: self.status.0,
            location: self.physical_topology.into(),
            maintenance: self.reservation_maintenance.into(),
            sub_blocks: Vec::new(),
            gap: None,
            tenants_gap: None,
        })
    }

    /// `None` when it has no name that could be asked for.
    pub fn into_sub_block(self) -> Option<topology::SubBlock> {
        let shapes = self
            .accelerator_topologies_info
            .accelerator_topology_infos
            .iter();
        Some(topology::SubBlock {
            name: self.name.parse()?,
            counts: self.counts(),
            shapes: shapes.filter_map(TopologyInfo::availability).collect(),
            health: self.health_info.health_status.health(),
            healthy_hosts: self.health_info.healthy_host_count.0,
            degraded_hosts: self.health_info.degraded_host_count.0,
            healthy_infra: self.health_info.healthy_infra_count.0,
            degraded_infra: self.health_info.degraded_infra_count.0,
            created_at: self.creation_timestamp.time(),
            id: self.id.0,
            status: self.status.0,
            location: self.physical_topology.into(),
            maintenance: self.reservation_sub_block_maintenance.into(),
            tenants: Tenants::default(),
        })
    }

    /// The VMs of a block's full view, apart from those that do not say whose or where they are.
    pub fn into_placed_vms(self, zone: &Zone) -> Vec<PlacedVm> {
        let placed = |vm: BlockInstance| {
            Some(PlacedVm {
                instance: InstanceRef {
                    project: vm.project_id.parse()?,
                    zone: zone.clone(),
                    name: vm.instance_id.parse()?,
                },
                sub_block: vm.physical_host_topology.sub_block.0?,
                host: vm.physical_host_topology.host.0,
            })
        };
        self.physical_topology
            .instances
            .into_iter()
            .filter_map(placed)
            .collect()
    }

    fn counts(&self) -> HostCounts {
        HostCounts {
            hosts: self.count.0,
            hosts_in_use: self.in_use_host_count.0,
            vms: self.in_use_count.0,
        }
    }
}

impl TopologyInfo {
    fn availability(&self) -> Option<ShapeAvailability> {
        let count = |states: &[&str]| {
            let entries = self.info_per_topology_states.iter();
            let wanted =
                entries.filter(|entry| states.contains(&entry.state.get().unwrap_or_default()));
            wanted
                .filter_map(|entry| entry.count.0)
                .fold(0, u64::saturating_add)
        };
        Some(ShapeAvailability {
            shape: self.accelerator_topology.0.clone()?,
            available: count(&["AVAILABLE"]),
            running: count(&["RUNNING"]),
            degraded: count(&["DEGRADED", "UNHEALTHY"]),
        })
    }
}

impl From<PhysicalTopology> for Location {
    fn from(topology: PhysicalTopology) -> Self {
        Self {
            cluster: topology.cluster.0,
            block: topology.block.0,
            sub_block: topology.sub_block.0,
            host: topology.host.0,
        }
    }
}

impl From<Host> for topology::Host {
    fn from(host: Host) -> Self {
        let running = host.status.running_instances;
        let vms = running
            .iter()
            .filter_map(|link| InstanceRef::from_link(link));
        Self {
            state: match host.state.get() {
                Some("UNAVAILABLE" | "CREATING" | "DELETING") => HostState::Unavailable,
                _ if !running.is_empty() => HostState::InUse,
                Some("ACTIVE") => HostState::Idle,
                _ => HostState::Unknown,
            },
            vms: vms.map(HostVm::new).collect(),
            name: host.name.0,
            hash: host.status.physical_topology.host.0,
        }
    }
}
