//! A plan in a few sentences.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{MaintenancePlan, Stage};
use crate::{names::ProjectRef, text};

impl MaintenancePlan {
    /// How many waves interrupt each team.
    pub fn interruptions(&self) -> BTreeMap<&ProjectRef, u64> {
        let mut counts = BTreeMap::new();
        for project in self.waves.iter().flat_map(|wave| &wave.projects) {
            *counts.entry(project).or_default() += 1;
        }
        counts
    }

    /// `None` when no sub-block has maintenance. A plan that `is_tracked` counts from the start.
    pub fn summary(&self, is_tracked: bool, now: Timestamp) -> Option<String> {
        let count = |stage| {
            self.waves
                .iter()
                .map(|wave| wave.count(stage))
                .sum::<usize>()
        };
        let (all, scheduled) = (self.members().count(), count(Stage::Scheduled));
        let sub_blocks = |count| text::count_of(count, "sub-block");
        let unread: usize = self.waves.iter().map(|wave| wave.unread).sum();
        if self.waves.is_empty() {
            let started = self.in_progress.len();
            return (started > 0)
                .then(|| format!("Maintenance is in progress on {}.", sub_blocks(started)));
        }
        let finished = text::part_of(
            count(Stage::Finished) as u64,
            (all + unread) as u64,
            "sub-block",
        );
        let finished = format!("{finished} in this plan finished");
        if scheduled < all + unread {
            let rest = [
                (count(Stage::InProgress), "in progress"),
                (scheduled, "scheduled"),
                (unread, "unknown"),
            ];
            let rest = rest.into_iter().filter(|(count, _)| *count > 0);
            let rest: String = rest
                .map(|(count, stage)| format!(", {count} {stage}"))
                .collect();
            return Some(format!("{finished}{rest}."));
        }
        let when = match self.members().filter_map(|each| each.starts_at).min() {
            Some(start) => format!(
                "from {} ({})",
                text::date_time(start),
                text::relative(start, now)
            ),
            None => "with no date yet".to_owned(),
        };
        let progress = if is_tracked {
            format!("{finished}. ")
        } else {
            String::new()
        };
        Some(format!(
            "{progress}Maintenance is scheduled on {}, {when}. The plan has {}, and interrupts {}.",
            sub_blocks(all),
            text::count_of(self.waves.len(), "wave"),
            self.interrupted_in_words()
        ))
    }

    fn interrupted_in_words(&self) -> String {
        let counts = self.interruptions();
        let most = counts.values().copied().max();
        let teams = text::count_of(counts.len(), "team");
        let known = most.map(|most| match (counts.len(), most) {
            (1, 1) => format!("{teams} once"),
            (1, _) => format!("{teams} {most} times"),
            (_, 1) => format!("{teams} once each"),
            _ => format!("{teams} up to {most} times each"),
        });
        match (
            known,
            self.waves.iter().any(|wave| wave.has_unknown_projects),
        ) {
            (Some(known), false) => known,
            (Some(known), true) => format!("{known}, and possibly teams that are unknown"),
            (None, true) => "teams that are unknown".to_owned(),
            (None, false) => "no VM".to_owned(),
        }
    }
}
