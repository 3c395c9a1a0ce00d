//! The fields, checks and tables of loans.

use domain::{
    Keyword,
    forms::Mistake,
    links,
    loans::{AMOUNT, Borrowed, LastSeen, Loan, LoanCheck, LoanState, TermsForm, Wanted},
    query::Query,
    requests::{UNTIL, day_in_words, day_of},
    reservation::{Progress, Unit},
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;

use super::{Badge, Glyph, Panel, SimpleTable, TextInput, folded_checks, reservation_link};

pub const NOT_ENFORCED: &str =
    "Google does not enforce the amount or the last day. A project can use whatever is free until an owner removes it.";

/// The amount and the last day. They hold what the URL has for them, or else `initial`.
pub fn terms_fields(unit: Unit, initial: &TermsForm, mistakes: &[Mistake]) -> AnyView {
    let hint = match unit {
        Unit::Chip => "Chips, or a shape: 128 or 4x4x8.",
        Unit::Gpu => "GPUs, or VMs: 64 or 8 VMs.",
        Unit::Vm => "A number of VMs.",
    };
    let [amount, until] = [&initial.amount, &initial.until].map(|typed| typed.clone().unwrap_or_default());
    // A date field would drop text that is no date, which a link can hold.
    let kind = if until.is_empty() || until.parse::<jiff::civil::Date>().is_ok() { "date" } else { "text" };
    let (mistakes, also) = (mistakes.to_vec(), mistakes.to_vec());
    view! {
        <div class="terms-fields">
            <TextInput field=AMOUNT hint initial=amount mistakes />
            <TextInput field=UNTIL kind hint="In UTC." initial=until mistakes=also />
        </div>
    }
    .into_any()
}

pub fn loan_checks(checks: Vec<LoanCheck>, terms: String) -> Option<AnyView> {
    let row = |LoanCheck { topic, is_warning, finding }| {
        let (glyph, label) = if is_warning { (Glyph::Warning, "Warning") } else { (Glyph::Check, "OK") };
        (
            !is_warning,
            view! { <li><span><Badge glyph label /></span><strong>{topic}</strong><p>{finding}</p></li> }.into_any(),
        )
    };
    let rows: Vec<_> = checks.into_iter().map(row).collect();
    (!rows.is_empty()).then(|| {
        view! {
            <Panel title="Loan" note=text::capitalized(&terms)>
                {folded_checks("loan-checks", rows)}
                <p class="panel-foot muted">"These checks are warnings only. "{NOT_ENFORCED}</p>
            </Panel>
        }
        .into_any()
    })
}

/// What stands out about a loan, if anything does.
pub fn loan_badge(loan: &Borrowed, now: Timestamp) -> Option<AnyView> {
    let (glyph, label, strong) = match loan.waiting() {
        _ if loan.state == LoanState::Ended => (Glyph::Minus, loan.state.label(), false),
        Some(asked) => (Glyph::Clock, asked.wanted.label(), false),
        None if loan.until.is_some_and(|day| day < day_of(now)) => (Glyph::Warning, "Overdue", true),
        None => return None,
    };
    Some(view! { <Badge glyph label strong /> }.into_any())
}

pub fn amount_in_words(loan: &Borrowed) -> String {
    loan.terms().amount_in_words().unwrap_or_else(|| "No amount".to_owned())
}

pub fn last_day_in_words(loan: &Borrowed) -> String {
    let none = if loan.terms().is_standing() { "Standing access" } else { "No last day" };
    loan.until.map_or_else(|| none.to_owned(), day_in_words)
}

pub fn maintenance_in_words(seen: Option<&LastSeen>) -> String {
    match seen.map(|seen| &seen.maintenance) {
        None => "Unknown".to_owned(),
        Some(None) => "None announced".to_owned(),
        Some(Some(window)) if window.progress == Some(Progress::Ongoing) => {
            let later = window.starts_at.filter(|start| seen.is_some_and(|seen| *start > seen.read_at));
            later.map_or("In progress".to_owned(), |start| format!("In progress, and from {}", text::date(start)))
        }
        Some(Some(window)) => window
            .starts_at
            .map_or("Pending, with no date".to_owned(), |start| format!("From {}", text::date_time(start))),
    }
}

/// An owner's next step with a loan: the review of what the borrower has asked, or else the form.
pub fn next_step(loan: &Borrowed) -> (&'static str, String) {
    let place = &loan.key.reservation;
    let form = Query::default().with("project", loan.project.key());
    match loan.waiting() {
        Some(asked) if asked.wanted == Wanted::Return => ("Review removal", links::loan_removal(place, &loan.project)),
        Some(asked) => ("Review extension", form.with_some(UNTIL.name, asked.until).on(&links::loan_terms(place))),
        None => ("Edit", form.on(&links::loan_terms(place))),
    }
}

pub fn next_step_link(loan: &Borrowed) -> Option<AnyView> {
    let (label, href) = next_step(loan);
    let about = format!("{label}: {} on {}", loan.project.label(), loan.key.reservation.name);
    (loan.state == LoanState::Active).then(|| view! { <a href=href aria-label=about>{label}</a> }.into_any())
}

/// Loans across reservations, for their owners.
pub fn loan_table(label: &'static str, loans: &[Loan], now: Timestamp) -> AnyView {
    let row = |stored: &Loan| {
        let (loan, place) = (Borrowed::from(stored), &stored.key.reservation);
        let asked = stored.waiting().and_then(|asked| asked.until).map(|day| format!("Asks for {}", day_in_words(day)));
        view! {
            <tr>
                <th scope="row"><a class="name" href=links::loan(loan.id)>{loan.project.label().to_string()}</a></th>
                <td class="wraps">{reservation_link(place, links::sharing(place))}</td>
                <td data-label="Amount">{amount_in_words(&loan)}</td>
                <td data-label="Last day">{last_day_in_words(&loan)}" "{loan_badge(&loan, now)}<span class="hint">{asked}</span></td>
                <td data-label="Contact" class="wraps">{stored.contact.clone()}</td>
                <td>{next_step_link(&loan)}</td>
            </tr>
        }
    };
    let rows: Vec<_> = loans.iter().map(row).collect();
    view! {
        <SimpleTable label stacked=true columns=&["Project", "Reservation", "Amount", "Last day", "Contact"] action="Action">{rows}</SimpleTable>
    }
    .into_any()
}
