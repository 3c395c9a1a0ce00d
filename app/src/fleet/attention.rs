use domain::{
    Keyword,
    finding::Concern,
    fleet::{Attention, Gap},
    links,
    reservation::Health,
    text,
};
use leptos::prelude::*;

use crate::ui::{Badge, Glyph, HealthBadge, Panel, whereabouts};

const SHOWN_AT_FIRST: usize = 8;
const SHOWN_AT_MOST: usize = 100;

#[component]
pub fn NeedsAttention(attention: Vec<Attention>, gaps: Vec<Gap>) -> impl IntoView {
    let total = attention.len() + gaps.len();
    // A project that cannot be read might hide anything, so it comes before what is merely idle.
    let (degraded, lesser): (Vec<_>, Vec<_>) =
        attention.into_iter().partition(|item| item.concern == Concern::Degraded);
    let rows = degraded
        .into_iter()
        .map(concern_row)
        .chain(gaps.into_iter().map(gap_row))
        .chain(lesser.into_iter().map(concern_row));
    let mut first: Vec<_> = rows.take(SHOWN_AT_MOST).collect();
    let rest = first.split_off(first.len().min(SHOWN_AT_FIRST));
    let more = format!("Show {} more", rest.len());

    (total > 0).then(|| {
        view! {
            <Panel title="Needs attention" id="attention" note=text::count_of(total, "item")>
                <ul class="rows attention">{first}</ul>
                {(!rest.is_empty()).then(|| view! {
                    <details class="more">
                        <summary>{more}</summary>
                        <ul class="rows attention">{rest}</ul>
                    </details>
                })}
            </Panel>
        }
    })
}

fn concern_row(Attention { concern, reservation, reason, borrower }: Attention) -> AnyView {
    let badge = match concern {
        Concern::Degraded => view! { <HealthBadge health=Health::Degraded /> }.into_any(),
        Concern::Overdue => view! { <Badge glyph=Glyph::Lock label=concern.label() /> }.into_any(),
        Concern::Ending => view! { <Badge glyph=Glyph::Clock label=concern.label() /> }.into_any(),
        Concern::Idle => view! { <Badge glyph=Glyph::Moon label=concern.label() /> }.into_any(),
    };
    let link = if concern == Concern::Degraded { links::topology(&reservation) } else { links::overview(&reservation) };
    let removal = borrower
        .map(|project| view! { ". "<a href=links::loan_removal(&reservation, &project)>"Review its removal"</a> });
    view! {
        <li>
            <span>{badge}</span>
            <span><a class="name" href=link>{reservation.name.to_string()}</a></span>
            <span>{reason}{removal}</span>
            <span class="muted">{whereabouts(&reservation)}</span>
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
