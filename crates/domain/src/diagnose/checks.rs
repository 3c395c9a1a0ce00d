//! The checklist. What Berth can see decides a check, and the error's own words decide the rest.

use serde::{Deserialize, Serialize};

use super::{Cause, Known, ReservationPath, evidence::Case};
use crate::{Keyword, keywords, launch::Place, names::ReservationRef, reservation::Kind, text};

keywords! {
    /// In the order in which they are checked.
    pub enum Step {
        Exists = ("exists", "Reservation exists"),
        Path = ("path", "Path names the owner"),
        Shared = ("shared", "Shared with the project"),
        Zone = ("zone", "Zone"),
        Machine = ("machine", "Machine and properties"),
        Provisioning = ("provisioning", "Provisioning model"),
        Started = ("started", "Has started"),
        NotEnded = ("not-ended", "Has not ended"),
        Room = ("room", "Free capacity"),
        /// Present only for an error that no other step covers.
        Other = ("other", "Other error"),
    }
}

keywords! {
    pub enum Outcome {
        Failed = ("failed", "Failed"),
        Unknown = ("unknown", "Unknown"),
        Passed = ("passed", "Passed"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub step: Step,
    pub outcome: Outcome,
    /// Set when it failed.
    pub cause: Option<Cause>,
    pub finding: String,
}

/// How one step came out, with the sentence that says so.
pub(super) enum Finding {
    Passed(String),
    Unknown(String),
    Failed(Cause, String),
}

use Finding::{Failed, Passed, Unknown};

impl Case<'_> {
    pub fn checks(&self) -> Vec<Check> {
        let check = |&step: &Step| {
            let reported = self.attempt.error.filter(|cause| cause.step() == step);
            let (outcome, cause, finding) = match (self.examine(step), reported) {
                (None, None) => return None,
                (Some(Passed(finding)), _) => (Outcome::Passed, None, finding),
                (Some(Failed(cause, finding)), _) => (Outcome::Failed, Some(cause), finding),
                (Some(Unknown(finding)), None) => (Outcome::Unknown, None, finding),
                (Some(Unknown(_)) | None, Some(cause)) => {
                    (Outcome::Failed, Some(cause), cause.as_reported())
                }
            };
            Some(Check {
                step,
                outcome,
                cause,
                finding,
            })
        };
        Step::ALL.iter().filter_map(check).collect()
    }

    fn examine(&self, step: Step) -> Option<Finding> {
        let found = self.attempt.reservation.as_ref().zip(self.named);
        Some(match (step, found) {
            (Step::Other, _) => return None,
            (Step::Exists, None) => self.missing(),
            (_, None) => Unknown("Not checked, because the reservation is unknown.".to_owned()),
            (Step::Exists, Some((path, known))) => self.exists(path, known),
            (Step::Path, Some((path, known))) => self.path(path, known),
            (Step::Shared, Some((_, known))) => self.shared(known),
            (Step::Zone, Some((_, known))) => self.zone(known),
            (Step::Machine, Some((_, known))) => self.machine(known),
            (Step::Provisioning, Some((_, known))) => self.provisioning(known),
            (Step::Started, Some((_, known))) => self.started(known),
            (Step::NotEnded, Some((_, known))) => self.not_ended(known),
            (Step::Room, Some((path, known))) => self.room(path, known),
        })
    }

    /// Whether the error is one that Google gives only after it has found the reservation.
    fn google_found_it(&self) -> bool {
        let is_later = |step| (Step::Shared..=Step::Room).contains(&step) && step != Step::Zone;
        let is_found = |cause: Cause| {
            is_later(cause.step()) || matches!(cause, Cause::NotTargetable | Cause::WrongScheduling)
        };
        self.attempt.error.is_some_and(is_found)
    }

    fn missing(&self) -> Finding {
        let Some(ReservationPath { name, .. }) = &self.attempt.reservation else {
            return Unknown("The text names no reservation.".to_owned());
        };
        // A number is the reservation's ID, which is not compared.
        let is_sure = self.evidence.is_listed
            && !self.google_found_it()
            && name.as_str().parse::<u64>().is_err();
        match self.evidence.looked_in.as_ref().filter(|_| is_sure) {
            Some(owner) => Failed(
                Cause::NotFound,
                format!("{} has no reservation named {name}.", owner.label()),
            ),
            None => Unknown(format!(
                "{name} is not in the reservations, loans and catalog listings that you can see."
            )),
        }
    }

    fn exists(&self, path: &ReservationPath, known: &Known) -> Finding {
        let ReservationRef { project, name, .. } = &known.reference;
        match self.missing_part(&path.place) {
            Some(part) => Failed(Cause::NotFound, format!("{name} has no {part}.")),
            None if known.ended_at(self.evidence.now).is_some() => {
                Passed(format!("{name} was owned by {project}."))
            }
            None => Passed(format!("{name} is owned by {project}.{}", as_of(known))),
        }
    }

    /// The block or sub-block of `place` that Google does not list.
    pub fn missing_part(&self, place: &Place) -> Option<String> {
        let (_, topology) = self
            .evidence
            .survey
            .as_ref()
            .filter(|(_, topology)| topology.gap.is_none())?;
        let wanted = *place.blocks().first()?;
        let Some(block) = topology.blocks.iter().find(|block| block.name == *wanted) else {
            return Some(format!("block {wanted}"));
        };
        let Place::SubBlock { sub_block, .. } = place else {
            return None;
        };
        let is_missing =
            block.gap.is_none() && block.sub_blocks.iter().all(|each| each.name != *sub_block);
        is_missing.then(|| format!("sub-block {sub_block} in block {}", wanted.short()))
    }

    fn path(&self, path: &ReservationPath, known: &Known) -> Finding {
        let ReservationRef {
            project: owner,
            name,
            ..
        } = &known.reference;
        if known
            .facts
            .as_ref()
            .is_some_and(|facts| !facts.specifically_targeted)
        {
            return Failed(
                Cause::NotTargetable,
                format!("{name} is consumed automatically, so a launch cannot name it."),
            );
        }
        if path.zone.is_some() {
            return Failed(
                Cause::WrongPath,
                "The reservation path has a zone, which a launch does not accept.".to_owned(),
            );
        }
        if let Some(cause) = self
            .attempt
            .error
            .filter(|cause| cause.step() == Step::Path)
        {
            return Failed(cause, cause.as_reported());
        }
        match (&self.evidence.looked_in, &path.owner) {
            (_, Some(_)) if self.evidence.is_looked_at(known) => {
                Passed(format!("The path names the owner, {owner}."))
            }
            _ if self.evidence.is_looked_at(known) => {
                Passed(format!("The VMs are in the owner project, {owner}."))
            }
            (_, None) if self.google_found_it() => {
                Passed("The error shows that Google found the reservation.".to_owned())
            }
            (Some(other), _) => Failed(
                Cause::MissingOwner,
                format!(
                    "The path does not name the owner, {owner}, so Google looked for {name} in {}.",
                    other.label()
                ),
            ),
            (None, _)
                if self.attempt.error == Some(Cause::NotFound)
                    && self.attempt.zone.as_ref() == Some(&known.reference.zone) =>
            {
                Failed(
                    Cause::MissingOwner,
                    format!(
                        "{name} is in that zone, but Google did not find it. The path does not name the owner, {owner}."
                    ),
                )
            }
            (None, _) => Unknown(format!(
                "The path names no owner, which works only for VMs in {owner}."
            )),
        }
    }

    fn shared(&self, known: &Known) -> Finding {
        let Some(project) = self.project else {
            return Unknown("Enter the project of the VMs.".to_owned());
        };
        let (name, label, as_of) = (&known.reference.name, project.label(), as_of(known));
        match known.admits(project) {
            Some(true) if project.answers_to(&known.reference.project) => {
                Passed(format!("{label} owns {name}."))
            }
            // What Berth stored may be older than the error.
            Some(true) if !known.is_readable && self.attempt.error == Some(Cause::NotShared) => {
                Failed(Cause::NotShared, Cause::NotShared.as_reported())
            }
            Some(true) => Passed(format!("{name} is shared with {label}.{as_of}")),
            Some(false) => Failed(
                Cause::NotShared,
                format!("{name} is not shared with {label}.{as_of}"),
            ),
            None => Unknown(format!(
                "You cannot see whether {name} is shared with {label}."
            )),
        }
    }

    fn zone(&self, known: &Known) -> Finding {
        let ReservationRef { zone, name, .. } = &known.reference;
        match &self.attempt.zone {
            Some(asked) if asked == zone => Passed(format!("Both are in {zone}.")),
            Some(asked) => Failed(
                Cause::WrongZone,
                format!("{name} is in {zone}, but the launch was in {asked}."),
            ),
            None if self.google_found_it() => {
                Passed(format!("The error shows that Google found it, in {zone}."))
            }
            None => Unknown(format!("The text has no zone. {name} is in {zone}.")),
        }
    }

    fn started(&self, known: &Known) -> Finding {
        let (name, now) = (&known.reference.name, self.evidence.now);
        match (
            known.has_capacity,
            self.evidence.starts_at.filter(|start| *start > now),
        ) {
            _ if known.ended_at(now).is_some() => Passed("The start time has passed.".to_owned()),
            (Some(true), _) => Passed(format!("{name} has capacity.{}", as_of(known))),
            (_, Some(start)) => Failed(
                Cause::NotStarted,
                format!(
                    "{name} has not started. It starts on {} ({}).",
                    text::date_time(start),
                    text::relative(start, now)
                ),
            ),
            (Some(false), None) => Failed(
                Cause::NotStarted,
                format!("{name} has no capacity yet.{}", as_of(known)),
            ),
            (None, None) => Unknown(format!("You cannot see whether {name} has capacity yet.")),
        }
    }

    fn not_ended(&self, known: &Known) -> Finding {
        let name = &known.reference.name;
        match (known.ended_at(self.evidence.now), known.ends_at) {
            (Some(end), _) => Failed(
                Cause::Ended,
                format!("{name} ended on {}.", text::date_time(end)),
            ),
            _ if !known.is_readable && self.attempt.error == Some(Cause::Ended) => {
                Failed(Cause::Ended, Cause::Ended.as_reported())
            }
            _ if let Some(doubt) = &known.doubt_about_end => Unknown(doubt.clone()),
            _ if !known.is_readable && known.hardware.kind() == Kind::Gpu => Unknown(format!(
                "You cannot see whether {name} has ended with a commitment."
            )),
            (None, Some(end)) => Passed(format!("{name} ends on {}.", text::date(end))),
            (None, None) => Passed(format!("{name} has no end date.{}", as_of(known))),
        }
    }
}

/// A sentence that dates what was not read for this page.
pub(super) fn as_of(known: &Known) -> String {
    known
        .seen_at
        .map(|at| format!(" (Last seen {}.)", text::date_time(at)))
        .unwrap_or_default()
}
