//! Reservations, read through the person's cache.

use std::time::Duration;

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
        self.unless_outdated(read, &reference.project, Some(reference))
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
        let read = self.google.reservation(reference).await;
        self.heeding_refusal(&reference.project, read).await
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
            let read = self.google.reservations(project).await;
            self.heeding_refusal(project, read).await
        };
        let subject = format!("projects/{project}");
        let read = self.cached(subject, revision, Box::pin(read)).await?;
        self.unless_outdated(read, project, None).await
    }

    /// Whoever is refused a project's reservations may no longer see what they read there earlier.
    async fn heeding_refusal<T>(
        &self,
        project: &ProjectRef,
        read: Result<T, Problem>,
    ) -> Result<T, Problem> {
        if matches!(&read, Err(problem) if problem.kind == ProblemKind::Forbidden) {
            self.portal.cache.forget(&self.person.sub, project).await;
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
