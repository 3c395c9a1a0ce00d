//! What is lent to the projects that the person works in.

use domain::{Keyword, borrowed::BorrowedReservation, links, reservation::Health, text};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::borrowed::YourCapacity;

use crate::ui::{
    HealthBadge, Panel, SimpleTable, amount_in_words, damaged_rows, last_day_in_words, loan_badge,
    maintenance_in_words, reservation_link,
};

/// Such as `Your projects can use 2 shared reservations. 1 was degraded when last seen.`
pub fn lead(YourCapacity { reservations, .. }: &YourCapacity) -> Option<String> {
    let mut distinct: Vec<_> = reservations.iter().collect();
    distinct.dedup_by_key(|each| &each.key);
    let first = distinct.first()?.project.label();
    let who = match reservations.iter().all(|each| each.project.label() == first) {
        true => first.to_string(),
        false => "Your projects".to_owned(),
    };
    let having =
        |health| distinct.iter().filter(move |each| each.last_seen.as_ref().is_some_and(|seen| seen.health == health));
    let degraded: Vec<_> = having(Health::Degraded).map(|each| &each.key.reservation.name).collect();
    let state = match degraded.len() {
        0 => String::new(),
        count => format!(
            " {} {} {} when last seen.",
            text::short_list(&degraded),
            text::agree(count, "was", "were"),
            Health::Degraded.keyword()
        ),
    };
    Some(format!("{who} can use {}.{state}", text::count_of(distinct.len(), "shared reservation")))
}

/// Nothing for someone who borrows nothing. If they only borrow, they are told when that is unknown.
pub fn panel(yours: &YourCapacity, only_borrows: bool, now: Timestamp) -> Option<AnyView> {
    let YourCapacity { reservations, damaged, is_partial } = yours;
    if reservations.is_empty() && damaged.is_empty() && !(*is_partial && only_borrows) {
        return None;
    }
    let rows: Vec<_> = reservations.iter().map(|each| row(each, now)).collect();
    let table = (!rows.is_empty()).then(|| {
        view! {
            <SimpleTable
                label="Your capacity"
                columns=&["Reservation", "Your project", "Amount", "Last day", "Health", "Maintenance"]
                action="Links"
                stacked=true
            >
                {rows}
            </SimpleTable>
        }
    });
    let partial = is_partial.then_some("There may be more, because Berth could not check all of your projects. ");
    let panel = view! {
        {damaged_rows(damaged)}
        <Panel title="Your capacity" id="your-capacity" note="Loans, and reservations with a borrower's view">
            {table}
            <p class="panel-foot">
                {partial} "Need more? "<a href=links::CATALOG>"Browse the catalog"</a>", "
                <a href=links::FIT>"check where a job fits"</a>" or see "<a href=links::REQUESTS>"your requests"</a>"."
            </p>
        </Panel>
    };
    Some(panel.into_any())
}

fn row(each: &BorrowedReservation, now: Timestamp) -> AnyView {
    let (place, loan, seen) = (&each.key.reservation, each.loan.as_ref(), each.last_seen.as_ref());
    let (project, health) = (each.project.label(), seen.map_or(Health::Unknown, |seen| seen.health));
    let age = seen.map(|seen| format!("Seen {}", text::relative(seen.read_at, now)));
    let link = |label: &'static str, href: String| {
        view! { <a href=href aria-label=format!("{label}: {project} on {}", place.name)>{label}</a> }
    };
    let terms = loan.map(|loan| link("Loan", links::loan(loan.id)));
    let launch = link("Launch settings", format!("{}#launch", each.link()));
    view! {
        <tr>
            <th scope="row">{reservation_link(place, each.link())}</th>
            <td class="name">{project.to_string()}</td>
            <td>{loan.map_or("No amount".to_owned(), amount_in_words)}<span class="hint">{each.hardware.clone()}</span></td>
            <td data-label="Last day">
                {loan.map_or("Standing access".to_owned(), last_day_in_words)}" "{loan.and_then(|loan| loan_badge(loan, now))}
            </td>
            <td><HealthBadge health /><span class="hint">{age}</span></td>
            <td data-label="Maintenance">{maintenance_in_words(seen)}</td>
            <td><span class="actions">{launch}{terms}</span></td>
        </tr>
    }
    .into_any()
}
