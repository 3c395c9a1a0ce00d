//! Consequences of a change that Berth cannot check, and that people forget.

use serde::{Deserialize, Serialize};

use super::{Proposal, Step};
use crate::{
    links,
    reservation::{Kind, Reservation},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reminder {
    pub topic: String,
    pub text: String,
    /// Google's page on the topic.
    pub source: String,
}

const MODIFY: &str = "/compute/docs/instances/reservations-modify";

pub fn reminders(reservation: &Reservation, proposal: &Proposal) -> Vec<Reminder> {
    let plan = &proposal.plan;
    let gains = !proposal.gaining.is_empty();
    let is_committed =
        reservation.hardware.kind() == Kind::Tpu || !reservation.commitments.is_empty();
    let candidates = [
        (
            gains && !reservation.specifically_targeted,
            "Automatic use",
            "This reservation is consumed automatically. Matching VMs in the new projects may \
             start using it at once.",
            MODIFY,
        ),
        (
            gains && reservation.is_empty(),
            "Not started",
            "It holds no capacity yet. Google may refuse to change a calendar-mode reservation \
             before it starts.",
            "/compute/docs/instances/future-reservations-calendar-mode-overview",
        ),
        (
            gains,
            "Quota",
            "The owner project is charged quota for the whole reservation, and each project, the \
             owner too, needs quota of its own for what it runs.",
            "/compute/docs/instances/reservations-overview#requirements-shared-reservations",
        ),
        (
            gains && is_committed,
            "Commitment (CUD) sharing",
            "Other projects get the discount only if they use the owner's billing account and it \
             shares commitments. No API shows that setting, and a change to it applies from the \
             next midnight, Pacific time.",
            "/compute/docs/committed-use-discounts/share-resource-cuds-across-projects",
        ),
        (
            plan.ends_sharing() && reservation.specifically_targeted,
            "Stopped VMs",
            "Stopped VMs in other projects that name this reservation will not start again.",
            MODIFY,
        ),
        (
            plan.ends_sharing() && !reservation.specifically_targeted,
            "Running VMs",
            "VMs in other projects keep running, but no longer on reserved capacity.",
            MODIFY,
        ),
        (
            plan.steps.contains(&Step::AllowVertex),
            "Other Google services",
            "The setting covers every Google-managed service, not Vertex AI alone.",
            "/vertex-ai/docs/training/use-reservations",
        ),
        (
            plan.steps.contains(&Step::DisallowVertex),
            "Running Vertex AI jobs",
            "Stop the Vertex AI jobs that use this reservation first. Google refuses the change \
             while one is running.",
            "/tpu/docs/share-reservation#unshare-with-vertex",
        ),
    ];
    (candidates.into_iter().filter(|(applies, ..)| *applies))
        .map(|(_, topic, text, path)| Reminder {
            topic: topic.to_owned(),
            text: text.to_owned(),
            source: links::google_docs(path),
        })
        .collect()
}
