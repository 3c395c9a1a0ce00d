//! Google does not take a reservation from a project that is running on it.

use super::{Check, Evidence, Outcome, Proposal, Rule};
use crate::{projects::Project, reservation::Reservation, text, topology::ProjectUse};

pub(super) fn check(reservation: &Reservation, proposal: &Proposal, evidence: &Evidence) -> Check {
    if evidence.asks_single_project && !reservation.specifically_targeted {
        return Rule::NotInUse.finds(
            Outcome::Passed,
            "VMs use this reservation automatically, so any in other projects carry on without it.",
        );
    }
    let on = if reservation.has_blocks() { "on " } else { "" };
    let (mut running, mut unknown) = (Vec::new(), Vec::new());
    for project in &proposal.losing {
        match evidence.usage.as_ref().and_then(|usage| usage.of(project)) {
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
            _ => unknown.push(project.label()),
        }
    }

    let (outcome, finding) = if !running.is_empty() {
        (
            Outcome::Blocked,
            format!("{} Stop or delete them first.", running.join(" ")),
        )
    } else if !unknown.is_empty() {
        let unknown = text::short_list(unknown);
        let finding = format!(
            "The VMs of {unknown} could not be read. Google refuses the change if any uses this reservation."
        );
        (Outcome::Unknown, finding)
    } else {
        let losing = text::short_list(proposal.losing.iter().map(Project::label));
        let verb = text::agree(proposal.losing.len(), "has", "have");
        (
            Outcome::Passed,
            format!("{losing} {verb} no VMs on this reservation."),
        )
    };
    Rule::NotInUse.finds(outcome, finding)
}
