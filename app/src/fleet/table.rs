//! The list of reservations and its filters.

use domain::{
    Keyword,
    calendar::FutureReservation,
    fleet::{PAGE_SIZE, SortKey},
    links,
    reservation::{Health, Kind, Reservation},
    sharing::ShareType,
    text,
};
use leptos::prelude::*;
use portal::fleet::FleetView;

use super::future::{future_reservations, unread_contracts};
use crate::{
    context,
    ui::{
        ChoiceField, Empty, HealthBadge, HiddenFields, Pager, Panel, SortHeader, Table, choices, count_note,
        reservation_end, trend_link,
    },
};

pub fn reservation_table(fleet: &FleetView) -> AnyView {
    let is_filtered = !fleet.listing.filter.is_empty();
    let note = count_note(fleet.matching, fleet.total);
    let filters = (is_filtered || fleet.total > 0).then(|| filters(fleet));
    let (sorted_by, order) = (fleet.listing.sort, fleet.listing.order);
    let columns = SortKey::ALL.iter().filter(|column| **column != SortKey::Size);
    let headers = columns.map(move |column| view! { <SortHeader column=*column sorted_by order /> });
    let rows: Vec<_> = fleet.reservations.iter().map(|each| row(each, fleet)).collect();
    let body = if rows.is_empty() {
        nothing_to_list(fleet)
    } else {
        let (headers, matching) = (headers.collect_view(), fleet.matching);
        let page = fleet.listing.page.number_within(matching);
        view! {
            <Table label="Reservations">
                <thead><tr>{headers}<th scope="col">"Last 7 days"</th></tr></thead>
                <tbody>{rows}</tbody>
            </Table>
            <Pager page page_size=PAGE_SIZE rows=matching />
        }
        .into_any()
    };
    let (unread, futures) = (unread_contracts(fleet), future_reservations(fleet));
    view! {
        <Panel title="All reservations" id="table" note>{filters}{body}{unread}</Panel>
        {futures}
    }
    .into_any()
}

fn filters(fleet: &FleetView) -> AnyView {
    let query = context::query();
    let filter = &fleet.listing.filter;
    let options = |mut names: Vec<String>| {
        names.sort();
        names.dedup();
        names.into_iter().map(|name| (name.clone(), name)).collect()
    };
    let projects = fleet.owner_projects.iter().map(|owner| &owner.project).chain(&filter.project);
    let projects = options(projects.map(ToString::to_string).collect());
    let zones = options(fleet.zones.iter().chain(&filter.zone).map(ToString::to_string).collect());
    let by_size = format!("{}#table", query.without("sort").without("order").without("page").on(links::HOME));
    let by_size = (fleet.listing.sort != SortKey::Size).then_some(by_size);
    view! {
        <form class="filters" action="/#table" aria-label="Filter reservations">
            <div class="field grow">
                <label for="q">"Name or description"</label>
                <input id="q" name="q" value=filter.text.clone() spellcheck="false" />
            </div>
            <ChoiceField name="project" label="Owner project" options=projects query=query.clone() />
            <ChoiceField name="zone" label="Zone" options=zones query=query.clone() />
            <ChoiceField name="kind" label="Kind" options={choices::<Kind>()} query=query.clone() />
            <ChoiceField name="health" label="Health" options={choices::<Health>()} query=query.clone() />
            <ChoiceField name="sharing" label="Sharing" options={choices::<ShareType>()} query=query.clone() />
            <HiddenFields query names=&["sort", "order"] />
            <button>"Filter"</button>
            {(!filter.is_empty()).then(|| view! { <a class="button quiet" href=links::HOME>"Clear"</a> })}
            {by_size.map(|link| view! { <a class="button quiet" href=link>"Sort by size"</a> })}
        </form>
    }
    .into_any()
}

fn nothing_to_list(fleet: &FleetView) -> AnyView {
    let (title, advice) = if !fleet.gaps.is_empty() && fleet.total == 0 {
        ("No reservations could be read", "See the reason for each project above.")
    } else if !fleet.listing.filter.is_empty() {
        ("No reservation matches", "Change or clear the filters.")
    } else if fleet.owner_projects.is_empty() {
        ("No owner projects yet", "Google lists reservations by the project that owns them. Add one below.")
    } else {
        (
            "These projects own no reservations",
            "A shared reservation is listed under its owner project. Add that project below.",
        )
    };
    view! { <Empty title>{advice}</Empty> }.into_any()
}

fn row(reservation: &Reservation, fleet: &FleetView) -> AnyView {
    let reference = &reservation.reference;
    let is_its_own = |future: &&FutureReservation| reservation.is_empty() && future.target() == *reference;
    let start = fleet.future_reservations.iter().find(is_its_own).map(|future| {
        let start = future.starts_at.map(|at| format!(", starts {}", text::date(at)));
        view! { <span class="hint">{future.status_in_words()}{start}</span> }
    });
    let (end, is_dated) = (
        reservation_end(reservation, fleet.freshness.shown_at),
        reservation.ends_at.is_some() || reservation.may_end_sooner(),
    );
    view! {
        <tr>
            <th scope="row"><a class="name" href=links::overview(reference)>{reference.name.to_string()}</a></th>
            <td>{reference.project.to_string()}</td>
            <td>{reference.zone.to_string()}</td>
            <td>{reservation.hardware.label()}</td>
            <td class="in-use">{reservation.use_in_words()}{start}</td>
            <td><HealthBadge health=reservation.health /></td>
            <td>
                <a href=links::sharing(reference)>{reservation.sharing.summary()}</a>
                {reservation.sharing.vertex_ai.then(|| view! { <span class="hint">" + Vertex AI"</span> })}
            </td>
            <td class=if is_dated { "ends" } else { "muted" }>{end}</td>
            <td>{trend_link(reference, fleet.trends.get(reference))}</td>
        </tr>
    }
    .into_any()
}
