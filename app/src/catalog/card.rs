use domain::{
    Keyword,
    catalog::{Figures, LargestSlice, Offer},
    names::ReservationRef,
    reservation::{Capacity, Kind},
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;

use crate::ui::{Fact, Facts, HealthBadge, MAY_END_SOONER, Meter, Time};

/// A listing, drawn the same in the catalog and in its owner's preview. The children are actions.
#[component]
pub fn Card(
    reservation: ReservationRef,
    offer: Offer,
    figures: Figures,
    now: Timestamp,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let is_older = figures.is_slice_older();
    let Figures { kind, hardware, capacity, largest, health, ends_at, read_at, .. } = figures;
    let Offer { note, contact } = offer;
    let (amount, of) = availability(capacity);
    let slice = (kind == Kind::Tpu && capacity.is_none_or(|all| all.reserved > 0)).then(|| {
        let age =
            largest.as_ref().filter(|_| is_older).map(|slice| format!(", {}", text::relative(slice.read_at, now)));
        let size = largest.as_ref().map_or("Unknown".to_owned(), LargestSlice::in_words);
        view! { <p class="card-slice">"Largest slice: "<strong>{size}</strong>{age}</p> }
    });
    view! {
        <article class="panel card">
            <div class="card-head">
                <h2 class="name">{reservation.name.to_string()}</h2>
                <span class="tag">{hardware}</span>
                <HealthBadge health />
            </div>
            <div class="card-body">
                <p class="stat-value">{amount}<span>{of}</span></p>
                <Meter percent=capacity.and_then(Capacity::percent_used) />
                {slice}
                {(!note.is_empty()).then(|| view! { <p class="card-note">{note}</p> })}
            </div>
            <Facts>
                <Fact label="Zone" value=Some(reservation.zone.to_string()) />
                <Fact label="Owner" value=Some(reservation.project.to_string()) />
                <Fact label="Ends" value=Some(text::end_date(ends_at)) hint=(kind == Kind::Gpu).then_some(MAY_END_SOONER) />
                <Fact label="Contact" value=Some(contact) />
                <Fact label="As of"><Time at=read_at now /></Fact>
            </Facts>
            {children.map(|children| view! { <div class="panel-foot actions">{children()}</div> })}
        </article>
    }
}

fn availability(capacity: Option<Capacity>) -> (String, String) {
    let Some(capacity) = capacity else { return ("?".to_owned(), " Its size is not reported".to_owned()) };
    let whole = text::count(capacity.reserved, capacity.unit.label());
    match capacity.free() {
        _ if capacity.reserved == 0 => ("No capacity yet".to_owned(), String::new()),
        Some(free) => (text::number(free), format!(" free of {whole}")),
        None => (whole, " with use not reported".to_owned()),
    }
}
