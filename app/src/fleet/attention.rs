use domain::{
    Keyword,
    acknowledgements::Acknowledged,
    finding::{Concern, Urgency},
    fleet::{Attention, Gap},
    links,
    names::ReservationRef,
    query::Query,
    requests::day_in_words,
    reservation::Health,
    text,
};
use leptos::prelude::*;

use crate::ui::{Badge, Glyph, HealthBadge, Panel, whereabouts};

const SHOWN_AT_FIRST: usize = 8;
const SHOWN_AT_MOST: usize = 100;

#[component]
pub fn NeedsAttention(attention: Vec<Attention>, acknowledged: Vec<Attention>, gaps: Vec<Gap>) -> impl IntoView {
    let total = attention.len() + gaps.len();
    // A project that cannot be read might hide anything, so only what affects running VMs comes before it.
    let (urgent, lesser): (Vec<_>, Vec<_>) =
        attention.into_iter().partition(|item| item.impact.urgency == Urgency::Now);
    let rows = urgent
        .into_iter()
        .map(concern_row)
        .chain(gaps.into_iter().map(gap_row))
        .chain(lesser.into_iter().map(concern_row));
    let mut first: Vec<_> = rows.take(SHOWN_AT_MOST).collect();
    let rest = first.split_off(first.len().min(SHOWN_AT_FIRST));
    let more = format!("Show {} more", rest.len());

    let summary = format!("{} acknowledged", text::count_of(acknowledged.len(), "item"));
    let acknowledged: Vec<_> = acknowledged.into_iter().take(SHOWN_AT_MOST).map(concern_row).collect();
    view! {
        {(total > 0).then(|| view! {
            <Panel title="Needs attention" id="attention" note=text::count_of(total, "item")>
                <ul class="rows attention">{first}</ul>
                {(!rest.is_empty()).then(|| view! {
                    <details class="more">
                        <summary>{more}</summary>
                        <ul class="rows attention">{rest}</ul>
                    </details>
                })}
            </Panel>
        })}
        {(!acknowledged.is_empty()).then(|| view! {
            <details class="panel more" id="acknowledged">
                <summary>{summary}</summary>
                <ul class="rows attention">{acknowledged}</ul>
            </details>
        })}
    }
}

/// Says which reservations' loans were not compared with their use.
pub fn unchecked_loans(unchecked: &[ReservationRef]) -> Option<AnyView> {
    let names = text::short_list(unchecked.iter().map(|each| &each.name));
    let link = links::sharing(unchecked.first()?);
    let note = view! {
        <details class="coverage">
            <summary>{format!("Loans on {names} were not checked for overruns")}</summary>
            <p>"Their use by project was not read in full. Each reservation's "<a href=link>"Sharing tab"</a>" compares it with the loans."</p>
        </details>
    };
    Some(note.into_any())
}

pub fn concern_badge(concern: Concern) -> AnyView {
    let glyph = match concern {
        Concern::Degraded => return view! { <HealthBadge health=Health::Degraded /> }.into_any(),
        Concern::Maintenance => Glyph::Wrench,
        Concern::Overdue | Concern::Overrun => Glyph::Lock,
        Concern::Ending | Concern::Commitment => Glyph::Clock,
        Concern::Idle | Concern::IdleCapacity => Glyph::Moon,
    };
    view! { <Badge glyph label=concern.label() strong={glyph != Glyph::Moon} /> }.into_any()
}

pub fn acknowledgement_words(Acknowledged { note, until, by, is_worse }: &Acknowledged) -> String {
    if *is_worse {
        return format!("Worse than when {by} acknowledged it: “{note}”");
    }
    format!("Acknowledged by {by} until {}: “{note}”", day_in_words(*until))
}

fn concern_row(attention: Attention) -> AnyView {
    let action = if attention.is_acknowledged() { "Edit…" } else { "Acknowledge…" };
    let Attention { concern, reservation, reason, borrower, item, acknowledgement, .. } = attention;
    let link = match concern {
        Concern::Degraded => links::topology(&reservation),
        Concern::Maintenance => links::maintenance(&reservation),
        _ => links::overview(&reservation),
    };
    let removal = borrower.map(|project| match concern {
        Concern::Overrun => (format!("{}#loans", links::sharing(&reservation)), "See the loan"),
        _ => (links::loan_removal(&reservation, &project), "Review its removal"),
    });
    let removal = removal.map(|(link, label)| view! { ". "<a href=link>{label}</a> });
    let remark = acknowledgement.map(|it| view! { <span class="hint">{acknowledgement_words(&it)}</span> });
    let acknowledge = Query::default().with("item", item).on(&links::attention(&reservation));
    let label = format!("{action} {}, {}", reservation.name, concern.label());
    view! {
        <li>
            <span>{concern_badge(concern)}</span>
            <span><a class="name" href=link>{reservation.name.to_string()}</a></span>
            <span>{reason}{removal}{remark}</span>
            <span class="muted where">
                <span>{whereabouts(&reservation)}</span>
                <a href=acknowledge aria-label=label>{action}</a>
            </span>
        </li>
    }
    .into_any()
}

fn gap_row(Gap { project, problem }: Gap) -> AnyView {
    view! {
        <li>
            <span><Badge glyph=Glyph::Dashed label="Unreadable" /></span>
            <span class="name">{project.to_string()}</span>
            <span class="wide">{problem.to_string()}</span>
        </li>
    }
    .into_any()
}
