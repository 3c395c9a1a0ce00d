//! When a reservation ends, what is lost then, and its commitments.

use domain::{
    calendar::{Ending, Loss},
    finding::Finding,
    links,
    query::Query,
    reservation::Commitment,
    text,
};
use leptos::prelude::*;
use portal::fleet::Overview;

use crate::ui::{Badge, Fact, Glyph, Notice, Stat};

pub fn end_stat(Overview { reservation, freshness, .. }: &Overview) -> AnyView {
    let (now, is_unsure) = (freshness.shown_at, reservation.may_end_sooner());
    let value = match reservation.ends_at {
        None if is_unsure => "Unknown".to_owned(),
        end => text::end_date(end),
    };
    let distance = reservation.ends_at.map(|end| {
        let label = text::capitalized(&text::relative(end, now));
        match Finding::ending(reservation, now) {
            Some(_) => view! { <p><Badge glyph=Glyph::Clock label strong=true /></p> }.into_any(),
            None => view! { <p>{label}</p> }.into_any(),
        }
    });
    let cause = match reservation.ending_commitment() {
        _ if is_unsure => Some("Its commitment could not be read, and may end it sooner"),
        Some(_) => Some("With its commitment"),
        None => reservation.ends_at.is_none().then_some("Runs until someone deletes it"),
    };
    let calendar = Query::default().with("project", &reservation.reference.project).on(links::CALENDAR);
    view! {
        <Stat label="Ends" value>
            {distance}
            {cause.map(|cause| view! { <p>{cause}</p> })}
            <p><a href=calendar>"Open the calendar"</a></p>
        </Stat>
    }
    .into_any()
}

pub fn ending_notice(Overview { reservation, usage, starts_at, freshness, .. }: &Overview) -> Option<AnyView> {
    let Ending { at, deletes_vms, losses, chooser_link } =
        Ending::of(reservation, usage, *starts_at, freshness.shown_at)?;
    let verb = if at > freshness.shown_at { "ends" } else { "was due to end" };
    let cause = reservation.ending_commitment().map(|it| format!(", with the commitment {}", it.name));
    let title = format!("This reservation {verb} on {}{}", text::date_time(at), cause.unwrap_or_default());
    let advice = match (losses.is_empty(), deletes_vms) {
        (true, _) => "No VM runs on it.",
        (false, true) => "A VM whose termination action is STOP is stopped instead.",
        (false, false) => "These VMs are not bound to the reservation, so they keep running at on-demand prices.",
    };
    let loss = |Loss { sentence, fit_link }| {
        let link = fit_link.map(|link| view! { <a href=link>"See where else they fit"</a> });
        view! { <li>{format!("{sentence}. ")}{link}</li> }
    };
    let notice = view! {
        <Notice glyph=Glyph::Clock title strong=true>
            <ul id="ending">{losses.into_iter().map(loss).collect_view()}</ul>
            <p class="muted">{advice}</p>
            <p class="actions"><a class="button" href=chooser_link>"Choose replacement capacity"</a></p>
        </Notice>
    };
    Some(notice.into_any())
}

pub fn commitments_fact(Overview { reservation, commitments_gap, freshness, .. }: &Overview) -> AnyView {
    let now = freshness.shown_at;
    let terms = |commitment: &Commitment| {
        let status = commitment.status.as_deref().filter(|status| *status != "ACTIVE").map(text::plain_words);
        let end = commitment.ends_at.map_or_else(
            || "End unknown".to_owned(),
            |end| {
                format!(
                    "{} {} ({})",
                    if end > now { "Ends" } else { "Ended" },
                    text::date(end),
                    text::relative(end, now)
                )
            },
        );
        let renewal = if commitment.auto_renew { "Renews automatically" } else { "Does not renew" };
        let parts = [format!("Plan: {}", commitment.plan_in_words()), end, renewal.to_owned()];
        text::joined(status.into_iter().chain(parts), ". ") + "."
    };
    let item = |name: &String| {
        let found = reservation.commitment_details.iter().find(|each| each.name.as_str() == name);
        let details = match (found, commitments_gap) {
            (Some(commitment), _) => terms(commitment),
            (None, Some(problem)) => format!("Plan and end unknown. {problem}"),
            (None, None) => "Plan and end unknown. Google does not list this commitment.".to_owned(),
        };
        view! { <li>{name.clone()}<span class="hint">{details}</span></li> }
    };
    let items: Vec<_> = reservation.commitments.iter().map(item).collect();
    let value = if items.is_empty() { "None".into_any() } else { view! { <ul>{items}</ul> }.into_any() };
    view! { <Fact label="Commitments">{value}</Fact> }.into_any()
}
