//! Loans, which only those who may update their reservation are shown.

use std::collections::BTreeSet;

use domain::{
    fleet::OverdueLoan,
    loans::{Loan, Loans},
    problem::Result,
    requests::RequestState,
    reservation_key::ReservationKey,
};

use crate::{
    authz::{self, Updatable},
    reader::Reader,
    store::{
        Store,
        requests::{self, Which},
    },
    tasks::fan_out,
};

/// Every loan, for working out what to tell a requester about their own project.
pub(crate) async fn all(store: &Store) -> Result<Loans> {
    let granted = requests::list(store, Which::In(RequestState::Granted));
    granted.await.map(Loans::of)
}

pub(crate) async fn on(store: &Store, proof: &Updatable) -> Result<Vec<Loan>> {
    Ok(all(store)
        .await?
        .on(&ReservationKey::of(proof.reservation())))
}

/// The overdue loans on reservations that the person may update.
pub(crate) async fn overdue(reader: &Reader) -> Result<Vec<OverdueLoan>> {
    let mut loans = all(reader.store()).await?.overdue(reader.now());
    let keys: BTreeSet<_> = loans.iter().map(|loan| loan.key.clone()).collect();
    let check = |key: ReservationKey| async move {
        // A project that is this slow is left out of the list anyway.
        let answer = tokio::time::timeout(reader.patience(), authz::updatable(reader, &key));
        matches!(answer.await, Ok(Ok(Some(_)))).then_some(key)
    };
    let updatable: BTreeSet<_> = fan_out(keys, check).await.into_iter().flatten().collect();
    loans.retain(|loan| updatable.contains(&loan.key));
    Ok(loans)
}
