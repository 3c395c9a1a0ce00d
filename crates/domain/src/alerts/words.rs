//! The text of alerts. It is made of Berth's own words and parsed names.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::News;
use crate::{
    events::{Detail, Event, EventKind, Namer, duration},
    fit,
    names::{ProjectRef, ReservationRef},
    notifications::naming,
    requests::day_of,
    reservation::Hardware,
    text,
    topology::Topology,
};

/// The most sub-blocks, or other lines, that a message spells out.
const MOST_LISTED: usize = 5;

/// One message for all the `news` of a reservation. `layout` is where to look for a spare.
pub fn about_reservation(
    reservation: &ReservationRef,
    news: &News,
    layout: Option<(&Hardware, &Topology)>,
    name: Namer,
    now: Timestamp,
) -> String {
    let (faults, others): (Vec<_>, Vec<_>) = news.events.iter().partition(|event| {
        event.kind() == EventKind::Degraded && event.sub_block.is_some() && !event.tracking.is_gone
    });
    let (repaired, failed): (Vec<_>, Vec<_>) = faults
        .into_iter()
        .partition(|event| event.ended_at.is_some());

    let mut lines = vec![naming(reservation)];
    lines.extend(
        news.is_worse
            .then(|| "This has become worse since it was acknowledged.".to_owned()),
    );
    if !failed.is_empty() {
        let each = failed.iter().map(|event| match &event.detail {
            Detail::Fault {
                what: Some(what), ..
            } => format!("{} ({what})", place(event)),
            _ => place(event),
        });
        lines.push(format!(
            "{} degraded: {}.",
            sub_blocks_are(failed.len()),
            listed(each, "; ")
        ));
        lines.push(affected(&failed, name));
        lines.extend(layout.map(|layout| spare(&failed, layout)));
    }
    if !repaired.is_empty() {
        let each = repaired
            .iter()
            .map(|event| format!("{} (after {})", place(event), lasted(event, now)));
        lines.push(format!(
            "{} healthy again: {}.",
            sub_blocks_are(repaired.len()),
            listed(each, "; ")
        ));
    }
    if !others.is_empty() {
        lines.push(listed(
            others.into_iter().map(|event| line(event, name, now)),
            "\n",
        ));
    }
    // Google's text reaches it only as an account's name or the cause of a failure.
    lines.join("\n").replace(['<', '>'], "")
}

/// One message for the owner projects that the watcher has lost or regained sight of.
pub fn about_projects(news: &News, name: Namer, now: Timestamp) -> String {
    let lines: BTreeSet<_> = news
        .events
        .iter()
        .map(|event| line(event, name, now))
        .collect();
    listed(lines, "\n").replace(['<', '>'], "")
}

/// The one message of a first round: what is `watched`, and the `events` that were there already.
pub fn summary(watched: &str, events: &[Event]) -> String {
    let mut lines = vec![format!("Berth is now watching {watched}.")];
    for (kind, heading) in [
        (EventKind::Degraded, "Already degraded"),
        (EventKind::Maintenance, "Maintenance announced"),
        (EventKind::Ending, "Ending within 30 days"),
        (EventKind::LoanDue, "Loans due or overdue"),
        (EventKind::LoanOverrun, "Loans over their amount"),
    ] {
        let of_kind: Vec<_> = events.iter().filter(|event| event.kind() == kind).collect();
        let keys: BTreeSet<_> = of_kind
            .iter()
            .filter_map(|event| event.key.as_ref())
            .collect();
        let each = keys.iter().map(|key| {
            let is_here =
                |event: &&&Event| event.key.as_ref() == Some(*key) && event.sub_block.is_some();
            match of_kind.iter().filter(is_here).count() {
                0 => key.reservation.name.to_string(),
                count => format!(
                    "{} ({})",
                    key.reservation.name,
                    text::count_of(count, "sub-block")
                ),
            }
        });
        lines.extend((!keys.is_empty()).then(|| format!("{heading}: {}.", text::short_list(each))));
    }
    lines.join("\n")
}

/// What to say of any event but a sub-block's failure or repair.
fn line(event: &Event, name: Namer, now: Timestamp) -> String {
    let (what, lasted) = (event.describe(name), lasted(event, now));
    let start = text::date_time(event.started_at);
    match (&event.detail, event.ended_at) {
        (Detail::Fault { .. }, _) if event.tracking.is_gone => {
            let place = text::capitalized(&place(event));
            format!("{place} was degraded, and is no longer listed.")
        }
        (Detail::Fault { .. }, None) => {
            "Google reports the reservation as degraded. Berth cannot see where, or who is \
             affected."
                .to_owned()
        }
        (Detail::Fault { .. }, Some(_)) => {
            format!("The reservation is healthy again (after {lasted}).")
        }
        (
            &Detail::Maintenance {
                starts_at,
                has_begun,
                ..
            },
            None,
        ) => {
            let state = match starts_at {
                _ if has_begun => "is in progress".to_owned(),
                Some(start) if start > now => format!("starts {}", text::relative(start, now)),
                _ => "is pending".to_owned(),
            };
            format!("{what} {state}. {}", affected(&[event], name))
        }
        (Detail::Maintenance { has_begun, .. }, Some(_)) if *has_begun => {
            format!("{what} is over.")
        }
        (Detail::Maintenance { .. }, Some(_)) => format!("{what} is no longer announced."),
        (Detail::Ending { ends_at }, None) => {
            format!("{what} ({}).", text::relative(*ends_at, now))
        }
        (Detail::Ending { .. }, Some(_)) => {
            "The reservation no longer ends within 30 days.".to_owned()
        }
        (Detail::Loan { last_day }, None) if *last_day < day_of(now) => {
            format!("Loan overdue. {what}.")
        }
        (Detail::Loan { .. }, None) => format!("Loan due. {what}."),
        (Detail::Loan { .. }, Some(_)) => {
            format!("The loan to {} is no longer due.", event.borrower(name))
        }
        (Detail::Overrun { .. }, None) => {
            format!("Loan overrun. {what}. Google does not enforce the amount.")
        }
        (Detail::Overrun { .. }, Some(_)) => {
            format!("The loan overrun is over (after {lasted}). {what}.")
        }
        (Detail::Unreadable { .. }, None) => format!("{what}. Unobserved since {start}."),
        (Detail::Unreadable { .. }, Some(_)) => {
            let part = event.unread_part(name);
            format!("The watcher can read {part} again (after {lasted}).")
        }
        (Detail::Stopped, _) => format!("{what} for {lasted}, from {start}."),
        _ => format!("{what}."),
    }
}

fn affected(events: &[&Event], name: Namer) -> String {
    let projects = events.iter().flat_map(|event| &event.projects);
    let labels: BTreeSet<_> = projects.map(|project| name(project).label()).collect();
    let named = listed(labels.iter().map(ProjectRef::in_words), ", ");
    match (
        labels.is_empty(),
        events.iter().all(|event| event.shows_everyone()),
    ) {
        (true, true) => "No VM is affected.".to_owned(),
        (true, false) => "Projects affected: unknown.".to_owned(),
        (false, true) => format!("Projects affected: {named}."),
        (false, false) => format!("Projects that may be affected: {named}."),
    }
}

/// The spare that is nearest to the first fault with VMs on it.
fn spare(failed: &[&Event], (hardware, topology): (&Hardware, &Topology)) -> String {
    let worst = failed.iter().min_by_key(|event| event.projects.is_empty());
    let near = worst.and_then(|event| event.block.as_ref());
    match near.and_then(|near| fit::nearest_spare(hardware, topology, near)) {
        Some((block, sub_block)) => format!("Nearest spare: {}.", block.place_of(sub_block)),
        None if topology.is_whole() => "No sub-block is known to be idle and healthy.".to_owned(),
        None => "No spare was found, but some blocks could not be read.".to_owned(),
    }
}

fn place(event: &Event) -> String {
    event.place().unwrap_or_default()
}

fn lasted(event: &Event, now: Timestamp) -> String {
    duration(
        event
            .ended_at
            .unwrap_or(now)
            .duration_since(event.started_at),
    )
}

fn sub_blocks_are(count: usize) -> String {
    format!(
        "{} {}",
        text::count_of(count, "sub-block"),
        text::agree(count, "is", "are")
    )
}

fn listed(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut items = Vec::from_iter(items);
    if items.len() > MOST_LISTED + 1 {
        let more = items.split_off(MOST_LISTED).len();
        items.push(format!("and {more} more"));
    }
    items.join(separator)
}
