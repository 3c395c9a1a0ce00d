//! Tries each call that the watcher makes, with its own identity.

use domain::{names::ProjectRef, sharing::UPDATE_PERMISSION, text};
use gcp::Client;

use super::{Report, project::list_reservations};

pub async fn check_watcher(
    google: &Client,
    project: &ProjectRef,
    report: &mut Report,
) -> Option<()> {
    let reservations = list_reservations(google, project, report).await.ok()?;
    report.optional(
        "list commitments",
        "no alert tells of a reservation that ends with one",
        google.commitments(project).await,
    );

    let missing = google
        .missing_permissions(project, &[UPDATE_PERMISSION])
        .await;
    let missing = report.optional(
        "ask about its permissions",
        "it may have more than it needs",
        missing,
    );
    if missing.is_some_and(|missing| missing.is_empty()) {
        report.warn(
            format!("it has {UPDATE_PERMISSION}, which it never uses"),
            "Give the watcher an account that can only read.",
        );
    }
    let updates = google.updates(reservations.first()?).await;
    report.optional(
        "list operations",
        "events do not say who changed sharing",
        updates,
    );

    let sample = &reservations
        .iter()
        .find(|each| each.has_blocks())?
        .reference;
    let blocks = report.optional(
        "list blocks",
        "faults of sub-blocks are not seen",
        google.blocks(sample).await,
    )?;
    let block = &blocks.first()?.name;
    report.optional(
        "list sub-blocks",
        "their faults are not seen",
        google.sub_blocks(sample, block).await,
    );
    let vms = google.placed_vms(sample, block).await;
    report
        .optional(
            "read a block's VMs",
            "events do not say who was affected",
            vms,
        )
        .map(drop)
}

/// Google names consumers by number, so a channel that is given by ID needs a look-up.
pub async fn check_channels<'a>(
    google: &Client,
    teams: impl Iterator<Item = &'a ProjectRef>,
    report: &mut Report,
) {
    let mut unreadable = Vec::new();
    for team in teams.filter(|team| matches!(team, ProjectRef::Id(_))) {
        match google.project(team).await {
            Ok(_) => report.ok(format!("find {team}, which has a webhook")),
            Err(_) => unreadable.push(team),
        }
    }
    if !unreadable.is_empty() {
        report.fail(
            format!("the watcher cannot look up {}, so it sends no alert there", text::and_list(unreadable)),
            "Grant it resourcemanager.projects.get, or give --project-webhook the project's number.",
        );
    }
}
