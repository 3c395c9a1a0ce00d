//! `/ready`: whether this replica could record a change.

use std::time::Duration;

use axum::{
    extract::State,
    http::StatusCode,
    routing::{MethodRouter, get},
};
use portal::store::{Store, Unready};

/// Anyone can ask, and each check is a write, so an answer is reused for this long.
const ANSWER_KEPT_FOR: Duration = Duration::from_secs(1);

type LastAnswer = moka::future::Cache<(), Result<(), Unready>>;

pub fn route(store: Store) -> MethodRouter {
    let last = LastAnswer::builder().time_to_live(ANSWER_KEPT_FOR).build();
    get(ready).with_state((store, last))
}

async fn ready(State((store, last)): State<(Store, LastAnswer)>) -> (StatusCode, &'static str) {
    let unready = |why| (StatusCode::SERVICE_UNAVAILABLE, why);
    match last.get_with((), store.readiness()).await {
        Ok(()) => (StatusCode::OK, "ready\n"),
        Err(Unready::Unreadable) => unready("the database does not answer\n"),
        Err(Unready::Unwritable) => unready("the database is locked, full or read-only\n"),
    }
}
