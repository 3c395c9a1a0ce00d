//! The list of changes and its filters.

use domain::{
    changes::ChangeState,
    history::{PAGE_SIZE, PastChange},
    links,
    sharing::Sharing,
    text,
};
use leptos::prelude::*;
use portal::history::History;

use crate::{
    context,
    ui::{
        ActionHeader, ChangeBadge, ChoiceField, Empty, FilterField, FilterForm, Pager, Panel, Table, choices,
        count_note,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HistoryScope {
    OneReservation,
    AllReservations,
}

/// `unknown` stands in for an empty list that may not be the truth.
#[component]
pub fn Changes(
    history: History,
    scope: HistoryScope,
    #[prop(optional_no_strip)] unknown: Option<AnyView>,
) -> impl IntoView {
    let History { changes, page, matching, total, filter, .. } = history;
    let is_filtered = !filter.is_empty();
    let note = count_note(matching, total);
    let filters = (is_filtered || total > 0).then(|| filters(is_filtered, scope));
    let body = match (matching == 0, is_filtered) {
        _ if filter.is_backwards() => {
            view! { <Empty title="The dates are in the wrong order">"“From” is after “To”. Swap them."</Empty> }
                .into_any()
        }
        (true, _) if let Some(unknown) = unknown => unknown,
        (true, true) => view! { <Empty title="No change matches">"Change or clear the filters."</Empty> }.into_any(),
        (true, false) => view! {
            <Empty title="No changes yet">
                "Each change to sharing that is applied in Berth is kept here, with who made it and why."
            </Empty>
        }
        .into_any(),
        (false, _) => view! {
            <Table label="Changes" stacked=true>
                <thead>
                    <tr>
                        <th scope="col">"Change"</th>
                        {(scope == HistoryScope::AllReservations).then(|| view! { <th scope="col">"Reservation"</th> })}
                        <th scope="col">"Made by"</th>
                        <th scope="col">"Before and after"</th>
                        <th scope="col">"Outcome"</th>
                        <ActionHeader label="Undo" />
                    </tr>
                </thead>
                <tbody class="history">{changes.into_iter().map(|change| row(change, scope)).collect_view()}</tbody>
            </Table>
            <Pager page page_size=PAGE_SIZE rows=matching />
        }
        .into_any(),
    };
    view! { <Panel title="Changes" id="table" note>{filters}{body}</Panel> }
}

fn filters(is_filtered: bool, scope: HistoryScope) -> AnyView {
    let searched =
        if scope == HistoryScope::OneReservation { "Person or reason" } else { "Person, reason or reservation" };
    view! {
        <FilterForm label="Filter changes" is_filtered>
            <FilterField name="q" label=searched grow=true />
            <FilterField name="project" label="Consumer project" />
            <ChoiceField name="state" label="Outcome" options={choices::<ChangeState>()} query=context::query() />
        </FilterForm>
    }
    .into_any()
}

fn row(PastChange { entry, before, after, reservation_found, revert }: PastChange, scope: HistoryScope) -> AnyView {
    let (headline, when, place) = (entry.proposal.headline(), text::date_time(entry.created_at), &entry.reservation);
    let revert = revert.map(|request| {
        let review = request.with("reason", format!("Reverts the change of {when}")).on(&links::review(place));
        view! { <a href=review aria-label=format!("Revert: {headline}")>"Revert"</a> }
    });
    let reservation = (scope == HistoryScope::AllReservations).then(|| {
        let gone = if reservation_found { "" } else { " · no longer listed" };
        view! {
            <td>
                <a class="name" href=links::history(place)>{place.name.to_string()}</a>
                <span class="hint">{format!("{}{gone}", place.project)}</span>
            </td>
        }
    });
    let drift = entry.changed_elsewhere_before.map(|drift| {
        view! {
            <span class="hint">
                <strong>"Changed elsewhere before this:"</strong>
                {format!(" {}.", drift.in_words())}
            </span>
        }
    });
    let operations = entry
        .operations
        .into_iter()
        .map(|name| view! { <span class="hint operation" title=name.clone()>{name.clone()}</span> });
    view! {
        <tr>
            <th scope="row" class="wraps">
                <a href=links::change(&entry.id)>{headline}</a>
                {entry.reason.map(|reason| view! { <span class="hint">{reason}</span> })}
                {drift}
            </th>
            {reservation}
            <td>{entry.made_by}<span class="hint"><time datetime=entry.created_at.to_string()>{when}</time></span></td>
            <td>
                {in_words(&before)}
                <span class="hint">
                    {format!("→ {}", after.as_ref().map_or_else(|| "Unknown".to_owned(), in_words))}
                </span>
            </td>
            <td><ChangeBadge state=entry.state />{operations.collect_view()}</td>
            <td>{revert}</td>
        </tr>
    }
    .into_any()
}

fn in_words(sharing: &Sharing) -> String {
    format!("{}{}", sharing.summary(), if sharing.vertex_ai { " + Vertex AI" } else { "" })
}
