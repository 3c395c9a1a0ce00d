//! Giving a project the access that another has. Each addition is an ordinary change.

use std::collections::BTreeSet;

use domain::{
    access::{Direction, MAX_CHANGES, Skipped, StartedChanges},
    launch::Access,
    loans::Terms,
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, Result},
    projects::Project,
    reservation_key::ReservationKey,
};
use serde::{Deserialize, Serialize};

use super::{ProjectAccess, Target};
use crate::{Coverage, Freshness, store};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Onboarding {
    pub project: Project,
    /// The project whose access it gets. `None` until one is chosen.
    pub like: Option<Project>,
    /// Every reservation that is shared with `like`, with those that `project` lacks first. Only
    /// those of `page` are reviewed.
    pub reservations: Vec<Target>,
    pub page: usize,
    /// The terms that `like` has on the reviewed reservations. They are not copied.
    pub loans: Vec<(ReservationRef, Terms)>,
    /// How many reservations `like` owns. Onboarding shares none of them.
    pub owns: usize,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub freshness: Freshness,
}

impl Onboarding {
    /// What applying it leaves alone, for the form to send on to the outcome.
    pub fn skipped(&self) -> StartedChanges {
        StartedChanges::skipping(
            self.reservations
                .iter()
                .filter_map(Target::skipped)
                .collect(),
        )
    }
}

impl ProjectAccess<'_> {
    /// Reviews the addition of a project to one page of the reservations that are shared with `like`.
    pub async fn onboarding(
        &self,
        reference: &ProjectRef,
        like: Option<ProjectRef>,
        page: PageNumber<MAX_CHANGES>,
    ) -> Result<Onboarding> {
        let reader = self.reader;
        let mut wanted = BTreeSet::from([reference.clone()]);
        let Some(like) = like else {
            return Ok(Onboarding {
                project: reader.names_in_time(wanted).await.get(reference),
                like: None,
                reservations: Vec::new(),
                page: 1,
                loans: Vec::new(),
                owns: 0,
                coverage: Coverage::default(),
                freshness: Freshness::of_nothing(reader.now()),
            });
        };
        let reach = self.fresh_reach(&like).await?.of_a_visible_project()?;
        let (owned, shared): (Vec<_>, Vec<_>) = reach
            .reservations
            .iter()
            .partition(|(_, access)| *access == Access::Owner);
        wanted.extend(
            shared
                .iter()
                .map(|(each, _)| each.reference.project.clone()),
        );
        let names = reader.names_in_time(wanted).await;
        let project = names.get(reference);
        if project.key() == reach.project.key() {
            return Err(Problem::invalid(format!(
                "“like” must name a project other than {}.",
                project.label()
            )));
        }

        let mut targets = Vec::new();
        for (reservation, access) in shared {
            let own = Access::of(&project, reservation, |other| names.get(other));
            targets.push((
                reservation.reference.clone(),
                Skipped::for_onboarding(own, *access),
            ));
        }
        targets.sort_by_key(|(_, skipped)| skipped.is_some());
        let page = page.number_within(targets.len());
        let reservations = self
            .review_each(Direction::Add, &project, targets, page)
            .await;

        let mut loans = Vec::new();
        for review in Vec::from_iter(reservations.iter().filter_map(Target::ready)) {
            let key = ReservationKey::of(&review.reservation);
            let loan = store::loans::of(reader.store(), &key, &reach.project).await?;
            loans.extend(
                loan.filter(|loan| !loan.terms.is_standing())
                    .map(|loan| (key.reservation, loan.terms)),
            );
        }
        Ok(Onboarding {
            project,
            reservations,
            page,
            loans,
            owns: owned.len(),
            like: Some(reach.project),
            coverage: reach.coverage,
            freshness: reach.freshness,
        })
    }
}
