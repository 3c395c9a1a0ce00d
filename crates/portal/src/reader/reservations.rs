//! Reservations, read through the person's cache.

use std::collections::BTreeSet;

use domain::{
    names::{ProjectRef, ReservationRef},
    observation::Observation,
    problem::{Problem, ProblemCode, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
};
use futures::FutureExt;
use gcp::ReservationList;
use jiff::Timestamp;

use super::{Read, Reader};
use crate::{
    Freshness,
    cache::{Cacheable, Dated},
    events::{self, Event},
    store,
    tasks::spawn,
};

#[derive(PartialEq)]
struct MayUpdate(bool);
#[derive(PartialEq)]
struct StartTime(Option<Timestamp>);

impl Cacheable for Reservation {}
impl Cacheable for MayUpdate {}
impl Cacheable for StartTime {}

impl Cacheable for ReservationList {
    fn kilobytes(&self) -> usize {
        1 + self.reservations.len()
    }
}

impl Reader {
    pub async fn reservation(&self, reference: &ReservationRef) -> Read<Reservation> {
        let read = self.last_known_reservation(reference).await?;
        // The journal always has the ID and the name, which `reference` may give as numbers.
        let named = &read.value.reference;
        match self
            .why_outdated(&read.freshness, &named.project, Some(named))
            .await?
        {
            None => Ok(read),
            Some(problem) if is_unanswered(&problem) => {
                fresh(self.insisting().last_known_reservation(reference).await?)
            }
            Some(problem) => Err(problem),
        }
    }

    /// The reservation that a stored row belongs to, unless the person may not read it or it is gone.
    pub async fn reservation_of(&self, key: &ReservationKey) -> Result<Option<Dated<Reservation>>> {
        match self.reservation(&key.reservation).await {
            Ok(read) if key.is(&read.value) => return Ok(Some(read)),
            Err(problem) if !problem.is_refusal() => return Err(problem),
            // A 404 may only mean that this person is not to know, so a fresh list decides.
            Err(problem) if problem.kind == ProblemKind::NotFound => drop(
                self.refreshing()
                    .reservations(&key.reservation.project)
                    .await,
            ),
            _refused_or_replaced => {}
        }
        Ok(None)
    }

    /// The reservation. While Google fails, its sharing may be from before a change.
    pub async fn last_known_reservation(&self, reference: &ReservationRef) -> Read<Reservation> {
        let revision = self.revision(&reference.project).await?;
        let wanted = reference.clone();
        let read = |me: Reader| async move { me.fresh_reservation(&wanted).await };
        self.cached(reference.to_string(), self.max_age, revision, read)
            .await
    }

    /// Reads past the cache.
    pub async fn fresh_reservation(&self, reference: &ReservationRef) -> Result<Reservation> {
        let read_at = self.now();
        let read = self.google.reservation(reference).await;
        let reservation = self.heeding_refusal(&reference.project, read).await?;
        let seen = Observation::of_one(reservation.clone(), read_at);
        self.observe(&reference.project, seen).await;
        Ok(reservation)
    }

    pub async fn reservations(&self, project: &ProjectRef) -> Read<ReservationList> {
        let revision = self.revision(project).await?;
        self.reservations_at(project, revision).await
    }

    async fn revision(&self, project: &ProjectRef) -> Result<i64> {
        Ok(store::revisions::read(self.store(), Some(project))
            .await?
            .of(project))
    }

    /// Lists one of many projects, which share one look at the revisions.
    pub(super) async fn reservations_at(
        &self,
        project: &ProjectRef,
        revision: i64,
    ) -> Read<ReservationList> {
        let read = self.last_known_list(project, revision).await?;
        let first = read.value.reservations.first();
        let owner = first.map_or(project, |each| &each.reference.project);
        match self.why_outdated(&read.freshness, owner, None).await? {
            None => Ok(read),
            Some(problem) if is_unanswered(&problem) => {
                fresh(self.insisting().last_known_list(project, revision).await?)
            }
            Some(problem) => Err(problem),
        }
    }

    async fn last_known_list(&self, project: &ProjectRef, revision: i64) -> Read<ReservationList> {
        let (subject, project) = (format!("projects/{project}"), project.clone());
        let read = |me: Reader| async move { me.fresh_list(&project).await };
        self.cached(subject, self.max_age, revision, read).await
    }

    async fn fresh_list(&self, project: &ProjectRef) -> Result<ReservationList> {
        // A list says nothing of rows that are newer than it. So while Google answers, one query
        // finds out whether there are any to tell it to.
        let (read_at, store, owner) = (self.now(), self.store().clone(), project.clone());
        let has_rows = spawn(async move { store::followed::any_in(&store, &owner).await });
        let read = self.google.reservations(project).await;
        let list = self.heeding_refusal(project, read).await?;
        // Rows have the project's ID, so nothing is found under its number.
        let has_none = matches!(project, ProjectRef::Id(_))
            && matches!(has_rows.now_or_never(), Some(Ok(Ok(false))));
        if !has_none {
            let (all, is_complete) = (list.reservations.clone(), list.incomplete.is_none());
            let seen = Observation::of_list(project, all, is_complete, read_at);
            self.observe(project, seen).await;
        }
        Ok(list)
    }

    /// Tells the features what was `seen`, which gives the ID of a project `asked` for by number.
    async fn observe(&self, asked: &ProjectRef, seen: Observation) {
        self.portal.cache.link_names(asked, &seen.owner).await;
        events::raise(&self.portal, Event::Observed(seen)).await;
    }

    /// Whoever is refused a project's reservations may no longer see what they read there earlier.
    async fn heeding_refusal<T>(&self, project: &ProjectRef, read: Result<T>) -> Result<T> {
        if matches!(&read, Err(problem) if problem.kind == ProblemKind::Forbidden) {
            let cache = &self.portal.cache;
            // A read by ID does not give the number, so only Resource Manager can link those.
            if matches!(project, ProjectRef::Number(_)) {
                let names = self.names_in_time(BTreeSet::from([project.clone()])).await;
                cache.link_names(project, &names.get(project).label()).await;
            }
            cache.forget(&self.person.sub, project).await;
        }
        read
    }

    /// Whether the person may update the reservation; `None` when Google would not say.
    pub async fn may_update(&self, reference: &ReservationRef) -> Option<bool> {
        let wanted = reference.clone();
        let read = |me: Reader| async move { me.google.may_update(&wanted).await.map(MayUpdate) };
        let read = self.cached_short(reference.to_string(), read).await;
        Some(read.ok()?.value.0)
    }

    /// When the reservation starts; `None` when that is unknown, or no future reservation made this one.
    pub async fn start_time(&self, reference: &ReservationRef) -> Option<Timestamp> {
        let wanted = reference.clone();
        let read = |me: Reader| async move { me.google.start_time(&wanted).await.map(StartTime) };
        let read = self.cached_short(reference.to_string(), read).await;
        read.ok()?.value.0
    }

    /// Old data may stand in for Google, but not when Berth knows it to be wrong.
    async fn why_outdated(
        &self,
        freshness: &Freshness,
        owner: &ProjectRef,
        only: Option<&ReservationRef>,
    ) -> Result<Option<Problem>> {
        let Freshness { read_at, stale, .. } = freshness;
        let is_outdated = stale.is_some()
            && store::changes::any_since(self.store(), owner, only, *read_at).await?;
        Ok(stale.clone().filter(|_| is_outdated))
    }
}

/// Whether the read may still be under way, and so be worth a longer wait.
fn is_unanswered(problem: &Problem) -> bool {
    matches!(
        problem.code,
        ProblemCode::UpstreamTimeout | ProblemCode::OverBudget
    )
}

fn fresh<T>(read: Dated<T>) -> Read<T> {
    read.freshness.stale.clone().map_or(Ok(read), Err)
}
