//! The list of reservations and its filters.

use domain::{
    Keyword,
    fleet::{PAGE_SIZE, SortKey},
    links,
    reservation::{Health, Kind, Reservation},
    sharing::ShareType,
    text,
};
use leptos::prelude::*;
use portal::{fleet::FleetView, usage::Trends};

use crate::{
    context,
    ui::{
        ChoiceField, Empty, HealthBadge, HiddenFields, Pager, Panel, SortHeader, Table, choices, count_note, trend_link,
    },
};

#[component]
pub fn ReservationTable(fleet: FleetView) -> impl IntoView {
    let is_filtered = !fleet.listing.filter.is_empty();
    let note = count_note(fleet.matching, fleet.total);
    let filters = (is_filtered || fleet.total > 0).then(|| filters(&fleet));
    let (sorted_by, order) = (fleet.listing.sort, fleet.listing.order);
    let headers = SortKey::ALL.iter().map(move |column| view! { <SortHeader column=*column sorted_by order /> });
    let body = if fleet.reservations.is_empty() {
        nothing_to_list(&fleet)
    } else {
        view! {
            <Table label="Reservations">
                <thead><tr>{headers.collect_view()}<th scope="col">"Last 7 days"</th></tr></thead>
                <tbody>{fleet.reservations.into_iter().map(|each| row(each, &fleet.trends)).collect_view()}</tbody>
            </Table>
            <Pager page=fleet.listing.page.number_within(fleet.matching) page_size=PAGE_SIZE rows=fleet.matching />
        }
        .into_any()
    };
    view! { <Panel title="All reservations" id="table" note>{filters}{body}</Panel> }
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
        </form>
    }
    .into_any()
}

fn nothing_to_list(fleet: &FleetView) -> AnyView {
    let (title, advice) = if !fleet.gaps.is_empty() && fleet.total == 0 {
        ("No reservations could be read", "The note above says why for each project.")
    } else if !fleet.listing.filter.is_empty() {
        ("No reservation matches", "Loosen a filter, or clear them all.")
    } else if fleet.owner_projects.is_empty() {
        ("No owner projects yet", "Google lists reservations by the project that owns them. Add one below.")
    } else {
        (
            "These projects own no reservations",
            "One that is shared with you shows only under its owner project. Add that below.",
        )
    };
    view! { <Empty title>{advice}</Empty> }.into_any()
}

fn row(reservation: Reservation, trends: &Trends) -> impl IntoView + use<> {
    let reference = &reservation.reference;

    view! {
        <tr>
            <th scope="row"><a class="name" href=links::overview(reference)>{reference.name.to_string()}</a></th>
            <td>{reference.project.to_string()}</td>
            <td>{reference.zone.to_string()}</td>
            <td>{reservation.hardware.label()}</td>
            <td>{reservation.use_in_words()}</td>
            <td><HealthBadge health=reservation.health /></td>
            <td>
                <a href=links::sharing(reference)>{reservation.sharing.summary()}</a>
                {reservation.sharing.vertex_ai.then(|| view! { <span class="hint">" + Vertex AI"</span> })}
            </td>
            <td class:muted=reservation.ends_at.is_none()>
                {text::end_date(reservation.ends_at)}
            </td>
            <td>{trend_link(reference, trends.get(reference))}</td>
        </tr>
    }
}
