//! One wave: its teams and progress, with its sub-blocks, VMs, commands and notices folded.

use domain::{
    Keyword, links,
    names::{InstanceRef, ReservationRef},
    projects::Project,
    text,
    waves::{MaintenancePlan, Member, Stage, Wave},
};
use leptos::prelude::*;
use portal::maintenance::MaintenanceView;

use crate::ui::{Badge, CommandBlock, Glyph, Table, tenant_link};

/// The exports have the rest.
const SUB_BLOCKS_SHOWN: usize = 50;
const VMS_SHOWN: usize = 256;

pub fn wave(view: &MaintenanceView, plan: &MaintenancePlan, wave: &Wave) -> AnyView {
    let reservation = &view.reservation.reference;
    // Only what is inside a fold is replaced, so that a refresh leaves it open.
    let live = |part: &str, content: AnyView| {
        view! { <div data-live=format!("wave-{}-{part}", wave.number)>{content}</div> }
    };
    let fold = |label: &'static str, part, content| {
        view! { <details><summary>{label}</summary><div class="stack">{live(part, content)}</div></details> }.into_any()
    };
    let label = format!("Sub-blocks of wave {}", wave.number);
    let folds = [
        Some(fold("Sub-blocks", "sub-blocks", sub_block_table(reservation, label, &wave.members, SUB_BLOCKS_SHOWN))),
        (wave.vm_count > 0).then(|| fold("VMs", "vms", vms(view, wave))),
        notices(reservation, wave).map(|notices| fold("Notice to copy", "notices", notices)),
        wave.command.clone().map(|command| fold("Commands", "commands", view! { <CommandBlock command /> }.into_any())),
    ];
    view! {
        <li class="wave" id=format!("wave-{}", wave.number)>
            {live("head", head(plan, wave))}
            <div class="wave-folds">{folds.into_iter().flatten().collect_view()}</div>
        </li>
    }
    .into_any()
}

fn head(plan: &MaintenancePlan, wave: &Wave) -> AnyView {
    let teams: Vec<_> = wave.teams().iter().map(|team| tenant_link(team, false)).collect();
    let remark = match (wave.is_idle, wave.has_unknown_projects, teams.is_empty()) {
        (true, ..) => Some("Idle: no VM is interrupted"),
        (_, true, true) => Some("Teams unknown"),
        (_, true, false) => Some("and teams that are unknown"),
        (_, false, _) => None,
    };
    let at_least = if wave.has_unknown_projects { "at least " } else { "" };
    let counts = [
        Some(text::count_of(wave.members.len() + wave.unread, "sub-block")),
        wave.amount.map(|amount| text::count(amount, plan.unit.label())),
        (wave.vm_count > 0).then(|| format!("{at_least}{}", text::count(wave.vm_count, "VM"))),
    ];
    let (glyph, strong) = match (wave.count(Stage::Scheduled), wave.count(Stage::InProgress)) {
        (_, 1..) => (Glyph::Wrench, true),
        _ if wave.unread > 0 => (Glyph::Dashed, false),
        (0, 0) => (Glyph::Check, false),
        _ => (Glyph::Clock, false),
    };
    let cell = |each: &Member| view! { <span class=each.stage.keyword()></span> };
    view! {
        <div class="wave-head">
            <h3>{format!("Wave {}", wave.number)}</h3>
            <div>
                <p class="links">{teams}{remark.map(|words| view! { <strong>{words}</strong> })}</p>
                <p class="hint">{text::joined(counts.into_iter().flatten(), " · ")}</p>
                {wave.why_no_command().map(|why| view! { <p class="hint">{why}</p> })}
            </div>
            <div class="wave-cells" aria-hidden="true">{wave.members.iter().map(cell).collect_view()}</div>
            <p><Badge glyph strong label=wave.progress_in_words() /></p>
        </div>
    }
    .into_any()
}

pub fn sub_block_table(reservation: &ReservationRef, label: String, members: &[Member], most: usize) -> AnyView {
    let row = |each: &Member| {
        let place = format!("Block {}, sub-block {}", each.block.short(), each.name.short());
        view! {
            <tr>
                <th scope="row"><a href=links::sub_block(reservation, &each.block, &each.name)>{place}</a></th>
                <td class="wraps">{each.tenants.in_words().unwrap_or_else(|| "Idle".to_owned())}</td>
                <td>{each.stage.label()}</td>
            </tr>
        }
    };
    let rows: Vec<_> = members.iter().take(most).map(row).collect();
    let headings = ["Sub-block", "Teams", "Maintenance"].map(|name| view! { <th scope="col">{name}</th> });
    view! {
        <Table label><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></Table>
        {not_shown(members.len(), most)}
    }
    .into_any()
}

fn not_shown(all: usize, most: usize) -> Option<AnyView> {
    let words = format!("Showing {most} of {}. The CSV has all of them.", text::number(all as u64));
    (all > most).then(|| view! { <p class="panel-foot muted">{words}</p> }.into_any())
}

fn vms(view: &MaintenanceView, wave: &Wave) -> AnyView {
    let mut named: Vec<_> = wave.members.iter().flat_map(|each| &each.vms).collect();
    let count = named.len();
    named.sort_by_key(|vm| &vm.project);
    named.truncate(VMS_SHOWN);
    let of_project = |vms: &[&InstanceRef]| {
        let names: Vec<_> = vms.iter().map(|vm| view! { <li>{vm.name.to_string()}</li> }).collect();
        view! { <p class="name">{vms[0].project.to_string()}</p><ul class="wave-vms mono">{names}</ul> }
    };
    let lists: Vec<_> = named.chunk_by(|a, b| a.project == b.project).map(of_project).collect();
    let unnamed = wave.vm_count.saturating_sub(count as u64);
    let why = view.names_gap.as_ref().map(|problem| format!(" {problem}")).unwrap_or_default();
    let unnamed = (unnamed > 0).then(|| format!("The names of {} are unknown.{why}", text::count(unnamed, "VM")));
    view! { {lists}{not_shown(count, VMS_SHOWN)}{unnamed.map(|words| view! { <p class="muted">{words}</p> })} }
        .into_any()
}

fn notices(reservation: &ReservationRef, wave: &Wave) -> Option<AnyView> {
    let notice = |team: &Project| {
        let (command, to) = (wave.notice(reservation, team)?, format!("For {}", team.label()));
        Some(view! { <p class="muted">{to}</p><CommandBlock command /> })
    };
    let notices: Vec<_> = wave.teams().iter().filter_map(notice).collect();
    (!notices.is_empty()).then(|| notices.into_any())
}
