//! What a VM must have, besides its machine type and GPUs, to use a reservation.

use serde::{Deserialize, Serialize};

use crate::text;

/// A VM that differs in any of these does not use the reservation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VmProperties {
    /// Such as `Intel Cascade Lake`.
    pub min_cpu_platform: Option<String>,
    /// As Google lists them, which may leave out those that come with the machine type.
    pub local_ssds: Vec<LocalSsd>,
    pub location_hint: Option<String>,
    /// Such as `TDX`.
    pub confidential_compute: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LocalSsd {
    /// `SCSI` or `NVME`.
    pub interface: String,
    pub size_gb: Option<u64>,
}

impl LocalSsd {
    /// The size that a VM gets unless it asks for another.
    pub const USUAL_GB: u64 = 375;

    pub fn unusual_size_gb(&self) -> Option<u64> {
        self.size_gb.filter(|size| *size != Self::USUAL_GB)
    }
}

impl VmProperties {
    /// Such as `2 × 375 GB SCSI`. `None` when Google lists none.
    pub fn local_ssds_in_words(&self) -> Option<String> {
        let kinds = self.local_ssds.chunk_by(|a, b| a == b).filter_map(|alike| {
            let LocalSsd { interface, size_gb } = alike.first()?;
            let size = size_gb.map(|size| format!("{} GB ", text::number(size)));
            Some(format!(
                "{} × {}{interface}",
                alike.len(),
                size.unwrap_or_default()
            ))
        });
        Some(text::and_list(kinds)).filter(|words| !words.is_empty())
    }
}
