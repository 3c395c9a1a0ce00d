use serde::{Deserialize, Serialize};

use super::MachineType;
use crate::{Keyword, keywords};

keywords! {
    pub enum Kind {
        Tpu = ("tpu", "TPU"),
        Gpu = ("gpu", "GPU"),
        Other = ("other", "Other"),
    }
}

keywords! {
    pub enum TpuVersion {
        V3 = ("v3", "TPU v3"),
        V4 = ("v4", "TPU v4"),
        V5e = ("v5e", "TPU v5e"),
        V5p = ("v5p", "TPU v5p"),
        V6e = ("v6e", "TPU v6e"),
        Tpu7x = ("tpu7x", "TPU7x"),
    }
}

impl TpuVersion {
    /// From Compute's `vmFamily`; `None` for a family newer than this table.
    pub fn from_family(family: &str) -> Option<Self> {
        match family.strip_prefix("VM_FAMILY_CLOUD_TPU_")? {
            "DEVICE_CT3" | "POD_SLICE_CT3P" => Some(Self::V3),
            "POD_SLICE_CT4P" => Some(Self::V4),
            "LITE_DEVICE_CT5L" | "LITE_POD_SLICE_CT5LP" => Some(Self::V5e),
            "POD_SLICE_CT5P" => Some(Self::V5p),
            "LITE_POD_SLICE_CT6E" => Some(Self::V6e),
            "POD_SLICE_TPU7X" => Some(Self::Tpu7x),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Hardware {
    Tpu {
        version: Option<TpuVersion>,
        accelerator: Option<String>,
    },
    Gpu {
        machine_type: String,
        accelerator: Option<String>,
        gpus_per_vm: u64,
    },
    /// VMs without GPUs.
    Vm {
        machine_type: String,
    },
    Unknown,
}

impl Hardware {
    /// What a reservation of whole VMs holds. `gpus` is the count that Google attached, if any.
    pub fn of_machine(machine_type: &str, accelerator: Option<String>, gpus: Option<u64>) -> Self {
        let implied = MachineType(machine_type);
        let gpus = gpus.filter(|gpus| *gpus > 0).or_else(|| implied.gpus());
        let accelerator = accelerator.or_else(|| implied.accelerator().map(str::to_owned));
        let machine_type = machine_type.to_owned();
        match gpus {
            Some(gpus_per_vm) => Self::Gpu {
                machine_type,
                accelerator,
                gpus_per_vm,
            },
            None => Self::Vm { machine_type },
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Tpu { .. } => Kind::Tpu,
            Self::Gpu { .. } => Kind::Gpu,
            Self::Vm { .. } | Self::Unknown => Kind::Other,
        }
    }

    /// `None` for TPUs, whose reservations count chips and take several machine types.
    pub fn machine_type(&self) -> Option<MachineType<'_>> {
        match self {
            Self::Gpu { machine_type, .. } | Self::Vm { machine_type } => {
                Some(MachineType(machine_type))
            }
            Self::Tpu { .. } | Self::Unknown => None,
        }
    }

    pub fn has_nvlink_domains(&self) -> bool {
        self.machine_type()
            .is_some_and(MachineType::has_nvlink_domains)
    }

    pub fn tpu_version(&self) -> Option<TpuVersion> {
        match self {
            Self::Tpu { version, .. } => *version,
            _ => None,
        }
    }

    /// Chips or GPUs in a VM, and 1 where VMs are the unit. A v6e VM can have 1, 4 or 8 chips;
    /// 4 is the size that slices of several hosts use.
    pub fn accelerators_per_vm(&self) -> Option<u64> {
        match self {
            Self::Tpu { version, .. } => version.map(|_| 4),
            Self::Gpu { gpus_per_vm, .. } => Some(*gpus_per_vm),
            Self::Vm { .. } => Some(1),
            Self::Unknown => None,
        }
    }

    pub fn has_one_vm_per_host(&self) -> bool {
        self.kind() == Kind::Gpu
            || matches!(
                self.tpu_version(),
                Some(TpuVersion::V4 | TpuVersion::V5p | TpuVersion::Tpu7x)
            )
    }

    /// The short name that people use, such as `TPU7x` or `A3 Ultra`.
    pub fn label(&self) -> String {
        match self {
            Self::Tpu {
                version,
                accelerator,
            } => match (version, accelerator) {
                (Some(version), _) => version.label().to_owned(),
                (None, Some(accelerator)) => format!("TPU ({accelerator})"),
                (None, None) => "TPU".to_owned(),
            },
            Self::Gpu { machine_type, .. } | Self::Vm { machine_type } => series(machine_type),
            Self::Unknown => "Unknown kind".to_owned(),
        }
    }
}

fn series(machine_type: &str) -> String {
    let mut parts = machine_type.split('-');
    let series = parts.next().unwrap_or_default().to_uppercase();
    match (series.as_str(), parts.next()) {
        (_, Some("maxgpu")) => format!("{series} Max"),
        (_, Some("ultragpu")) => format!("{series} Ultra"),
        (_, Some("megagpu")) => format!("{series} Mega"),
        (_, Some("edgegpu")) => format!("{series} Edge"),
        ("A3", Some("highgpu")) => "A3 High".to_owned(),
        _ => series,
    }
}
