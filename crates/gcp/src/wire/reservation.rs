use std::collections::{BTreeMap, BTreeSet};

use domain::{
    names::{ProjectRef, ReservationRef, last_segment, segment_after},
    reservation::{
        self, BlockCounts, Capacity, Hardware, ReservationSettings, TpuVersion, Unit, VmProperties,
    },
    sharing::{ShareType, Sharing},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, de::IgnoredAny};

use super::{Count, Text, maintenance::MaintenanceInfo};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Reservation {
    id: Text,
    pub name: Text,
    pub zone: Text,
    self_link: Text,
    description: Text,
    status: Text,
    creation_timestamp: Text,
    delete_at_time: Text,
    delete_after_duration: Duration,
    share_settings: ShareSettings,
    reservation_sharing_policy: SharingPolicy,
    aggregate_reservation: Option<Aggregate>,
    specific_reservation: Option<Specific>,
    specific_reservation_required: bool,
    deployment_type: Text,
    advanced_deployment_control: DeploymentControl,
    scheduling_type: Text,
    protection_tier: Text,
    enable_emergent_maintenance: Option<bool>,
    commitment: Text,
    linked_commitments: Vec<String>,
    resource_policies: BTreeMap<String, Text>,
    confidential_compute_type: Text,
    resource_status: ResourceStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Duration {
    seconds: Count,
}

impl Duration {
    pub fn after(&self, start: Option<Timestamp>) -> Option<Timestamp> {
        let length = SignedDuration::from_secs(self.seconds.0?.try_into().ok()?);
        start?.checked_add(length).ok()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ShareSettings {
    share_type: Text,
    pub project_map: BTreeMap<String, IgnoredAny>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SharingPolicy {
    service_share_type: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Aggregate {
    vm_family: Text,
    workload_type: Text,
    reserved_resources: Vec<AggregateResource>,
    in_use_resources: Vec<AggregateResource>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct AggregateResource {
    accelerator: Accelerator,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Accelerator {
    accelerator_count: Count,
    accelerator_type: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Specific {
    /// A future reservation has it under another name.
    #[serde(alias = "totalCount")]
    count: Count,
    in_use_count: Count,
    assured_count: Count,
    instance_properties: InstanceProperties,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InstanceProperties {
    machine_type: Text,
    guest_accelerators: Vec<Accelerator>,
    local_ssds: Vec<LocalSsd>,
    min_cpu_platform: Text,
    location_hint: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LocalSsd {
    disk_size_gb: Count,
    interface: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DeploymentControl {
    reservation_operational_mode: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResourceStatus {
    reservation_block_count: Count,
    health_info: HealthInfo,
    reservation_maintenance: MaintenanceInfo,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HealthInfo {
    health_status: Text,
    healthy_block_count: Count,
    degraded_block_count: Count,
}

impl Reservation {
    /// `asked` is how it was found, which may be by project number or numeric ID.
    pub fn into_domain(self, asked: ReservationRef) -> reservation::Reservation {
        let (hardware, capacity) = match (&self.aggregate_reservation, &self.specific_reservation) {
            (Some(aggregate), _) => aggregate.holding(),
            (None, Some(specific)) => specific.holding(),
            (None, None) => (Hardware::Unknown, None),
        };
        let commitments: BTreeSet<_> = (self.commitment.0.iter().chain(&self.linked_commitments))
            .map(|link| last_segment(link).to_owned())
            .collect();
        let health = &self.resource_status.health_info;
        reservation::Reservation {
            reference: self.reference(asked),
            sharing: self.sharing(),
            ends_at: self.end(),
            placement_policy: self.placement_policy(),
            vm_properties: Some(self.vm_properties()),
            hardware,
            capacity,
            health: health.health_status.health(),
            blocks: BlockCounts {
                total: self.resource_status.reservation_block_count.0,
                healthy: health.healthy_block_count.0,
                degraded: health.degraded_block_count.0,
            },
            maintenance: self.resource_status.reservation_maintenance.into(),
            id: self.id.0,
            description: self.description.0,
            specifically_targeted: self.specific_reservation_required,
            created_at: self.creation_timestamp.time(),
            commitments: commitments.into_iter().collect(),
            commitment_details: Vec::new(),
            settings: ReservationSettings {
                status: self.status.0,
                operational_mode: self
                    .advanced_deployment_control
                    .reservation_operational_mode
                    .0,
                deployment_type: self.deployment_type.0,
                scheduling_type: self.scheduling_type.0,
                protection_tier: self.protection_tier.0,
                workload_type: self
                    .aggregate_reservation
                    .and_then(|aggregate| aggregate.workload_type.0),
                emergent_maintenance: self.enable_emergent_maintenance,
            },
        }
    }

    /// A reply may put names to the numbers that were asked by, and can point nowhere else.
    fn reference(&self, asked: ReservationRef) -> ReservationRef {
        let linked_project = || {
            segment_after(self.self_link.get()?, "projects")?
                .parse()
                .ok()
        };
        let project = match asked.project {
            ProjectRef::Number(_) => linked_project().unwrap_or(asked.project),
            ProjectRef::Id(_) => asked.project,
        };
        let asked_by_id = self.id.get() == Some(asked.name.as_str());
        let name = self
            .name
            .parse()
            .filter(|_| asked_by_id)
            .unwrap_or(asked.name);
        ReservationRef {
            project,
            zone: asked.zone,
            name,
        }
    }

    fn sharing(&self) -> Sharing {
        let keys = self.share_settings.project_map.keys();
        let consumers: BTreeSet<_> = keys.clone().filter_map(|key| key.parse().ok()).collect();
        let share_type = match self.share_settings.share_type.get() {
            Some("LOCAL") => ShareType::Local,
            None if keys.len() == 0 => ShareType::Local,
            // A shared reservation has at least one consumer, so its list was left out.
            Some("SPECIFIC_PROJECTS") if consumers.is_empty() => ShareType::Unknown,
            // A list with a key that is not a project cannot be edited safely.
            Some("SPECIFIC_PROJECTS") if consumers.len() == keys.len() => ShareType::Projects,
            Some("ORGANIZATION") => ShareType::Organization,
            _ => ShareType::Unknown,
        };
        Sharing {
            share_type,
            consumers: if share_type == ShareType::Local {
                BTreeSet::new()
            } else {
                consumers
            },
            vertex_ai: self.reservation_sharing_policy.service_share_type.get()
                == Some("ALLOW_ALL"),
        }
    }

    /// The key is of the creator's choosing, and placement is the only policy that it can have.
    fn placement_policy(&self) -> Option<String> {
        let link = self.resource_policies.values().find_map(Text::get)?;
        Some(last_segment(link).to_owned())
    }

    fn vm_properties(&self) -> VmProperties {
        let none = InstanceProperties::default();
        let specific = self.specific_reservation.as_ref();
        let listed = specific.map_or(&none, |specific| &specific.instance_properties);
        let local_ssd = |disk: &LocalSsd| reservation::LocalSsd {
            // The default, by Google's schema.
            interface: disk.interface.get().unwrap_or("SCSI").to_owned(),
            size_gb: disk.disk_size_gb.0,
        };
        let platform = listed.min_cpu_platform.0.clone();
        let confidential = self.confidential_compute_type.get();
        VmProperties {
            min_cpu_platform: platform.filter(|name| !name.eq_ignore_ascii_case("automatic")),
            local_ssds: listed.local_ssds.iter().map(local_ssd).collect(),
            location_hint: listed.location_hint.0.clone(),
            confidential_compute: confidential.map(|kind| {
                kind.trim_start_matches("CONFIDENTIAL_COMPUTE_TYPE_")
                    .to_owned()
            }),
        }
    }

    fn end(&self) -> Option<Timestamp> {
        let created = self.creation_timestamp.time();
        (self.delete_at_time.time()).or(self.delete_after_duration.after(created))
    }
}

impl Aggregate {
    pub fn holding(&self) -> (Hardware, Option<Capacity>) {
        let hardware = Hardware::Tpu {
            version: self.vm_family.get().and_then(TpuVersion::from_family),
            accelerator: first_type(accelerators(&self.reserved_resources)),
        };
        // Google leaves an empty list out, so no `inUseResources` means that none is in use.
        let in_use = total(accelerators(&self.in_use_resources));
        let capacity = total(accelerators(&self.reserved_resources)).map(|reserved| Capacity {
            unit: Unit::Chip,
            reserved,
            in_use,
            assured: None,
        });
        (hardware, capacity)
    }
}

impl Specific {
    pub fn holding(&self) -> (Hardware, Option<Capacity>) {
        let gpus = &self.instance_properties.guest_accelerators;
        let hardware = match self.instance_properties.machine_type.get() {
            Some(link) => Hardware::of_machine(last_segment(link), first_type(gpus), total(gpus)),
            None => Hardware::Unknown,
        };
        let capacity = self.count.0.map(|reserved| Capacity {
            unit: Unit::Vm,
            reserved,
            in_use: self.in_use_count.0,
            assured: self.assured_count.0,
        });
        (hardware, capacity)
    }
}

fn accelerators(resources: &[AggregateResource]) -> impl Iterator<Item = &Accelerator> {
    resources.iter().map(|resource| &resource.accelerator)
}

/// `None` if any count cannot be read, since the rest would pass for the whole.
fn total<'a>(accelerators: impl IntoIterator<Item = &'a Accelerator>) -> Option<u64> {
    accelerators.into_iter().try_fold(0, |sum: u64, each| {
        Some(sum.saturating_add(each.accelerator_count.0?))
    })
}

fn first_type<'a>(accelerators: impl IntoIterator<Item = &'a Accelerator>) -> Option<String> {
    let link = accelerators
        .into_iter()
        .find_map(|accelerator| accelerator.accelerator_type.get())?;
    Some(last_segment(link).to_owned())
}
