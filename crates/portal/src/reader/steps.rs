//! Reads many reservations in steps, so that no one view spends much of Google's quota.

use std::time::Duration;

use domain::reservation::Reservation;
use futures::future::join_all;
use tokio::time::Instant;

use super::{Reader, survey::calls_to_survey};

/// The most calls that one view makes about single reservations, retries included.
const CALLS_PER_VIEW: usize = 190;

/// The part of those that is left for project names and retries.
const CALLS_UNPLANNED: usize = 20;

/// How long what one step read serves the steps after it.
const KEPT_BETWEEN_STEPS: Duration = Duration::from_secs(10 * 60);

impl Reader {
    /// The same person, for a view whose steps and other reads share one limit.
    pub fn for_one_view(&self) -> Self {
        self.limited_to(CALLS_PER_VIEW)
    }

    /// Whether one view can survey all of `reservations`.
    pub fn is_one_step(reservations: &[&Reservation]) -> bool {
        let calls = reservations.iter().map(|each| calls_to_survey(each));
        calls.fold(0, usize::saturating_add) <= CALLS_PER_VIEW - CALLS_UNPLANNED
    }

    /// Reads `reservations` in order, until the view's calls or its time run out. The rest get
    /// `None`. One read is a survey, and at most `further_calls` more.
    ///
    /// What is cached costs nothing, so the same view, loaded again, gets further.
    pub async fn in_steps<'a, F: Future>(
        &self,
        reservations: &[&'a Reservation],
        further_calls: fn(&Reservation) -> usize,
        read: impl Fn(Reader, &'a Reservation) -> F,
    ) -> Vec<Option<F::Output>> {
        let mut reader = self.for_one_view();
        if !Self::is_one_step(reservations) && !reader.max_age.is_zero() {
            (reader.max_age, reader.keeps_refusals) = (KEPT_BETWEEN_STEPS, true);
        }

        let mut done = Vec::new();
        while self.deadlines.is_none_or(|by| Instant::now() < by.page) {
            let mut left = reader.google.calls_left().saturating_sub(CALLS_UNPLANNED);
            let mut wave = Vec::new();
            for each in &reservations[done.len()..] {
                let calls = calls_to_survey(each).saturating_add(further_calls(each));
                // One that could take a whole view is begun all the same, and finished by the next.
                let Some(after) = left.checked_sub(calls.min(CALLS_PER_VIEW / 2)) else {
                    break;
                };
                left = after;
                wave.push(read(reader.clone(), each));
            }
            if wave.is_empty() {
                break;
            }
            done.extend(join_all(wave).await.into_iter().map(Some));
        }
        done.resize_with(reservations.len(), || None);
        done
    }
}
