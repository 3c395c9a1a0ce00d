//! Announced maintenance at one level, whom it affects, and the command that starts it early.

use domain::{
    links,
    names::ReservationRef,
    projects::Project,
    reservation::{Maintenance, MaintenanceWindow, Progress, Reservation},
    shell::Command,
    text,
    topology::MaintenanceImpact,
};
use jiff::Timestamp;
use leptos::prelude::*;

use crate::ui::{CommandBlock, ExternalLink, Fact, Facts, Live, Panel, Table, Time};

pub fn maintenance_panel(reservation: &Reservation, impact: &MaintenanceImpact, now: Timestamp) -> AnyView {
    let panel = match impact.progress() {
        Some(progress) => announced(&reservation.reference, impact, progress, now),
        None => none_announced(reservation, impact),
    };
    view! { <Live name="maintenance">{panel}</Live> }.into_any()
}

/// What only a level above announces may still reach a block or sub-block.
fn none_announced(reservation: &Reservation, impact: &MaintenanceImpact) -> AnyView {
    let plan = reservation.maintenance.progress().map(|_| links::maintenance(&reservation.reference));
    let words = match (impact.is_whole, &plan) {
        (false, _) => "No maintenance in the blocks that could be read.",
        (true, None) => "No maintenance is scheduled.",
        (true, Some(_)) => "No maintenance is scheduled at this level, but the reservation has some.",
    };
    let plan = plan.map(|plan| view! { " "<a href=plan>"See what it affects"</a> });
    view! { <Panel title="Maintenance" id="maintenance"><p class="panel-body muted">{words}{plan}</p></Panel> }
        .into_any()
}

fn announced(reservation: &ReservationRef, impact: &MaintenanceImpact, progress: Progress, now: Timestamp) -> AnyView {
    let window = impact.levels.iter().find_map(|(_, maintenance)| maintenance.window.clone()).unwrap_or_default();
    let (affected, counts) = (affected_links(reservation, impact), counts_table(&impact.levels));
    let command = impact.start_early.as_ref().map(start_early);
    let plan = links::maintenance(reservation);
    let note = match progress {
        Progress::Ongoing if command.is_some() => "Partly in progress, partly scheduled".to_owned(),
        _ => text::capitalized(progress.in_words()),
    };
    view! {
        <Panel title="Maintenance" id="maintenance" note>
            <Facts>{window_facts(window, now)}<Fact label="Projects affected">{affected}</Fact></Facts>
            <p class="panel-foot"><a class="button" href=plan>"Plan the maintenance"</a></p>
            <details class="more"><summary>"Counts by level"</summary>{counts}</details>
            {command}
        </Panel>
    }
    .into_any()
}

fn affected_links(reservation: &ReservationRef, impact: &MaintenanceImpact) -> AnyView {
    let link = |project: &Project| {
        view! {
            <a class="name" href=links::footprint(reservation, project.key())>
                {project.label().to_string()}
            </a>
            " "
        }
    };
    let remark = match (impact.affected.is_empty(), impact.is_complete) {
        (true, true) => "None: no VMs are affected",
        (true, false) => "Unknown",
        (false, false) => "and possibly others",
        (false, true) => "",
    };
    view! {
        <span class="links">
            {impact.affected.iter().map(link).collect_view()}<span class="muted">{remark}</span>
        </span>
    }
    .into_any()
}

fn counts_table(levels: &[(String, Maintenance)]) -> AnyView {
    let row = |(label, of): &(String, Maintenance)| {
        let counts =
            [of.pending_hosts, of.ongoing_hosts, of.pending_vms, of.ongoing_vms, of.pending_infra, of.ongoing_infra];
        let cell = |count: Option<u64>| {
            view! {
                <td class="numeric">{count.map_or_else(|| "?".to_owned(), text::number)}</td>
            }
        };
        view! { <tr><th scope="row">{label.clone()}</th>{counts.map(cell)}</tr> }
    };
    let heading = |counted: &'static str| {
        [Progress::Pending, Progress::Ongoing].map(|progress| {
            view! {
                <th scope="col" class="numeric">
                    {counted}
                    <br />
                    {format!(" {}", progress.in_words())}
                </th>
            }
        })
    };
    let rows: Vec<_> = levels.iter().map(row).collect();
    view! {
        <div class="panel-part">
            <Table label="Maintenance counts">
                <thead><tr><th scope="col">"Level"</th>{["Hosts", "VMs", "Sub-blocks"].map(heading)}</tr></thead>
                <tbody>{rows}</tbody>
            </Table>
        </div>
    }
    .into_any()
}

fn window_facts(window: MaintenanceWindow, now: Timestamp) -> AnyView {
    let time = |label, at: Option<Timestamp>| match at {
        Some(at) => view! { <Fact label><Time at now /></Fact> }.into_any(),
        None => view! { <Fact label /> }.into_any(),
    };
    let reasons = window.kind.iter().chain(&window.reasons).map(|constant| text::plain_words(constant));
    let reasons = Some(reasons.collect::<Vec<_>>().join(" · ")).filter(|reasons| !reasons.is_empty());
    view! {
        {time("Window starts", window.starts_at)}
        {time("Window ends", window.ends_at)}
        <Fact label="Kind" value=reasons />
    }
    .into_any()
}

fn start_early(command: &Command) -> AnyView {
    let guide = links::google_docs("/tpu/docs/all-capacity-maintenance-events");
    view! {
        <details class="more">
            <summary>"Start maintenance early"</summary>
            <div class="panel-body stack">
                <p class="muted">
                    "Berth does not run this command. It interrupts the VMs, so save checkpoints and delete \
                     multi-host GKE node pools first. "
                    <ExternalLink href=guide label="Google's guide" />
                </p>
                <CommandBlock command=command.to_string() />
            </div>
        </details>
    }
    .into_any()
}
