//! A sub-block's health over the last 30 days.

use domain::{
    Keyword,
    events::{DayHealth, DayState, EventKind, HEALTH_DAYS},
    links,
    names::ReservationRef,
    query::Query,
    requests::day_in_words,
    text,
};
use leptos::prelude::*;
use portal::timeline::HealthHistory;

use crate::ui::{Panel, SimpleTable, UnreadNotice, watcher_off};

pub fn health_strip(reservation: &ReservationRef, history: &HealthHistory) -> AnyView {
    let HealthHistory { is_watched, days, faults, gap, .. } = history;
    if !is_watched {
        return watcher_off("health over the last 30 days");
    }
    if let Some(problem) = gap.clone() {
        return view! { <UnreadNotice title="Health history is not available" problem /> }.into_any();
    }
    let unobserved = days.iter().filter(|day| day.unobserved_seconds > 0).count();
    let seen = if *faults == 0 { "No fault seen".to_owned() } else { text::count_of(*faults, "fault") };
    let note = match unobserved {
        0 => seen,
        _ => format!("{seen}; {} not fully observed", text::count_of(unobserved, "day")),
    };
    let label = format!("Health by day. {note}. The table below has each day.");
    let cell = |day: &DayHealth| {
        view! { <span class=format!("day {}", day.state.keyword()) title=format!("{}: {}", day_in_words(day.day), day.in_words())></span> }
    };
    let key =
        |state: &DayState| view! { <li><span class=format!("day {}", state.keyword())></span>{state.label()}</li> };
    let row =
        |day: &DayHealth| view! { <tr><th scope="row">{day_in_words(day.day)}</th><td>{day.in_words()}</td></tr> };
    let (cells, rows): (Vec<_>, Vec<_>) = (days.iter().map(cell).collect(), days.iter().rev().map(row).collect());
    let first = days.first().map(|day| day_in_words(day.day));
    let faults =
        Query::default().with("kind", EventKind::Degraded.keyword()).on(&links::reservation_events(reservation));
    view! {
        <Panel title=format!("Last {HEALTH_DAYS} days") id="health-history" note>
            <div class="panel-body strip">
                <div class="days" role="img" aria-label=label>{cells}</div>
                <p class="axis"><span>{first}</span><span>"Today"</span></p>
                <div class="keys">
                    <ul aria-label="Legend of days">{DayState::ALL.iter().map(key).collect_view()}</ul>
                    <a href=faults>"See the reservation's faults"</a>
                </div>
            </div>
            <details class="more">
                <summary>"Show each day"</summary>
                <SimpleTable label="Health by day" columns=&["Day (UTC)", "Health"]>{rows}</SimpleTable>
            </details>
        </Panel>
    }
    .into_any()
}
