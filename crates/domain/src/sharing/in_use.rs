//! Google does not take a reservation from a project that is running on it.

use super::{Check, Evidence, Proposal, Rule};
use crate::{
    Keyword,
    projects::Project,
    reservation::Reservation,
    text,
    topology::{ProjectUse, Usage},
};

pub(super) fn check(reservation: &Reservation, proposal: &Proposal, evidence: &Evidence) -> Check {
    let rule = Rule::NotInUse;
    // The verdict follows the step that is sent, however the change was asked for.
    if proposal.plan.ends_sharing() && !reservation.specifically_targeted {
        return rule.passes(
            "VMs use this reservation automatically, so any in other projects keep running without it.",
        );
    }
    let on = if reservation.has_blocks() { "on " } else { "" };
    let usage = evidence.usage.as_ref();
    let (mut running, mut unproven, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for project in &proposal.losing {
        match usage.and_then(|usage| usage.of(project)) {
            Some(ProjectUse { vms: Some(0), .. }) => {}
            Some(ProjectUse {
                vms: Some(vms),
                places,
                ..
            }) => running.push(format!(
                "{} has {} on this reservation ({on}{}).",
                project.label(),
                text::count(*vms, "VM"),
                text::short_list(places)
            )),
            Some(used) if used.lists_no_vms => unproven.push(project.label()),
            _ => unread.push(project.label()),
        }
    }

    let mut doubts = Vec::new();
    if !unread.is_empty() {
        let unread = text::short_list(unread);
        doubts.push(format!("The VMs of {unread} could not be read."));
    }
    if let Some(usage) = usage.filter(|_| !unproven.is_empty()) {
        doubts.push(format!(
            "No VM of {} is listed on this reservation, but {}. Cloud TPU API nodes and Vertex AI \
             jobs are not listed as VMs.",
            text::short_list(unproven),
            unaccounted(usage)
        ));
    }
    if !running.is_empty() {
        rule.blocks(format!("{} Stop or delete them first.", running.join(" ")))
    } else if !doubts.is_empty() {
        rule.warns(format!(
            "{} Google refuses to remove a project that uses this reservation.",
            doubts.join(" ")
        ))
    } else {
        let losing = text::short_list(proposal.losing.iter().map(Project::label));
        let verb = text::agree(proposal.losing.len(), "has", "have");
        rule.passes(format!("{losing} {verb} no VMs on this reservation."))
    }
}

fn unaccounted(usage: &Usage) -> String {
    match usage.unattributed {
        Some(amount) => format!(
            "{} in use cannot be traced to a project",
            text::count(amount, usage.unit.label())
        ),
        None => "Google does not report how much is in use".to_owned(),
    }
}

/// No call of Compute Engine's lists them, so this can only warn.
pub(super) fn vertex_jobs() -> Check {
    Rule::NoVertexJobs.warns(
        "Berth cannot see Vertex AI jobs or deployed models. Check that none uses this reservation.",
    )
}
