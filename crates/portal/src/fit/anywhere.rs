//! One question, put to every reservation that the person can see.

use std::{cmp::Reverse, collections::BTreeSet};

use domain::{
    fit::{Answer, FitMistake, FitRequest, Headroom, Job, Question, Verdict},
    fleet::Gap,
    launch::Access,
    names::{ProjectRef, ReservationRef},
    problem::{ProblemKind, Result},
    projects::Project,
    reservation::{Hardware, Kind, Reservation},
};
use serde::{Deserialize, Serialize};

use super::Fits;
use crate::{Freshness, reader::Names, tasks::fan_out};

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
                Ok(job) => asked.push((reservation.reference.clone(), job, access)),
            }
        }
        let ask = |(reference, job, access)| self.candidate(reference, job, access);
        for outcome in fan_out(asked, ask).await {
            match outcome {
                Ok((candidate, freshness)) => {
                    view.reservations.push(candidate);
                    view.freshness = view.freshness.and(&freshness);
                }
                Err(gap) if gap.problem.kind == ProblemKind::SignedOut => return Err(gap.problem),
                Err(gap) => view.gaps.push(gap),
            }
        }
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

    async fn candidate(
        &self,
        reference: ReservationRef,
        job: Option<Job>,
        access: Option<Access>,
    ) -> Result<(Candidate, Freshness), Gap> {
        let gap = |problem| Gap {
            project: reference.project.clone(),
            problem,
        };
        let survey = self.reader.survey(&reference).await.map_err(gap)?;
        let fit = self.assess(survey, job).await;
        let candidate = Candidate {
            reference,
            hardware: fit.reservation.hardware,
            access,
            answer: fit.answer,
            headroom: fit.headroom,
        };
        Ok((candidate, fit.freshness))
    }
}

impl AnywhereView {
    fn rank(&mut self, is_asked: bool) {
        let verdict =
            |candidate: &Candidate| candidate.answer.as_ref().map(|answer| answer.verdict);
        let largest = |candidate: &Candidate| candidate.headroom.largest.as_ref().map(Job::total);
        self.reservations.sort_by_key(|each| match verdict(each) {
            Some(Verdict::Fits) => (verdict(each), largest(each), Reverse(None)),
            _ => (verdict(each), None, Reverse(largest(each))),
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
