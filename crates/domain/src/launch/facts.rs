//! What a VM must match to use a reservation.

use serde::{Deserialize, Serialize};

use crate::{
    names::ReservationRef,
    reservation::{Hardware, Kind, LocalSsd, MachineType, Reservation, VmProperties},
};

/// All that launch settings need to know of a reservation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaunchFacts {
    /// The owner project, the zone and the name.
    pub reservation: ReservationRef,
    pub hardware: Hardware,
    /// Whether only VMs that name the reservation may use it.
    pub specifically_targeted: bool,
    /// Whether its VMs need the reservation-bound provisioning model.
    pub reservation_bound: bool,
    pub all_capacity: bool,
    /// `None` in facts that were saved without them. `placement_policy` is then unknown too.
    #[serde(default)]
    pub vm_properties: Option<VmProperties>,
    #[serde(default)]
    pub placement_policy: Option<String>,
}

impl LaunchFacts {
    pub fn of(reservation: &Reservation) -> Self {
        // Compute v1 does not mark calendar mode, but a calendar reservation of GPUs is dense.
        let is_dense = reservation.settings.deployment_type.as_deref() == Some("DENSE");
        let mut facts = Self {
            reservation: reservation.reference.clone(),
            hardware: reservation.hardware.clone(),
            specifically_targeted: reservation.specifically_targeted,
            reservation_bound: is_dense || reservation.is_all_capacity(),
            all_capacity: reservation.is_all_capacity(),
            vm_properties: reservation.vm_properties.clone(),
            placement_policy: reservation.placement_policy.clone(),
        };
        facts.reservation_bound = facts.binds_vms();
        facts
    }

    /// A VM can be bound only to a reservation that it names. A TPU VM then always is, which saved
    /// facts may not say.
    pub(crate) fn binds_vms(&self) -> bool {
        self.specifically_targeted && (self.reservation_bound || self.hardware.kind() == Kind::Tpu)
    }

    /// Whether its VMs must stop for host maintenance.
    pub(super) fn stops_for_maintenance(&self) -> bool {
        let can_migrate = self.hardware.kind() == Kind::Other
            && self
                .hardware
                .machine_type()
                .is_some_and(MachineType::can_live_migrate);
        !can_migrate
            || self.binds_vms()
            || self.placement_policy.is_some()
            || self.confidential_compute().is_some()
    }

    /// The model and count of the GPUs that a VM must ask for, because its machine type does not
    /// imply them. A virtual workstation is a model of its own.
    pub(crate) fn attached_gpus(&self) -> Option<(&str, u64)> {
        let Hardware::Gpu {
            machine_type,
            accelerator,
            gpus_per_vm,
        } = &self.hardware
        else {
            return None;
        };
        let model = accelerator.as_deref()?;
        let is_implied = MachineType(machine_type).gpus().is_some() && !model.ends_with("-vws");
        (!is_implied).then_some((model, *gpus_per_vm))
    }

    /// The Local SSDs that a VM must ask for, because its machine type does not include them.
    pub(crate) fn attached_local_ssds(&self) -> &[LocalSsd] {
        let are_included = self
            .hardware
            .machine_type()
            .is_some_and(MachineType::includes_local_ssds);
        match &self.vm_properties {
            Some(properties) if !are_included => &properties.local_ssds,
            _ => &[],
        }
    }

    pub(crate) fn min_cpu_platform(&self) -> Option<&str> {
        self.vm_properties.as_ref()?.min_cpu_platform.as_deref()
    }

    pub(crate) fn location_hint(&self) -> Option<&str> {
        self.vm_properties.as_ref()?.location_hint.as_deref()
    }

    pub(crate) fn confidential_compute(&self) -> Option<&str> {
        self.vm_properties.as_ref()?.confidential_compute.as_deref()
    }
}
