//! A period's figures: by hardware, by project, by cause and by reservation.

use domain::{
    Keyword, links,
    reservation::Unit,
    text,
    usage::{
        Cost, Figures, Group, Idle, IdleShare, ProjectShare, ReservationUse, hours_in_words, percent_in_words, rounded,
    },
};
use leptos::prelude::*;

use super::periods::period_in;
use crate::{
    context,
    ui::{Empty, Meter, Panel, SimpleTable, Stat, project_link, reservation_link},
};

/// The most idle are first, and the exports have the rest.
const MOST_RESERVATIONS: usize = 50;

const COST: &str = "Estimated cost";
const IDLE_COST: &str = "Estimated idle cost";
const NUMERIC: &[&str] = &["Reservations", "Reserved", "Idle", "Hours", "Share", "Change", "Observed", COST, IDLE_COST];

pub fn stats(figures: &Figures, unit: Unit) -> AnyView {
    let Some(used) = figures.used_percent else { return ().into_any() };
    let compared = figures.change_points.map_or_else(
        || "The period before was not observed".to_owned(),
        |points| format!("{} from the period before", change(Some(points))),
    );
    let unpriced = match figures.idle_hours_without_rate {
        0.0 => "An estimate, from the rates below".to_owned(),
        hours => format!("An estimate. {} have no rate", hours_in_words(hours, unit)),
    };
    let cost = (!figures.idle_costs.is_empty()).then(|| {
        let value = text::and_list(&figures.idle_costs);
        view! { <Stat label="Cost of idle capacity" value><p>{unpriced}</p></Stat> }
    });
    let (idle, reserved) = (rounded(figures.idle_hours), format!("Of {} reserved", rounded(figures.reserved_hours)));
    view! {
        <div class="stats">
            <Stat label="Used" value=percent_in_words(used)><Meter percent=Some(used.round() as u64) /><p>{compared}</p></Stat>
            <Stat label="Idle" value=idle unit=format!("{}-hours", unit.label())><p>{reserved}</p></Stat>
            {cost}
        </div>
    }
    .into_any()
}

pub fn by_hardware(groups: &[Group], shown: &Group) -> AnyView {
    let has_costs = groups.iter().any(|group| !group.figures.idle_costs.is_empty());
    let row = |group: &Group| {
        let link = format!("{}#chart", context::here_with("hardware", &group.hardware));
        let name = view! { <a class="name" href=link aria-current=(group.hardware == shown.hardware).then_some("true")>{group.hardware.clone()}</a> };
        view! { <tr><th scope="row">{name}</th>{number(text::number(group.reservations as u64))}{cells(&group.figures, group.unit, has_costs)}</tr> }.into_any()
    };
    let table = table("By hardware", &["Hardware", "Reservations"], has_costs, groups.iter().map(row).collect());
    view! { <Panel title="By hardware" note="Choose one to see its chart, projects and reservations">{table}</Panel> }
        .into_any()
}

pub fn by_reservation(reservations: &[ReservationUse], group: &Group) -> AnyView {
    let has_costs = !group.figures.idle_costs.is_empty();
    let period = period_in(&context::query());
    let row = |each: &ReservationUse| {
        let link =
            period.clone().with_some("id", each.is_deleted.then_some(&each.id)).on(&links::usage(&each.reference));
        let deleted = each.is_deleted.then(|| view! { <span class="tag">"Deleted"</span> });
        view! { <tr><th scope="row">{reservation_link(&each.reference, link)}{deleted}</th>{cells(&each.figures, each.unit, has_costs)}</tr> }.into_any()
    };
    let of_group = reservations.iter().filter(|each| each.hardware == group.hardware);
    let table =
        table("By reservation", &["Reservation"], has_costs, of_group.take(MOST_RESERVATIONS).map(row).collect());
    let note = match group.reservations {
        ..=MOST_RESERVATIONS => String::new(),
        all => format!("The {MOST_RESERVATIONS} most idle of {}. The exports have all", text::number(all as u64)),
    };
    view! { <Panel title=format!("{} by reservation", group.hardware) note>{table}</Panel> }.into_any()
}

pub fn by_project(group: &Group) -> AnyView {
    let has_costs = group.projects.iter().any(|each| !each.costs.is_empty());
    let row = |each: &ProjectShare| {
        let name = match &each.project {
            Some(project) => project_link(project),
            None => view! { <span class="muted">"Project unknown"</span> }.into_any(),
        };
        let figures =
            [rounded(each.hours), each.percent.map(percent_in_words).unwrap_or_default(), change(each.change_points)];
        let cells: Vec<_> = figures.into_iter().chain(has_costs.then(|| cost(&each.costs))).map(number).collect();
        view! { <tr><th scope="row">{name}</th>{cells}</tr> }
    };
    let rows: Vec<_> = group.projects.iter().map(row).collect();
    let columns = &["Project", "Hours", "Share", "Change", COST][..4 + usize::from(has_costs)];
    let body = if rows.is_empty() {
        view! { <Empty title="No use was observed">"Choose another period."</Empty> }.into_any()
    } else {
        view! {
            <SimpleTable label="By project" columns numeric=NUMERIC>{rows}</SimpleTable>
            <p class="panel-foot muted">"Only the watcher sees projects, so a share is of what was reserved while it observed."</p>
        }
        .into_any()
    };
    view! { <Panel title=format!("{} by project", group.hardware) note=in_hours(group.unit)>{body}</Panel> }.into_any()
}

pub fn by_cause(Group { figures, unit, .. }: &Group) -> AnyView {
    let has_costs = !figures.idle_costs.is_empty();
    let row = |each: &IdleShare| {
        let shown = [rounded(each.hours), percent_in_words(each.hours * 100.0 / figures.idle_hours)];
        let cells: Vec<_> = shown.into_iter().chain(has_costs.then(|| cost(&each.costs))).map(number).collect();
        view! { <tr><th scope="row">{each.cause.label()}</th>{cells}</tr> }
    };
    let rows: Vec<_> = figures.idle.iter().map(row).collect();
    let columns = &["Cause", "Hours", "Share", COST][..3 + usize::from(has_costs)];
    let stranded = figures.idle.iter().any(|each| each.cause == Idle::Stranded).then(|| {
        view! { <p class="panel-foot muted">"Stranded capacity is healthy, but in sub-blocks that are partly used or degraded."</p> }
    });
    let body = if rows.is_empty() {
        view! { <Empty title="No idle capacity was observed">"Choose another period."</Empty> }.into_any()
    } else {
        view! { <SimpleTable label="Idle by cause" columns numeric=NUMERIC>{rows}</SimpleTable>{stranded} }.into_any()
    };
    view! { <Panel title="Idle by cause" note=in_hours(*unit)>{body}</Panel> }.into_any()
}

/// A table whose rows end with [`cells`].
fn table(label: &'static str, first: &[&'static str], has_costs: bool, rows: Vec<AnyView>) -> AnyView {
    let mut columns = [first, &["Used", "Change", "Reserved", "Idle", IDLE_COST, "Observed"]].concat();
    columns.retain(|column| has_costs || *column != IDLE_COST);
    view! { <SimpleTable label columns=&columns numeric=NUMERIC>{rows}</SimpleTable> }.into_any()
}

fn cells(figures: &Figures, unit: Unit, has_costs: bool) -> AnyView {
    let hours = |hours| if figures.observed_percent > 0.0 { hours_in_words(hours, unit) } else { String::new() };
    let idle_cost =
        has_costs.then(|| if figures.used_percent.is_some() { cost(&figures.idle_costs) } else { String::new() });
    let shown = [change(figures.change_points), hours(figures.reserved_hours), hours(figures.idle_hours)];
    let rest: Vec<_> =
        shown.into_iter().chain(idle_cost).chain([percent_in_words(figures.observed_percent)]).map(number).collect();
    let unknown = if figures.observed_percent > 0.0 { "No capacity" } else { "Not observed" };
    let (percent, used) = (
        figures.used_percent.map(|used| used.round() as u64),
        figures.used_percent.map_or_else(|| unknown.to_owned(), percent_in_words),
    );
    view! { <td><span class="use"><Meter percent />{used}</span></td>{rest} }.into_any()
}

fn number(shown: String) -> AnyView {
    view! { <td class="numeric">{shown}</td> }.into_any()
}

fn in_hours(unit: Unit) -> String {
    format!("In {}-hours", unit.label())
}

fn cost(costs: &[Cost]) -> String {
    if costs.is_empty() { "No rate".to_owned() } else { text::and_list(costs) }
}

fn change(points: Option<f64>) -> String {
    match points.map(|points| points.round() as i64) {
        None => String::new(),
        Some(0) => "No change".to_owned(),
        Some(points) => {
            format!("{}{}", if points > 0 { '+' } else { '−' }, text::count(points.unsigned_abs(), "point"))
        }
    }
}
