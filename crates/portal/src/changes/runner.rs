//! Carries a recorded change out, one step at a time. Every decision was made in the plan.

use std::time::Duration;

use backon::{BackoffBuilder, Retryable};
use domain::{
    changes::{Change, ChangeState, StepState},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::{Addition, Confirmation, Sharing},
};
use gcp::{SendError, Writer};

use crate::{
    journal,
    reader::{Names, Reader},
    store,
};

/// How many times a step's effect is looked for, at growing intervals.
const CONFIRMING_READS: usize = 5;

/// How long a change waits for a database that has failed. It is enough for a failover.
const DATABASE_PATIENCE: Duration = Duration::from_secs(120);
const LONGEST_DATABASE_PAUSE: Duration = Duration::from_secs(1);

/// The journal could not be written, so nothing more may be sent.
struct Unrecorded;

#[tracing::instrument(name = "change", level = "error", skip_all, fields(change = %change.id))]
pub(super) async fn run(reader: Reader, writer: Writer, change: Change) {
    let id = change.id;
    let _held = reader.portal.own_changes.hold(id);
    let beat = async {
        loop {
            tokio::time::sleep(journal::HEARTBEAT).await;
            // The failure is logged, and the next write decides whether the change goes on.
            store::changes::heartbeat(reader.store(), id, reader.now())
                .await
                .ok();
        }
    };
    let mut runner = Runner {
        reader: &reader,
        writer,
        change,
    };
    let running = metrics::gauge!("berth_changes_running");
    running.increment(1);
    let outcome = tokio::select! {
        outcome = runner.run() => outcome,
        never = beat => never,
    };
    running.decrement(1);
    match outcome {
        Ok(()) => journal::report_end(&reader.portal, runner.change).await,
        Err(Unrecorded) => tracing::error!("A change could not be recorded, so it sends no more"),
    }
}

struct Runner<'a> {
    reader: &'a Reader,
    writer: Writer,
    change: Change,
}

impl Runner<'_> {
    async fn run(&mut self) -> Result<(), Unrecorded> {
        for position in 0..self.change.steps.len() {
            let (state, problem) = self.take_step(position).await?;
            let record = &mut self.change.steps[position];
            (record.state, record.problem) = (state, problem);
            if state != StepState::Done {
                break;
            }
        }
        let states: Vec<_> = self.change.steps.iter().map(|each| each.state).collect();
        self.change.state = ChangeState::after(&states);
        self.save().await
    }

    async fn take_step(
        &mut self,
        position: usize,
    ) -> Result<(StepState, Option<Problem>), Unrecorded> {
        if position == 0
            && let Err(problem) = self.check_still_as_reviewed().await
        {
            return Ok((StepState::Waiting, Some(problem)));
        }
        self.change.steps[position].state = StepState::Sent;
        self.save().await?;

        let record = &self.change.steps[position];
        let outcome = match self
            .writer
            .update_sharing(&self.change.reservation, &record.step, record.request_id)
            .await
        {
            Ok(operation) => {
                self.change.steps[position].operation = Some(operation.name.to_string());
                // The step is already on record, so its outcome is worth waiting for regardless.
                self.try_to_save().await.ok();
                self.reader.google.wait_for(operation).await
            }
            Err(error) => Err(error),
        };

        let was_accepted = outcome.is_ok();
        let if_not_shown = match outcome {
            Ok(()) => (StepState::Failed, Some(no_effect())),
            Err(SendError::Errored(problem)) => (StepState::Failed, Some(problem)),
            Err(SendError::Unconfirmed(problem)) => (StepState::Sent, Some(problem)),
            Err(SendError::Refused(problem)) => return Ok((StepState::Failed, Some(problem))),
        };
        let addition = match self.confirm(position).await {
            Ok(Confirmation::Shown(addition)) => addition,
            Ok(Confirmation::MaybeListed(addition)) if !addition.added.is_empty() => Some(addition),
            Ok(Confirmation::MaybeListed(addition)) if was_accepted => {
                return Ok((StepState::Failed, addition.doubt().map(not_confirmed)));
            }
            Ok(Confirmation::MaybeListed(_) | Confirmation::NotShown) => return Ok(if_not_shown),
            Ok(Confirmation::NoList) => {
                let doubt =
                    "A fresh read has no list of projects, so the step may have been applied.";
                return Ok((StepState::Sent, Some(not_confirmed(doubt.to_owned()))));
            }
            Err(problem) => return Ok((StepState::Sent, Some(problem))),
        };
        let doubt = addition.as_ref().and_then(Addition::doubt);
        if let Some(addition) = addition {
            self.change.proposal.record(addition);
        }
        Ok((StepState::Done, doubt.map(not_confirmed)))
    }

    /// Reads the reservation under the lock, which is the nearest thing to a conditional write.
    async fn check_still_as_reviewed(&self) -> Result<()> {
        let read = self.read().await?;
        // The last step of an interrupted change may still be under way, and must not be sent twice.
        if read.is_updating() {
            return Err(still_updating());
        }
        if ReservationKey::of(&read).reservation_id == self.change.reservation_id
            && read.sharing == self.change.proposal.plan.before
        {
            return Ok(());
        }
        Err(Problem::new(
            ProblemKind::Conflict,
            "The sharing changed after the review",
            "Nothing was sent. Review the change again.",
        ))
    }

    /// What a fresh read shows of the step. An error means that Google would not say.
    async fn confirm(&self, position: usize) -> Result<Confirmation> {
        let backoff = self.reader.portal.google.limits().backoff();
        let mut pauses = backoff.with_max_times(CONFIRMING_READS - 1).build();
        loop {
            let read = self.read().await?;
            let names = self.names_of_newcomers(&read.sharing).await;
            let proposal = &self.change.proposal;
            let confirmation = proposal.confirm(position, &read.sharing, |key| names.get(key));
            if matches!(confirmation, Confirmation::Shown(_)) {
                return Ok(confirmation);
            }
            match pauses.next() {
                Some(pause) => tokio::time::sleep(pause).await,
                None if read.is_updating() => return Err(still_updating()),
                None => return Ok(confirmation),
            }
        }
    }

    /// Tells a project that was added by ID from one that someone else added meanwhile.
    async fn names_of_newcomers(&self, read: &Sharing) -> Names {
        let proposal = &self.change.proposal;
        if proposal.gaining.iter().all(|each| each.number().is_some()) {
            return Names::default();
        }
        let newcomers = read.consumers.difference(&proposal.plan.before.consumers);
        let newcomers = newcomers.cloned().collect();
        self.reader.names_in_time(newcomers).await
    }

    async fn read(&self) -> Result<Reservation> {
        let reference = &self.change.reservation;
        self.reader.google.reservation(reference).await
    }

    async fn try_to_save(&self) -> Result<bool> {
        store::changes::update(self.reader.store(), &self.change, self.reader.now()).await
    }

    async fn save(&self) -> Result<(), Unrecorded> {
        let save = || self.try_to_save();
        let backoff = (self.reader.portal.google.limits().backoff())
            .with_max_delay(LONGEST_DATABASE_PAUSE)
            .without_max_times();
        match tokio::time::timeout(DATABASE_PATIENCE, save.retry(backoff)).await {
            Ok(Ok(true)) => Ok(()),
            _ => Err(Unrecorded),
        }
    }
}

fn no_effect() -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Google reported success, but a fresh read does not show it",
        "Someone may have changed the sharing at the same moment. Review the change again.",
    )
}

fn not_confirmed(doubt: String) -> Problem {
    Problem::new(ProblemKind::Upstream, "Not confirmed", doubt)
}

fn still_updating() -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Google is still updating the reservation",
        "Look at its sharing again in a few minutes.",
    )
}
