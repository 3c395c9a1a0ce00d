//! An answer in words, and the figures beside it.

use domain::{
    Keyword,
    fit::{Headroom, Job, Verdict},
    reservation::{Kind, Reservation},
    text,
};
use leptos::prelude::*;

use crate::ui::{Badge, Icon, Stat, verdict_glyph};

#[component]
pub fn VerdictBadge(verdict: Verdict) -> impl IntoView {
    view! { <Badge glyph=verdict_glyph(verdict) label=verdict.label() strong={verdict == Verdict::MayFit} /> }
}

/// The page's answer. The children are its reasons, and `action` is a label and a link.
#[component]
pub fn VerdictCard(
    verdict: Verdict,
    headline: String,
    action: Option<(&'static str, String)>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class=format!("verdict verdict-{}", verdict.keyword())>
            <div class="verdict-mark"><Icon glyph=verdict_glyph(verdict) /></div>
            <div class="verdict-words">
                <p class="lead">{headline}</p>
                {children()}
            </div>
            {action.map(|(label, link)| view! { <a class="button primary" href=link>{label}</a> })}
        </div>
    }
}

/// A job as a figure and its unit, such as `4x4x8` and `128 chips`.
pub fn figure(job: &Job) -> (String, String) {
    match job {
        Job::Slices { slice, .. } => (slice.spelling(), text::count(slice.chips, "chip")),
        Job::Vms { vms, .. } => (text::number(*vms), if *vms == 1 { "VM" } else { "VMs" }.to_owned()),
    }
}

/// What stands for the largest job when none is proven.
pub fn nothing_proven(headroom: &Headroom) -> &'static str {
    let is_unread =
        headroom.is_partial || headroom.free.is_none() || (headroom.idle.is_none() && headroom.free != Some(0));
    if is_unread || headroom.largest_possible.is_some() { "Unknown" } else { "None" }
}

#[component]
pub fn HeadroomStats(reservation: Reservation, headroom: Headroom) -> impl IntoView {
    let is_tpu = reservation.hardware.kind() == Kind::Tpu;
    let unit = if is_tpu { "chip" } else { "VM" };
    let stat = move |label: &str, amount: Option<u64>, unit: &str, detail: String| {
        let (label, value) = (label.to_owned(), amount.map_or_else(|| "?".to_owned(), text::number));
        let unit = format!("{unit}{}", if amount == Some(1) { "" } else { "s" });
        view! { <Stat label value unit><p>{detail}</p></Stat> }
    };
    let (value, size) =
        headroom.largest.as_ref().map_or_else(|| (nothing_proven(&headroom).to_owned(), String::new()), figure);
    let detail = match (&headroom.largest_possible, &headroom.largest) {
        (Some(Job::Vms { vms, .. }), _) => format!("Up to {} may fit", text::number(*vms)),
        (Some(possible), _) => format!("{} may fit", figure(possible).0),
        (None, Some(_)) if headroom.is_partial => "In the part that could be read".to_owned(),
        (None, Some(_)) => "Nothing larger fits now".to_owned(),
        (None, None) => "No size is confirmed to fit now".to_owned(),
    };
    let reserved = reservation.capacity.map_or_else(
        || "Not reported".to_owned(),
        |capacity| format!("Of {} reserved", text::number(capacity.reserved)),
    );
    let by_sub_block = headroom.whole_sub_blocks.map(|whole| {
        let idle = headroom.idle.unwrap_or_default();
        let stranded = format!("Of the {} idle and healthy, those not in a whole sub-block", text::number(idle));
        (
            stat("Whole", Some(whole), "sub-block", "Idle, healthy and ready".to_owned()),
            stat("Stranded", headroom.stranded, unit, stranded),
        )
    });
    view! {
        <div class="stats">
            <Stat label=if is_tpu { "Largest slice now" } else { "Most in one block" } value unit=size>
                <p>{detail}</p>
            </Stat>
            {stat("Free, by count", headroom.free, unit, reserved)}
            {by_sub_block}
        </div>
    }
}
