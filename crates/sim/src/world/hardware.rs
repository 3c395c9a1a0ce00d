//! The machines that can be reserved.

/// A kind of machine.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Hardware {
    /// Ironwood. A sub-block is a cube of 16 hosts.
    Tpu7x,
    /// Trillium. A sub-block is a pod of 32 hosts, with two VMs on each.
    V6e,
    /// TPU v5p.
    V5p,
    /// TPU v4.
    V4,
    /// TPU v3, which cannot be shared.
    V3,
    /// 4 GPUs a VM. A sub-block is an NVLink domain of 18 VMs.
    A4x,
    /// 8 GPUs a VM.
    A4,
    /// CPUs only.
    N2,
}

impl Hardware {
    /// The machine type of its VMs.
    pub fn machine_type(self) -> &'static str {
        match self {
            Self::Tpu7x => "tpu7x-standard-4t",
            Self::V6e => "ct6e-standard-4t",
            Self::V5p => "ct5p-hightpu-4t",
            Self::V4 => "ct4p-hightpu-4t",
            Self::V3 => "ct3p-hightpu-4t",
            Self::A4x => "a4x-highgpu-4g",
            Self::A4 => "a4-highgpu-8g",
            Self::N2 => "n2-standard-16",
        }
    }

    /// Only TPUs have a family.
    pub(crate) fn vm_family(self) -> Option<&'static str> {
        match self {
            Self::Tpu7x => Some("VM_FAMILY_CLOUD_TPU_POD_SLICE_TPU7X"),
            Self::V6e => Some("VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT6E"),
            Self::V5p => Some("VM_FAMILY_CLOUD_TPU_POD_SLICE_CT5P"),
            Self::V4 => Some("VM_FAMILY_CLOUD_TPU_POD_SLICE_CT4P"),
            Self::V3 => Some("VM_FAMILY_CLOUD_TPU_POD_SLICE_CT3P"),
            Self::A4x | Self::A4 | Self::N2 => None,
        }
    }

    pub(crate) fn accelerator_type(self) -> Option<&'static str> {
        match self {
            Self::Tpu7x => Some("tpu7x"),
            Self::V6e => Some("ct6e"),
            Self::V5p => Some("ct5p"),
            Self::V4 => Some("ct4p"),
            Self::V3 => Some("ct3p"),
            Self::A4x => Some("nvidia-gb200"),
            Self::A4 => Some("nvidia-b200"),
            Self::N2 => None,
        }
    }

    pub(crate) fn accelerators_per_vm(self) -> usize {
        match self {
            Self::N2 => 0,
            Self::A4 => 8,
            _ => 4,
        }
    }

    /// How much of a reservation one VM takes. TPUs are counted in chips, and the rest in VMs.
    pub(crate) fn units_per_vm(self) -> usize {
        if self.vm_family().is_some() {
            self.accelerators_per_vm()
        } else {
            1
        }
    }

    pub(crate) fn vms_per_host(self) -> usize {
        if self == Self::V6e { 2 } else { 1 }
    }

    pub(crate) fn hosts_per_sub_block(self) -> usize {
        match self {
            Self::V6e => 32,
            Self::A4x => 18,
            _ => 16,
        }
    }
}
