//! The quota of the projects that a review adds.

use domain::sharing::{MOST_QUOTAS_CHECKED, QuotaFamily, quota_check};

use super::{Review, Shares};
use crate::tasks::fan_out;

impl Shares<'_> {
    /// Adds the check to `review`, where Monitoring has the figures. It never blocks, so applying
    /// does without it.
    pub async fn check_quota(&self, review: &mut Review) {
        let (reservation, gaining) = (&review.reservation, &review.proposal.gaining);
        let Some(family) =
            QuotaFamily::of(&reservation.hardware).filter(|_| gaining.len() <= MOST_QUOTAS_CHECKED)
        else {
            return;
        };
        let (reader, region) = (&self.reader.urgent(), reservation.reference.zone.region());
        let read = |project: domain::projects::Project| async move {
            (
                project.clone(),
                reader.quota(&project.label(), region, family).await,
            )
        };
        let quotas = fan_out(gaining.clone(), read).await;
        review.checks.extend(quota_check(reservation, &quotas));
        review.checks.sort_by_key(|check| check.outcome);
    }
}
