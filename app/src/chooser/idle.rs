//! Capacity that is already reserved and could be shared instead.

use domain::{
    Keyword,
    chooser::{IdleReservation, Machine},
    fleet::Gap,
    links, text,
};
use leptos::prelude::*;
use portal::{Freshness, chooser::Idle};

use super::frame::sign_in_prompt;
use crate::{
    context,
    ui::{GapNotices, HealthBadge, Panel, ProblemText, StaleNotice, hedged, whereabouts},
};

/// A sentence for the top of the page, when something is known to be idle.
pub fn headline(idle: &Idle, machine: Machine) -> Option<String> {
    let Idle::Read { reservations, .. } = idle else {
        return None;
    };
    let total = reservations.iter().filter_map(|reservation| reservation.idle).reduce(u64::saturating_add)?;
    Some(format!("Before you buy: you can see {} idle.", machine.amount(total)))
}

#[component]
pub fn IdlePanel(idle: Idle, machine: Machine, size: Option<u32>) -> impl IntoView {
    let body = match idle {
        Idle::SignedOut => sign_in_prompt(format!("see whether reserved {} capacity is idle", machine.label())),
        Idle::Failed { problem } => view! { <div class="panel-body"><ProblemText problem /></div> }.into_any(),
        Idle::Read { reservations, gaps, freshness } => found(reservations, gaps, freshness, machine, size),
    };
    view! {
        <Panel title="Before you buy" id="idle" note=format!("{} reservations with idle capacity", machine.label())>
            {body}
        </Panel>
    }
}

fn found(
    reservations: Vec<IdleReservation>,
    gaps: Vec<Gap>,
    freshness: Freshness,
    machine: Machine,
    size: Option<u32>,
) -> AnyView {
    let advice = if reservations.is_empty() {
        hedged(format!("No {} reservation that you can read has idle capacity.", machine.label()), true, &gaps)
    } else {
        "Its owner can share a reservation with your project. Idle capacity may be scattered or degraded.".to_owned()
    };
    let age = format!(" Read from Google {}. ", text::relative(freshness.read_at, freshness.shown_at));
    let rows: Vec<_> = reservations.into_iter().map(|reservation| row(reservation, machine, size)).collect();
    view! {
        {(!rows.is_empty()).then(|| view! { <ul class="rows idle-reservations">{rows}</ul> })}
        <div class="panel-foot stack idle-foot">
            <p class="muted">{advice}{age}<a href=context::here_with("refresh", 1)>"Refresh"</a></p>
            <p>"Other teams may have some to lend in the "<a href=links::CATALOG>"catalog"</a>"."</p>
            <StaleNotice freshness />
            <GapNotices gaps />
        </div>
    }
    .into_any()
}

fn row(reservation: IdleReservation, machine: Machine, size: Option<u32>) -> impl IntoView {
    let IdleReservation { reference, idle, health, ends_at, may_end_sooner } = reservation;
    let amount = idle.map_or_else(|| "Use not reported".to_owned(), |idle| format!("{} idle", machine.amount(idle)));
    let against_size = idle.zip(size.map(u64::from)).map(|(idle, size)| match size.saturating_sub(idle) {
        0 => format!(" · enough for your {}", text::number(size)),
        short => format!(" · {} short", text::number(short)),
    });
    let end = match (ends_at.map(text::date), may_end_sooner) {
        (Some(end), true) => format!("ends {end}, or sooner with its commitment"),
        (Some(end), false) => format!("ends {end}"),
        (None, true) => "may end with its commitment".to_owned(),
        (None, false) => "no end date".to_owned(),
    };
    view! {
        <li>
            <a class="name" href=links::overview(&reference)>{reference.name.to_string()}</a>
            <span><HealthBadge health /></span>
            <p><strong>{amount}</strong>{against_size}</p>
            <p class="muted">{format!("{} · {end}", whereabouts(&reference))}</p>
        </li>
    }
}
