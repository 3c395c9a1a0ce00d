//! What the tools have in common: the reservation's path, and the machine that a job runs on.

use super::{Choices, LaunchFacts, Place};
use crate::{
    fit::Job,
    names::ReservationRef,
    reservation::{Kind, TpuVersion},
    shell::Command,
};

pub(super) const CLUSTER_NAME: &str = "my-cluster";
pub(super) const CHIPS_PER_VM: u64 = 4;
const NOT_TARGETED: &str = "This reservation is consumed automatically, so a launch cannot name it, and could be \
    billed on demand. Instance groups and GKE need a specifically targeted reservation for TPUs. \
    Use another reservation, or ask this one's owners how they launch on it.";
const BY_TPU_API: &str = "The owner project can use the Cloud TPU API, with --reserved.";

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub facts: &'a LaunchFacts,
    pub choices: &'a Choices,
    /// Which of several places this is, which keeps the names of their resources apart.
    pub number: Option<usize>,
}

/// A slice in the terms of the tools.
pub(super) struct TpuMachine {
    pub version: TpuVersion,
    pub machine_type: &'static str,
    pub image_family: &'static str,
    pub shape: String,
    pub chips: u64,
    pub vms: u64,
    pub slices: u64,
}

impl Target<'_> {
    /// The path without its owner, which has no zone and names blocks by name, not by hash.
    pub fn local_path(self) -> Option<String> {
        let name = &self.facts.reservation.name;
        self.facts
            .specifically_targeted
            .then(|| format!("{name}{}", self.choices.place.path_suffix()))
    }

    pub fn path(self) -> Option<String> {
        let ReservationRef { project: owner, .. } = &self.facts.reservation;
        let path = self.local_path()?;
        Some(if self.is_owner() {
            path
        } else {
            format!("projects/{owner}/reservations/{path}")
        })
    }

    fn is_owner(self) -> bool {
        self.facts.reservation.project == self.choices.project
    }

    /// For the tools that read the reservation before they use it.
    pub fn permission_note(self) -> Option<String> {
        let owner = &self.facts.reservation.project;
        (!self.is_owner()).then(|| {
            format!(
                "This tool reads the reservation, so the person who runs it needs compute.reservations.get on the owner \
                 project, {owner}. Sharing does not grant that."
            )
        })
    }

    /// The name of a resource to create, such as `my-group`.
    pub fn name(self, thing: &str) -> String {
        match self.number {
            Some(number) => format!("my-{thing}-{number}"),
            None => format!("my-{thing}"),
        }
    }

    pub fn region(&self) -> &str {
        self.facts.reservation.zone.region()
    }

    /// Adds the flags that gcloud's Compute and GKE commands share.
    pub fn consuming(self, command: Command) -> Command {
        match self.path() {
            Some(path) => command
                .flag("reservation-affinity", "specific")
                .flag("reservation", path),
            None => command.flag("reservation-affinity", "any"),
        }
    }

    /// Begins the command with which `program` creates a `thing` in the project.
    pub fn create(self, program: &'static str, thing: &str) -> Command {
        Command::new(program)
            .argument(self.name(thing))
            .flag("project", &self.choices.project)
    }

    /// The policy that joins the hosts of a slice.
    pub fn workload_policy(self, shape: &str) -> Command {
        self.create(
            "gcloud compute resource-policies create workload-policy",
            "policy",
        )
        .flag("region", self.region())
        .flag("type", "HIGH_THROUGHPUT")
        .flag("accelerator-topology", shape)
    }

    /// The error says why there is none.
    pub fn tpu(self) -> Result<TpuMachine, String> {
        const OLDER_IMAGE: &str = "ubuntu-accel-2204-amd64-tpu-v5e-v5p-v6e";
        let unknown = || {
            format!(
                "Berth has these settings for TPU7x, v6e and v5p, not for {}.",
                self.facts.hardware.label()
            )
        };
        if self.facts.hardware.kind() == Kind::Tpu && !self.facts.specifically_targeted {
            return Err(match self.facts.hardware.tpu_version() {
                Some(TpuVersion::Tpu7x) | None => NOT_TARGETED.to_owned(),
                Some(_) => format!("{NOT_TARGETED} {BY_TPU_API}"),
            });
        }
        let version = self.facts.hardware.tpu_version().ok_or_else(unknown)?;
        let Some(Job::Slices { slice, slices }) = self.choices.job_on(&self.facts.hardware) else {
            return Err(unknown());
        };
        let (machine_type, image_family) = match version {
            TpuVersion::Tpu7x => ("tpu7x-standard-4t", "ubuntu-accel-2404-amd64-tpu-tpu7x"),
            TpuVersion::V6e if slice.chips == 1 => ("ct6e-standard-1t", OLDER_IMAGE),
            TpuVersion::V6e => ("ct6e-standard-4t", OLDER_IMAGE),
            TpuVersion::V5p => ("ct5p-hightpu-4t", OLDER_IMAGE),
            TpuVersion::V3 | TpuVersion::V4 | TpuVersion::V5e => return Err(unknown()),
        };
        let vms = slice.chips.div_ceil(CHIPS_PER_VM);
        Ok(TpuMachine {
            version,
            machine_type,
            image_family,
            shape: slice.spelling(),
            chips: slice.chips,
            vms,
            slices,
        })
    }

    /// [`Self::tpu`], for the tools that make GKE node pools.
    pub fn gke_tpu(self) -> Result<TpuMachine, String> {
        let tpu = self.tpu()?;
        if self.facts.all_capacity && tpu.version != TpuVersion::Tpu7x {
            return Err("GKE supports All Capacity mode on TPU7x only.".to_owned());
        }
        Ok(tpu)
    }

    /// [`Self::path`], for the tools that cannot do without it.
    pub fn required_path(self) -> Result<String, String> {
        self.path().ok_or_else(|| {
            "It uses a reservation by naming it, and this one cannot be named.".to_owned()
        })
    }
}

impl TpuMachine {
    /// For the tools that make one `thing` for each slice.
    pub fn repetition(&self, thing: &str, place: &Place) -> Option<String> {
        (self.slices > 1).then(|| {
            format!(
                "A {thing} is one slice. Create {} of them in {place}, each under its own name.",
                self.slices
            )
        })
    }
}
