//! What a borrower sees: how their own VMs are, the map, the events and how to launch.

use domain::{
    Keyword,
    borrowed::{BorrowedReservation, outline},
    links,
    loans::unit_of,
    projects::Project,
    reservation::{Health, Reservation},
    text,
    topology::{Lens, MapOptions, SubBlock, Topology, Wave},
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::borrowed::BorrowerView;

use super::events;
use crate::ui::{
    AskForm, Crumb, Document, Empty, Glyph, Heading, HealthBadge, LaunchSettings, Map, Notice, Panel, RecordFooter,
    SizeFields, Stat, amount_in_words, hidden_inputs, last_day_in_words, listing_notice, maintenance_in_words,
    smallest_job, whereabouts,
};

pub fn page(view: BorrowerView, now: Timestamp) -> AnyView {
    let BorrowedReservation { key, project, hardware, last_seen, .. } = view.borrowed.clone();
    let (name, place) = (key.reservation.name.to_string(), whereabouts(&key.reservation));
    let health = last_seen.as_ref().map_or(Health::Unknown, |seen| seen.health);
    let age = last_seen.map(|seen| {
        format!("Read from Google {}, at {}. ", text::relative(seen.read_at, now), text::date_time(seen.read_at))
    });
    let filter = domain::query::Query::default().with("project", project.label());
    view! {
        <Document title=format!("Borrower's view · {name}")>
            <Heading title=name crumbs=vec![Crumb::new("Your capacity", links::HOME)]>
                <span class="tag">{hardware}</span>
                <HealthBadge health />
                <span class="muted">{place}</span>
            </Heading>
            {body(view, now)}
            <RecordFooter filter>{age}"Other projects' use is anonymous."</RecordFooter>
        </Document>
    }
    .into_any()
}

pub fn body(view: BorrowerView, now: Timestamp) -> AnyView {
    let (switcher, events) = (switcher(&view), events::panel(&view, now));
    let BorrowerView { borrowed, topology, is_stale, launch, launch_mistake, .. } = view;
    let Some((facts, seen)) = borrowed.launch_facts.as_ref().zip(borrowed.last_seen.as_ref()) else {
        return ().into_any();
    };
    let (reservation, project) = (outline(facts, seen), &borrowed.project);
    let stale = is_stale.then(|| {
        let title = format!("This is out of date: it was read {}", text::relative(seen.read_at, now));
        view! { <Notice glyph=Glyph::Clock title strong=true><p>"Berth's watcher has not read the reservation since."</p></Notice> }
    });
    let mapped = topology.as_ref().filter(|topology| !topology.blocks.is_empty());
    let lead = match mapped {
        Some(topology) => lead(project, topology),
        None => format!("{} may use {}.", project.label(), reservation.reference.name),
    };
    let warnings = mapped.and_then(|topology| warnings(project, &reservation, topology));
    let (stats, map) = (stats(&borrowed, &reservation, mapped), map(project, &reservation, topology.as_ref()));
    let (kind, example, own) =
        (facts.hardware.kind(), smallest_job(&facts.hardware), hidden_inputs([("project", project.label())]));
    let mistaken = launch_mistake.as_ref().map(|mistake| mistake.field);
    let size = launch.as_ref().is_none_or(|settings| !settings.recipes.is_empty()).then(|| {
        view! {
            <AskForm label="What to launch" button="Show settings" mistake=launch_mistake>
                <SizeFields kind example mistaken />
                {own}
            </AskForm>
        }
    });
    view! {
        {switcher}
        {stale}
        <p class="lead">{lead}</p>
        {warnings}
        <div class="stats">{stats}</div>
        {map}
        {events}
        <div class="stack" id="launch">{size}{launch.map(|settings| view! { <LaunchSettings settings /> })}</div>
    }
    .into_any()
}

fn switcher(BorrowerView { borrowed, projects, .. }: &BorrowerView) -> Option<AnyView> {
    let link = |project: &Project| {
        let href = links::borrowed_by(&borrowed.key.reservation, project.label());
        view! { <a href=href aria-current=(*project == borrowed.project).then_some("true")>{project.label().to_string()}</a> }
    };
    let all: Vec<_> = projects.iter().map(link).collect();
    (all.len() > 1).then(|| view! { <nav class="segments view-as" aria-label="Project">{all}</nav> }.into_any())
}

fn own_vms(project: &Project, sub_block: &SubBlock) -> u64 {
    sub_block.tenants.of(&project.key()).map_or(0, |tenant| tenant.vms)
}

fn lead(project: &Project, topology: &Topology) -> String {
    let own: Vec<_> = topology.sub_blocks().map(|(_, each)| each).filter(|each| own_vms(project, each) > 0).collect();
    let (label, is_whole) = (project.label(), topology.shows_every_vm());
    if own.is_empty() {
        return match is_whole {
            true => format!("{label} has no VM on any sub-block."),
            false => format!("No VM of {label} was seen, but Berth could not see every VM."),
        };
    }
    let having = |health| own.iter().filter(|each| each.health == health).count();
    let state = match (having(Health::Degraded), having(Health::Unknown)) {
        (0, 0) => text::agree(own.len(), "which is healthy", "all of them healthy").to_owned(),
        (0, unknown) => format!("{unknown} with unknown health"),
        (degraded, _) => format!("{degraded} of them degraded"),
    };
    let vms = text::count(own.iter().map(|each| own_vms(project, each)).sum(), "VM");
    let at_least = if is_whole { "" } else { "at least " };
    format!("{label} runs {at_least}{vms} on {}, {state}.", text::count_of(own.len(), "sub-block"))
}

/// The faults and the maintenance that reach the project's own VMs.
fn warnings(project: &Project, reservation: &Reservation, topology: &Topology) -> Option<AnyView> {
    let faults = topology.degraded().filter(|(_, each)| own_vms(project, each) > 0).map(|(block, each)| {
        let (vms, how) = (text::count(own_vms(project, each), "VM"), each.how_degraded(&reservation.hardware));
        format!("{}, where you have {vms}, is degraded. {how}.", text::capitalized(&block.place_of(each)))
    });
    let waves = Wave::all(reservation, topology).into_iter().filter_map(|wave| {
        let vms: u64 = wave.sub_blocks.iter().map(|each| own_vms(project, each)).sum();
        let when = match wave.starts_at {
            _ if wave.is_ongoing => "in progress".to_owned(),
            Some(start) => format!("from {}", text::date_time(start)),
            None => "with no date yet".to_owned(),
        };
        (vms > 0).then(|| format!("Maintenance {when} affects {} of yours.", text::count(vms, "VM")))
    });
    let items: Vec<_> = faults.chain(waves).map(|words| view! { <li>{words}</li> }).collect();
    listing_notice(Glyph::Warning, "Affects your VMs", items)
}

fn stats(borrowed: &BorrowedReservation, reservation: &Reservation, topology: Option<&Topology>) -> AnyView {
    let (loan, hardware) = (borrowed.loan.as_ref(), &reservation.hardware);
    let used = topology.zip(hardware.accelerators_per_vm()).and_then(|(topology, per_vm)| {
        let vms: u64 = topology.sub_blocks().map(|(_, each)| own_vms(&borrowed.project, each)).sum();
        let amount = text::count(vms.saturating_mul(per_vm), unit_of(hardware.kind()).label());
        if topology.shows_every_vm() { Some(amount) } else { (vms > 0).then(|| format!("At least {amount}")) }
    });
    let promised =
        loan.filter(|loan| loan.amount.is_some()).map(|loan| format!("Your loan is {}", amount_in_words(loan)));
    let terms = loan.map(|loan| links::loan(loan.id)).map(|href| view! { <p><a href=href>"See the loan"</a></p> });
    let last_day = loan.map_or("Standing access".to_owned(), last_day_in_words);
    let end = borrowed.ends_at.map(|end| format!("The reservation ends on {}", text::date(end)));
    let maintenance = maintenance_in_words(borrowed.last_seen.as_ref());
    view! {
        <Stat label="You use" value=used.unwrap_or_else(|| "Unknown".to_owned())>
            <p>{promised.unwrap_or_else(|| "No amount is set".to_owned())}</p>
            {terms}
        </Stat>
        <Stat label="Last day" value=last_day><p>{end}</p></Stat>
        <Stat label="Maintenance" value=maintenance><p>"On the whole reservation"</p></Stat>
    }
    .into_any()
}

fn map(project: &Project, reservation: &Reservation, topology: Option<&Topology>) -> AnyView {
    let (title, why) = match topology {
        Some(topology) if !topology.blocks.is_empty() => {
            let options = &MapOptions { lens: Lens::Project(project.label()), ..MapOptions::default() };
            let map = view! { <Map reservation topology options frozen=true /> };
            return view! { <Panel title="Map" id="map">{map}</Panel> }.into_any();
        }
        Some(Topology { gap: None, .. }) => ("No blocks", "Google lists no blocks for this reservation."),
        Some(_) => ("The map could not be read", "Berth tries again in its next round."),
        None => ("No map yet", "The map appears once Berth's watcher has read the reservation."),
    };
    view! { <Panel title="Map" id="map"><Empty title>{why}</Empty></Panel> }.into_any()
}
