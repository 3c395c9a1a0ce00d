//! What happens to requests without anyone deciding so: on an event, or in a job.

use std::sync::Arc;

use domain::{
    changes::{Change, ChangeState},
    loans::Loan,
    notifications::Topic,
    observation::Observation,
    problem::Result,
    requests::{AccessRequest, RequestState, Transition},
};
use futures::future::BoxFuture;

use crate::{
    Portal,
    events::Event,
    store::{
        changes, listings, loans,
        requests::{self, Which},
    },
};

/// Stores `request` as `transition` leaves it. False if its state does not allow that any more.
pub(super) async fn advance(
    portal: &Portal,
    request: &AccessRequest,
    transition: Transition,
) -> Result<bool> {
    advance_with(portal, request, transition, None).await
}

/// As [`advance`], storing with it the `loan` that the project then has.
pub(super) async fn advance_with(
    portal: &Portal,
    request: &AccessRequest,
    transition: Transition,
    loan: Option<&Loan>,
) -> Result<bool> {
    let Some(after) = request.after(transition, portal.now()) else {
        return Ok(false);
    };
    let topic = Topic::of_decision(after.state).filter(|_| portal.notifies());
    let is_first = requests::update(&portal.store, request, &after, topic, loan).await?;
    if topic.is_some() {
        portal.wake_jobs.notify_one();
    }
    Ok(is_first)
}

pub(crate) fn on_event<'a>(portal: &'a Portal, event: &'a Event) -> BoxFuture<'a, Result<()>> {
    match event {
        Event::Observed(seen) => Box::pin(follow_google(portal, seen)),
        Event::ChangeEnded(change) => Box::pin(follow_change(portal, change)),
    }
}

async fn follow_google(portal: &Portal, seen: &Observation) -> Result<()> {
    let which = seen
        .only()
        .map_or(Which::LiveIn(&seen.owner), Which::LiveOn);
    for request in requests::list(&portal.store, which).await? {
        let found = seen.find(&request.key);
        let has_access = found.and_then(|found| found.sharing.admits(&request.project));
        // A read from before the request, or before its grant, proves nothing.
        if seen.shows_deleted(&request.key) && request.created_at <= seen.read_at {
            advance(portal, &request, Transition::ReservationGone).await?;
        } else if has_access == Some(false) && request.updated_at < seen.read_at {
            advance(portal, &request, Transition::AccessLost).await?;
        }
        if let Some(found) = found.filter(|found| found.ends_at != request.reservation_ends_at) {
            let after = AccessRequest {
                reservation_ends_at: found.ends_at,
                ..request.clone()
            };
            requests::update(&portal.store, &request, &after, None, None).await?;
        }
    }
    Ok(())
}

async fn follow_change(portal: &Portal, change: &Change) -> Result<()> {
    for request in requests::list(&portal.store, Which::ApprovedBy(change.id)).await? {
        settle(portal, &request, Some(change.state)).await?;
    }
    for project in change
        .proposal
        .losing
        .iter()
        .filter(|_| change.state == ChangeState::Done)
    {
        for request in requests::list(&portal.store, Which::For(&change.key(), project)).await? {
            advance(portal, &request, Transition::AccessLost).await?;
        }
    }
    Ok(())
}

/// The job that settles approvals whose process stopped between the end of the change and its event.
pub(crate) async fn settle_approvals(portal: Arc<Portal>) -> Result<()> {
    crate::loans::settle_starting(&portal).await?;
    for request in requests::list(&portal.store, Which::In(RequestState::Approving)).await? {
        let change = changes::find(&portal.store, request.change.unwrap_or_default()).await?;
        settle(&portal, &request, change.map(|change| change.state)).await?;
    }
    Ok(())
}

async fn settle(
    portal: &Portal,
    request: &AccessRequest,
    change: Option<ChangeState>,
) -> Result<bool> {
    match change {
        Some(ChangeState::Running) => Ok(false),
        Some(ChangeState::Done) => advance(portal, request, Transition::ChangeDone).await,
        _ => advance(portal, request, Transition::ChangeFailed).await,
    }
}

/// The job that ends the loans and closes the requests of reservations whose end has passed.
pub(crate) async fn end_by_date(portal: Arc<Portal>) -> Result<()> {
    let (store, now) = (&portal.store, portal.now());
    listings::index_older_rows(store).await?;
    loans::end_by_date(store, now).await?;
    for request in requests::list(store, Which::EndedBy(now)).await? {
        advance(&portal, &request, Transition::ReservationGone).await?;
    }
    Ok(())
}
