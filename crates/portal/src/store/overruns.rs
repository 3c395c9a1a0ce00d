//! Where to look for overruns: the loans that have an amount, and what the watcher has seen.

use std::collections::BTreeSet;

use domain::{
    damaged::Table,
    loans::Loan,
    names::{ProjectRef, ReservationRef},
    problem::Result,
    reservation_key::ReservationKey,
};

use super::{
    Store, events,
    lists::{self, Conditions, Order},
};

/// The latest `limit` active loans that have an amount, on the reservations of `owners` or on `only` one.
pub async fn limited_loans(
    store: &Store,
    owners: &BTreeSet<ProjectRef>,
    only: Option<&ReservationRef>,
    limit: usize,
) -> Result<Vec<Loan>> {
    let mut conditions = Conditions::default();
    let owned = conditions.owned_by(owners);
    conditions.and(format!(
        "{owned} AND state = 'active' AND amount IS NOT NULL"
    ));
    if let Some(only) = only {
        conditions.compare("reservation =", only.clone());
    }
    lists::list(store, Table::Loans, Order::NewestFirst, conditions)
        .first(limit)
        .await
}

/// The reservations with an overrun that the watcher has not seen end.
pub async fn open(store: &Store) -> Result<BTreeSet<ReservationKey>> {
    let found = events::select(store, "ended_at IS NULL AND kind = 'loan-overrun'", &[]).await?;
    Ok(found
        .events
        .into_iter()
        .filter_map(|event| event.key)
        .collect())
}
