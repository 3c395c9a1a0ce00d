//! Whether the VMs of a launch match a reservation.

use super::{
    Cause, Known, Provisioning, Source,
    attempt::{ANY_PLATFORM, NO_GPUS},
    checks::Finding::{self, Failed, Passed, Unknown},
    evidence::Case,
};
use crate::{
    Keyword,
    launch::LaunchFacts,
    reservation::{Hardware, Kind, MachineType},
    text,
};

/// Something besides the machine type that a VM must match.
struct Property {
    label: &'static str,
    reserved: String,
    /// `None` where the text does not say.
    asked: Option<String>,
    /// Whether a VM has it without asking.
    is_default: bool,
}

impl Case<'_> {
    pub fn machine(&self, known: &Known) -> Finding {
        let (name, hardware) = (&known.reference.name, &known.hardware);
        // The catalog shows the series, and not the machine type.
        let reserved_type = hardware.machine_type().filter(|_| known.facts.is_some());
        let reserved = reserved_type.map_or_else(|| hardware.label(), |exact| exact.0.to_owned());
        let asked = match &self.attempt.machine_type {
            _ if *hardware == Hardware::Unknown => {
                return Unknown(format!("The hardware of {name} is unknown."));
            }
            Some(asked) => MachineType(asked.as_str()),
            None => {
                return Unknown(format!(
                    "The text has no machine type. {name} is for {reserved}."
                ));
            }
        };
        let is_same = match (reserved_type, hardware.kind()) {
            (Some(exact), _) => exact == asked,
            (None, Kind::Tpu) if hardware.tpu_version().is_none() => {
                return Unknown(format!(
                    "Berth does not know the machine types of {reserved}."
                ));
            }
            (None, Kind::Tpu) => asked.tpu_version() == hardware.tpu_version(),
            (None, _) => Hardware::of_machine(asked.0, None, None).label() == hardware.label(),
        };
        if !is_same {
            return Failed(
                Cause::WrongMachine,
                format!(
                    "{name} is for {reserved}, but the launch asked for {}.",
                    asked.0
                ),
            );
        }
        if let Err(mistake) = self.attempt.job_on(hardware) {
            return Failed(
                Cause::WrongMachine,
                format!("The size is not valid for {reserved}. {}", mistake.message),
            );
        }
        let matches = format!("{} matches {name}.", asked.0);
        match known
            .facts
            .as_ref()
            .filter(|facts| facts.vm_properties.is_some())
        {
            _ if hardware.kind() == Kind::Tpu => Passed(matches),
            Some(facts) => self.compare_properties(facts, matches),
            None => Unknown(format!(
                "The series matches {name}. You cannot see the other properties that a VM needs."
            )),
        }
    }

    fn compare_properties(&self, facts: &LaunchFacts, matches: String) -> Finding {
        let (name, properties) = (&facts.reservation.name, self.properties(facts));
        let difference = |Property {
                              label,
                              reserved,
                              asked,
                              ..
                          }: &Property| {
            let asked = asked
                .as_ref()
                .filter(|asked| !asked.eq_ignore_ascii_case(reserved))?;
            Some(format!(
                "{label}: {name} has {reserved}, but the launch had {asked}."
            ))
        };
        let differences: Vec<_> = properties.iter().filter_map(difference).collect();
        if !differences.is_empty() {
            return Failed(
                Cause::WrongMachine,
                format!(
                    "The VM does not match the reservation. {}",
                    differences.join(" ")
                ),
            );
        }
        let unchecked = properties
            .iter()
            .filter(|each| each.asked.is_none() && !each.is_default);
        let unchecked = text::joined(
            unchecked.map(|each| format!("{} ({})", each.label, each.reserved)),
            "; ",
        );
        match (
            unchecked.is_empty(),
            self.attempt.error == Some(Cause::WrongMachine),
        ) {
            (true, false) => Passed(matches),
            (true, true) => Failed(
                Cause::WrongMachine,
                format!("{matches} The error says that another property differs."),
            ),
            (false, false) => Unknown(format!("{matches} These must match too: {unchecked}.")),
            (false, true) => Failed(
                Cause::WrongMachine,
                format!("{matches} One of these differs: {unchecked}."),
            ),
        }
    }

    fn properties(&self, facts: &LaunchFacts) -> Vec<Property> {
        let property =
            |label, reserved: Option<String>, default: &str, asked: Option<String>| Property {
                label,
                is_default: reserved.is_none(),
                reserved: reserved.unwrap_or_else(|| default.to_owned()),
                asked,
            };
        let (attempt, machine) = (self.attempt, facts.hardware.machine_type());
        let gpus = facts
            .attached_gpus()
            .map(|(model, count)| format!("{model}:{count}"));
        let disks = Some(facts.attached_local_ssds().len()).filter(|disks| *disks > 0);
        // A launch may spell out what comes with the machine type.
        let has_own_gpus = gpus.is_none() && machine.and_then(MachineType::gpus).is_some();
        let has_own_disks = machine.is_some_and(MachineType::includes_local_ssds);
        let asked_gpus = attempt
            .gpus
            .as_ref()
            .filter(|_| !has_own_gpus)
            .map(ToString::to_string);
        let asked_disks = attempt
            .local_ssds
            .filter(|_| !has_own_disks)
            .map(|disks| disks.to_string());
        let asked_platform = attempt.cpu_platform.as_ref().map(ToString::to_string);
        let owned = |value: Option<&str>| value.map(str::to_owned);
        vec![
            property("Attached GPUs", gpus, NO_GPUS, asked_gpus),
            property(
                "Local SSDs",
                disks.map(|disks| disks.to_string()),
                "0",
                asked_disks,
            ),
            property(
                "Minimum CPU platform",
                owned(facts.min_cpu_platform()),
                ANY_PLATFORM,
                asked_platform,
            ),
            property("Placement policy", facts.placement_policy.clone(), "", None),
            property("Location hint", owned(facts.location_hint()), "", None),
            property(
                "Confidential Computing",
                owned(facts.confidential_compute()),
                "",
                None,
            ),
        ]
    }

    pub fn provisioning(&self, known: &Known) -> Finding {
        let name = &known.reference.name;
        let needed = known.facts.as_ref().map(|facts| match facts.binds_vms() {
            true => Provisioning::ReservationBound,
            false => Provisioning::Standard,
        });
        let is_gke = matches!(self.attempt.tool, Some(Source::Gke | Source::Xpk));
        let wrong = |finding| Failed(Cause::WrongProvisioning, finding);
        match (self.attempt.provisioning, needed) {
            (Some(asked @ (Provisioning::Spot | Provisioning::FlexStart)), _) => {
                wrong(format!("{} VMs cannot use a reservation.", asked.label()))
            }
            (Some(asked), Some(needed)) if asked == needed => {
                Passed(format!("Both are {}.", needed.keyword()))
            }
            (Some(asked), Some(needed)) => wrong(format!(
                "{name} needs the {} provisioning model, but the launch used {}.",
                needed.keyword(),
                asked.keyword()
            )),
            (None, Some(needed)) if self.attempt.error == Some(Cause::WrongProvisioning) => wrong(
                format!("{name} needs the {} provisioning model.", needed.keyword()),
            ),
            (None, _) if is_gke && self.attempt.error != Some(Cause::WrongProvisioning) => {
                Passed("GKE sets the provisioning model.".to_owned())
            }
            (None, Some(needed)) => Unknown(format!(
                "The text has no provisioning model. {name} needs {}.",
                needed.keyword()
            )),
            (_, None) => Unknown(format!(
                "You cannot see which provisioning model {name} needs."
            )),
        }
    }
}
