//! What to do about the first failed check.

use serde::{Deserialize, Serialize};

use super::{Cause, Known, Source, evidence::Case};
use crate::{
    Keyword,
    fit::{Job, Verdict},
    launch::{self, Choices, Place, Recipe, Snippet, Tool},
    links,
    query::Query,
    reservation::{Hardware, Kind},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub advice: String,
    /// The corrected command or settings, for the tool that was used.
    pub snippets: Vec<Snippet>,
    pub notes: Vec<String>,
    /// The most useful first.
    pub next_steps: Vec<NextStep>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NextStep {
    pub label: String,
    pub link: String,
}

impl Fix {
    fn saying(advice: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            ..Self::default()
        }
    }

    fn with_step(mut self, label: impl Into<String>, link: String) -> Self {
        self.next_steps.push(NextStep {
            label: label.into(),
            link,
        });
        self
    }
}

impl Case<'_> {
    pub fn fix(&self, cause: Cause) -> Fix {
        match (cause, self.named) {
            (Cause::NoQuota, _) => Fix::saying(
                "Request more of the quota that the error names, in the project of the VMs. VMs on a reservation can need quota too.",
            ),
            (Cause::NoPermission, _) => Fix::saying(
                "Ask for the permission that the error names. xpk and Cluster Toolkit also need compute.reservations.get on the owner project, which sharing does not grant.",
            ),
            (Cause::Stockout, None) => Fix::saying(
                "The launch did not use a reservation. Name one that your project may use.",
            )
            .with_step("Find where it fits", self.fit_link(None)),
            (_, None) => self.without_reservation(cause),
            (Cause::NotShared, Some(known)) => self.sharing(known),
            (Cause::NotStarted | Cause::Ended | Cause::NoRoom, Some(known)) => {
                self.elsewhere(cause, known)
            }
            (_, Some(known)) => self.corrected(correction(cause, known), known, self.valid_place()),
        }
    }

    fn without_reservation(&self, cause: Cause) -> Fix {
        let path = self.attempt.reservation.as_ref();
        let similar = path
            .filter(|_| cause == Cause::NotFound)
            .and_then(|path| self.evidence.similar(self.attempt, path));
        match (similar, path) {
            (Some(known), _) => {
                let (name, owner, zone) = (&known.reference.name, &known.reference.project, &known.reference.zone);
                self.corrected(format!("Did you mean {name}? It is owned by {owner}, in {zone}."), known, Place::Reservation)
            }
            (None, None) => Fix::saying("Enter the reservation below to get a corrected command."),
            (None, Some(_)) => Fix::saying(
                "Ask the reservation's owners for its launch settings. From another project, the path must be projects/OWNER/reservations/NAME, and the zone must be the reservation's.",
            )
            .with_step("Browse the catalog", links::CATALOG.to_owned()),
        }
    }

    fn sharing(&self, known: &Known) -> Fix {
        let project = self.project.map(|project| project.label());
        let mut fix = Fix::saying(match (known.is_readable, known.listing) {
            (true, _) => {
                "Share the reservation with the project, and launch again. If you cannot change sharing, send the review to an owner."
            }
            (false, Some(_)) => "Request access, and launch again when an owner has approved.",
            (false, None) => "Ask the reservation's owners to share it with the project.",
        });
        if known.is_readable {
            let review = project.as_ref().map(|project| {
                Query::default()
                    .with("add", project)
                    .on(&links::review(&known.reference))
            });
            fix = fix.with_step(
                "Review sharing",
                review.unwrap_or_else(|| links::sharing(&known.reference)),
            );
        }
        match known.listing {
            Some(id) => fix.with_step(
                "Request access",
                Query::default()
                    .with_some("project", project)
                    .on(&links::listed(id)),
            ),
            None => fix,
        }
    }

    /// Another place in the reservation, or else another reservation.
    fn elsewhere(&self, cause: Cause, known: &Known) -> Fix {
        let job = self.attempt.job_on(&known.hardware).ok().flatten();
        let is_aimed = self.valid_place() != Place::Reservation;
        let room = self
            .room_in(Place::Reservation, job.clone())
            .filter(|_| cause == Cause::NoRoom && is_aimed);
        if let Some(answer) = room
            .map(|room| room.answer)
            .filter(|answer| answer.verdict <= Verdict::MayFit)
        {
            let place = Place::around(&answer.job, &answer.spots);
            return self.corrected(
                format!("Launch in {place} instead, which had room when it was read."),
                known,
                place,
            );
        }
        let otherwise = match cause {
            Cause::NotStarted => "Wait until the reservation starts, or use another one.",
            Cause::NoRoom => {
                "Launch a smaller job, wait until capacity is free, or use another reservation."
            }
            _ => "Use another reservation.",
        };
        let fix = match self.alternative(known, job.as_ref()) {
            Some(other) => {
                let (name, zone) = (&other.reference.name, &other.reference.zone);
                let advice = format!(
                    "{otherwise} The project may use {name} in {zone}, which has the same hardware and enough free by count."
                );
                self.corrected(advice, other, Place::Reservation)
            }
            None => Fix::saying(otherwise),
        };
        let fix = fix.with_step("Find where it fits", self.fit_link(job.as_ref()));
        match job.filter(|_| cause == Cause::NoRoom && known.is_readable) {
            Some(job) => fix.with_step(
                "See what would make room",
                job.to_query().on(&links::fit(&known.reference)),
            ),
            None => fix,
        }
    }

    fn alternative(&self, known: &Known, job: Option<&Job>) -> Option<&Known> {
        let needed = job.map(Job::total).unwrap_or(match known.hardware {
            Hardware::Tpu { .. } => known.hardware.accelerators_per_vm().unwrap_or(1),
            _ => 1,
        });
        let project = self.project?;
        let is_usable = |other: &&Known| {
            other.reference != known.reference
                && other.hardware.label() == known.hardware.label()
                && other.hardware.machine_type() == known.hardware.machine_type()
                && other.free >= Some(needed)
                && other.ended_at(self.evidence.now).is_none()
                && other
                    .facts
                    .as_ref()
                    .is_some_and(|facts| facts.specifically_targeted)
                && other.admits(project) == Some(true)
        };
        let usable = self.evidence.known.iter().filter(is_usable);
        usable.max_by_key(|other| (other.reference.zone == known.reference.zone, other.free))
    }

    fn fit_link(&self, job: Option<&Job>) -> String {
        let project = self.project.map(|project| project.label());
        job.map(Job::to_query)
            .unwrap_or_default()
            .with_some("project", project)
            .on(links::FIT)
    }

    /// The block or sub-block that the launch named, unless it does not exist.
    fn valid_place(&self) -> Place {
        let place = self
            .attempt
            .reservation
            .as_ref()
            .map(|path| path.place.clone());
        place
            .filter(|place| self.missing_part(place).is_none())
            .unwrap_or(Place::Reservation)
    }

    /// `advice`, with the settings that launch the same job on `known`.
    fn corrected(&self, advice: String, known: &Known, place: Place) -> Fix {
        let mut fix = Fix::saying(advice);
        let (Some(facts), Some(project)) = (&known.facts, self.project) else {
            fix.notes.extend(known.facts.as_ref().map(|_| {
                "Enter the project of the VMs below to get a corrected command.".to_owned()
            }));
            return fix;
        };
        let place = if facts.specifically_targeted {
            place
        } else {
            Place::Reservation
        };
        let choices = Choices {
            project: project.label(),
            place,
            job: self.attempt.job_on(&known.hardware).ok().flatten(),
        };
        let settings = launch::settings(facts, &choices);
        let of = |tool| settings.recipes.iter().find(|recipe| recipe.tool == tool);
        let wanted = self
            .attempt
            .tool
            .and_then(|source| Tool::from_keyword(source.keyword()));
        match (
            self.attempt.tool,
            &settings.path,
            wanted.and_then(of).or_else(|| of(Tool::Compute)),
        ) {
            (Some(Source::Terraform), Some(path), _) => {
                fix.snippets = launch::terraform(facts, &choices, path)
            }
            (
                ..,
                Some(Recipe {
                    snippets, notes, ..
                }),
            ) => (fix.snippets, fix.notes) = (snippets.clone(), notes.clone()),
            (.., None) => fix.notes.extend(
                settings
                    .omitted
                    .first()
                    .map(|omission| omission.reason.clone()),
            ),
        }
        fix.notes.extend(settings.warning.clone());
        if !known.is_readable {
            return fix;
        }
        let size = choices.job.as_ref().map(Job::to_query).unwrap_or_default();
        let query = choices
            .place
            .added_to(&size)
            .with("project", &choices.project);
        fix.with_step(
            "All launch settings",
            query.on(&links::launch(&known.reference)),
        )
    }
}

/// What to change in the launch, for a cause that the launch itself is at fault for.
fn correction(cause: Cause, known: &Known) -> String {
    let (owner, zone, name) = (
        &known.reference.project,
        &known.reference.zone,
        &known.reference.name,
    );
    match cause {
        Cause::NotFound => "Remove the block from the path, or choose one that exists.".to_owned(),
        Cause::MissingOwner | Cause::WrongPath => {
            format!("Name the reservation as projects/{owner}/reservations/{name}.")
        }
        Cause::NotTargetable if known.hardware.kind() == Kind::Tpu => {
            "Use a specifically targeted reservation. Without a name, the launch could be billed on demand.".to_owned()
        }
        Cause::NotTargetable => {
            "Remove the reservation's name, and set the reservation affinity to any.".to_owned()
        }
        Cause::WrongZone => format!("Launch in {zone}."),
        Cause::WrongMachine => format!(
            "Use the machine type and properties of {name}, which is for {}.",
            known.hardware.label()
        ),
        Cause::WrongProvisioning => {
            "Use the provisioning model that the reservation needs.".to_owned()
        }
        Cause::WrongScheduling => {
            "Set the maintenance policy and the termination action that the reservation needs."
                .to_owned()
        }
        _ => format!(
            "Make sure that the launch names {name}, with the reservation affinity set to specific."
        ),
    }
}
