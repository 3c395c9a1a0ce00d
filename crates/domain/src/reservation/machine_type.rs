//! The hardware that a machine type implies, which Google's reply may leave out.

use super::TpuVersion;

/// A name such as `a3-highgpu-8g`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineType<'a>(pub &'a str);

impl<'a> MachineType<'a> {
    fn part(self, index: usize) -> &'a str {
        self.0.split('-').nth(index).unwrap_or_default()
    }

    /// How many GPUs come with it. A fraction of one counts as one.
    pub fn gpus(self) -> Option<u64> {
        let vcpus = self.part(2).parse::<u64>().ok();
        match self.part(0) {
            "g2" => vcpus.map(|vcpus| match vcpus {
                24 | 48 | 96 => vcpus / 12,
                _ => 1,
            }),
            "g4" => vcpus.map(|vcpus| vcpus.div_ceil(48)),
            _ => self
                .0
                .split('-')
                .find_map(|part| part.strip_suffix('g')?.parse().ok()),
        }
    }

    /// How many TPU chips come with it, as the 4 of `ct6e-standard-4t`.
    pub fn chips(self) -> Option<u64> {
        self.0
            .split('-')
            .find_map(|part| part.strip_suffix('t')?.parse().ok())
    }

    pub fn tpu_version(self) -> Option<TpuVersion> {
        Some(match self.part(0) {
            "ct3" | "ct3p" => TpuVersion::V3,
            "ct4p" => TpuVersion::V4,
            "ct5l" | "ct5lp" => TpuVersion::V5e,
            "ct5p" => TpuVersion::V5p,
            "ct6e" => TpuVersion::V6e,
            "tpu7x" => TpuVersion::Tpu7x,
            _ => return None,
        })
    }

    /// The model of the GPUs that come with it.
    pub fn accelerator(self) -> Option<&'static str> {
        Some(match (self.part(0), self.part(1)) {
            ("a2", "ultragpu") => "nvidia-a100-80gb",
            ("a2", _) => "nvidia-tesla-a100",
            ("a3", "ultragpu") => "nvidia-h200-141gb",
            ("a3", "megagpu") => "nvidia-h100-mega-80gb",
            ("a3", _) => "nvidia-h100-80gb",
            ("a4", _) => "nvidia-b200",
            ("a4x", "maxgpu") => "nvidia-gb300",
            ("a4x", _) => "nvidia-gb200",
            ("g2", _) => "nvidia-l4",
            ("g4", _) => "nvidia-rtx-pro-6000",
            _ => return None,
        })
    }

    /// Whether Local SSDs come with it, so that a VM does not ask for them.
    pub fn includes_local_ssds(self) -> bool {
        let mut parts = self.0.split('-');
        match parts.find(|part| part.ends_with("lssd")) {
            Some(suffix) => suffix != "nolssd",
            None => matches!(
                (self.part(0), self.part(1)),
                ("a2", "ultragpu") | ("a3" | "a4" | "a4x" | "z3", _)
            ),
        }
    }

    /// Whether 18 of its VMs form an NVLink domain.
    pub fn has_nvlink_domains(self) -> bool {
        self.part(0) == "a4x"
    }

    /// Whether its VMs can be moved while they run.
    pub fn can_live_migrate(self) -> bool {
        let series = self.part(0);
        let has_tpus = series.starts_with("ct") || series.starts_with("tpu");
        !(has_tpus
            || self.gpus().is_some()
            || self.0.ends_with("-metal")
            || matches!(series, "h3" | "h4d" | "z3"))
    }
}
