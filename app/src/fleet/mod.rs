//! All reservations, with what needs attention on top.

mod acknowledge;
mod attention;
mod exports;
mod future;
mod owner_projects;
mod recent;
mod scan;
mod table;
mod your_capacity;

use attention::NeedsAttention;
use domain::{
    Keyword,
    finding::Concern,
    fleet::{Gap, HardwareTotal, ListOptions},
    links,
    query::Query,
    text,
};
use leptos::prelude::*;
use owner_projects::OwnerProjects;
use portal::fleet::FleetView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{GapNotices, Glyph, Meter, Notice, PageFrame, Panel, Stat},
};

#[server(endpoint = "fleet")]
async fn load_fleet(#[server(default)] query: Query) -> Result<FleetView, ServerError> {
    let options = ListOptions::from_query(&query.paged())?;
    Ok(signed_in()?.fleet().list(options, query.lines(owner_projects::FIELD).as_deref()).await?)
}

pub fn routes() -> Vec<Route> {
    let list = Page::new(links::HOME, || load_fleet(context::query()), draw).csv("reservations", exports::reservations);
    vec![list.route(), acknowledge::route(), scan::route()]
}

fn draw(fleet: FleetView) -> impl IntoView {
    let sees_nothing = fleet.total == 0 && fleet.gaps.iter().all(|gap| gap.problem.is_refusal());
    let borrowing = your_capacity::lead(&fleet.your_capacity).filter(|_| sees_nothing);
    let (borrows, lead) = (borrowing.is_some(), borrowing.unwrap_or_else(|| lead(&fleet)));
    let yours = your_capacity::panel(&fleet.your_capacity, sees_nothing, fleet.freshness.shown_at);
    let note = if fleet.gaps.is_empty() { "" } else { "These are partial totals" };
    let has_totals = !fleet.hardware_totals.is_empty();
    let totals = fleet.hardware_totals.iter().cloned().map(|total| view! { <Total total /> }).collect_view();
    let table = (!borrows).then(|| table::reservation_table(&fleet));
    let unchecked = attention::unchecked_loans(&fleet.overruns_unchecked);
    let FleetView { attention, acknowledged, recent, gaps, owner_projects, not_added, freshness, total, .. } = fleet;
    let recent = (total > 0).then(|| recent::recent_changes(recent, freshness.shown_at));
    let (loading, gaps) = gaps.into_iter().partition(Gap::is_loading);
    // To someone who only borrows, being refused every owner project is no cause for attention.
    let (refused, gaps) = if sees_nothing { (gaps, Vec::new()) } else { (Vec::new(), gaps) };
    view! {
        <PageFrame title=if borrows { "Your capacity" } else { "Reservations" } freshness>
            <p class="lead">{lead}</p>
            {yours}
            <StillLoading loading />
            {(sees_nothing && !borrows).then(WaysIn)}
            {(!borrows).then(|| view! { <GapNotices gaps=refused /> })}
            {recent}
            <NeedsAttention attention acknowledged gaps />
            {unchecked}
            {has_totals.then(|| view! { <Panel title="In use now" note><div class="stats hardware">{totals}</div></Panel> })}
            {table}
            <OwnerProjects owner_projects not_added />
        </PageFrame>
    }
}

fn lead(fleet: &FleetView) -> String {
    let clause = |concern, one, several| {
        let count = fleet.attention.iter().chain(&fleet.acknowledged).filter(|item| item.concern == concern).count();
        (count > 0).then(|| format!("{} {}", text::number(count as u64), text::agree(count, one, several)))
    };
    let clauses = [
        clause(Concern::Degraded, "is degraded", "are degraded"),
        clause(Concern::Ending, "ends within 30 days", "end within 30 days"),
        clause(Concern::Idle, "is mostly idle", "are mostly idle"),
    ];
    let found = text::and_list(clauses.into_iter().flatten());
    let noun = if fleet.listing.filter.is_empty() { "reservation" } else { "matching reservation" };
    let reservations = text::count_of(fleet.matching, noun);
    let state = match (fleet.matching, found.is_empty()) {
        (0, _) if fleet.gaps.iter().any(Gap::is_loading) => format!("No {noun} has been read yet."),
        (0, _) if is_refused_everywhere(fleet) => {
            "You cannot read the reservations of the owner projects on your list.".to_owned()
        }
        (0, _) if !fleet.gaps.is_empty() => format!("No {noun} could be read."),
        (0, _) if fleet.owner_projects.is_empty() => "Berth does not know your owner projects yet.".to_owned(),
        (0, _) => format!("The owner projects on your list have no {noun}s."),
        (_, true) => format!("Of {reservations}, none is reported as degraded, ending soon or mostly idle."),
        (_, false) => format!("Of {reservations}, {found}."),
    };
    match fleet.gaps.iter().filter(|gap| !gap.is_loading()).count() {
        gaps if gaps == 0 || fleet.total == 0 => state,
        gaps => format!("{state} {} could not be read in full.", text::count_of(gaps, "owner project")),
    }
}

fn is_refused_everywhere(FleetView { gaps, owner_projects, .. }: &FleetView) -> bool {
    let refusals = gaps.iter().filter(|gap| gap.problem.is_refusal()).count();
    refusals > 0 && refusals == gaps.len() && refusals >= owner_projects.len()
}

/// For someone from a team that borrows capacity, to whom Google shows no reservation.
#[component]
fn WaysIn() -> impl IntoView {
    view! {
        <Notice title="Looking for capacity?">
            <p>
                "Google shows a reservation only to the project that owns it. The catalog has those that are open \
                 to other teams."
            </p>
            <p class="actions">
                <a class="button primary" href=links::CATALOG>"Browse the catalog"</a>
                <a class="button" href=links::REQUESTS>"Your requests"</a>
                <a class="button" href=links::FIND_OWNERS>"Find my owner projects"</a>
            </p>
        </Notice>
    }
}

#[component]
fn StillLoading(loading: Vec<Gap>) -> impl IntoView {
    let projects = text::short_list(loading.iter().map(|gap| &gap.project));
    let title = format!("{projects} {} still loading", text::agree(loading.len(), "is", "are"));
    (!loading.is_empty()).then(|| {
        view! {
            <Notice glyph=Glyph::Clock title>
                <p>
                    "Google is slow to answer, so the list and its totals are partial. Berth is still reading. "
                    <a href=context::here()>"Check again"</a>
                </p>
            </Notice>
        }
    })
}

#[component]
fn Total(total: HardwareTotal) -> impl IntoView {
    let HardwareTotal { hardware: label, capacity: total } = total;
    let free = total
        .free()
        .map_or_else(|| "Some use is not reported".to_owned(), |free| format!("{} free", text::number(free)));
    view! {
        <Stat
            label
            value=total.in_use.map_or_else(|| "?".to_owned(), text::number)
            unit=format!("of {}", text::count(total.reserved, total.unit.label()))
        >
            <Meter percent=total.percent_used() />
            <p>{free}</p>
        </Stat>
    }
}
