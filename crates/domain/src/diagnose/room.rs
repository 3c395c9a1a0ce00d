//! Whether a launch has room in the place that it named.

use super::{
    Cause, Known, ReservationPath,
    checks::{
        Finding::{self, Failed, Passed, Unknown},
        as_of,
    },
    evidence::Case,
};
use crate::{
    fit::{Job, Verdict},
    launch::{Choices, Place, Room},
    text,
};

impl Case<'_> {
    pub fn room(&self, path: &ReservationPath, known: &Known) -> Finding {
        if known.has_capacity == Some(false) || known.ended_at(self.evidence.now).is_some() {
            return Unknown("Not checked, because the reservation is not active.".to_owned());
        }
        let job = self.attempt.job_on(&known.hardware);
        let (Ok(job), None) = (job, self.missing_part(&path.place)) else {
            return Unknown("Not checked, because the size or the place is not valid.".to_owned());
        };
        let Some(room) = self.room_in(path.place.clone(), job.clone()) else {
            return room_by_count(known, job.as_ref());
        };
        let finding = format!("{} {}{}", room.headline(), room.answer.reason, as_of(known));
        match (room.answer.verdict, &room.answer.job) {
            (Verdict::No, _) => Failed(Cause::NoRoom, finding),
            (Verdict::Fits | Verdict::MayFit, _) if !known.is_readable => Unknown(format!(
                "There was room on the last map, which may have changed.{}",
                as_of(known)
            )),
            // Only the smallest size was checked, and the launch may have been larger.
            _ if job.is_none() && self.attempt.error == Some(Cause::NoRoom) => Unknown(finding),
            (Verdict::Fits, _) | (Verdict::MayFit, Job::Vms { .. }) => Passed(finding),
            (Verdict::MayFit | Verdict::Unknown, _) => Unknown(finding),
        }
    }

    /// Whether `job`, or else one VM, fits in `place`. `None` for someone who cannot see the blocks.
    pub fn room_in(&self, place: Place, job: Option<Job>) -> Option<Room> {
        let (reservation, topology) = self.evidence.survey.as_ref()?;
        let choices = Choices {
            project: reservation.reference.project.clone(),
            place,
            job,
        };
        Room::check(&choices, reservation, topology, self.evidence.now).pop()
    }
}

/// A count can show that a job does not fit, and never that it does.
fn room_by_count(known: &Known, job: Option<&Job>) -> Finding {
    let (name, as_of) = (&known.reference.name, as_of(known));
    let Some(free) = known.free else {
        return Unknown(format!("You cannot see how much of {name} is free."));
    };
    let unit = if known.hardware.machine_type().is_some() {
        "VM"
    } else {
        "chip"
    };
    let counted = format!("{name} has {} free", text::count(free, unit));
    match job.map_or(1, Job::total) {
        _ if free == 0 => Failed(Cause::NoRoom, format!("{name} is full.{as_of}")),
        needed if needed > free => Failed(
            Cause::NoRoom,
            format!(
                "{counted}, and the launch needs {}.{as_of}",
                text::number(needed)
            ),
        ),
        _ => Unknown(format!(
            "{counted}, but a count does not show where.{as_of}"
        )),
    }
}
