//! Reservations, read through the person's cache.

use std::{collections::BTreeSet, time::Duration};

use domain::{
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind},
    reservation::Reservation,
};
use futures::future::BoxFuture;
use gcp::ReservationList;
use jiff::Timestamp;

use crate::{
    Caller, Freshness,
    cache::{Cacheable, Dated, Validity},
};

pub(crate) const RESERVATIONS_FRESH_FOR: Duration = Duration::from_secs(60);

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

impl Caller {
    pub(crate) async fn reservation(
        &self,
        reference: &ReservationRef,
    ) -> Result<Dated<Reservation>, Problem> {
        let read = self.last_known_reservation(reference).await?;
        // The journal always has the ID and the name, which `reference` may give as numbers.
        let named = read.value.reference.clone();
        self.unless_outdated(read, &named.project, Some(&named))
            .await
    }

    /// While Google fails, its sharing may be from before a change.
    pub(crate) async fn last_known_reservation(
        &self,
        reference: &ReservationRef,
    ) -> Result<Dated<Reservation>, Problem> {
        let revision = self.portal.store.sharing_revision().await?;
        let read = Box::pin(self.fresh_reservation(reference));
        self.cached(reference.to_string(), revision, read).await
    }

    /// Reads past the cache.
    pub(crate) async fn fresh_reservation(
        &self,
        reference: &ReservationRef,
    ) -> Result<Reservation, Problem> {
        let read_at = self.now();
        let read = self.google.reservation(reference).await;
        let reservation = self.heeding_refusal(&reference.project, read).await?;
        self.note_owner(&reference.project, &reservation).await;
        // A failure is logged, and the next read tries again.
        self.update_requests(std::slice::from_ref(&reservation), read_at)
            .await
            .ok();
        Ok(reservation)
    }

    pub(crate) async fn reservations(
        &self,
        project: &ProjectRef,
    ) -> Result<Dated<ReservationList>, Problem> {
        let revision = self.portal.store.sharing_revision().await?;
        self.reservations_at(project, revision).await
    }

    /// For reading many projects with one look at the sharing revision.
    pub(crate) async fn reservations_at(
        &self,
        project: &ProjectRef,
        revision: i64,
    ) -> Result<Dated<ReservationList>, Problem> {
        let read = async {
            let read_at = self.now();
            let read = self.google.reservations(project).await;
            let list = self.heeding_refusal(project, read).await?;
            if let Some(reservation) = list.reservations.first() {
                self.note_owner(project, reservation).await;
            }
            self.update_requests(&list.reservations, read_at).await.ok();
            Ok(list)
        };
        let subject = format!("projects/{project}");
        let read = self.cached(subject, revision, Box::pin(read)).await?;
        let first = read.value.reservations.first();
        let owner = first
            .map_or(project, |each| &each.reference.project)
            .clone();
        self.unless_outdated(read, &owner, None).await
    }

    /// A reservation that was asked for by project number gives the project's ID.
    async fn note_owner(&self, asked: &ProjectRef, reservation: &Reservation) {
        let owner = &reservation.reference.project;
        self.portal.cache.link_names(asked, owner).await;
    }

    /// Whoever is refused a project's reservations may no longer see what they read there earlier.
    async fn heeding_refusal<T>(
        &self,
        project: &ProjectRef,
        read: Result<T, Problem>,
    ) -> Result<T, Problem> {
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

    /// `None` when Google would not say.
    pub(crate) async fn may_update(&self, reference: &ReservationRef) -> Option<bool> {
        let read = async { self.google.may_update(reference).await.map(MayUpdate) };
        Some(
            self.briefly(reference.to_string(), Box::pin(read))
                .await
                .ok()?
                .value
                .0,
        )
    }

    /// `None` when it is unknown, or no future reservation made this one.
    pub(crate) async fn start_time(&self, reference: &ReservationRef) -> Option<Timestamp> {
        let read = async { self.google.start_time(reference).await.map(StartTime) };
        self.briefly(reference.to_string(), Box::pin(read))
            .await
            .ok()?
            .value
            .0
    }

    /// Caches what no change of Berth's affects.
    pub(crate) async fn briefly<T: Cacheable>(
        &self,
        subject: String,
        read: BoxFuture<'_, Result<T, Problem>>,
    ) -> Result<Dated<T>, Problem> {
        self.cached(subject, 0, read).await
    }

    /// With the sharing `revision`, no replica shows share settings as they were before a change.
    async fn cached<T: Cacheable>(
        &self,
        subject: String,
        revision: i64,
        read: BoxFuture<'_, Result<T, Problem>>,
    ) -> Result<Dated<T>, Problem> {
        let validity = Validity {
            max_age: self.max_age,
            revision,
        };
        let cache = &self.portal.cache;
        cache.get(&self.person.sub, subject, validity, read).await
    }

    /// Old data may stand in for Google, but not when Berth knows it to be wrong.
    async fn unless_outdated<T>(
        &self,
        read: Dated<T>,
        owner: &ProjectRef,
        only: Option<&ReservationRef>,
    ) -> Result<Dated<T>, Problem> {
        let Freshness { read_at, stale, .. } = &read.freshness;
        if let Some(problem) = stale
            && self.sharing_changed_since(owner, only, *read_at).await?
        {
            return Err(problem.clone());
        }
        Ok(read)
    }
}
