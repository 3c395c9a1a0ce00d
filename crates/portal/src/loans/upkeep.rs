//! What happens to loans without anyone deciding so: on an event, or in a job.

use std::collections::BTreeMap;

use domain::{
    changes::{Change, ChangeState, StepState},
    loans::Loan,
    observation::Observation,
    problem::Result,
    sharing::Step,
};
use futures::future::BoxFuture;

use crate::{
    Portal,
    events::{Event, Round, with_watched_end},
    store::{
        changes,
        loans::{self, WhichLoans},
    },
};

pub(crate) fn on_event<'a>(portal: &'a Portal, event: &'a Event) -> BoxFuture<'a, Result<()>> {
    match event {
        Event::Observed(seen) => Box::pin(follow_google(portal, seen)),
        Event::ChangeEnded(change) => Box::pin(follow_change(portal, change)),
    }
}

/// Gives loans the end that the watcher found, which may be a commitment's.
pub(crate) fn on_watched<'a>(
    portal: &'a Portal,
    round: &'a Round<'a>,
) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        for loan in loans::list(&portal.store, WhichLoans::OwnedBy(round.owner)).await? {
            if let Some(it) = round.watched.get(&loan.key)
                && it.reservation.ends_at != loan.reservation_ends_at
            {
                loans::refresh(&portal.store, &it.reservation, it.read_at).await?;
            }
        }
        Ok(())
    })
}

async fn follow_google(portal: &Portal, seen: &Observation) -> Result<()> {
    let which = seen
        .only()
        .map_or(WhichLoans::OwnedBy(&seen.owner), WhichLoans::At);
    let mut outdated = BTreeMap::new();
    for loan in loans::list(&portal.store, which).await? {
        let found = seen.find(&loan.key);
        let found = found.map(|found| with_watched_end(portal, found, loan.reservation_ends_at));
        let has_access = found
            .as_ref()
            .and_then(|found| found.sharing.admits(&loan.project));
        // A read from before the loan began proves nothing.
        if (seen.shows_deleted(&loan.key) && loan.created_at <= seen.read_at)
            || (has_access == Some(false) && loan.created_at < seen.read_at)
        {
            loans::end(&portal.store, &loan, portal.now()).await?;
        } else if let Some(found) = found.filter(|found| loan.is_outdated_by(found, seen.read_at)) {
            outdated.insert(loan.key, found);
        }
    }
    for reservation in outdated.values() {
        loans::refresh(&portal.store, reservation, seen.read_at).await?;
    }
    Ok(())
}

async fn follow_change(portal: &Portal, change: &Change) -> Result<()> {
    for loan in loans::list(&portal.store, WhichLoans::StartedBy(change.id)).await? {
        settle(portal, loan, Some(change)).await?;
    }
    for project in change
        .proposal
        .losing
        .iter()
        .filter(|_| change.state == ChangeState::Done)
    {
        if let Some(loan) = loans::of(&portal.store, &change.key(), project).await? {
            loans::end(&portal.store, &loan, portal.now()).await?;
        }
    }
    Ok(())
}

/// Settles the loans whose process stopped between the end of the change and its event.
pub(crate) async fn settle_starting(portal: &Portal) -> Result<()> {
    for loan in loans::list(&portal.store, WhichLoans::Starting).await? {
        let change = changes::find(&portal.store, loan.change.unwrap_or_default()).await?;
        settle(portal, loan, change.as_ref()).await?;
    }
    Ok(())
}

async fn settle(portal: &Portal, loan: Loan, change: Option<&Change>) -> Result<()> {
    let starts = match change {
        Some(change) if change.state == ChangeState::Running => return Ok(()),
        Some(change) if change.state == ChangeState::Done => true,
        // A request waits again. A direct share keeps its terms, until a read shows no access.
        Some(change) if loan.request.is_none() => change.steps.iter().any(|record| {
            let adds_it = matches!(&record.step, Step::Share(added) | Step::Add(added) if added.contains(&loan.project.key()));
            adds_it && matches!(record.state, StepState::Sent | StepState::Done)
        }),
        _ => false,
    };
    let now = portal.now();
    loans::settle(
        &portal.store,
        &Loan {
            created_at: now,
            updated_at: now,
            ..loan
        },
        starts,
    )
    .await
}
