//! What Google lets a person do with the reservation that a stored row belongs to.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    anchor::Anchor,
    names::ReservationRef,
    problem::{Problem, ProblemKind},
    reservation::Reservation,
    sharing::UPDATE_PERMISSION,
};

use crate::{Caller, cache::Dated, fan_out};

/// Those of some reservations that a person may update.
#[derive(Default)]
pub(crate) struct Managed {
    pub reservations: BTreeMap<Anchor, Dated<Reservation>>,
    /// Whether Google failed to say for some.
    pub is_partial: bool,
}

impl Caller {
    /// The reservation, unless the person may not read it or it is gone.
    ///
    /// Berth has no identity with which to look for deleted reservations, so it notices them here.
    pub(crate) async fn visit(
        &self,
        anchor: &Anchor,
    ) -> Result<Option<Dated<Reservation>>, Problem> {
        match self.reservation(&anchor.reservation).await {
            Ok(read) if anchor.is(&read.value) => return Ok(Some(read)),
            Err(problem) if !problem.is_refusal() => return Err(problem),
            Err(problem) if problem.kind != ProblemKind::NotFound => return Ok(None),
            _deleted_or_replaced => {}
        }
        // The cache may be behind, and a 404 may only mean that this person is not to know.
        if let Ok(list) = self.google.reservations(&anchor.reservation.project).await
            && list.incomplete.is_none()
            && !list.reservations.iter().any(|each| anchor.is(each))
        {
            self.drop_listing(anchor).await?;
            self.portal.close_requests_for(anchor).await?;
        }
        Ok(None)
    }

    /// The reservation, if the person may update it.
    pub(crate) async fn manages(
        &self,
        anchor: &Anchor,
    ) -> Result<Option<Dated<Reservation>>, Problem> {
        let (read, may_update) =
            tokio::join!(self.visit(anchor), self.may_update(&anchor.reservation));
        let managed = match (read?, may_update) {
            (Some(_), None) => return Err(permission_unknown()),
            (read, may_update) => read.filter(|_| may_update == Some(true)),
        };
        self.note_decider(anchor, managed.is_some()).await;
        Ok(managed)
    }

    pub(crate) async fn managed_among(
        &self,
        anchors: BTreeSet<Anchor>,
    ) -> Result<Managed, Problem> {
        let check = |anchor: Anchor| async move { (self.manages(&anchor).await, anchor) };
        let mut managed = Managed::default();
        for (outcome, anchor) in fan_out(anchors, check).await {
            match outcome {
                Ok(read) => managed.reservations.extend(read.map(|read| (anchor, read))),
                Err(problem) if problem.kind == ProblemKind::SignedOut => return Err(problem),
                Err(_) => managed.is_partial = true,
            }
        }
        Ok(managed)
    }

    /// For writes, which trust no cache: the reservation, if Google says that it may be updated.
    pub(crate) async fn read_to_update(
        &self,
        reference: &ReservationRef,
    ) -> Result<Reservation, Problem> {
        let (reservation, may_update) = tokio::join!(
            self.fresh_reservation(reference),
            self.google.may_update(reference)
        );
        match (reservation?, may_update?) {
            (reservation, true) => Ok(reservation),
            (_, false) => Err(Problem::new(
                ProblemKind::Forbidden,
                "You may not update this reservation",
                format!(
                    "This takes {UPDATE_PERMISSION} on {}. Ask an administrator of that project.",
                    reference.project
                ),
            )),
        }
    }

    /// As [`Self::read_to_update`], but a refusal is `None`, since Google's names the reservation.
    pub(crate) async fn manages_now(
        &self,
        anchor: &Anchor,
    ) -> Result<Option<Reservation>, Problem> {
        match self.read_to_update(&anchor.reservation).await {
            Ok(reservation) => Ok(anchor.is(&reservation).then_some(reservation)),
            Err(problem) if problem.is_refusal() => Ok(None),
            Err(problem) => Err(problem),
        }
    }
}

fn permission_unknown() -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Google would not say whether you may update the reservation",
        "Try again in a moment. Asking takes compute.reservations.list on its project.",
    )
}
