//! The future reservations that have not started, under the list of reservations.

use domain::{
    calendar::FutureReservation,
    fleet::{Gap, PAGE_SIZE},
    links, text,
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::fleet::FleetView;

use crate::ui::{Badge, Glyph, Panel, SimpleTable, count_note, whereabouts};

pub fn future_reservations(FleetView { future_reservations: all, freshness, .. }: &FleetView) -> Option<AnyView> {
    let rows: Vec<_> = all.iter().take(PAGE_SIZE).map(|each| row(each, freshness.shown_at)).collect();
    let note = count_note(rows.len(), all.len());
    let columns = &["Reservation", "Status", "Hardware", "Starts", "Ends", "Lock date"];
    (!all.is_empty()).then(|| {
        view! {
            <Panel title="Future reservations" id="future" note>
                <SimpleTable label="Future reservations" columns>{rows}</SimpleTable>
                <p class="panel-foot"><span class="muted">"A request cannot be changed or cancelled after its lock date. "</span><a href=links::CALENDAR>"See all dates in the calendar"</a></p>
            </Panel>
        }
        .into_any()
    })
}

fn row(future: &FutureReservation, now: Timestamp) -> AnyView {
    let target = future.target();
    let glyph = if future.has_failed() { Glyph::Cross } else { Glyph::Clock };
    let lock = match future.locks_at {
        Some(at) if at <= now => "Locked".to_owned(),
        Some(at) => text::date(at),
        None => "Not set".to_owned(),
    };
    view! {
        <tr>
            <th scope="row"><span class="name">{target.name.to_string()}</span><span class="hint">{whereabouts(&target)}</span></th>
            <td><Badge glyph label=future.status_in_words() /></td>
            <td>{format!("{}, {}", future.hardware.label(), future.size_in_words())}</td>
            <td data-label="Starts">{future.starts_at.map_or_else(|| "Unknown".to_owned(), text::date)}</td>
            <td data-label="Ends">{text::end_date(future.ends_at)}</td>
            <td data-label="Lock date">{lock}</td>
        </tr>
    }
    .into_any()
}

/// Says which owner projects' commitments or future reservations the list lacks.
pub fn unread_contracts(FleetView { commitment_gaps, future_gaps, .. }: &FleetView) -> AnyView {
    let lists = [
        ("Commitments", commitment_gaps, "GPU reservations there may end sooner than shown."),
        ("Future reservations", future_gaps, "Some may be missing."),
    ];
    let note = |(what, gaps, effect): (&str, &Vec<Gap>, &str)| {
        let why = gaps.first()?.problem.to_string();
        let owners = text::short_list(gaps.iter().map(|gap| &gap.project));
        let summary = format!("{what} of {owners} could not be read. {effect}");
        Some(view! { <details class="coverage panel-foot"><summary>{summary}</summary><p>{why}</p></details> })
    };
    lists.into_iter().filter_map(note).collect_view().into_any()
}
