//! Tries each call that Berth makes in an owner project, which tests its API and its permission.

use domain::{
    names::{ProjectRef, ReservationRef},
    problem::{ProblemKind, Result},
    reservation::{Hardware, Reservation},
    sharing::{OWNER_CONSTRAINT, UPDATE_PERMISSION},
    text,
    usage::{Period, Plan, Span},
};
use gcp::Client;

use super::Report;

/// What calls need that cannot be tried without an operation or a VM's name, and what is lost.
const UNTRIED: [(&str, &str); 3] = [
    (
        "compute.zoneOperations.get",
        "a change cannot be followed to its end",
    ),
    ("compute.instances.get", "a VM's page does not open"),
    ("compute.instances.list", "a project's VMs are not listed"),
];

/// Returns the reservations that it could list.
pub async fn check_project(
    google: &Client,
    project: &ProjectRef,
    report: &mut Report,
) -> Vec<Reservation> {
    let reservations = match list_reservations(google, project, report).await {
        Err(problem) if problem.kind == ProblemKind::NotFound => {
            report.skip("the rest: there is not a project to try it on");
            return Vec::new();
        }
        listed => listed.unwrap_or_default(),
    };
    check_policy(google, project, report).await;
    check_untried_permissions(google, project, report).await;
    check_contracts(google, project, report).await;

    if !reservations.is_empty() {
        check_monitoring(google, project, &reservations, report).await;
    }

    let with_blocks = reservations.iter().find(|each| each.has_blocks());
    match with_blocks.or(reservations.first()) {
        Some(sample) => check_reservation(google, &sample.reference, report).await,
        None => report.skip("the other permissions: there is no reservation to try them on"),
    }
    if let Some(sample) = with_blocks {
        check_topology(google, &sample.reference, report).await;
    }
    reservations
}

pub(super) async fn list_reservations(
    google: &Client,
    project: &ProjectRef,
    report: &mut Report,
) -> Result<Vec<Reservation>> {
    let list = google.reservations(project).await.inspect_err(|problem| {
        let finding = format!("list reservations: {}", problem.title);
        report.fail(finding, problem.remedy());
    })?;
    let found = list.reservations.len();
    report.ok(format!("list reservations: {found} found"));
    if let Some(problem) = list.incomplete {
        report.warn(&problem.title, problem.remedy());
    }
    Ok(list.reservations)
}

async fn check_policy(google: &Client, project: &ProjectRef, report: &mut Report) -> Option<()> {
    let record = google.project(project).await;
    let record = report.optional("read the project", "it shows by number", record);
    let policy = google.owner_policy(project).await;
    let policy = report.optional("read the org policy", "reviews cannot check it", policy)?;
    let ancestry = google.ancestry(project).await.ok();
    if !policy.allows_project(&record?.project, ancestry.as_ref())? {
        report.warn(
            "the org policy forbids this project to share its reservations",
            format!("To share them, have it added to {OWNER_CONSTRAINT}. A review says how."),
        );
    }
    Some(())
}

async fn check_contracts(google: &Client, project: &ProjectRef, report: &mut Report) {
    let commitments = google.commitments(project).await;
    report.optional("list commitments", "their ends are unknown", commitments);
    let futures = google.future_reservations(project).await;
    report.optional(
        "list future reservations in all zones",
        "the calendar leaves them out",
        futures,
    );
}

async fn check_untried_permissions(google: &Client, project: &ProjectRef, report: &mut Report) {
    let permissions = UNTRIED.map(|(permission, _)| permission);
    let missing = google.missing_permissions(project, &permissions).await;
    let missing = report.optional(
        "ask about operations and VMs",
        "their permissions are unchecked",
        missing,
    );
    for (permission, cost) in UNTRIED {
        if missing.iter().flatten().any(|each| *each == permission) {
            report.warn(
                format!("{permission} is missing, so {cost}"),
                format!("Ask an administrator of {project} for a role with it."),
            );
        }
    }
}

async fn check_reservation(google: &Client, sample: &ReservationRef, report: &mut Report) {
    match google.reservation(sample).await {
        Ok(_) => report.ok(format!("read {}", sample.name)),
        Err(problem) => report.fail(&problem.title, problem.remedy()),
    }
    match google.may_update(sample).await {
        Ok(false) => report.warn(
            "change sharing: not permitted, so sharing is read-only",
            format!("To edit, ask for a role with {UPDATE_PERMISSION}."),
        ),
        asked => drop(report.optional(
            "change sharing",
            "reviews cannot check the permission",
            asked,
        )),
    }
    let start = google.start_time(sample).await;
    report.optional("list future reservations", "start times are unknown", start);
}

/// Also compares Monitoring's unit with that of each reservation.
async fn check_monitoring(
    google: &Client,
    project: &ProjectRef,
    reservations: &[Reservation],
    report: &mut Report,
) -> Option<()> {
    let now = jiff::Timestamp::now();
    let plan = Plan::new(Span::Day, [Period::last_week(now).elapsed], now.as_second())?;
    let ids: Vec<_> = reservations
        .iter()
        .filter_map(|each| each.id.clone())
        .collect();
    let history = google.use_history(project, &ids, plan, now).await;
    let history = report.optional(
        "read Cloud Monitoring",
        "use has no history before the watcher's, and reviews check no quota",
        history,
    )?;
    let is_unconfirmed = |each: &&Reservation| {
        let monitored = history.of(each.id.as_deref().unwrap_or_default(), plan.span);
        !monitored.reserved.is_empty() && monitored.unit_size(each).is_none()
    };
    let unconfirmed = text::short_list(
        reservations
            .iter()
            .filter(is_unconfirmed)
            .map(|each| &each.reference.name),
    );
    if !unconfirmed.is_empty() {
        report.warn(
            format!("Monitoring's latest figure does not match the size of {unconfirmed}"),
            "Its history is left out. Unless it was just resized, please report this.",
        );
    }
    Some(())
}

async fn check_topology(
    google: &Client,
    sample: &ReservationRef,
    report: &mut Report,
) -> Option<()> {
    let blocks = google.blocks(sample).await;
    let blocks = report.optional("list blocks", "there is no map", blocks)?;
    let block = &blocks.first()?.name;
    let vms = google.placed_vms(sample, block).await;
    report.optional(
        "read a block's VMs",
        "the map does not say who is affected",
        vms,
    );
    let sub_blocks = google.sub_blocks(sample, block).await;
    let sub_blocks = report.optional("list sub-blocks", "the map has gaps", sub_blocks)?;
    let sub_block = &sub_blocks.first()?.name;
    let full = google.sub_block(sample, block, sub_block).await;
    report.optional("read a sub-block", "Fit can use only counts", full);
    let hosts = google.hosts(sample, block, sub_block).await;
    report
        .optional("list hosts", "idle hosts have no names", hosts)
        .map(drop)
}

pub async fn read_all(google: &Client, reservations: &[Reservation], report: &mut Report) {
    for reservation in reservations {
        let place = format!(
            "{} in {}",
            reservation.reference.name, reservation.reference.zone
        );
        let audit = google.audit(&reservation.reference).await;
        let mut surprises: Vec<_> = audit.novelties.iter().map(ToString::to_string).collect();
        if reservation.hardware == Hardware::Unknown {
            surprises.push("unknown kind of hardware".to_owned());
        }
        if !surprises.is_empty() {
            let lines = surprises.join("\n        ");
            report.warn(
                format!("{place} has what Berth does not know. Please report it:"),
                lines,
            );
        }
        match audit.problem {
            Some(problem) => report.fail(format!("{place}: {}", problem.title), problem.remedy()),
            None if surprises.is_empty() => report.ok(format!(
                "{place}: all known, with {} and {}",
                text::count_of(audit.blocks, "block"),
                text::count_of(audit.sub_blocks, "sub-block")
            )),
            None => {}
        }
    }
}
