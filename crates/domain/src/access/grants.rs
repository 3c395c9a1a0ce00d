//! Who gave a project its access to a reservation, as far as Berth has a record of it.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    changes::{Change, StepState},
    events::{Detail, Event},
    names::ProjectRef,
    reservation_key::ReservationKey,
    sharing::Step,
    text,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    /// An email address. `None` for a change outside Berth whose maker Google no longer names.
    pub by: Option<String>,
    pub at: Timestamp,
    pub reason: Option<String>,
    pub is_outside_berth: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LastUse {
    On(Date),
    /// It uses nothing now, and the watcher has no sample in which it did.
    NotSeen,
    Unknown,
}

/// The latest grant to each project on each reservation.
#[derive(Default)]
pub struct Grants(BTreeMap<ReservationKey, BTreeMap<ProjectRef, Grant>>);

impl Grants {
    /// From Berth's `changes`, newest first, and the watcher's `events` of those made elsewhere.
    pub fn new(changes: &[Change], events: &[Event]) -> Self {
        let mut grants = Self::default();
        for change in changes.iter().rev() {
            let granted = grants.0.entry(change.key()).or_default();
            // Access that had gone by this change is not the access that there is now.
            granted.retain(|project, _| change.proposal.plan.before.consumers.contains(project));
            for record in change
                .steps
                .iter()
                .filter(|record| record.state == StepState::Done)
            {
                let grant = Grant {
                    by: Some(change.made_by.email.clone()),
                    at: change.created_at,
                    reason: change.reason.clone(),
                    is_outside_berth: false,
                };
                match &record.step {
                    Step::Share(added) | Step::Add(added) => {
                        granted.extend(added.iter().map(|each| (each.clone(), grant.clone())))
                    }
                    Step::Remove(removed) => {
                        granted.retain(|project, _| !removed.contains(project))
                    }
                    Step::MakeLocal => granted.clear(),
                    Step::AllowVertex | Step::DisallowVertex => {}
                }
            }
        }
        for event in events {
            let (Some(key), Detail::Sharing { gained, by, .. }) = (&event.key, &event.detail)
            else {
                continue;
            };
            let granted = grants.0.entry(key.clone()).or_default();
            for project in gained {
                if granted
                    .get(project)
                    .is_none_or(|earlier| earlier.at < event.started_at)
                {
                    let by = (!by.is_empty()).then(|| text::or_list(by));
                    granted.insert(
                        project.clone(),
                        Grant {
                            by,
                            at: event.started_at,
                            reason: None,
                            is_outside_berth: true,
                        },
                    );
                }
            }
        }
        grants
    }

    pub fn of(&self, key: &ReservationKey, project: &ProjectRef) -> Option<&Grant> {
        self.0.get(key)?.get(project)
    }
}
