//! Version 1 of each stored document.
//!
//! A field may be added with `#[serde(default)]`. Any other change takes a version 2, with a
//! `version` key to tell it by, and these types stay to open old rows.

use std::collections::BTreeSet;

use domain::{
    catalog::{Figures, LargestSlice},
    launch::LaunchFacts,
    loans::{LastSeen, LoanRequest, Wanted},
    names::*,
    problem::*,
    projects::Project,
    requests::Decision,
    reservation::*,
    sharing::*,
    signin::Person,
    snapshots::*,
    topology::*,
};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::Document;

/// Declares each model's stored type. It must name every field of the model: those in braces are
/// stored, and those after `without` are not, and open as their default.
macro_rules! documents {
    ($($model:ident as $stored:ident {
        $($(#[$serde:meta])* $field:ident: $type:ty),+ $(,)?
    } $(without $($omitted:ident),+)?;)+) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $stored { $($(#[$serde])* $field: <$type as Document>::Stored,)+ }

        impl Document for $model {
            type Stored = $stored;

            fn store(self) -> $stored { $stored { $($field: self.$field.store(),)+ } }

            fn open(stored: $stored) -> Self {
                Self { $($field: Document::open(stored.$field),)+ $($($omitted: Default::default(),)+)? }
            }
        }
    )+};
}

/// Declares values that are stored as they are, or in a `$wrapper` that says how.
macro_rules! values {
    ($($type:ty),+) => { $(values!($type => $type, |value| value, |stored| stored);)+ };
    ($type:ty => $wrapper:ty, $store:expr, $open:expr) => {
        impl Document for $type {
            type Stored = $wrapper;

            fn store(self) -> $wrapper { $store(self) }

            fn open(stored: $wrapper) -> Self { $open(stored) }
        }
    };
}

// Names and keywords are written as in URLs, which never change.
values! { bool, u64, usize, String, Timestamp, Project, ProjectRef, BTreeSet<ProjectRef>, Zone, ResourceName }
values! { Health, Kind, ProblemCode, ProblemKind, Progress, ProjectNames, ProjectRole, ShareType, Unit }
values! { Date, Wanted }
values! { Step => StoredStep, StoredStep, |StoredStep(step)| step }
values! { Hardware => StoredHardware, StoredHardware, |StoredHardware(hardware)| hardware }

documents! {
    // changes.proposal, and listings.sharing
    Proposal as ProposalV1 {
        gaining: Vec<Project>, losing: Vec<Project>, keeping: Vec<Project>, plan: Plan, notes: Vec<String>,
        #[serde(default)] additions: Vec<Addition>,
    };
    Plan as PlanV1 { before: Sharing, after: Sharing, steps: Vec<Step> };
    Sharing as SharingV1 { share_type: ShareType, consumers: BTreeSet<ProjectRef>, vertex_ai: bool };
    Addition as AdditionV1 { step: usize, added: Vec<ProjectRef>, unconfirmed: Vec<ProjectRef> };

    // change_steps.problem
    Problem as ProblemV1 {
        kind: ProblemKind, title: String, advice: String, detail: Option<String>,
        #[serde(default)] code: ProblemCode,
    } without retry_after, fields;

    // listings.figures
    Figures as FiguresV1 {
        kind: Kind,
        hardware: String,
        #[serde(default)]
        machine: Option<Hardware>,
        capacity: Option<Capacity>,
        #[serde(default)]
        largest: Option<LargestSlice>, health: Health,
        ends_at: Option<Timestamp>, read_at: Timestamp,
    };
    LargestSlice as LargestSliceV1 { chips: u64, shape: Option<String>, is_proven: bool, possible_chips: u64, read_at: Timestamp };
    Capacity as CapacityV1 { unit: Unit, reserved: u64, in_use: Option<u64>, assured: Option<u64> };

    // loans.asked and loans.last_seen
    LoanRequest as LoanRequestV1 { wanted: Wanted, until: Option<Date>, reason: Option<String>, by: String };
    LastSeen as LastSeenV1 { health: Health, maintenance: Option<MaintenanceWindow>, read_at: Timestamp };

    // requests.decision
    Decision as DecisionV1 { by: Person, at: Timestamp, reason: Option<String> };
    Person as PersonV1 { sub: String, email: String };

    // requests.launch_facts
    LaunchFacts as LaunchFactsV1 {
        reservation: ReservationRef, hardware: Hardware,
        specifically_targeted: bool, reservation_bound: bool, all_capacity: bool,
        #[serde(default)] vm_properties: Option<VmProperties>,
        #[serde(default)] placement_policy: Option<String>,
    };
    ReservationRef as ReservationRefV1 { project: ProjectRef, zone: Zone, name: ResourceName };
    VmProperties as VmPropertiesV1 {
        min_cpu_platform: Option<String>, local_ssds: Vec<LocalSsd>,
        location_hint: Option<String>, confidential_compute: Option<String>,
    };
    LocalSsd as LocalSsdV1 { interface: String, size_gb: Option<u64> };

    // snapshots.frozen
    Frozen as FrozenV1 {
        project_names: ProjectNames, sharing: String, reservation: Reservation, topology: Topology,
        usage: Usage, read_at: Timestamp,
    };
    Reservation as ReservationV1 {
        #[serde(flatten)] reference: ReservationRef,
        description: Option<String>, hardware: Hardware, capacity: Option<Capacity>, health: Health,
        blocks: BlockCounts, maintenance: Maintenance, sharing: Sharing, specifically_targeted: bool,
        ends_at: Option<Timestamp>, settings: ReservationSettings,
    } without id, created_at, commitments, commitment_details, placement_policy, vm_properties;
    BlockCounts as BlockCountsV1 { total: Option<u64>, healthy: Option<u64>, degraded: Option<u64> };
    ReservationSettings as SettingsV1 {
        status: Option<String>, operational_mode: Option<String>, deployment_type: Option<String>,
        scheduling_type: Option<String>, protection_tier: Option<String>, workload_type: Option<String>,
        emergent_maintenance: Option<bool>,
    };
    Maintenance as MaintenanceV1 {
        scheduling_type: Option<String>, window: Option<MaintenanceWindow>,
        pending_hosts: Option<u64>, pending_vms: Option<u64>, pending_infra: Option<u64>,
        ongoing_hosts: Option<u64>, ongoing_vms: Option<u64>, ongoing_infra: Option<u64>,
    };
    MaintenanceWindow as MaintenanceWindowV1 {
        progress: Option<Progress>, kind: Option<String>, starts_at: Option<Timestamp>,
        ends_at: Option<Timestamp>, can_start_early: Option<bool>, reasons: Vec<String>,
    };
    Topology as TopologyV1 { blocks: Vec<Block>, gap: Option<Problem> };
    Block as BlockV1 {
        name: ResourceName, status: Option<String>, health: Health, #[serde(flatten)] counts: HostCounts,
        sub_block_count: Option<u64>, sub_blocks_in_use: Option<u64>, healthy_sub_blocks: Option<u64>,
        degraded_sub_blocks: Option<u64>, location: Location, maintenance: Maintenance,
        sub_blocks: Vec<SubBlock>, gap: Option<Problem>,
    } without id, created_at, tenants_gap;
    SubBlock as SubBlockV1 {
        name: ResourceName, status: Option<String>, health: Health, #[serde(flatten)] counts: HostCounts,
        healthy_hosts: Option<u64>, degraded_hosts: Option<u64>, healthy_infra: Option<u64>,
        degraded_infra: Option<u64>, maintenance: Maintenance, tenants: Tenants,
    } without id, created_at, location, shapes;
    HostCounts as HostCountsV1 { hosts: Option<u64>, hosts_in_use: Option<u64>, vms: Option<u64> };
    Location as LocationV1 { cluster: Option<String> } without block, sub_block, host;
    Tenants as TenantsV1 { seen: Vec<Tenant>, is_complete: bool };
    Tenant as TenantV1 { project: Project, vms: u64, hosts: u64 };
    Usage as UsageV1 { unit: Unit, projects: Vec<ProjectUse>, unattributed: Option<u64>, is_estimate: bool };
    ProjectUse as ProjectUseV1 {
        project: Project, access: ProjectRole, vms: Option<u64>, amount: Option<u64>, is_partial: bool,
        #[serde(default)] lists_no_vms: bool,
    } without places;
}

#[derive(Serialize, Deserialize)]
pub struct StoredStep(#[serde(with = "StepV1")] Step);

#[derive(Serialize, Deserialize)]
#[serde(
    remote = "Step",
    tag = "action",
    content = "projects",
    rename_all = "snake_case"
)]
enum StepV1 {
    Share(Vec<ProjectRef>),
    Add(Vec<ProjectRef>),
    Remove(Vec<ProjectRef>),
    MakeLocal,
    AllowVertex,
    DisallowVertex,
}

#[derive(Serialize, Deserialize)]
pub struct StoredHardware(#[serde(with = "HardwareV1")] Hardware);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Hardware", tag = "kind", rename_all = "snake_case")]
enum HardwareV1 {
    Tpu {
        version: Option<TpuVersion>,
        accelerator: Option<String>,
    },
    Gpu {
        machine_type: String,
        accelerator: Option<String>,
        gpus_per_vm: u64,
    },
    Vm {
        machine_type: String,
    },
    Unknown,
}
