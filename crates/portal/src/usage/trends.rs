//! The last seven days of the reservations on a page, which the page can do without.

use std::collections::BTreeMap;

use domain::{
    names::{ProjectRef, ReservationRef},
    problem::Result,
    reservation::Reservation,
    usage::{Period, Span, Step, Trend},
};

use super::{Question, Sources, Usages};

/// Monitoring charges for each call, and an owner project takes three. The next load goes on from here.
const MOST_CALLS: usize = 48;

/// A reservation that is missing has no chart, because none of its week could be read.
pub type Trends = BTreeMap<ReservationRef, Trend>;

impl Usages<'_> {
    /// The trends of `reservations`, which the person has read, with the part of `project`.
    pub async fn trends(
        &self,
        reservations: &[&Reservation],
        project: Option<&ProjectRef>,
    ) -> Trends {
        let patience = self.reader.grace();
        let read = tokio::time::timeout(
            patience * 2,
            self.read_trends(reservations, project, patience),
        );
        read.await.ok().and_then(Result::ok).unwrap_or_default()
    }

    async fn read_trends(
        &self,
        reservations: &[&Reservation],
        project: Option<&ProjectRef>,
        patience: std::time::Duration,
    ) -> Result<Trends> {
        let question = Question {
            period: &Period::last_week(self.reader.now()),
            step: Step::Day,
            is_compared: false,
            is_detailed: project.is_some(),
            spans: &[Span::Day],
            patience: Some(patience),
        };
        let reader = &self.reader.limited_to(MOST_CALLS);
        let sources = Sources::gather(reader, reservations, Vec::new(), question).await?;
        let mut trends = Trends::new();
        for first in (0..sources.len()).step_by(Sources::BATCH) {
            for ledger in sources.ledgers(self.reader, first).await? {
                trends.insert(
                    ledger.subject.key.reservation.clone(),
                    Trend::of(&ledger, project),
                );
            }
        }
        trends.retain(|_, trend| trend.used_percent.is_some());
        Ok(trends)
    }
}
