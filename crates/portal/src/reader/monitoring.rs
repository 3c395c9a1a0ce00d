//! Cloud Monitoring, read through the person's cache.

use std::time::Duration;

use domain::{
    names::ProjectRef,
    sharing::{Quota, QuotaFamily},
    usage::Plan,
};
use gcp::UseHistory;

use super::{Read, Reader};
use crate::cache::Cacheable;

/// The past hardly changes, and Google charges for each series that it returns.
const FRESH_FOR: Duration = Duration::from_secs(30 * 60);

#[derive(PartialEq)]
struct KnownQuota(Option<Quota>);

impl Cacheable for KnownQuota {}

impl Cacheable for UseHistory {
    fn kilobytes(&self) -> usize {
        let all = [&self.reserved, &self.used, &self.latest]
            .into_iter()
            .flat_map(|series| series.values());
        1 + all.map(|points| 8 + points.len()).sum::<usize>() / 32
    }
}

impl Reader {
    /// The use of the reservations of `project` that have these `ids`.
    pub async fn use_history(
        &self,
        project: &ProjectRef,
        ids: Vec<String>,
        plan: Plan,
    ) -> Read<UseHistory> {
        let (subject, project) = (
            format!("projects/{project}/{plan:?}/{}", ids.join(",")),
            project.clone(),
        );
        let read =
            |me: Reader| async move { me.google.use_history(&project, &ids, plan, me.now()).await };
        let max_age = if self.max_age.is_zero() {
            Duration::ZERO
        } else {
            FRESH_FOR
        };
        // Many people lack the role, and each of their lists would ask again.
        Self {
            keeps_refusals: true,
            ..self.clone()
        }
        .cached(subject, max_age, 0, read)
        .await
    }

    /// `None` when Monitoring does not have it, or does not give it in time.
    pub async fn quota(
        &self,
        project: &ProjectRef,
        region: &str,
        family: QuotaFamily,
    ) -> Option<Quota> {
        let (subject, project, region) = (
            format!("projects/{project}/{region}/{}", family.name),
            project.clone(),
            region.to_owned(),
        );
        let read = |me: Reader| async move {
            me.google
                .quota(&project, &region, family, me.now())
                .await
                .map(KnownQuota)
        };
        let read = tokio::time::timeout(self.patience(), self.cached_short(subject, read))
            .await
            .ok()?
            .ok()?;
        read.value.0.filter(|_| read.freshness.stale.is_none())
    }
}
