//! A small chart of a reservation's last seven days.

use domain::{
    links,
    names::ReservationRef,
    usage::{Trend, TrendDay, percent_in_words},
};
use leptos::prelude::*;

/// Links to the full chart, which has the table. Without a `trend`, it is only that link.
pub fn trend_link(reservation: &ReservationRef, trend: Option<&Trend>) -> AnyView {
    let link = format!("{}?last=7d", links::usage(reservation));
    let Some((trend, used)) = trend.and_then(|trend| Some((trend, percent_in_words(trend.used_percent?)))) else {
        return view! { <a class="muted" href=link aria-label=format!("Unknown use of {} in the last 7 days", reservation.name)>"Unknown"</a> }.into_any();
    };
    let bars = |height: fn(&TrendDay) -> Option<f64>| {
        let bar = |(index, day)| Some(format!("M{} 100h8v-{:.0}h-8z", 10 * index + 1, height(day)?));
        trend.days.iter().enumerate().filter_map(bar).collect::<String>()
    };
    let label = format!("{used} of {} was used in the 7 days before today", reservation.name);
    view! {
        <a class="trend" href=link aria-label=label.clone() title=label>
            <svg viewBox="0 0 70 100" preserveAspectRatio="none" aria-hidden="true">
                <path class="whole" d=bars(|day| day.used_percent.map(|_| 100.0)) />
                <path class="used" class:shared={trend.days.iter().any(|day| day.own_percent > 0.0)} d=bars(|day| day.used_percent) />
                <path d=bars(|day| Some(day.own_percent).filter(|own| *own > 0.0)) />
            </svg>
            {used}
        </a>
    }
    .into_any()
}
