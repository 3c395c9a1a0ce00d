//! The loans whose projects use more than their amount, as one person's own reads show.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    fleet::{Breach, BreachedLoan},
    loans::Loan,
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

/// The overruns on `reservations` that are read by `deadline`. Those that the watcher has seen are
/// checked first.
pub(crate) async fn overruns(
    reader: &Reader,
    reservations: &[&Reservation],
    deadline: Instant,
) -> Result<Vec<BreachedLoan>> {
    let owners: BTreeSet<_> = reservations
        .iter()
        .map(|each| each.reference.project.clone())
        .collect();
    let only = match reservations {
        [] => return Ok(Vec::new()),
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
    if suspects.len() > MOST_RESERVATIONS {
        let seen = store::overruns::open(reader.store()).await?;
        suspects.sort_by_cached_key(|(each, _)| !seen.contains(&ReservationKey::of(each)));
        suspects.truncate(MOST_RESERVATIONS);
    }
    // Each is a task of its own, so that a slow read ends up in the cache for the next load.
    let start = |(reservation, loans)| spawn(check(reader.clone(), reservation, loans));
    let mut found = Vec::new();
    for read in Vec::from_iter(suspects.into_iter().map(start)) {
        if let Ok(Ok(Some(overruns))) = timeout_at(deadline, read).await {
            found.extend(overruns);
        }
    }
    Ok(found)
}

/// `None` when the reservation's present use cannot be read.
async fn check(
    reader: Reader,
    reservation: Reservation,
    loans: Vec<Loan>,
) -> Option<Vec<BreachedLoan>> {
    let mut survey = reader.survey(&reservation.reference).await.ok()?;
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
    survey
        .freshness
        .stale
        .is_none()
        .then(|| loans.iter().filter_map(overrun).collect())
}
