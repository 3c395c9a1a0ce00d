//! Requests that close, and are forgotten, without anyone deciding so.

use domain::{anchor::Anchor, problem::Problem, requests::CLOSED_KEPT_DAYS};
use jiff::SignedDuration;

use crate::{
    Caller, Portal,
    rows::{Columns, about, select, write},
};

impl Portal {
    /// Closes the requests for reservations whose end has passed.
    pub(super) async fn end_by_date(&self) -> Result<(), Problem> {
        let statement = sqlx::query(
            "SELECT reservation, reservation_id FROM requests WHERE state IN ('pending', 'granted') AND reservation_ends_at <= $1",
        );
        let statement = statement.bind(self.clock.now().as_millisecond());
        for anchor in select(self.store.pool(), statement, Columns::anchor).await? {
            self.close_requests_for(&anchor).await?;
        }
        Ok(())
    }

    /// For a reservation that has ended or been deleted.
    pub(crate) async fn close_requests_for(&self, anchor: &Anchor) -> Result<(), Problem> {
        let statement = about(
            anchor,
            "UPDATE requests SET state = CASE state WHEN 'granted' THEN 'ended' ELSE 'lapsed' END, updated_at = $3
             WHERE reservation = $1 AND reservation_id = $2 AND state IN ('pending', 'granted')",
        );
        write(
            self.store.pool(),
            statement.bind(self.clock.now().as_millisecond()),
        )
        .await
        .map(drop)
    }
}

impl Caller {
    pub(super) async fn forget_old_requests(&self) -> Result<(), Problem> {
        let cutoff = self.now() - SignedDuration::from_hours(24 * CLOSED_KEPT_DAYS);
        let statement = sqlx::query(
            "DELETE FROM requests WHERE state IN ('declined', 'withdrawn', 'ended', 'lapsed') AND updated_at < $1",
        );
        write(self.pool(), statement.bind(cutoff.as_millisecond()))
            .await
            .map(drop)
    }
}
