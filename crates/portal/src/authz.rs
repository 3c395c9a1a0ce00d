//! What Google lets a person do. A function that shows or changes stored rows takes a proof, and
//! only this module can make one.

use std::collections::BTreeSet;

use domain::{
    changes::Change,
    damaged::Table,
    loans::BORROWER_PERMISSION,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::UPDATE_PERMISSION,
};
use tokio::time::{Instant, timeout_at};

use crate::{
    cache::Dated,
    reader::{Holdings, Reader},
    store::lists,
    tasks::spawn,
};

/// Proof that the person can read reservations in some projects, and so their changes.
pub(crate) struct Readable {
    owners: BTreeSet<ProjectRef>,
}

impl Readable {
    /// Of the project in which the person made `read`, which they asked for as `owner`.
    pub fn shown_by<T>(_read: &Dated<T>, owner: &ProjectRef) -> Self {
        Self {
            owners: BTreeSet::from([owner.clone()]),
        }
    }

    /// Of every project whose reservations the person could list.
    pub fn listed_in(holdings: &Holdings) -> Self {
        let listed = holdings
            .reservations()
            .into_iter()
            .map(|each| each.reference.project.clone());
        Self {
            owners: listed.chain(holdings.coverage().covered).collect(),
        }
    }

    pub fn owners(&self) -> &BTreeSet<ProjectRef> {
        &self.owners
    }
}

/// Proof that the person may update a reservation.
pub(crate) struct Updatable(Reservation);

impl Updatable {
    pub fn reservation(&self) -> &Reservation {
        &self.0
    }
}

/// Whether the person can read the reservation of `change`, or once it is deleted, list its project's.
pub(crate) async fn readable(reader: &Reader, change: &Change) -> Result<Readable> {
    let owner = &change.reservation.project;
    match reader.last_known_reservation(&change.reservation).await {
        Ok(read) if change.key().is(&read.value) => Ok(Readable::shown_by(&read, owner)),
        Err(problem) if problem.kind != ProblemKind::NotFound => Err(problem),
        _deleted_or_replaced => {
            let owner = change
                .owner_number
                .map_or(owner.clone(), ProjectRef::Number);
            Ok(Readable::shown_by(
                &reader.reservations(&owner).await?,
                &owner,
            ))
        }
    }
}

/// Whether the person may update the reservation of a stored row, as far as the cache knows.
pub(crate) async fn updatable(reader: &Reader, key: &ReservationKey) -> Result<Option<Updatable>> {
    match tokio::join!(
        reader.reservation_of(key),
        reader.may_update(&key.reservation)
    ) {
        (Ok(Some(read)), Some(true)) => Ok(Some(Updatable(Reservation::clone(&read.value)))),
        (Ok(Some(_)), None) => Err(Problem::new(
            ProblemKind::Upstream,
            "Google would not say whether you may update the reservation",
            "Try again in a moment. Asking requires compute.reservations.list on its project.",
        )),
        (read, _) => read.map(|_| None),
    }
}

/// Proof that the person may update every reservation of some owner projects.
///
/// Lists go by this, since it takes one call for a project. It misses a role that is granted on a
/// single reservation, which that reservation's own pages and every write do honour.
pub(crate) struct Managed {
    owners: BTreeSet<ProjectRef>,
    /// The projects that Google said no for.
    pub refused: BTreeSet<ProjectRef>,
    /// Whether Google failed to answer for some.
    pub is_partial: bool,
}

impl Managed {
    pub fn owners(&self) -> &BTreeSet<ProjectRef> {
        &self.owners
    }
}

/// Of the owner projects that have rows in `table`.
pub(crate) async fn managed_in(reader: &Reader, table: Table) -> Result<Managed> {
    managed_among(reader, lists::owners_in(reader.store(), table).await?).await
}

pub(crate) async fn managed_among(
    reader: &Reader,
    projects: BTreeSet<ProjectRef>,
) -> Result<Managed> {
    let mut managed = Managed {
        owners: BTreeSet::new(),
        refused: BTreeSet::new(),
        is_partial: false,
    };
    for (project, answer) in holding(reader, projects, UPDATE_PERMISSION).await? {
        match answer {
            Some(true) => managed.owners.extend([project]),
            Some(false) => managed.refused.extend([project]),
            None => managed.is_partial = true,
        }
    }
    Ok(managed)
}

/// Proof that the person works in some consumer projects, and so is a borrower of their loans.
pub(crate) struct Member {
    projects: BTreeSet<ProjectRef>,
    /// Whether Google failed to answer for some.
    pub is_partial: bool,
}

impl Member {
    pub fn projects(&self) -> &BTreeSet<ProjectRef> {
        &self.projects
    }
}

pub(crate) async fn member_among(
    reader: &Reader,
    projects: BTreeSet<ProjectRef>,
) -> Result<Member> {
    let mut answers = holding(reader, projects, BORROWER_PERMISSION).await?;
    let is_partial = answers.iter().any(|(_, answer)| answer.is_none());
    answers.retain(|(_, answer)| *answer == Some(true));
    Ok(Member {
        projects: answers.into_iter().map(|(project, _)| project).collect(),
        is_partial,
    })
}

/// Whether the person has `permission` on each of `projects`; `None` if Google fails or is slow.
async fn holding(
    reader: &Reader,
    projects: BTreeSet<ProjectRef>,
    permission: &'static str,
) -> Result<Vec<(ProjectRef, Option<bool>)>> {
    let deadline = Instant::now() + reader.patience();
    // Each is a task of its own, so that a slow answer ends up in the cache for the next load.
    let ask = |project: &ProjectRef| {
        let (reader, project) = (reader.clone(), project.clone());
        spawn(async move { reader.holds(&project, permission).await })
    };
    let (asking, mut answers) = (Vec::from_iter(projects.iter().map(ask)), Vec::new());
    for (project, answer) in projects.into_iter().zip(asking) {
        match timeout_at(deadline, answer).await {
            Ok(Ok(Ok(holds))) => answers.push((project, Some(holds))),
            Ok(Ok(Err(problem))) if problem.kind == ProblemKind::SignedOut => return Err(problem),
            _ => answers.push((project, None)),
        }
    }
    Ok(answers)
}

/// Asks Google afresh whether the person may update every reservation of `owner`.
pub(crate) async fn manages_now(reader: &Reader, owner: &ProjectRef) -> Result<bool> {
    reader.holds_now(owner, UPDATE_PERMISSION).await
}

/// Asks Google afresh whether the person may update a reservation, as every write must.
pub(crate) async fn require_update(
    reader: &Reader,
    reference: &ReservationRef,
) -> Result<Updatable> {
    let (reservation, may_update) = tokio::join!(
        reader.fresh_reservation(reference),
        reader.google.may_update(reference)
    );
    let (reservation, owner) = (reservation?, &reference.project);
    may_update?
        .then_some(Updatable(reservation))
        .ok_or_else(|| {
            let advice = format!(
                "This requires {UPDATE_PERMISSION} on {owner}. Ask an administrator of that project."
            );
            Problem::new(
                ProblemKind::Forbidden,
                "You may not update this reservation",
                advice,
            )
        })
}

/// As [`require_update`], for a stored row. A refusal is `None`, since Google's names the reservation.
pub(crate) async fn updatable_now(
    reader: &Reader,
    key: &ReservationKey,
) -> Result<Option<Updatable>> {
    match require_update(reader, &key.reservation).await {
        Ok(proof) => Ok(key.is(&proof.0).then_some(proof)),
        Err(problem) if problem.is_refusal() => Ok(None),
        Err(problem) => Err(problem),
    }
}
