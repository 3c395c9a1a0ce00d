//! The message that an owner can send to a team whose VMs block its removal.

use jiff::Timestamp;

use super::Loan;
use crate::{names::ReservationRef, projects::Project, requests::day_in_words, text};

const VMS_NAMED: usize = 50;

/// `vms` are the names that could be read, of `count` in all. It names no other project.
pub fn removal_notice(
    reservation: &ReservationRef,
    project: &Project,
    loan: Option<&Loan>,
    count: u64,
    vms: &[String],
    now: Timestamp,
) -> String {
    let (project, name, zone) = (project.label(), &reservation.name, &reservation.zone);
    let mut notice = format!(
        "We are about to remove the access of {project} to the reservation {name} in {zone}."
    );
    if let Some(day) = loan.and_then(|loan| loan.overdue_since(now)) {
        notice += &format!(" The loan's last day was {}.", day_in_words(day));
    }
    let them = text::agree(count as usize, "it", "them");
    notice += &format!(
        "\n{project} still has {} on it. Please stop or delete {them}, and tell us when that is done.",
        text::count(count, "VM")
    );
    for vm in vms.iter().take(VMS_NAMED) {
        notice += &format!("\n- {vm}");
    }
    let unnamed = count.saturating_sub(vms.len().min(VMS_NAMED) as u64);
    if unnamed > 0 && !vms.is_empty() {
        notice += &format!("\n- and {} more", text::number(unnamed));
    }
    notice
}
