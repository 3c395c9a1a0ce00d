//! On the Sharing tab: what was promised against what is used, and who is waiting.

use domain::{
    Keyword, links,
    loans::{Borrowed, Loan},
    reservation::Capacity,
    text,
};
use leptos::prelude::*;
use portal::sharing::SharingView;

use crate::ui::{
    Badge, ChoiceField, Glyph, Meter, NOT_ENFORCED, Panel, SimpleTable, amount_in_words, last_day_in_words,
    listing_notice, loan_badge, next_step_link,
};

/// Overruns, and the requests and borrowers that wait for an owner.
pub fn attention(SharingView { loans, requests, usage, list, .. }: &SharingView) -> Option<AnyView> {
    let mut items = Vec::new();
    for loan in loans {
        let overrun = loan.overrun(usage).map(|used| format!("{} uses {used}.", loan.project.label()));
        items.extend(overrun.map(|text| view! { <li>{text}</li> }.into_any()));
        if let Some(asked) = loan.waiting().filter(|_| list.read_only.is_none()) {
            let text = format!("{} {}. ", loan.project.label(), asked.deed("its loan"));
            items.push(view! { <li>{text}{next_step_link(&Borrowed::from(loan))}</li> }.into_any());
        }
    }
    for request in requests {
        let text = format!("{} asks for access. ", request.project.label());
        items.push(view! { <li>{text}<a href=links::request(request.id)>"See the request"</a></li> }.into_any());
    }
    listing_notice(Glyph::Warning, "Needs attention", items)
}

pub fn panel(sharing: &SharingView) -> Option<AnyView> {
    let SharingView { loans, list, reservation, usage, .. } = sharing;
    let listed = loans.iter().filter(|loan| !loan.terms.is_standing() || loan.contact.is_some());
    let rows: Vec<_> = listed.map(|loan| row(loan, sharing)).collect();
    let others = list.consumers.iter().filter(|each| each.loan.is_none() && each.contact.is_none());
    let options: Vec<_> =
        others.map(|each| (each.project.key().to_string(), each.project.label().to_string())).collect();
    let (none, action) = (options.is_empty() || list.read_only.is_some(), links::loan_terms(&reservation.reference));
    if rows.is_empty() && none {
        return None;
    }

    let promised: u64 = loans.iter().filter_map(|loan| loan.terms.amount).sum();
    let reserved = reservation.accelerators().filter(|_| promised > 0);
    let note = reserved.map(|all| format!("{} promised", text::part_of(promised, all.reserved, usage.unit.label())));
    let table = (!rows.is_empty()).then(|| {
        view! {
            <SimpleTable label="Loans" stacked=true columns=&["Project", "Promised", "Used", "Last day", "Contact"] action="Action">{rows}</SimpleTable>
        }
    });
    let form = (!none).then(|| {
        view! {
            <form class="filters" action=action aria-label="Set terms">
                <ChoiceField name="project" label="Project with standing access" none="Choose one" options query=Default::default() required=true />
                <button>"Set amount, last day or contact"</button>
            </form>
        }
    });
    let view = links::borrowed(&reservation.reference);
    let panel = view! {
        <Panel title="Loans and contacts" id="loans" note=note.unwrap_or_default()>
            {table}
            {form}
            <p class="panel-foot muted">
                {NOT_ENFORCED}" To show consumers the map and their events, see the "<a href=view>"borrower's view"</a>"."
            </p>
        </Panel>
    };
    Some(panel.into_any())
}

fn row(stored: &Loan, SharingView { usage, list, freshness, .. }: &SharingView) -> AnyView {
    let (loan, used) = (Borrowed::from(stored), usage.of(&stored.project));
    let in_use = used.and_then(|used| used.amount);
    let share =
        loan.amount.map(|reserved| Capacity { unit: loan.unit, reserved, in_use, assured: None }.percent_used());
    let over = stored.overrun(usage).map(|_| view! { " "<Badge glyph=Glyph::Warning label="Over" strong=true /> });
    let name = used.map_or(&loan.project, |used| &used.project).label().to_string();
    view! {
        <tr>
            <th scope="row"><a class="name" href=links::loan(loan.id)>{name}</a></th>
            <td data-label="Promised">{amount_in_words(&loan)}</td>
            <td data-label="Used">
                <span class="use">
                    {share.map(|percent| view! { <Meter percent /> })}
                    {used.map_or("Unknown".to_owned(), |used| used.in_words(usage.unit))}
                    {over}
                </span>
            </td>
            <td data-label="Last day">{last_day_in_words(&loan)}" "{loan_badge(&loan, freshness.shown_at)}</td>
            <td data-label="Contact" class="wraps">{stored.contact.clone()}</td>
            <td>{next_step_link(&loan).filter(|_| list.read_only.is_none())}</td>
        </tr>
    }
    .into_any()
}
