//! On a project's page: what it uses, the faults and maintenance that reach it, and its loans.

use domain::{
    access::Amounts,
    links,
    loans::Borrowed,
    reservation::{Health, Progress},
    text,
    topology::{ProjectFault, ProjectMaintenance},
};
use leptos::prelude::*;
use portal::access::{Holding, ProjectView};

use crate::ui::{
    Badge, Glyph, HealthBadge, Panel, SimpleTable, amount_in_words, last_day_in_words, loan_badge, reservation_link,
};

/// Of one reservation. Its map lists them all.
const FAULTS_SHOWN: usize = 5;

fn holdings(view: &ProjectView) -> impl Iterator<Item = &Holding> + Clone {
    view.owns.iter().chain(&view.may_use)
}

/// Such as `It uses 504 TPU7x chips. 1 degraded sub-block affects it.`
pub fn summary(view: &ProjectView) -> Option<String> {
    let shown = holdings(view);
    let has_more_pages = shown.clone().count() < view.totals.owns + view.totals.may_use;
    shown.clone().next()?;
    let mut amounts = Amounts::default();
    let mut is_exact = !has_more_pages;
    for Holding { used, unit, reservation, .. } in shown.clone() {
        is_exact &= used.as_ref().is_some_and(|used| used.amount.is_some() && !used.is_partial);
        amounts.add(&reservation.hardware, *unit, used.as_ref().and_then(|used| used.amount).unwrap_or(0));
    }
    let used = match (amounts.in_words(), is_exact) {
        (None, true) => return Some("It runs no VMs on them.".to_owned()),
        (None, false) => "Its use is unknown.".to_owned(),
        (Some(amounts), true) => format!("It uses {amounts}."),
        (Some(amounts), false) => format!("It uses at least {amounts}."),
    };
    let faults: usize = shown.clone().map(|each| each.impact.faults.len()).sum();
    let is_complete = !has_more_pages && shown.clone().all(|each| each.impact.is_complete);
    let (counted, verb) = (text::count_of(faults, "degraded sub-block"), text::agree(faults, "affects", "affect"));
    Some(match (faults, is_complete) {
        (0, true) => format!("{used} No degraded sub-block affects it."),
        (0, false) => format!("{used} Not every reservation could be checked for faults."),
        (_, true) => format!("{used} {counted} {verb} it."),
        (_, false) => format!("{used} At least {counted} {verb} it."),
    })
}

pub fn attention(view: &ProjectView) -> AnyView {
    let (now, project) = (view.freshness.shown_at, view.project.key());
    let row = |badge: AnyView, holding: &Holding, link: String, words: String| {
        let name = holding.reservation.reference.name.to_string();
        view! { <li><span>{badge}</span><a class="name" href=link>{name}</a><p>{words}</p></li> }
    };
    let degraded = || view! { <HealthBadge health=Health::Degraded /> }.into_any();
    let mut rows = Vec::new();
    for holding in holdings(view) {
        let (place, faults) = (&holding.reservation.reference, &holding.impact.faults);
        for ProjectFault { block, sub_block, what, vms } in faults.iter().take(FAULTS_SHOWN) {
            let words = format!(
                "{what} in block {}, sub-block {}, where it has {}.",
                block.short(),
                sub_block.short(),
                text::count(*vms, "VM")
            );
            rows.push(row(degraded(), holding, links::sub_block(place, block, sub_block), words));
        }
        if faults.len() > FAULTS_SHOWN {
            let words = format!("{} more on the map.", text::number((faults.len() - FAULTS_SHOWN) as u64));
            rows.push(row(degraded(), holding, links::footprint(place, &project), words));
        }
    }
    for holding in holdings(view) {
        for ProjectMaintenance { announced, vms } in &holding.impact.maintenance {
            let label = if announced.progress == Progress::Ongoing { "In progress" } else { "Scheduled" };
            let badge = view! { <Badge glyph=Glyph::Wrench label strong=true /> }.into_any();
            let reach = vms.map_or_else(
                || "Google does not say which VMs it affects.".to_owned(),
                |vms| format!("It affects {} of this project.", text::count(vms, "VM")),
            );
            let words = format!("{}. {reach}", announced.in_words(now));
            rows.push(row(badge, holding, links::maintenance(&holding.reservation.reference), words));
        }
    }
    (!rows.is_empty())
        .then(|| view! { <Panel title="Faults and maintenance" id="attention"><ul class="rows project-status">{rows}</ul></Panel> })
        .into_any()
}

pub fn loans(view: &ProjectView) -> AnyView {
    let row = |loan: &Borrowed| {
        let place = &loan.key.reservation;
        let holding = holdings(view).find(|each| each.reservation.reference == *place);
        let used = holding.and_then(|each| each.used.as_ref());
        let is_over = used.and_then(|used| used.amount).zip(loan.amount).is_some_and(|(used, lent)| used > lent);
        let used = used.map_or_else(|| "Unknown".to_owned(), |used| used.in_words(loan.unit));
        let (link, amount) = (reservation_link(place, links::loan(loan.id)), amount_in_words(loan));
        let (last_day, badge) = (last_day_in_words(loan), loan_badge(loan, view.freshness.shown_at));
        view! {
            <tr>
                <th scope="row">{link}</th>
                <td data-label="Amount">{amount}</td>
                <td data-label="In use">{used}" "{is_over.then(|| view! { <Badge glyph=Glyph::Warning label="Over the amount" strong=true /> })}</td>
                <td data-label="Last day">{last_day}" "{badge}</td>
            </tr>
        }
    };
    let rows: Vec<_> = view.loans.iter().map(row).collect();
    (!rows.is_empty())
        .then(|| {
            view! {
                <Panel title="Loans">
                    <SimpleTable label="Loans" stacked=true columns=&["Reservation", "Amount", "In use", "Last day"]>{rows}</SimpleTable>
                </Panel>
            }
        })
        .into_any()
}
