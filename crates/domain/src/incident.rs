//! What to do about a degraded sub-block: who is affected, where their work can go, and what to tell them.

use serde::{Deserialize, Serialize};

use crate::{
    fit,
    launch::Place,
    links,
    names::ResourceName,
    query::Query,
    reservation::{Kind, Progress, Reservation},
    text,
    topology::{SubBlock, Tenant, Tenants, Topology},
};

const VMS_NAMED: usize = 20;

/// An idle and healthy sub-block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spare {
    pub block: ResourceName,
    pub sub_block: ResourceName,
    pub is_in_same_block: bool,
    pub maintenance: Option<Progress>,
}

impl Spare {
    pub fn nearest(
        reservation: &Reservation,
        topology: &Topology,
        near: &ResourceName,
    ) -> Option<Self> {
        let (block, sub_block) = fit::nearest_spare(&reservation.hardware, topology, near)?;
        Some(Self {
            block: block.name.clone(),
            sub_block: sub_block.name.clone(),
            is_in_same_block: block.name == *near,
            maintenance: sub_block.maintenance.progress(),
        })
    }

    pub fn place(&self) -> Place {
        Place::SubBlock {
            block: self.block.clone(),
            sub_block: self.sub_block.clone(),
        }
    }

    /// The settings that start here what `tenant` runs on the degraded sub-block.
    pub fn launch_link(&self, reservation: &Reservation, tenant: Option<&Tenant>) -> String {
        let mut query = Query::default();
        if let Some(Tenant { project, vms, .. }) = tenant {
            let hardware = &reservation.hardware;
            // A slice that has lost hosts needs its full size again.
            let chips = hardware
                .accelerators_per_vm()
                .and_then(|per_vm| per_vm.saturating_mul(*vms).checked_next_power_of_two());
            let most = hardware
                .tpu_version()
                .and_then(|version| version.sub_block_chips());
            query = query.with("project", project.label());
            query = match hardware.kind() {
                Kind::Tpu => query.with_some(
                    "shape",
                    chips.zip(most).map(|(chips, most)| chips.min(most)),
                ),
                Kind::Gpu | Kind::Other => query.with("vms", vms),
            };
        }
        let place = if reservation.specifically_targeted {
            self.place()
        } else {
            Place::Reservation
        };
        place
            .added_to(&query)
            .on(&links::launch(&reservation.reference))
    }
}

/// Such as `team-vision is affected, with 14 VMs here.`
pub fn who_is_affected(tenants: &Tenants) -> String {
    let names = text::short_list(tenants.seen.iter().map(|tenant| tenant.project.label()));
    let vms = text::count(tenants.seen.iter().map(|tenant| tenant.vms).sum(), "VM");
    let named = format!(
        "{names} {} affected, with {vms} here.",
        text::agree(tenants.seen.len(), "is", "are")
    );
    match (tenants.seen.is_empty(), tenants.is_complete) {
        (true, true) => "No VM is affected.".to_owned(),
        (true, false) => "The affected projects are unknown.".to_owned(),
        (false, true) => named,
        (false, false) => format!("{named} Other projects may be affected too."),
    }
}

/// A degraded sub-block, and what is known of it.
pub struct Incident<'a> {
    pub reservation: &'a Reservation,
    pub block: &'a ResourceName,
    pub sub_block: &'a SubBlock,
    /// Such as `Degraded since 02:14 UTC (47 min)`.
    pub age: Option<String>,
    pub spare: Option<&'a Spare>,
}

impl Incident<'_> {
    /// The message for one team, whose `vms` are those that could be named. It names no other project.
    pub fn notice(&self, tenant: &Tenant, vms: &[&ResourceName]) -> String {
        let (reservation, reference) = (self.reservation, &self.reservation.reference);
        let place = Place::SubBlock {
            block: self.block.clone(),
            sub_block: self.sub_block.name.clone(),
        };
        let faults = self
            .sub_block
            .faults(&reservation.hardware)
            .map(|faults| format!(": {faults}"));
        let mut lines = vec![format!(
            "{} in {} ({}) is degraded{}.{}",
            text::capitalized(&place.to_string()),
            reference.name,
            reference.zone,
            faults.unwrap_or_default(),
            self.age
                .as_ref()
                .map(|age| format!(" {age}."))
                .unwrap_or_default()
        )];
        let mut names: Vec<_> = vms
            .iter()
            .take(VMS_NAMED)
            .map(ToString::to_string)
            .collect();
        let unnamed = tenant.vms.saturating_sub(names.len() as u64);
        names.extend((unnamed > 0 && !vms.is_empty()).then(|| format!("{unnamed} more")));
        let names = if names.is_empty() {
            String::new()
        } else {
            format!(": {}", text::and_list(names))
        };
        lines.push(format!(
            "{} has {} there{names}.",
            tenant.project.label(),
            text::count(tenant.vms, "VM")
        ));
        lines.push("Jobs on these VMs may be slow or may fail. Save a checkpoint.".to_owned());
        lines.extend(self.spare.filter(|_| reservation.specifically_targeted).map(|spare| {
            format!(
                "To move, launch on {}, which is idle and healthy now. Its reservation path is:\n\
                 projects/{}/reservations/{}{}",
                spare.place(),
                reference.project,
                reference.name,
                spare.place().path_suffix()
            )
        }));
        lines.join("\n")
    }
}
