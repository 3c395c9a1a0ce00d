//! The loans whose projects use more than their amount, as one person's own reads show.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    fleet::{Breach, BreachedLoan},
    loans::Loan,
    names::ReservationRef,
    problem::Result,
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
};
use tokio::time::{Instant, timeout_at};

use crate::{reader::Reader, store, tasks::spawn};

/// The most reservations whose use one page reads for this. The watcher checks them all.
const MOST_RESERVATIONS: usize = 12;
const MOST_LOANS: usize = 1_000;

#[derive(Default)]
pub(crate) struct Overruns {
    pub found: Vec<BreachedLoan>,
    /// The reservations that may have one, and whose use was not read in full.
    pub unchecked: Vec<ReservationRef>,
}

/// The overruns on `reservations` that are read by `deadline`. Those that the watcher has seen are
/// checked first.
pub(crate) async fn overruns(
    reader: &Reader,
    reservations: &[&Reservation],
    deadline: Instant,
) -> Result<Overruns> {
    let owners: BTreeSet<_> = reservations
        .iter()
        .map(|each| each.reference.project.clone())
        .collect();
    let only = match reservations {
        [] => return Ok(Overruns::default()),
        [only] => Some(&only.reference),
        _ => None,
    };
    let mut loans = BTreeMap::<_, Vec<Loan>>::new();
    for loan in store::overruns::limited_loans(reader.store(), &owners, only, MOST_LOANS).await? {
        loans.entry(loan.key.clone()).or_default().push(loan);
    }
    let mut suspects = Vec::new();
    for &reservation in reservations {
        let mut loans = loans
            .remove(&ReservationKey::of(reservation))
            .unwrap_or_default();
        loans.retain(|loan| loan.may_overrun(reservation));
        suspects.extend((!loans.is_empty()).then(|| (reservation.clone(), loans)));
    }
    let mut overruns = Overruns::default();
    if suspects.len() > MOST_RESERVATIONS {
        let seen = store::overruns::open(reader.store()).await?;
        suspects.sort_by_cached_key(|(each, _)| !seen.contains(&ReservationKey::of(each)));
        let left_out = suspects.drain(MOST_RESERVATIONS..);
        overruns.unchecked = left_out.map(|(each, _)| each.reference).collect();
    }
    // Each is a task of its own, so that a slow read ends up in the cache for the next load.
    let start = |(reservation, loans): (Reservation, _)| {
        let reference = reservation.reference;
        let read = spawn(check(reader.clone(), reference.clone(), loans));
        (reference, read)
    };
    for (reference, read) in Vec::from_iter(suspects.into_iter().map(start)) {
        let (found, is_whole) = match timeout_at(deadline, read).await {
            Ok(Ok(Some(checked))) => checked,
            _ => (Vec::new(), false),
        };
        overruns.found.extend(found);
        overruns.unchecked.extend((!is_whole).then_some(reference));
    }
    Ok(overruns)
}

/// The overruns, and whether there can be no other. `None` when its present use cannot be read.
async fn check(
    reader: Reader,
    reference: ReservationRef,
    loans: Vec<Loan>,
) -> Option<(Vec<BreachedLoan>, bool)> {
    let mut survey = reader.survey(&reference).await.ok()?;
    let is_borrower =
        |project: &Project| loans.iter().any(|loan| loan.project.key() == project.key());
    let usage = reader.usage(&mut survey, is_borrower).await;
    let overrun = |loan: &Loan| {
        Some(BreachedLoan {
            breach: Breach::Overrun(loan.overrun(&usage)?),
            key: loan.key.clone(),
            project: loan.project.clone(),
        })
    };
    let is_in_doubt = |loan: &Loan| loan.overrun(&usage).is_none() && loan.is_use_in_doubt(&usage);
    let found = loans.iter().filter_map(overrun).collect();
    (survey.freshness.stale.is_none()).then_some((found, !loans.iter().any(is_in_doubt)))
}
