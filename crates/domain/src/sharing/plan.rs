//! The steps from one sharing to another. Google has no call that replaces the list.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{MAX_CONSUMERS, ShareType, Sharing, Step};
use crate::names::ProjectRef;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub before: Sharing,
    pub after: Sharing,
    pub steps: Vec<Step>,
}

impl Plan {
    /// Plans the way to `consumers`, where `None` leaves them alone and an empty set ends sharing.
    ///
    /// More than [`MAX_CONSUMERS`] cannot be reached; the checks block such a plan.
    pub fn new(before: &Sharing, consumers: Option<BTreeSet<ProjectRef>>, vertex_ai: bool) -> Self {
        // Vertex AI goes first so that converting to single-project is always last: its
        // equivalent command is curl, which does not wait for the operation.
        let mut steps = match (before.vertex_ai, vertex_ai) {
            (false, true) => vec![Step::AllowVertex],
            (true, false) => vec![Step::DisallowVertex],
            _ => Vec::new(),
        };
        if let Some(consumers) = consumers {
            steps.extend(consumer_steps(before, &consumers));
        }
        let after = steps
            .iter()
            .fold(before.clone(), |sharing, step| step.applied_to(sharing));
        Self {
            before: before.clone(),
            after,
            steps,
        }
    }

    pub fn ends_sharing(&self) -> bool {
        self.steps.contains(&Step::MakeLocal)
    }
}

fn consumer_steps(before: &Sharing, wanted: &BTreeSet<ProjectRef>) -> Vec<Step> {
    match (before.share_type == ShareType::Local, wanted.is_empty()) {
        (true, true) => Vec::new(),
        (true, false) => vec![Step::Share(wanted.iter().cloned().collect())],
        (false, true) => vec![Step::MakeLocal],
        (false, false) => edit_steps(&before.consumers, wanted),
    }
}

/// Adds before removing where there is room, so that a failure takes nobody's access away.
fn edit_steps(current: &BTreeSet<ProjectRef>, wanted: &BTreeSet<ProjectRef>) -> Vec<Step> {
    let mut to_add: Vec<_> = wanted.difference(current).cloned().collect();
    let mut to_remove: Vec<_> = current.difference(wanted).cloned().collect();
    let mut listed = current.len();
    let mut steps = Vec::new();

    while !to_add.is_empty() || !to_remove.is_empty() {
        let room = MAX_CONSUMERS.saturating_sub(listed);
        let additions_fit = !to_add.is_empty() && to_add.len() <= room;
        let removable = to_remove.len().min(listed.saturating_sub(1));
        if removable > 0 && !additions_fit {
            steps.push(Step::Remove(to_remove.drain(..removable).collect()));
            listed -= removable;
        } else {
            let addable = if to_remove.is_empty() {
                to_add.len()
            } else {
                to_add.len().min(room)
            };
            steps.push(Step::Add(to_add.drain(..addable).collect()));
            listed += addable;
        }
    }
    steps
}
