//! One question, put to every reservation that the person can see.

use std::{cmp::Reverse, collections::BTreeSet};

use domain::{
    fit::{Answer, FitMistake, FitRequest, Headroom, Job, Question, Verdict},
    fleet::Gap,
    launch::Access,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind, Result},
    projects::Project,
    reservation::{Hardware, Health, Kind, Reservation},
    topology::Topology,
};
use serde::{Deserialize, Serialize};

use super::{Fits, FromCatalog};
use crate::{
    Freshness,
    reader::{CLOSER_LOOKS, Names, Reader},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnywhereView {
    /// The best of the candidates'. `None` when nothing was asked, or there is a `mistake`.
    pub verdict: Option<Verdict>,
    pub mistake: Option<FitMistake>,
    /// Whether this is about TPUs, or about GPUs and other VMs.
    pub kind: Kind,
    pub project: Option<Project>,
    /// Best first, and among equals the one with the least to spare.
    pub reservations: Vec<Candidate>,
    /// How many of that kind cannot form such a slice.
    pub other_hardware: usize,
    /// How many could, and are not shared with `project`.
    pub without_access: usize,
    pub gaps: Vec<Gap>,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    #[serde(flatten)]
    pub reference: ReservationRef,
    pub hardware: Hardware,
    /// Of the project that was asked about.
    pub access: Option<Access>,
    #[serde(flatten)]
    pub answer: Option<Answer>,
    #[serde(flatten)]
    pub headroom: Headroom,
    /// False when only the list was read, because that rules it out or its turn has not come.
    pub is_read: bool,
    /// Set when the person cannot read the reservation, and all this comes from the catalog.
    pub listing: Option<FromCatalog>,
}

impl Candidate {
    /// Whether reading it could still change the answer.
    pub fn is_waiting(&self) -> bool {
        !self.is_read
            && self
                .answer
                .as_ref()
                .is_none_or(|answer| answer.verdict != Verdict::No)
    }
}

impl Fits<'_> {
    pub async fn anywhere(&self, asked: &FitRequest) -> Result<AnywhereView> {
        let mut view = AnywhereView {
            verdict: None,
            mistake: None,
            kind: asked.kind,
            project: None,
            reservations: Vec::new(),
            other_hardware: 0,
            without_access: 0,
            gaps: Vec::new(),
            freshness: Freshness::of_nothing(self.reader.now()),
        };
        let (question, project) = match asked.for_any_hardware() {
            Ok(asked) => asked,
            Err(mistake) => {
                view.mistake = Some(mistake);
                return Ok(view);
            }
        };
        let holdings = self.reader.fleet().await?;
        let mut all = holdings.reservations();
        all.retain(|reservation| {
            Question::concerns(question.as_ref(), view.kind, &reservation.hardware)
        });
        let names = self.names_for_access(project.as_ref(), &all).await;
        view.project = project.map(|project| names.get(&project));
        view.gaps.clone_from(&holdings.gaps);
        view.freshness = holdings.freshness.clone();

        let mut asked = Vec::new();
        for reservation in all {
            let access = view
                .project
                .as_ref()
                .map(|project| Access::of(project, reservation, |other| names.get(other)));
            match question
                .as_ref()
                .map(|question| question.on(&reservation.hardware))
                .transpose()
            {
                Err(_) => view.other_hardware += 1,
                Ok(_) if access == Some(Access::Missing) => view.without_access += 1,
                Ok(job) => asked.push((reservation, self.by_list(reservation, job, access))),
            }
        }

        // The best go first, since not all may be read.
        asked.sort_by_key(|(each, listed)| {
            (
                !listed.is_waiting(),
                each.health == Health::Degraded,
                Reverse(listed.headroom.free),
            )
        });
        let mut to_read: Vec<_> = asked.iter().map(|(each, _)| *each).collect();
        if !Reader::is_one_step(&to_read) {
            to_read.truncate(asked.partition_point(|(_, listed)| listed.is_waiting()));
        }
        let read = |reader: Reader, each: &Reservation| {
            let (reference, job) = (
                each.reference.clone(),
                question
                    .as_ref()
                    .and_then(|question| question.on(&each.hardware).ok()),
            );
            async move {
                let survey = reader.survey_with_end(&reference).await?;
                Ok::<_, Problem>(Fits { reader: &reader }.assess(survey, job).await)
            }
        };
        let mut reads = self
            .reader
            .in_steps(&to_read, further_calls, read)
            .await
            .into_iter();

        for (_, listed) in asked {
            match reads.next().flatten() {
                Some(Ok(fit)) => {
                    view.freshness = view.freshness.and(&fit.freshness);
                    let is_read = !fit.gaps.iter().any(Problem::is_put_off);
                    view.reservations.push(Candidate {
                        answer: fit.answer,
                        headroom: fit.headroom,
                        is_read,
                        ..listed
                    });
                }
                Some(Err(problem)) if problem.kind == ProblemKind::SignedOut => {
                    return Err(problem);
                }
                Some(Err(problem)) if !problem.is_put_off() => view.gaps.push(Gap {
                    project: listed.reference.project,
                    problem,
                }),
                Some(Err(_)) | None => view.reservations.push(listed),
            }
        }
        view.reservations
            .extend(self.listed(&holdings, question.as_ref(), view.kind).await?);
        view.rank(question.is_some());
        Ok(view)
    }

    async fn names_for_access(
        &self,
        project: Option<&ProjectRef>,
        reservations: &[&Reservation],
    ) -> Names {
        let Some(project) = project else {
            return Names::default();
        };
        let owners = reservations.iter().map(|each| &each.reference.project);
        let wanted: BTreeSet<_> = owners.chain([project]).cloned().collect();
        self.reader.names_in_time(wanted).await
    }

    /// What the list alone says.
    fn by_list(
        &self,
        reservation: &Reservation,
        job: Option<Job>,
        access: Option<Access>,
    ) -> Candidate {
        let (unread, now) = (Topology::unread(Problem::not_read()), self.reader.now());
        Candidate {
            reference: reservation.reference.clone(),
            hardware: reservation.hardware.clone(),
            access,
            answer: job.map(|job| Answer::new(job, reservation, &unread, now)),
            headroom: Headroom::at(reservation, &unread, now),
            is_read: false,
            listing: None,
        }
    }
}

/// The most calls that an answer takes beyond the topology: one for commitments, or one for each
/// sub-block of TPUs, which holds 64 chips or more.
fn further_calls(reservation: &Reservation) -> usize {
    let is_sliced = reservation.hardware.kind() == Kind::Tpu && reservation.has_blocks();
    let chips = reservation
        .capacity
        .filter(|_| is_sliced)
        .map_or(0, |capacity| capacity.reserved);
    chips.div_ceil(64).min(CLOSER_LOOKS as u64) as usize + usize::from(reservation.may_end_sooner())
}

impl AnywhereView {
    fn rank(&mut self, is_asked: bool) {
        let verdict =
            |candidate: &Candidate| candidate.answer.as_ref().map(|answer| answer.verdict);
        let largest = |candidate: &Candidate| candidate.headroom.largest.as_ref().map(Job::total);
        let listed =
            |candidate: &Candidate| Some(candidate.listing.as_ref()?.largest.as_ref()?.chips);
        self.reservations
            .sort_by(|a, b| a.reference.cmp(&b.reference));
        self.reservations.sort_by_key(|each| match verdict(each) {
            Some(Verdict::Fits) => (verdict(each), largest(each), Reverse(None)),
            _ => (verdict(each), None, Reverse(largest(each).or(listed(each)))),
        });
        // It may fit in a project that could not be read.
        let worst = if self.gaps.is_empty() {
            Verdict::No
        } else {
            Verdict::Unknown
        };
        let verdicts = self.reservations.iter().filter_map(verdict);
        self.verdict = verdicts.chain([worst]).min().filter(|_| is_asked);
    }
}
