//! What the events add to the pages of blocks and sub-blocks, for someone who has just read those.

use std::collections::BTreeMap;

use domain::{
    events::{
        DAY, DayHealth, Detail, Event, EventKind, FaultAge, HEALTH_DAYS, health_by_day, subject_of,
    },
    names::ResourceName,
    problem::{Problem, ProblemKind, Result},
    reservation::{Health, Reservation},
    reservation_key::ReservationKey,
    topology::{SubBlock, Topology},
};
use serde::{Deserialize, Serialize};

use super::{Progress, Timelines};
use crate::store;

/// One sub-block's last 30 days.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HealthHistory {
    pub is_watched: bool,
    /// Oldest first. Empty without a watcher, or with a `gap`.
    pub days: Vec<DayHealth>,
    pub faults: usize,
    /// Set if it is degraded now, and the watcher knows since when.
    pub fault: Option<FaultAge>,
    /// Why the history cannot be shown.
    pub gap: Option<Problem>,
}

impl Timelines<'_> {
    /// How long each degraded sub-block has been so, by `block/sub-block`. One that the watcher has
    /// not seen, or cannot see now, is left out.
    pub(crate) async fn fault_ages(
        &self,
        reservation: &Reservation,
        topology: &Topology,
    ) -> BTreeMap<String, FaultAge> {
        let (reader, key) = (self.reader, ReservationKey::of(reservation));
        if reader.portal.options.watcher.is_none() || topology.degraded().next().is_none() {
            return BTreeMap::new();
        }
        let faults = store::events::faults_of_degraded(
            reader.store(),
            &key,
            reader.now() - DAY * HEALTH_DAYS,
        );
        // The map is whole without them.
        let (Ok(faults), Ok(progress)) = (faults.await, Progress::read(reader).await) else {
            return BTreeMap::new();
        };
        let age = |subject: String| {
            let own: Vec<_> = faults
                .iter()
                .filter(|fault| fault.subject == subject)
                .collect();
            Some((subject, age_of(&own, &progress)?))
        };
        topology
            .degraded()
            .filter_map(|(block, each)| age(subject_of(&block.name, &each.name)))
            .collect()
    }

    pub(crate) async fn health(
        &self,
        reservation: &Reservation,
        block: &ResourceName,
        sub_block: &SubBlock,
    ) -> HealthHistory {
        if self.reader.portal.options.watcher.is_none() {
            return HealthHistory::default();
        }
        let read = self.read_health(reservation, block, sub_block).await;
        read.unwrap_or_else(|problem| HealthHistory {
            is_watched: true,
            gap: Some(problem),
            ..HealthHistory::default()
        })
    }

    async fn read_health(
        &self,
        reservation: &Reservation,
        block: &ResourceName,
        sub_block: &SubBlock,
    ) -> Result<HealthHistory> {
        let (reader, now, key) = (
            self.reader,
            self.reader.now(),
            ReservationKey::of(reservation),
        );
        self.may_list_blocks(&key.reservation.project, &[reservation], true)
            .await?;
        let probe = Event::on(&key, Detail::Unreported, now).within(block, Some(&sub_block.name));
        let found = store::events::health_of(
            reader.store(),
            &key,
            &probe.subject,
            now - DAY * HEALTH_DAYS,
        )
        .await?;
        if found.damaged > 0 {
            return Err(Problem::new(
                ProblemKind::Unavailable,
                "A stored event cannot be read",
                "Tell your Berth administrator. Its log names the row.",
            ));
        }
        let mut events = found.events;
        events.retain(|event| event.kind() == EventKind::Degraded || event.hides(&probe));

        let progress = Progress::read(reader).await?;
        let (since, until) = progress
            .watched(&key.reservation.project)
            .unwrap_or((now, now));
        let since = sub_block
            .created_at
            .or(reservation.created_at)
            .map_or(since, |created| since.max(created));
        let faults: Vec<_> = events
            .iter()
            .filter(|event| event.kind() == EventKind::Degraded)
            .collect();
        Ok(HealthHistory {
            is_watched: true,
            days: health_by_day(&events, (since, until), now),
            faults: faults.len(),
            fault: age_of(&faults, &progress).filter(|_| sub_block.health == Health::Degraded),
            gap: None,
        })
    }
}

fn age_of(faults: &[&Event], progress: &Progress) -> Option<FaultAge> {
    FaultAge::of(faults).filter(|_| {
        faults
            .iter()
            .all(|fault| progress.unobserved_since(fault).is_none())
    })
}
