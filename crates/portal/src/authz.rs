//! What Google lets a person do. A function that shows or changes stored rows takes a proof, and
//! only this module can make one.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    changes::Change,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::UPDATE_PERMISSION,
};

use crate::{
    cache::Dated,
    reader::{Holdings, Reader},
    tasks::fan_out,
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
            "Try again in a moment. Asking takes compute.reservations.list on its project.",
        )),
        (read, _) => read.map(|_| None),
    }
}

/// What [`updatable`] says of each of some reservations. Those that Google failed on are left out.
pub(crate) struct Answers {
    pub known: BTreeMap<ReservationKey, Option<Updatable>>,
    pub is_partial: bool,
}

impl Answers {
    pub fn allow(&self, key: &ReservationKey) -> bool {
        matches!(self.known.get(key), Some(Some(_)))
    }
}

pub(crate) async fn updatable_among(
    reader: &Reader,
    keys: BTreeSet<ReservationKey>,
) -> Result<Answers> {
    let check = |key: ReservationKey| async move { (updatable(reader, &key).await, key) };
    let mut answers = Answers {
        known: BTreeMap::new(),
        is_partial: false,
    };
    for (answer, key) in fan_out(keys, check).await {
        match answer {
            Ok(proof) => answers.known.extend([(key, proof)]),
            Err(problem) if problem.kind == ProblemKind::SignedOut => return Err(problem),
            Err(_) => answers.is_partial = true,
        }
    }
    Ok(answers)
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
                "This takes {UPDATE_PERMISSION} on {owner}. Ask an administrator of that project."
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
