//! The sentences that health pages lead with.

use super::{SubBlock, Topology};
use crate::{
    Keyword,
    projects::Project,
    reservation::{Hardware, Health, Kind, Reservation},
    text,
};

impl Topology {
    /// Such as `2 of 288 sub-blocks are degraded, affecting team-vision.`
    pub fn summary(&self) -> String {
        let having = |health| {
            let matching = self.sub_blocks().filter(|(_, each)| each.health == health);
            matching.count()
        };
        let all = self.sub_blocks().count();
        let (degraded, unknown) = (having(Health::Degraded), having(Health::Unknown));
        let part = |part: usize| {
            let counted = text::part_of(part as u64, all as u64, "sub-block");
            format!("{counted} {}", text::agree(part, "is", "are"))
        };

        let mut sentences = Vec::new();
        if degraded > 0 {
            sentences.push(format!("{} degraded, {}.", part(degraded), self.impact()));
        } else if unknown == 0 && all > 1 && self.is_whole() {
            sentences.push(format!(
                "All {} are healthy.",
                text::count_of(all, "sub-block")
            ));
        } else if all > unknown {
            sentences.push(format!("{} healthy.", part(all - unknown)));
        }
        if unknown > 0 {
            let unknown = text::count_of(unknown, "sub-block");
            sentences.push(format!("The health of {unknown} is unknown."));
        }
        match self
            .blocks
            .iter()
            .filter(|block| block.gap.is_some())
            .count()
        {
            0 if all == 0 => sentences.push("Google lists no sub-blocks.".to_owned()),
            0 => {}
            unread => sentences.push(format!(
                "{} could not be read, so this may be incomplete.",
                text::count_of(unread, "block")
            )),
        }
        sentences.join(" ")
    }

    fn impact(&self) -> String {
        let projects = self.projects_on(|each| each.health == Health::Degraded);
        let is_complete = self.degraded().all(|(_, each)| each.tenants.is_complete);
        let named = text::short_list(projects.iter().map(Project::label));
        match (projects.is_empty(), is_complete) {
            (true, true) => "affecting no running VM".to_owned(),
            (true, false) => "and the affected projects are unknown".to_owned(),
            (false, true) => format!("affecting {named}"),
            (false, false) => format!("affecting at least {named}"),
        }
    }
}

impl SubBlock {
    /// What is degraded, such as `2 degraded hosts and a degraded optical switch`.
    pub fn faults(&self, hardware: &Hardware) -> Option<String> {
        let hosts = self.degraded_hosts.filter(|hosts| *hosts > 0);
        let hosts = hosts.map(|hosts| text::count(hosts, "degraded host"));
        let fabric = self.degraded_fabric(hardware);
        let fabric = fabric.map(|fabric| format!("a degraded {}", fabric.label()));
        Some(text::and_list(hosts.into_iter().chain(fabric))).filter(|faults| !faults.is_empty())
    }

    /// [`Self::faults`], for a sub-block that is known to be degraded.
    pub fn how_degraded(&self, hardware: &Hardware) -> String {
        self.faults(hardware).map_or_else(
            || "Cause not reported".to_owned(),
            |faults| text::capitalized(&faults),
        )
    }
}

/// Its health, use and maintenance, a sentence each.
pub fn describe_sub_block(sub_block: &SubBlock, hardware: &Hardware) -> String {
    let (faults, counts) = (sub_block.faults(hardware), sub_block.counts);
    let (used, tenants) = (counts.in_words(), sub_block.tenants.in_words());
    let status = sub_block
        .status
        .as_deref()
        .filter(|status| *status != "READY");
    let status = status.map(str::to_lowercase);

    // A large map has thousands of these, so they are joined once and not formatted in parts.
    let mut words = Vec::with_capacity(16);
    match (&faults, sub_block.health) {
        (Some(faults), _) => words.extend(["Has ", faults, "."]),
        (None, Health::Unknown) => words.push("Health unknown."),
        (None, health) => words.extend([health.label(), "."]),
    }
    match (counts.hosts_in_use, &tenants) {
        (Some(0), _) if sub_block.tenants.seen.is_empty() => words.push(" No host is in use."),
        (None, _) if counts.vms.is_none() => words.push(" Use unknown."),
        (_, Some(tenants)) => words.extend([" ", &used, " in use by ", tenants, "."]),
        (_, None) => words.extend([" ", &used, " in use."]),
    }
    if let Some(progress) = sub_block.maintenance.progress() {
        words.extend([" Maintenance ", progress.in_words(), "."]);
    }
    if let Some(status) = &status {
        words.extend([" Status: ", status, "."]);
    }
    words.concat()
}

/// Why Google lists no blocks for `reservation`.
pub fn why_no_topology(reservation: &Reservation) -> &'static str {
    match reservation.hardware.kind() {
        _ if reservation.is_empty() => {
            "This reservation has no capacity yet. Any blocks appear when it starts."
        }
        _ if reservation.is_all_capacity() => {
            "This reservation is in All Capacity mode, but Google lists no blocks. They may not \
             have been delivered yet. Ask your account team."
        }
        Kind::Tpu => {
            "Google shows the blocks of a TPU reservation only in All Capacity mode, which it \
             offers for TPU7x and v6e. Here, Google monitors the hosts and replaces those \
             that fail."
        }
        Kind::Gpu | Kind::Other => {
            "Google shows blocks only for densely deployed capacity, and lists none for this \
             reservation."
        }
    }
}
